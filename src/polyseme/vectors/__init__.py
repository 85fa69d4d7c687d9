"""Word vectors: queries, storage, and the file formats of other tools."""
