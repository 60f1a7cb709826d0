"""Whether a launch leaves a kernel template to deduce its parameters from an argument."""

import re
from collections.abc import Iterator

from translator.rewrite.context import Context
from translator.source.tokens import is_word
from translator.syntax.declarations import parameter_names, parameter_types
from translator.syntax.file import FileSyntax

_COMPUTED = re.compile(r"\b(?:typename|decltype)\b|\bstd *:: *\w+_t *<")
"""A type from which nothing is deduced."""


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
