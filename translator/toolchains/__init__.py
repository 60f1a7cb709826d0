"""Finding and running real compilers and the simulator, for the `toolchain.py` of each target."""
