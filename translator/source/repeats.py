"""Show one diagnostic for each cause, with a count. Results, JSON and baselines keep every place."""

import posixpath
from collections.abc import Hashable, Iterable, Sequence, Set
from dataclasses import replace

from translator.source.codes import Code
from translator.source.diagnostics import Diagnostic

_OF_A_NAME = frozenset(code.label for code in (Code.UNSUPPORTED, Code.UNKNOWN_NAME, Code.UNSUPPORTED_HEADER))
_NAMED = 5


def without_repeats(diagnostics: Sequence[Diagnostic]) -> dict[Diagnostic, Diagnostic]:
    """Join those that say the same, and a header that is refused with the names that it declares.

    Each key is the diagnostic that stands for its group, and its value has the count in its message.
    """
    of_headers = {_reason(found) for found in diagnostics if _is_header(found)}
    groups: dict[Hashable, list[Diagnostic]] = {}
    for found in diagnostics:
        groups.setdefault(_cause(found, of_headers), []).append(found)
    firsts = {next(filter(_is_header, group), group[0]): group for group in groups.values()}
    return {first: _joined(first, group) for first, group in firsts.items()}


def _is_header(found: Diagnostic) -> bool:
    return found.code == Code.UNSUPPORTED_HEADER.label


def _reason(found: Diagnostic) -> str:
    return found.message.partition(": ")[2]


def _cause(found: Diagnostic, of_headers: Set[str]) -> Hashable:
    if found.code in _OF_A_NAME and _reason(found) in of_headers:
        return found.severity, _reason(found)
    if found.code == Code.CUDA_OUTSIDE.label:  # The cause is the folder, whichever header of it is included.
        return found.code, found.severity, posixpath.dirname(found.message.partition(" ")[0])
    starts_with_name = found.message.partition(" ")[0].endswith(":")
    is_of_a_name = starts_with_name or found.code in (
        Code.INCLUDE_NOT_FOUND.label,
        Code.AMBIGUOUS_INCLUDE.label,
    )
    return is_of_a_name or found.path, found.code, found.severity, found.message


def _joined(first: Diagnostic, group: list[Diagnostic]) -> Diagnostic:
    others = [found for found in group if found is not first]
    if not others:
        return first
    if all(found.path == first.path for found in others):
        places = f"{'line' if len(others) == 1 else 'lines'} {_some(str(found.line) for found in others)}"
    else:
        places = _some(f"{found.path}:{found.line}" for found in others)
    names = [found.message.split()[0].rstrip(":") for found in others if found.message != first.message]
    also = f"; for {_some(names)}" if names else ""
    return replace(first, message=f"{first.message} ({len(others)} more, at {places}{also})")


def _some(words: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(words))
    return ", ".join(distinct[:_NAMED]) + ", ..." * (len(distinct) > _NAMED)
