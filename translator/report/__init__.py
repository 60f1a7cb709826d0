"""One HTML page that says how big a port is, on each target."""
