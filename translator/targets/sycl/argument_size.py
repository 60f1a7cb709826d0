"""Kernels whose arguments are more than Intel's GPUs take. CUDA takes 4 KiB, and since 12.1 more."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from translator.analysis.closure import closure
from translator.analysis.facts import Name
from translator.rewrite.changes import Finding
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.syntax.declarations import parameters
from translator.syntax.outline import Function, Kind
from translator.targets.portable.lowered import ask_each_unit

if TYPE_CHECKING:
    from translator.typed.module import Module

_MOST_BYTES = 2048
_OWN_BYTES = 48
"""What a launch adds: the accessor of dynamic local memory, and padding."""
_SHORT_ARRAY = re.compile(r"\[\s*(?:1[0-6]|\d)\s*\]")


def report_large_arguments(context: Context) -> Iterator[Finding]:
    """Only a class that holds an array can be so large, and only for one is the file parsed to learn its size."""
    classes = {}
    for kernel in context.syntax.outline.functions:
        if kernel.body and "__global__" in context.view.spaces(kernel.declared.specifiers):
            classes[kernel] = frozenset(_classes_by_value(context, kernel))
    if not any(classes.values()) or not _may_be_large(context, frozenset[str]().union(*classes.values())):
        return
    sizes = [row for rows in ask_each_unit(context, _argument_sizes) for row in rows]
    for kernel in (kernel for kernel, taken in classes.items() if taken):
        start, end = context.syntax.span(range(kernel.start, kernel.end))
        own = (size for path, at, size in sizes if path == context.source.path and start <= at < end)
        if (size := max(own, default=0)) > _MOST_BYTES - _OWN_BYTES:
            message = (
                f"{kernel.declared.name} takes {size} bytes of arguments, and Intel's GPUs leave it "
                f"{_MOST_BYTES - _OWN_BYTES}. Pass the large ones in device memory."
            )
            yield context.finding(kernel.parameters - 1, Code.DEVICE_LIMIT, message)


def _classes_by_value(context: Context, kernel: Function) -> Iterator[str]:
    view = context.view
    for parameter in parameters(context.syntax.brackets, kernel.parameters):
        texts = context.texts[parameter.run.start : parameter.run.stop]
        if {"*", "&", "["}.isdisjoint(texts):
            for word in view.expand(texts):
                if word == "array" or any(name.kind is Kind.TYPE for name in view.declarations(word)):
                    yield word


def _may_be_large(context: Context, classes: frozenset[str]) -> bool:
    members: dict[str, list[Name]] = {}
    for facts in context.view.facts:
        every = [name for name in facts.names if name.kind is Kind.VARIABLE and name.is_member]
        for name in every:
            members.setdefault(name.scope[-1], []).append(name)
        for name in facts.names:
            if (
                name.kind is Kind.TYPE and not name.words
            ):  # `typedef struct { ... } Name;` may be any of them.
                members.setdefault(name.name, list(every))

    def held_by(word: str) -> frozenset[str]:
        return context.view.expand(part for member in members.get(word, ()) for part in member.words)

    held = closure(classes, held_by)
    return "array" in held or any(
        _is_long_array(context, one) for word in held for one in members.get(word, ())
    )


def _is_long_array(context: Context, member: Name) -> bool:
    source = context.job.texts[member.path]
    if not re.search(rf"\b{re.escape(member.name)}\s*\[", source.text):
        return False
    syntax = context.syntax if source is context.source else Context(context.job, source).syntax
    places = (one.index for one in syntax.outline.declared if one.is_member and one.name == member.name)
    return any(
        not found or (found[1].rank and not _SHORT_ARRAY.fullmatch(syntax.text(found[1].bounds)))
        for found in map(syntax.declarations.named_at, places)
    )


def _argument_sizes(module: "Module") -> list[tuple[str, int, int]]:
    """Return the file and the offset of each kernel, and the size of its arguments."""
    from translator.typed.analysis.footprint import argument_bytes

    return [(one.span.file, one.span.start, argument_bytes(one)) for one in module.kernels if one.span]
