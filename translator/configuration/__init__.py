"""The files in which users set uncuda up: `uncuda.toml`, and their own rules."""
