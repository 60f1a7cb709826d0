"""Which of std's functions a file's own includes declare, before a target's headers add theirs."""

from collections.abc import Iterator
from typing import NamedTuple

from translator.analysis.files import STANDARD_HEADERS
from translator.analysis.packed import Header
from translator.analysis.project import Project
from translator.rewrite.context import Context
from translator.syntax.taken import Taken


class _Group(NamedTuple):
    names: str
    declared_by: str
    maybe_by: str = ""
    """The other headers of `_MEASURED` that bring them in with libstdc++ 12, though no standard says so."""


_STRINGS = "string iostream istream ostream fstream sstream iomanip iterator stdexcept bitset random complex mutex future"
_CONTAINERS = "vector array list deque queue stack map set unordered_map unordered_set string_view"
_MEASURED = frozenset(
    f"{_STRINGS} {_CONTAINERS} algorithm atomic chrono exception functional initializer_list limits memory new "
    "numeric optional thread tuple type_traits typeinfo utility valarray".split()
)
_C_HEADERS = STANDARD_HEADERS | {f"c{name.removesuffix('.h')}" for name in STANDARD_HEADERS}
_CUDA_HEADERS = frozenset(
    "cuda.h cuda_runtime.h cuda_runtime_api.h device_launch_parameters.h cuda_profiler_api.h vector_types.h "
    "math_constants.h".split()
)
_KNOWN = _MEASURED | _C_HEADERS | _CUDA_HEADERS
_BASIC = _Group(
    "advance copy copy_backward distance equal exchange fill fill_n lexicographical_compare lower_bound mismatch "
    "is_permutation move next prev swap",
    " ".join([*_MEASURED, "cmath", "math.h"]),
)
"""These come with <cmath>, which nvcc includes unasked."""
_GROUPS = (
    _BASIC,
    _Group(
        "adjacent_find all_of any_of binary_search clamp copy_if copy_n count count_if equal_range find find_if "
        "for_each for_each_n generate generate_n includes inplace_merge is_partitioned is_sorted "
        "max_element merge min_element minmax minmax_element next_permutation none_of nth_element partial_sort "
        "partition prev_permutation random_shuffle remove_if replace replace_if reverse reverse_copy rotate "
        "rotate_copy sample search search_n set_difference set_intersection set_union shuffle sort "
        "stable_partition stable_sort transform unique unique_copy upper_bound",
        "algorithm",
        "functional valarray",
    ),
    _Group("is_heap make_heap pop_heap push_heap sort_heap", "algorithm", "functional valarray queue"),
    _Group(
        "accumulate adjacent_difference exclusive_scan gcd inclusive_scan inner_product iota lcm midpoint "
        "partial_sum reduce transform_reduce",
        "numeric",
        "random",
    ),
    _Group("bit_ceil bit_floor bit_width popcount rotl rotr", "bit", "memory numeric random"),
    _Group("align", "memory"),
    _Group("destroy", "memory", "vector deque queue stack random functional"),
    _Group("bind invoke", "functional", "future"),
    _Group("apply tie", "tuple", "map unordered_map unordered_set memory functional thread mutex future"),
    _Group("begin data empty end size", f"{_STRINGS} {_CONTAINERS} functional"),
    _Group("ref cref", f"{_STRINGS} functional", "vector deque queue stack memory thread"),
    _Group("stod stof stoi stol to_string", _STRINGS),
    _Group("quoted setfill setprecision setw", "iomanip"),
    _Group("arg conj imag norm polar proj real", "complex complex.h"),
    _Group("lock try_lock", "mutex", "future"),
    _Group("async", "future"),
    _Group("visit", "variant"),
)
STD_FUNCTIONS = {name: group for group in _GROUPS for name in group.names.split()}
"""Those that can take arguments of other types than std's own, and so compete with a function of the user's."""
_SINCE_CPP17 = frozenset(
    "apply clamp data destroy empty exclusive_scan for_each_n gcd inclusive_scan invoke lcm reduce sample size "
    "transform_reduce".split()
)


def is_declared_in_std(context: Context, name: str, keeps_standard: bool) -> bool | None:
    """Return whether the CUDA build sees `std::name` in this file; None if tokens do not tell.

    They do not show its C++ standard, which matters unless the output is built with the same one.
    """
    view, group = context.view, STD_FUNCTIONS[name]
    if group is _BASIC and view.is_nvcc_code:
        return True
    if any(context.expressions.qualifier(at) == "std" for at in context.tokens.find(name)):
        return True
    owners = set(group.declared_by.split())
    if view.system_headers <= _KNOWN - owners - set(group.maybe_by.split()):
        return False
    if name in _SINCE_CPP17 and not keeps_standard:
        return None
    is_sure = all(
        any(header.name in owners for header in _surely_read(view.project, unit, view.path))
        for unit in view.units or {view.path}
    )
    return is_sure or None


def _surely_read(project: Project, unit: str, path: str) -> Iterator[Header]:
    """Yield the includes under no `#if` that a compiled file has read by the end of `path`."""
    seen, reading = {unit}, [(unit, iter(project.interface(unit).headers))]
    while reading:
        file, headers = reading[-1]
        if (header := next(headers, None)) is None:
            if reading.pop()[0] == path:
                return
            continue
        target = project.graph.targets.get((file, header.name))
        if target is None:
            if header.taken is Taken.ALWAYS:
                yield header
        elif target not in seen and (header.taken is Taken.ALWAYS or target in project.graph.above(path)):
            seen.add(target)
            reading.append((target, iter(project.interface(target).headers)))
