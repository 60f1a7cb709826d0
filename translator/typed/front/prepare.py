"""Make a CUDA file plain C++ for libclang. Every line keeps its number.

k<<<1, 2>>>(x);   ->   k          (x);
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from translator.analysis.includes import is_bundled
from translator.rewrite.changes import Edit, Finding, Span
from translator.rewrite.context import Context
from translator.rewrite.device_only import DeviceCode
from translator.rewrite.edits import render
from translator.rewrite.passes.assembly import lower_inline_ptx
from translator.rewrite.passes.includes import decide_header_tests
from translator.rewrite.passes.names import apply_first_rule
from translator.rewrite.passes.spelling import mark_member_templates
from translator.rewrite.passes.uncovered import uses_of_bundled
from translator.source.double_byte import mask_false_backslashes
from translator.typed.front.configuration import device_arms
from translator.typed.front.host_bodies import leave_out_host_bodies
from translator.typed.front.locations import OffsetMap

ROOT = "/uncuda-sources/"
TAKEN_MESSAGE = "uncuda arm"
_TAKEN = f'_Pragma("GCC warning \\"{TAKEN_MESSAGE}\\"") '
_LINE_BREAK = re.compile(r"\r\n?|\n")


@dataclass
class Prepared:
    text: str
    offsets: OffsetMap
    needs: set[str]
    """The support headers that its lowered PTX calls."""
    refused_ptx: dict[int, str]
    """Line -> why."""

    def refused_ptx_near(self, line: int) -> str | None:
        """Return why the PTX at or just above a line was refused. libclang may place its error at a later operand."""
        return next(
            (self.refused_ptx[at] for at in range(line, line - 8, -1) if at in self.refused_ptx), None
        )


def virtual_path(path: str) -> str:
    """Return the path under which libclang gets a file's text, so that it never opens the user's files itself."""
    return ROOT + re.sub(r'\.\.(?=/)|["\\\r\n]', lambda odd: f"%{ord(odd[0][0]):x}", path.lstrip("/"))


def prepare(device: DeviceCode, has_host_bodies: bool) -> Prepared:
    context, needs, refused_ptx = device.context, set[str](), {}
    edits = [
        *_linkage(context),
        *_includes(context),
        *(_on_the_same_lines(context, edit) for edit in decide_header_tests(context)),
        *_bundled_names(context),
        *_launches(context),
        *_lambdas(context),
        *_alignments(context),
        *_templates(device),
        *mark_member_templates(context),
        *(() if has_host_bodies else leave_out_host_bodies(device)),
    ]
    edits += (context.insert_before(arm.code.start, _TAKEN) for arm in device_arms(device))
    for change in lower_inline_ptx(context):
        if isinstance(change, Finding):
            refused_ptx[context.source.position(change.offset)[0]] = change.message
        elif isinstance(change, Edit):
            needs.update(change.needs)
            edits.append(_on_the_same_lines(context, change))
    rendering = render(context.source.text, edits)
    return Prepared(mask_false_backslashes(rendering.text), OffsetMap(rendering), needs, refused_ptx)


def _linkage(context: Context) -> Iterator[Edit]:
    """Give a bundled header C++ linkage, as the output does, since it may be included within `extern "C"`."""
    source = context.source
    if is_bundled(source.path) and source.path.endswith(".cuh"):
        yield Edit(0, 0, ('extern "C++" { ',))
        yield Edit(len(source.text), len(source.text), ("}",))


def _includes(context: Context) -> Iterator[Edit]:
    targets = context.job.project.graph.targets
    for include in (*context.syntax.includes, *context.syntax.computed_includes):
        if path := targets.get((context.source.path, include.name)):
            yield Edit(include.start, include.end, (f'"{virtual_path(path)}"',))


def _bundled_names(context: Context) -> Iterator[Edit]:
    """Rename `curand_init` as the output does, since a bundled header declares only the new name."""
    for use in uses_of_bundled(context):
        yield from (edit for edit in apply_first_rule(context, use) if isinstance(edit, Edit))


def _launches(context: Context) -> Iterator[Edit]:
    """A launch becomes a call, which picks the same instance of the same overload."""
    tokens = context.tokens
    for launch in context.syntax.launches:
        for index in range(launch.opener, (launch.closer or launch.opener - 3) + 3):
            start, end = tokens.starts[index], tokens.ends[index]
            yield Edit(start, end, (re.sub(r"[^\r\n]", " ", context.source.text[start:end]),))


def _alignments(context: Context) -> Iterator[Edit]:
    """Respell `alignas` after `__shared__` as `_Alignas`, since C++ wants it ahead of `thread_local`."""
    for index in context.tokens.find("alignas"):
        if "__shared__" in context.texts[index - 3 : index]:
            yield context.replace(index, index, "_Alignas")


def _lambdas(context: Context) -> Iterator[Edit]:
    """Blank the execution spaces after a lambda's captures, where C++ allows no attribute."""
    for index in (at for found in context.syntax.lambdas for at in found.specifiers):
        if context.view.spaces(frozenset([word := context.texts[index]])):
            yield context.replace(index, index, " " * len(word))


def _templates(device: DeviceCode) -> Iterator[Edit]:
    """Make each instance of a template kernel announce itself, since libclang lists only those that are called."""
    context = device.context
    texts, brackets = context.texts, context.syntax.brackets
    for function in device.kernels:
        if "template" not in function.declared.specifiers:
            continue
        keyword = texts.index("template", function.start)
        if function.body is not None:
            yield context.insert_after(function.body, "uncuda_announce(__func__);")
        elif texts[keyword + 1] != "<" and texts[keyword - 1] != "extern":
            name = function.declared.index
            while texts[name - 1] == "::":
                name -= 2
            parameters = context.span(range(function.parameters, brackets.after(function.parameters)))
            parts = (
                "static void (*UNCUDA_UNIQUE)",
                parameters,
                " = ",
                context.span(range(name, function.parameters)),
            )
            yield _on_the_same_lines(context, Edit(context.tokens.starts[keyword], parameters.end, parts))


def _on_the_same_lines(context: Context, edit: Edit) -> Edit:
    text = context.source.text
    parts = [part if isinstance(part, Span) else _LINE_BREAK.sub(" ", part) for part in edit.parts]
    kept = sum(
        len(_LINE_BREAK.findall(text, part.start, part.end)) for part in parts if isinstance(part, Span)
    )
    lost = len(_LINE_BREAK.findall(text, edit.start, edit.end)) - kept
    return Edit(edit.start, edit.end, (*parts, " \\\n" * lost + " " * bool(lost)))
