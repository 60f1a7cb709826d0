"""Errors in code that the build never compiles become one warning for each cause."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from translator.buildfiles.kinds import build_files_among
from translator.pipeline.result import Result
from translator.rewrite.settings import Settings
from translator.rewrite.target import Target
from translator.source.codes import Code, Severity
from translator.source.diagnostics import Diagnostic
from translator.source.limits import LimitError
from translator.source.texts import Texts
from translator.tree.build_files import port_of
from translator.tree.compile_commands import Database
from translator.tree.discovery import SourceTree

if TYPE_CHECKING:
    from translator.tree.liveness import Liveness

_OF_THE_WHOLE_FILE = frozenset(
    code.label for code in (Code.UNREADABLE, Code.MALFORMED, Code.INTERNAL, Code.LIMIT)
)
_OF_UNSEEN_CODE = frozenset(code.label for code in (Code.INCLUDE_NOT_FOUND, Code.MAYBE_CUDA))
"""These go too, in files that are not built."""
_NAMED = 3


def liveness_of(
    tree: SourceTree, result: Result, target: Target, settings: Settings, database: Database
) -> "Liveness":
    from translator.buildfiles.builds import Builds
    from translator.tree.liveness import Liveness

    port = replace(port_of(tree, target.name), sources=Texts.of(tree.sources), defines=settings.definitions)
    builds = Builds(port, build_files_among(tree.others))
    return Liveness(tree, result.includes, target, settings, database, port, builds)


def without_unbuilt_errors(
    tree: SourceTree, result: Result, target: Target, settings: Settings, database: Database
) -> Result:
    """The lines keep their markers, so that whoever turns the code on can find the work."""
    sources = {source.path: source for source in tree.sources}
    errors = [
        found
        for found in result.diagnostics
        if found.severity is Severity.ERROR and found.path in sources and found.code not in _OF_THE_WHOLE_FILE
    ]
    doubts = [
        found for found in result.diagnostics if found.code in _OF_UNSEEN_CODE and found.path in sources
    ]
    if not errors or any(found.code == Code.INTERNAL.label for found in result.diagnostics):
        return result
    liveness, by_cause = liveness_of(tree, result, target, settings, database), defaultdict(list)
    try:
        for found in errors:
            if cause := liveness.of_place(found.path, sources[found.path].offset(found.line, found.column)):
                by_cause[cause].append(found)
        gone = {found for found in doubts if by_cause and liveness.of_file(found.path)}
    except (LimitError, RecursionError):
        return result
    gone.update(*by_cause.values())
    kept = [found for found in result.diagnostics if found not in gone]
    return replace(
        result, diagnostics=tuple(sorted([*kept, *(_warning(*item) for item in by_cause.items())]))
    )


def _warning(cause: str, errors: list[Diagnostic]) -> Diagnostic:
    first, count = errors[0], len(errors)
    names = [name for found in errors if " " not in (name := found.message.partition(": ")[0])]
    subjects = _some(names or (found.code for found in errors))
    remedy = "pass -D with the macro" if cause.startswith("under") else "name the file as a source too"
    message = (
        f"{count} {'place is' if count == 1 else 'places are'} not translated {cause}: {subjects}, "
        f"in {_some(found.path for found in errors)}. To see each as an error, {remedy}."
    )
    return Diagnostic.of(Code.NOT_BUILT, message, first.path, first.line, first.column)


def _some(words: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(words))
    return ", ".join(distinct[:_NAMED]) + f" and {len(distinct) - _NAMED} more" * (len(distinct) > _NAMED)
