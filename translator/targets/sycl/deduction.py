"""Which parameters of a function template take their type from the argument."""

import re
from collections.abc import Iterator
from functools import partial

from translator.analysis.project import Project
from translator.rewrite.context import Context
from translator.rewrite.job import Job
from translator.source.tokens import is_word
from translator.syntax.callbacks import callback_of
from translator.syntax.declarations import parameter_names, parameter_types, parameters
from translator.syntax.file import FileSyntax
from translator.syntax.outline import Function

_MOST_FILES = 256
_COMPUTED = re.compile(r"\b(?:typename|decltype)\b|\bstd *:: *\w+_t *<")
"""A type from which nothing is deduced."""


def deduced_positions(syntax: FileSyntax, function: Function) -> list[int]:
    """Return the positions of the parameters whose type is one of the function's own template parameters, or
    will be once it is translated.
    """
    if "template" not in function.declared.specifiers:
        return [found.position] if (found := callback_of(syntax, function)) else []
    heads = syntax.tokens.find_within("template", range(function.start, function.declared.index))
    types = {name for head in heads[-1:] for name in parameter_names(syntax.brackets, head + 1)}
    return [
        position
        for position, parameter in enumerate(parameters(syntax.brackets, function.parameters))
        if parameter.words - {"const"} <= types
        and "*" not in syntax.texts[parameter.run.start : parameter.run.stop]
    ]


def takes_any_type(context: Context, name: str, position: int) -> bool:
    """Return whether this is among the `deduced_positions` of some function of this name."""
    job, paths = context.job, {function.path for function in context.view.functions(name)}
    found = (
        job.project.shared("deduced", _MOST_FILES, path, partial(_deduced_in, job, path))
        for path in sorted(paths)
    )
    return any((name, position) in pairs for pairs in found)


def _deduced_in(job: Job, path: str, project: Project) -> set[tuple[str, int]]:
    syntax = FileSyntax(job.watched(project.reads).texts[path])
    return {
        (one.declared.name, at) for one in syntax.outline.functions for at in deduced_positions(syntax, one)
    }


def is_deduced_from(context: Context, kernel: int, position: int) -> bool:
    """Return whether, in every overload, this argument's type names a template parameter that the launch omits."""
    answers = list(_in_each_overload(context, kernel, position))
    return bool(answers) and all(answers)


def _in_each_overload(context: Context, kernel: int, position: int) -> Iterator[bool]:
    name, expressions = context.texts[kernel], context.expressions
    given = len(expressions.template_arguments(kernel)) if expressions.template_end(kernel) != kernel else 0
    for path in {function.path for function in context.view.functions(name)}:
        syntax = context.syntax if path == context.source.path else FileSyntax(context.job.texts[path])
        for function in (one for one in syntax.outline.functions if one.declared.name == name):
            heads = syntax.tokens.find_within("template", range(function.start, function.parameters))
            if heads and syntax.expressions.spells(heads[-1], "template", "<", ">"):
                continue  # A specialization is no overload.
            omitted = [
                one for head in heads[-1:] for one in parameter_names(syntax.brackets, head + 1)[given:]
            ]
            for type_ in parameter_types(syntax.brackets, function.parameters)[position : position + 1]:
                words = set(filter(is_word, type_.split()))
                is_computed = _COMPUTED.search(type_) is not None
                yield not is_computed and not words.isdisjoint(omitted)
