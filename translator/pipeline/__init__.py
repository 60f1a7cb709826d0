"""From sources to a Result. It reads no file and writes none."""
