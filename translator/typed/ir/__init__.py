"""Device code as typed C, with no address spaces yet: what lowering makes and the passes change."""
