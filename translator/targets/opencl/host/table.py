"""The end of each compiled file: its .cl file as a string, and the list of its kernels and variables."""

import json
from collections.abc import Iterable, Iterator

from translator.analysis.calls import defined_kernels
from translator.analysis.facts import FunctionFact
from translator.analysis.files import is_cuda_file
from translator.rewrite.changes import Change, Edit, Finding, Need
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.syntax.taken import Taken
from translator.targets.opencl.facts import Entry, UnitFacts
from translator.targets.opencl.host.units import KERNELS


def append_table(context: Context) -> Iterator[Change]:
    """Append `uncuda_program()`, which includes the .cl file and lists its kernels, to a compiled file."""
    path, project = context.source.path, context.job.project
    facts = context.job.unit_facts.get(path)
    kernels = defined_kernels(context.view)
    if not isinstance(facts, UnitFacts):
        yield from _refuse_kernels_in_plain_file(context, kernels) if path in project.units else ()
        return
    has_stubs = bool(kernels or facts.program)
    if (
        has_stubs
        or facts.variables
        or (is_cuda_file(path) and (context.tokens.code or context.syntax.includes))
    ):
        yield Need(KERNELS, 0)
    lines = [*_checks(facts), *_variables(facts), *(_program(facts) if has_stubs else ())]
    if lines and project.graph.includers.get(path):
        lines = ["#if !__INCLUDE_LEVEL__  // A file that includes this one has its own.", *lines, "#endif"]
    if lines:
        text, end = context.source.text, len(context.source.text)
        start = [""] if text.endswith(("\n", "\r")) else ["", ""]
        yield Edit(end, end, (context.source.newline.join([*start, *lines, ""]),))


def _refuse_kernels_in_plain_file(context: Context, kernels: list[FunctionFact]) -> Iterator[Finding]:
    for kernel in kernels:
        if any(name.taken is Taken.ALWAYS for name in context.view.declarations(kernel.name)):
            message = (
                f"this file includes the kernel {kernel.name}, so nvcc must compile it as CUDA. Name it .cu."
            )
            yield Finding(0, Code.NEEDS_REWORK, message)
            return


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _checks(facts: UnitFacts) -> Iterator[str]:
    for name, text in facts.macros.items() if facts.program else ():
        state = "undefined" if text == name else f"as `{text}`"
        message = (
            f"{facts.program} was translated with {name} {state}: build with the same -D, or translate again"
        )
        yield f"static_assert(uncuda::is_same_text(UNCUDA_TEXT({name}), {_quoted(text)}), {_quoted(message)});"


def _listed(variables: Iterable[tuple[str, bool]]) -> str:
    return ", ".join(
        f"uncuda::{'managed' if is_managed else 'variable'}(::{name})" for name, is_managed in variables
    )


def _variables(facts: UnitFacts) -> Iterator[str]:
    if facts.variables:
        yield f"static const bool uncuda_variables = uncuda::declare({{{_listed(facts.variables)}}});"


def _program(facts: UnitFacts) -> Iterator[str]:
    yield "static uncuda::program &uncuda_program() {"
    yield f"  static auto *const uncuda_kernels = new uncuda::program{{{_quoted(facts.program)},"
    yield f'#include "{facts.program}"' if facts.program else '    ""'
    yield f"    , {{{', '.join(map(_quoted, facts.features))}}}, {{"
    yield from (f"    {_entry(entry)}," for entry in facts.entries)
    yield "  }};"
    yield "  return *uncuda_kernels;"
    yield "}"


def _entry(entry: Entry) -> str:
    def key(parts: Iterable[str | int] | None) -> str:
        spelled = (f"uncuda::value<{part}>" if isinstance(part, int) else part for part in parts or ())
        return "nullptr" if parts is None else f"uncuda::key<{', '.join(spelled)}>"

    flags = " | ".join(f"uncuda::{flag}" for flag in entry.flags) or "0"
    fields = [
        key(entry.template_arguments),
        key(entry.argument_types),
        flags,
        f"{{{_listed(entry.variables)}}}",
    ]
    while fields and fields[-1] in ("nullptr", "0", "{}"):
        fields.pop()
    return f"{{{', '.join([_quoted(entry.name), str(entry.line), _quoted(entry.device_name), *fields])}}}"
