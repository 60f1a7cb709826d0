"""Find the diagnostics that only repeat another's cause."""

from collections.abc import Mapping, Set

from translator.analysis.includes import IncludeGraph
from translator.rewrite.unit import UnitOutput
from translator.source.codes import Code
from translator.source.diagnostics import Diagnostic

_UNDECLARED = {code.label for code in (Code.UNSUPPORTED_HEADER, Code.UNSUPPORTED, Code.UNKNOWN_NAME)}
"""The errors for names and headers that have no translation, of which libclang has no declaration either."""


def consequences(
    diagnostics: Set[Diagnostic], units: Mapping[str, UnitOutput], graph: IncludeGraph
) -> set[Diagnostic]:
    """Return libclang's errors in each unit that uses a name or a header which is reported as not translated."""
    if not (paths := {found.path for found in diagnostics if found.code in _UNDECLARED}):
        return set()
    repeats, own = set[Diagnostic](), set[Diagnostic]()
    for path, unit in units.items():
        errors = {found for found in unit.diagnostics if found.code == Code.DOES_NOT_PARSE.label}
        (own if paths.isdisjoint(graph.below([path])) else repeats).update(errors)
    return repeats - own
