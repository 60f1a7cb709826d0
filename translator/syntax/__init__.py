"""The structure of one file, in every `#if` arm and macro body, read with no CUDA SDK."""
