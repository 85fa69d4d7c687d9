"""The report and the explorer: pages that show a whole corpus."""
