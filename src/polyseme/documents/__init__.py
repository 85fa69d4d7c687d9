"""Document vectors, document search and clustering."""
