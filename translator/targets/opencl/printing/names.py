"""Names that OpenCL C leaves free, as close to the user's as may be."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain, count

_KEYWORDS = frozenset(
    "global local constant private generic kernel read_only write_only read_write uniform pipe restrict bool "
    "half quad complex imaginary size_t ptrdiff_t intptr_t uintptr_t sampler_t event_t queue_t ndrange_t "
    "clk_event_t reserve_id_t vec_step typeof main NULL NAN INFINITY MAXFLOAT HUGE_VAL HUGE_VALF CHAR_BIT "
    "kernel_exec unix linux".split()
)
_FUNCTIONS = frozenset(
    "acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt ceil copysign cos cosh cospi erf "
    "erfc exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod fract frexp hypot ilogb ldexp lgamma lgamma_r "
    "log log2 log10 log1p logb mad maxmag minmag modf nan nextafter pow pown powr remainder remquo rint rootn "
    "round rsqrt sin sincos sinh sinpi sqrt tan tanh tanpi tgamma trunc abs abs_diff add_sat hadd rhadd clamp "
    "clz ctz mad_hi mad_sat max min mul_hi rotate sub_sat upsample popcount mad24 mul24 degrees mix radians "
    "step smoothstep sign cross dot distance length normalize fast_distance fast_length fast_normalize isequal "
    "isnotequal isgreater isgreaterequal isless islessequal islessgreater isfinite isinf isnan isnormal "
    "isordered isunordered signbit any all bitselect select barrier mem_fence read_mem_fence write_mem_fence "
    "prefetch shuffle shuffle2 printf wait_group_events to_global to_local to_private enqueue_kernel "
    "enqueue_marker retain_event release_event read_pipe write_pipe bit_reverse bitfield_insert dot_acc_sat "
    "memcpy memset memmove malloc free".split()
)
_TYPES = r"(u?(char|short|int|long)|float|double|half|bool)(2|3|4|8|16)?"
_RESERVED = re.compile(
    rf"{_TYPES}|image[123]d\w*_t|(CLK?|M|FLT|DBL|HALF|FP|UNCUDA|POCL)_[A-Z\d_]+|[SU]?(CHAR|SHRT|INT|LONG)_M(AX|IN)"
    r"|(cl|cles|memory_order|memory_scope)_\w+|atomic_(u?int|u?long|float|double|flag)|__\w+|_cl_\w+"
)
_LOW_NUMBERS = range(2, 17)
"""These endings are used again in other scopes. Higher ones are not, which spares going through them all."""
_FAMILIES = re.compile(
    rf"(as|convert)_{_TYPES}(_\w+)?|v(load|store)a?(_half)?\d*(_rt.)?|(read|write)_image\w+"
    r"|(native|half|atom|atomic|work_group|sub_group|async_work_group|intel|amd)_\w+"
    r"|get_(work_dim|(global|local|group|num|enqueued|sub_group|max_sub_group|image|fence|pipe|kernel)\w*)"
)


@lru_cache(maxsize=10_000)
def unreserved(wanted: str) -> str:
    stem = wanted.lstrip("_") if wanted.startswith(("__", "_cl_")) else wanted
    stem = stem if stem.isidentifier() else f"v{stem}"
    if stem in _KEYWORDS or stem in _FUNCTIONS or re.fullmatch(_TYPES, stem):
        stem += "_"
    elif _RESERVED.fullmatch(stem) or _FAMILIES.fullmatch(stem):
        stem = f"my_{stem}"
    return stem


class Names:
    """Chooses unique names. One at file scope is chosen at its first use, so it avoids the locals in scope then."""

    def __init__(self) -> None:
        self._file: set[str] = set()
        self._kernels: set[str] = set()
        self._macros: set[str] = set()
        self._ever: set[str] = set()
        self._high_numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(_LOW_NUMBERS.stop))
        self._scopes: list[set[str]] = []
        self._waiting: list[set[str]] = []
        """The scopes of functions whose printing has stopped for a callee's."""

    def kernel(self, wanted: str, hints: Iterable[str]) -> str:
        return self._take(self._kernels, wanted, [self._kernels], hints)

    def at_file_scope(self, wanted: str, hints: Iterable[str] = ()) -> str:
        taken = [self._file, self._kernels, *self._scopes, *self._waiting]
        return self._take(self._file, wanted, taken, hints)

    def macro(self, wanted: str) -> str:
        name = self._take(self._macros, wanted, [self._ever])
        self._file.add(name)
        return name

    def local(self, wanted: str) -> str:
        return self._take(self._scopes[-1], wanted, [self._file, *self._scopes])

    def member(self, wanted: str, siblings: set[str]) -> str:
        return self._take(siblings, wanted, [siblings, self._macros])

    @contextmanager
    def scope(self) -> Iterator[None]:
        self._scopes.append(set())
        yield
        self._scopes.pop()

    @contextmanager
    def function(self) -> Iterator[None]:
        outer, waiting = self._scopes, self._waiting
        self._scopes, self._waiting = [set()], waiting + outer
        yield
        self._scopes, self._waiting = outer, waiting

    def _take(self, into: set[str], wanted: str, taken: list[set[str]], hints: Iterable[str] = ()) -> str:
        stem = unreserved(wanted)
        endings = chain(filter(None, hints), _LOW_NUMBERS, self._high_numbers[stem])
        candidates = chain([stem], (f"{stem.removesuffix('_')}_{ending}" for ending in endings))
        name = next(name for name in candidates if not any(name in names for names in taken))
        into.add(name)
        self._ever.add(name)
        return name
