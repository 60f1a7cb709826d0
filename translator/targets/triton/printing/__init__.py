"""From the flat IR to Python."""
