"""From what one thread does to what a vector of threads does."""
