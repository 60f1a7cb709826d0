"""How bundled headers enter a run, and how they leave it as support headers."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from translator.analysis.includes import IncludeGraph, is_bundled
from translator.pipeline.records import FileRecord, Run, Summary
from translator.rewrite.bundled import bundled_path, bundled_source, header_of
from translator.rewrite.support import framed
from translator.rewrite.target import Target
from translator.source.codes import Severity
from translator.source.diagnostics import Diagnostic
from translator.source.file import SourceFile
from translator.syntax.taken import Taken


def add_bundled(
    run: Run, target: Target, features: frozenset[str], summarize: Callable[[SourceFile], Summary]
) -> dict[str, SourceFile]:
    """Enter the bundled headers that a run's files include, and return them."""
    added: dict[str, SourceFile] = {}
    waiting = list(run.summaries.values())
    while waiting:
        names = {one[:2] for file in waiting for one in file.packed.headers if one.taken is not Taken.NEVER}
        paths = sorted({bundled_path(target, features, *name) or "" for name in names} - {"", *added})
        added |= {path: bundled_source(path) for path in paths}
        waiting = [summarize(added[path]) for path in paths]
        run.summaries.update(zip(paths, waiting, strict=True))
    run.output_paths = {**run.output_paths, **{path: header_of(path) for path in added}}
    return added


def as_support_file(target: Target, source: SourceFile, record: FileRecord) -> str:
    text = record.output(source, source.path).text
    if source.path.endswith(".cuh"):  # NVIDIA's header may be included within `extern "C"`.
        text = f'extern "C++" {{\n{text}}}\n'
    return framed(target.name, header_of(source.path.removesuffix(".cu")), text.replace("#pragma once\n", ""))


def errors_of(records: Iterable[FileRecord]) -> Iterator[Diagnostic]:
    """Yield the errors of bundled headers. Their warnings are about code that the user may never call."""
    return (found for record in records for found in record.diagnostics if found.severity is Severity.ERROR)


def at_users_lines(
    diagnostics: Iterable[Diagnostic], graph: IncludeGraph, texts: Mapping[str, SourceFile]
) -> set[Diagnostic]:
    """Move each diagnostic that lies in a bundled header to the first `#include` that leads there, but drop its notes."""
    kept = (
        found for found in diagnostics if found.severity is not Severity.NOTE or not is_bundled(found.path)
    )
    return {_at_include(found, graph, texts) if is_bundled(found.path) else found for found in kept}


def _at_include(found: Diagnostic, graph: IncludeGraph, texts: Mapping[str, SourceFile]) -> Diagnostic:
    from translator.syntax.file import FileSyntax

    leading = set(filter(is_bundled, graph.above(found.path)))
    users = [path for one in leading for path in graph.includers.get(one, ()) if not is_bundled(path)]
    path = min(users or (path for path in texts if path.endswith(".c")))  # Else the C interface leads there.
    includes = FileSyntax(texts[path]).includes
    start = next((one.start for one in includes if graph.targets.get((path, one.name)) in leading), 0)
    line, column = texts[path].position(start)
    message = f"in {header_of(found.path)}, which stands in for this header: {found.message}"
    return replace(found, path=path, line=line, column=column, message=message)
