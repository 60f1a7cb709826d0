"""Words that the readers of C++ and CUDA need to know."""

STATEMENT_KEYWORDS = frozenset(
    "if else for while do switch case default return goto throw break continue catch try new delete "
    "sizeof alignof and or not xor co_return co_yield".split()
)
TYPE_KEYWORDS = frozenset(
    "void bool char short int long float double signed unsigned auto wchar_t const volatile "
    "__restrict__ __restrict restrict".split()
)
CLASS_KEYWORDS = frozenset({"struct", "class", "union"})
ASM_KEYWORDS = frozenset({"asm", "__asm__", "__asm"})
ATTRIBUTES = frozenset(
    "__attribute__ __declspec __align__ __builtin_align__ alignas __launch_bounds__ __maxnreg__ "
    "__cluster_dims__ decltype typeof __typeof__ noexcept throw requires static_assert _Pragma "
    "asm __asm__".split()
)
"""Words that take parentheses in a declaration without being what it declares."""

EXECUTION_SPACES = frozenset({"__host__", "__device__", "__global__"})
MEMORY_SPACES = frozenset({"__device__", "__constant__", "__shared__", "__managed__"})
DEVICE_SYNTAX = (
    EXECUTION_SPACES
    | MEMORY_SPACES
    | {"__forceinline__", "__launch_bounds__", "__align__", "__syncthreads"}
    | {"threadIdx", "blockIdx", "blockDim", "gridDim"}
)
"""Words that only a GPU compiler knows."""
