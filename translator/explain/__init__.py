"""What a diagnostic code means, and what a CUDA name becomes."""
