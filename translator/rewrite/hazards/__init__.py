"""Code that relies on how NVIDIA's hardware runs threads, as several targets must find it."""
