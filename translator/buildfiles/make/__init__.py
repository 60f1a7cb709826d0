"""GNU make's files."""
