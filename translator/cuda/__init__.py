"""What CUDA is, whatever the target: its version, its intrinsics and the declarations that libclang reads."""
