"""How the C interface enters a run as one more CUDA file, and how it leaves it as support code."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from translator.analysis.includes import BUNDLED_FOLDER, is_bundled
from translator.pipeline.records import Run
from translator.rewrite.target import Target
from translator.source.codes import Code, Severity
from translator.source.diagnostics import Diagnostic

if TYPE_CHECKING:
    from translator.rewrite.c_interface.files import Interface

SOURCE = f"{BUNDLED_FOLDER}c_interface.cu"


def c_files(run: Run) -> list[str]:
    return sorted(path for path in run.output_paths if path.endswith(".c"))


def interface_of(run: Run, target: Target, features: frozenset[str]) -> "Interface":
    from translator.rewrite.c_interface.files import Interface

    read_by_c = (path for path in run.graph.below(c_files(run)) if not is_bundled(path))
    words = (word for path in read_by_c for word in run.summaries[path].packed.words.split())
    return Interface(target.rules, features, frozenset(words))


def at_a_c_file(diagnostics: Iterable[Diagnostic], run: Run) -> Iterator[Diagnostic]:
    """Drop what the interface's file repeats of its users' findings, and move any other error to a C file."""
    for found in diagnostics:
        if found.path != SOURCE:
            yield found
        elif found.severity is Severity.ERROR and found.code != Code.TARGET_TOO_OLD.label:
            message = f"in the C interface: {found.message}"
            yield replace(found, path=c_files(run)[0], line=1, column=1, message=message)
