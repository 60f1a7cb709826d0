"""CUDA's built-in vector types."""

_ELEMENTS = "char uchar short ushort int uint long ulong longlong ulonglong float double".split()
VECTOR_TYPES = frozenset(f"{element}{length}" for element in _ELEMENTS for length in range(1, 5))
