"""Words that the readers of C++ and CUDA need to know."""

from translator.cuda.intrinsics import Op, names_of

STATEMENT_KEYWORDS = frozenset(
    "if else for while do switch case default return goto throw break continue catch try new delete "
    "sizeof alignof and or not xor co_return co_yield".split()
)
CONTROL_KEYWORDS = frozenset({"if", "for", "while", "switch", "catch", "constexpr"})
"""Words before the parentheses that head a statement. The last is that of `if constexpr`."""
BUILTIN_TYPES = frozenset("void bool char short int long float double signed unsigned auto wchar_t".split())
TYPE_KEYWORDS = BUILTIN_TYPES | {"const", "volatile", "__restrict__", "__restrict", "restrict"}
CLASS_KEYWORDS = frozenset({"struct", "class", "union"})
TAG_KEYWORDS = CLASS_KEYWORDS | {"enum"}
ACCESS_KEYWORDS = frozenset({"public", "private", "protected"})
FOLLOWS_PARAMETERS = frozenset({"const", "noexcept", "override", "final", "try", "throw", "__attribute__"})
ASM_KEYWORDS = frozenset({"asm", "__asm__", "__asm"})
ATTRIBUTES = frozenset(
    "__attribute__ __declspec __align__ __builtin_align__ alignas __launch_bounds__ __maxnreg__ "
    "__cluster_dims__ decltype typeof __typeof__ noexcept throw requires static_assert _Pragma "
    "asm __asm__".split()
)
"""Words that take parentheses in a declaration without being what it declares."""

DEVICE_SPACES = frozenset({"__device__", "__global__"})
EXECUTION_SPACES = DEVICE_SPACES | {"__host__"}
MEMORY_SPACES = frozenset({"__device__", "__constant__", "__shared__", "__managed__"})
INDEX_VARIABLES = names_of(Op.THREAD_INDEX, Op.BLOCK_INDEX, Op.BLOCK_SIZE, Op.GRID_SIZE)
DEVICE_SYNTAX = (
    EXECUTION_SPACES
    | MEMORY_SPACES
    | {"__forceinline__", "__launch_bounds__", "__align__"}
    | names_of(Op.BARRIER)
    | INDEX_VARIABLES
)
"""Words that only a GPU compiler knows."""
