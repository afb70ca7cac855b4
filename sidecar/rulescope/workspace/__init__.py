"""The only code that reads rule files: readers, the snapshot over them, and the list of files."""
