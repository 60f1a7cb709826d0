"""CUDA's device intrinsics: the operation that each name performs, and what an analysis may assume of it."""

from collections.abc import Iterator, Mapping
from enum import Enum, Flag, auto
from functools import cache
from typing import NamedTuple


class Trait(Flag):
    NONE = 0
    VARIES = auto()
    """The result may differ between threads of a block that pass the same arguments."""
    COLLECTIVE = auto()
    """The threads of the intrinsic's scope, a warp or a block, run it together."""
    BARRIER = auto()
    """It waits for those threads, and orders their memory accesses."""
    EFFECT = auto()
    """It does more than give a result, so it may not be dropped, repeated or moved."""
    DEVICE_ONLY = auto()
    """Host code cannot use it."""
    ATOMIC = auto()
    """It reads and writes memory in one step."""
    LOCKS = auto()
    """It is an atomic from which spin locks are made."""
    VARIABLE = auto()
    """It is a built-in variable, not a function."""
    LIBRARY = auto()
    """Its name is an ordinary word, which only the typed front end can tell from a function of the user's."""


class Scope(Enum):
    """The threads that take part in a collective, or to which an atomic or a fence is visible."""

    THREAD = auto()
    WARP = auto()
    BLOCK = auto()
    DEVICE = auto()
    SYSTEM = auto()


class Rounding(Enum):
    NEAREST = "rn"
    ZERO = "rz"
    UP = "ru"
    DOWN = "rd"


_ANYWHERE = Trait.NONE
_PURE = Trait.DEVICE_ONLY
_INDEX = _PURE | Trait.VARIABLE
_EFFECT = _PURE | Trait.EFFECT
_ATOMIC = _EFFECT | Trait.VARIES | Trait.ATOMIC
_BARRIER = _EFFECT | Trait.COLLECTIVE | Trait.BARRIER
_WARP = _EFFECT | Trait.COLLECTIVE | Trait.VARIES

_SCOPES = "{,_block,_system}"
_MODES = "_r{n,z,u,d}"
_INTEGERS = "{int,uint,ll,ull}"
_SHORTS = "{short,ushort,int,uint,ll,ull}"
_NARROW = "{half,bfloat16}"
_TESTS = "{eq,ne,lt,le,gt,ge}{,u}"


class Op(Enum):
    """An operation, with the names that perform it (braces expand as in a shell), their traits and their scope.

    The names of one operation differ in operand types, scope, rounding or a like detail of the same job.
    """

    def __init__(self, names: str, traits: Trait, scope: Scope = Scope.THREAD) -> None:
        self.names, self.traits, self.scope = names, traits, scope

    THREAD_INDEX = "threadIdx", _INDEX | Trait.VARIES
    BLOCK_INDEX = "blockIdx", _INDEX
    BLOCK_SIZE = "blockDim", _INDEX
    GRID_SIZE = "gridDim", _INDEX
    WARP_SIZE = "warpSize", _INDEX

    BARRIER = "__syncthreads", _BARRIER, Scope.BLOCK
    BARRIER_COUNT = "__syncthreads_count", _BARRIER, Scope.BLOCK
    BARRIER_ALL = "__syncthreads_and", _BARRIER, Scope.BLOCK
    BARRIER_ANY = "__syncthreads_or", _BARRIER, Scope.BLOCK
    NAMED_BARRIER = "__barrier_sync{,_count}", _BARRIER, Scope.BLOCK
    WARP_BARRIER = "__syncwarp", _BARRIER, Scope.WARP
    FENCE = f"__threadfence{_SCOPES}", _EFFECT, Scope.DEVICE

    ACTIVE_MASK = "__activemask", _WARP, Scope.WARP
    BALLOT = "__ballot{,_sync}", _WARP, Scope.WARP
    VOTE_ANY = "__any{,_sync}", _WARP, Scope.WARP
    VOTE_ALL = "__all{,_sync}", _WARP, Scope.WARP
    VOTE_UNIFORM = "__uni_sync", _WARP, Scope.WARP
    SHUFFLE = "__shfl{,_sync}", _WARP, Scope.WARP
    SHUFFLE_UP = "__shfl_up{,_sync}", _WARP, Scope.WARP
    SHUFFLE_DOWN = "__shfl_down{,_sync}", _WARP, Scope.WARP
    SHUFFLE_XOR = "__shfl_xor{,_sync}", _WARP, Scope.WARP
    MATCH_ANY = "__match_any_sync", _WARP, Scope.WARP
    MATCH_ALL = "__match_all_sync", _WARP, Scope.WARP
    REDUCE_ADD = "__reduce_add_sync", _WARP, Scope.WARP
    REDUCE_MIN = "__reduce_min_sync", _WARP, Scope.WARP
    REDUCE_MAX = "__reduce_max_sync", _WARP, Scope.WARP
    REDUCE_AND = "__reduce_and_sync", _WARP, Scope.WARP
    REDUCE_OR = "__reduce_or_sync", _WARP, Scope.WARP
    REDUCE_XOR = "__reduce_xor_sync", _WARP, Scope.WARP

    ATOMIC_ADD = f"atomicAdd{_SCOPES}", _ATOMIC, Scope.DEVICE
    ATOMIC_SUBTRACT = f"atomicSub{_SCOPES}", _ATOMIC, Scope.DEVICE
    ATOMIC_MIN = f"atomicMin{_SCOPES}", _ATOMIC, Scope.DEVICE
    ATOMIC_MAX = f"atomicMax{_SCOPES}", _ATOMIC, Scope.DEVICE
    ATOMIC_AND = f"atomicAnd{_SCOPES}", _ATOMIC, Scope.DEVICE
    ATOMIC_OR = f"atomicOr{_SCOPES}", _ATOMIC, Scope.DEVICE
    ATOMIC_XOR = f"atomicXor{_SCOPES}", _ATOMIC, Scope.DEVICE
    ATOMIC_INCREMENT = f"atomicInc{_SCOPES}", _ATOMIC, Scope.DEVICE
    ATOMIC_DECREMENT = f"atomicDec{_SCOPES}", _ATOMIC, Scope.DEVICE
    ATOMIC_EXCHANGE = f"atomicExch{_SCOPES}", _ATOMIC | Trait.LOCKS, Scope.DEVICE
    ATOMIC_COMPARE_EXCHANGE = f"atomicCAS{_SCOPES}", _ATOMIC | Trait.LOCKS, Scope.DEVICE

    LOAD = "__ld{g,ca,cs,lu}", _PURE
    LOAD_UNCACHED = "__ld{cg,cv}", _EFFECT | Trait.VARIES
    STORE = "__st{wb,cs}", _EFFECT
    STORE_UNCACHED = "__st{cg,wt}", _EFFECT
    TEXTURE_READ = "tex1Dfetch tex{1,2,3}D tex{1,2}DLayered tex2Dgather", _PURE
    SURFACE_READ = "surf{1,2,3}Dread surf{1,2}DLayeredread", _PURE
    SURFACE_WRITE = "surf{1,2,3}Dwrite surf{1,2}DLayeredwrite", _EFFECT

    TRAP = "__trap", _EFFECT
    BREAKPOINT = "__brkpt", _EFFECT
    SLEEP = "__nanosleep", _EFFECT
    CLOCK = "clock64", _EFFECT | Trait.VARIES

    POPULATION_COUNT = "__popc{,ll}", _PURE
    LEADING_ZEROS = "__clz{,ll}", _PURE
    FIND_FIRST_SET = "__ffs{,ll}", _PURE
    FIND_NTH_SET = "__fns", _PURE
    REVERSE_BITS = "__brev{,ll}", _PURE
    PERMUTE_BYTES = "__byte_perm", _PURE
    FUNNEL_SHIFT = "__funnelshift_{l,r}{,c}", _PURE
    MULTIPLY_HIGH = "__{,u}mul{,64}hi", _PURE
    MULTIPLY_24 = "__{,u}mul24", _PURE
    AVERAGE = "__uhadd", _PURE
    AVERAGE_UP = "__{,u}rhadd", _PURE
    SUM_OF_DIFFERENCES = "__{,u}sad", _PURE
    DOT_PRODUCT = "__dp4a __dp2a_{lo,hi}", _PURE
    PACKED_ARITHMETIC = (
        "__v{add,sub}{,ss,us}{2,4} __v{abs,neg}{,ss}{2,4} __v{avg,absdiff,sad,min,max}{s,u}{2,4} __vhaddu{2,4}",
        _PURE,
    )
    PACKED_COMPARE = "__v{cmp,set}{eq,ne}{2,4} __v{cmp,set}{lt,le,gt,ge}{s,u}{2,4}", _PURE

    ADD = f"__{{f,d}}add{_MODES}", _PURE
    SUBTRACT = f"__{{f,d}}sub{_MODES}", _PURE
    MULTIPLY = f"__{{f,d}}mul{_MODES}", _PURE
    DIVIDE = f"__{{f,d}}div{_MODES}", _PURE
    RECIPROCAL = f"__{{f,d}}rcp{_MODES}", _PURE
    SQUARE_ROOT = f"__{{f,d}}sqrt{_MODES}", _PURE
    RECIPROCAL_SQUARE_ROOT = "__frsqrt_rn", _PURE
    FUSED_MULTIPLY_ADD = f"__fma{{,f,f_ieee}}{_MODES}", _PURE
    SATURATE = "__saturatef", _PURE
    FAST_MATH = "__{sin,cos,tan,tanh,exp,exp10,log,log2,log10,pow,fdivide}f", _PURE
    FAST_SINE_AND_COSINE = "__sincosf", _EFFECT
    CONVERT = (
        f"__{{float,double}}2{_INTEGERS}{_MODES} __{_INTEGERS}2float{_MODES} __{{ll,ull}}2double{_MODES} "
        f"__{{int,uint}}2double_rn __double2float{_MODES}",
        _PURE,
    )
    BIT_CAST = "__float_as_{int,uint} __{int,uint}_as_float __double_as_longlong __longlong_as_double", _PURE
    DOUBLE_WORDS = "__double2{hi,lo}int __hiloint2double", _PURE

    # Half and bfloat16, alone or in pairs. On integers, __hadd is an AVERAGE.
    HALF_ADD = "__hadd{,2}{,_rn,_sat}", _ANYWHERE
    HALF_SUBTRACT = "__hsub{,2}{,_rn,_sat}", _ANYWHERE
    HALF_MULTIPLY = "__hmul{,2}{,_rn,_sat}", _ANYWHERE
    HALF_DIVIDE = "__h{,2}div", _ANYWHERE
    HALF_FUSED_MULTIPLY_ADD = "__hfma{,2}{,_sat,_relu}", _PURE
    HALF_NEGATE = "__hneg{,2}", _ANYWHERE
    HALF_ABSOLUTE = "__habs{,2}", _ANYWHERE
    HALF_MIN = "__hmin{,2}{,_nan}", _ANYWHERE
    HALF_MAX = "__hmax{,2}{,_nan}", _ANYWHERE
    HALF_COMPARE = f"__h{_TESTS}{{,2,2_mask}} __hb{_TESTS}2", _ANYWHERE
    HALF_CLASSIFY = "__hisnan{,2} __hisinf", _ANYWHERE
    HALF_MATH = (
        "h{,2}{ceil,floor,rint,trunc,rcp,sqrt,rsqrt,sin,cos,tanh,tanh_approx,exp,exp2,exp10,log,log2,log10}",
        _PURE,
    )
    HALF_CONVERT = (
        f"__{{float,double}}2{_NARROW} __float2{_NARROW}{_MODES} __{_NARROW}2float __{_NARROW}22float2 "
        f"__{_SHORTS}2half{_MODES} __{_SHORTS}2bfloat16_rn __{_NARROW}2{_SHORTS}_rz __{{low,high}}2float "
        f"__{{float,floats,float2}}2{_NARROW}2_rn",
        _ANYWHERE,
    )
    HALF_CONVERT_ON_DEVICE = f"__{_NARROW}2{_SHORTS}_r{{n,u,d}} __{_SHORTS}2bfloat16_r{{z,u,d}}", _PURE
    HALF_BIT_CAST = f"__{_NARROW}_as_{{short,ushort}} __{{short,ushort}}_as_{_NARROW}", _ANYWHERE
    HALF_PACK = (
        f"__{{low,high}}2{_NARROW}{{,2}} __{{lows,highs,halves}}2{_NARROW}2 __half2half2 __bfloat162bfloat162 "
        "__lowhigh2highlow",
        _ANYWHERE,
    )

    # The C library, and what CUDA adds to it. `sqrt` also stands for `sqrtf`.
    MIN = "{,u,ll,ull}min", Trait.LIBRARY
    MAX = "{,u,ll,ull}max", Trait.LIBRARY
    ABSOLUTE = "abs", Trait.LIBRARY
    MATH = (
        "{,a}{cos,sin,tan}{,h} atan2 cbrt ceil copysign erf{,c} exp{,10,2,m1} fabs fdim floor fma fmax fmin fmod "
        "hypot ilogb ldexp {l,t}gamma log{,10,1p,2,b} nextafter pow remainder rint round {,r}sqrt {sin,cos}pi trunc "
        "is{finite,inf,nan,normal,unordered,lessgreater} is{greater,less}{,equal} signbit",
        Trait.LIBRARY,
    )
    MATH_WITH_OUTPUT = "frexp modf remquo", Trait.LIBRARY | Trait.EFFECT
    SINE_AND_COSINE = "sincos{,pi}", Trait.LIBRARY | Trait.EFFECT
    SPECIAL_MATH = (
        "rcbrt erf{,c}inv erfcx normcdf{,inv} cyl_bessel_i{0,1} rhypot {,r}norm{3,4}d fdivide scalbln",
        Trait.LIBRARY,
    )
    VECTOR_NORM = "uncuda_{,r}norm", Trait.LIBRARY
    PRINT = "printf", Trait.LIBRARY | Trait.EFFECT
    COPY_MEMORY = "memcpy", Trait.LIBRARY | Trait.EFFECT
    FILL_MEMORY = "memset", Trait.LIBRARY | Trait.EFFECT

    # What the classes and macros of CUDA's headers come down to. `include/` gives these names with UNCUDA_INTRINSIC.
    FAIL = "uncuda_fail", Trait.LIBRARY | _EFFECT
    GROUP_BARRIER = "uncuda_group_sync", Trait.LIBRARY | _BARRIER, Scope.WARP
    GRID_BARRIER = "uncuda_grid_sync", Trait.LIBRARY | _BARRIER, Scope.DEVICE
    READ_LANE = "uncuda_read_lane", Trait.LIBRARY | _WARP, Scope.WARP
    READ_THREAD = "uncuda_read_thread", Trait.LIBRARY | _WARP, Scope.BLOCK
    HALF_ENCODE = f"uncuda_{_NARROW}_bits", Trait.LIBRARY
    HALF_DECODE = f"uncuda_{_NARROW}_value", Trait.LIBRARY


class Intrinsic(NamedTuple):
    name: str
    op: Op
    traits: Trait
    scope: Scope
    rounding: Rounding | None
    """The mode that the name spells out, as in `__fadd_rz`."""


_SCOPE_SUFFIXES = {"block": Scope.BLOCK, "system": Scope.SYSTEM}
_ROUNDING_SUFFIXES = {rounding.value: rounding for rounding in Rounding}


def expand(pattern: str) -> Iterator[str]:
    """Yield the names that a pattern stands for: `__clz{,ll}` gives `__clz` and `__clzll`."""
    head, brace, rest = pattern.partition("{")
    choices, _, tail = rest.partition("}")
    for end in expand(tail) if brace else [""]:
        yield from (head + choice + end for choice in choices.split(","))


def _intrinsic(name: str, op: Op) -> Intrinsic:
    suffix = name.rpartition("_")[2]
    return Intrinsic(
        name, op, op.traits, _SCOPE_SUFFIXES.get(suffix, op.scope), _ROUNDING_SUFFIXES.get(suffix)
    )


_ROWS = [_intrinsic(name, op) for op in Op for pattern in op.names.split() for name in expand(pattern)]
INTRINSICS: Mapping[str, Intrinsic] = {row.name: row for row in _ROWS if Trait.LIBRARY not in row.traits}
LIBRARY_FUNCTIONS: Mapping[str, Intrinsic] = {row.name: row for row in _ROWS if Trait.LIBRARY in row.traits}


@cache
def names_with(traits: Trait, scope: Scope | None = None) -> frozenset[str]:
    """Return the names that have all of these traits, and this scope if one is given."""
    return frozenset(i.name for i in INTRINSICS.values() if traits in i.traits and scope in (None, i.scope))


@cache
def names_of(*ops: Op) -> frozenset[str]:
    """Return the names that perform any of these operations."""
    return frozenset(i.name for i in INTRINSICS.values() if i.op in ops)
