"""Open a file of any kind, and find the records in it."""
