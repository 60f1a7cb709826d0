"""Device variables that are templates. Each instance gets its copy on the device where it is first named."""

from itertools import pairwise

from translator.rewrite.changes import Edit
from translator.rewrite.context import Context
from translator.source.tokens import is_word
from translator.syntax.declarators import Declaration, Declarator
from translator.syntax.keywords import BUILTIN_TYPES

_HEADER = ("uncuda/variables.hpp",)


def template_parameters(context: Context, declaration: Declaration) -> list[range]:
    """Return the parameters of a variable template, or none unless each is plain and has a name."""
    texts, end = context.texts, declaration.run.start - 1
    if texts[end] != ">" or context.syntax.function_at(end) or context.syntax.macro_at(end):
        return []
    openers = (at + 1 for at in reversed(context.tokens.find_within("template", range(end))))
    opener = next(openers, None)
    if opener is None or context.syntax.brackets.close_angle(opener) != end:
        return []
    commas = [opener, *context.tokens.find_within(",", range(opener, end)), end]
    runs = [range(first + 1, last) for first, last in pairwise(commas)]
    is_plain = all(
        len(run) > 1
        and texts[run[-1]] not in BUILTIN_TYPES
        and all(is_word(texts[at]) or texts[at] == "::" for at in run)
        for run in runs
    )
    return runs if is_plain and "__managed__" not in declaration.words else []


def declare_template(context: Context, declaration: Declaration, one: Declarator) -> Edit:
    """`template <int N> __device__ int n;` gets `UNCUDA_GLOBAL_TEMPLATE(inline, n, (int N), (N));`."""
    texts, parameters = context.texts, template_parameters(context, declaration)
    declared = ", ".join(" ".join(texts[run.start : run.stop]) for run in parameters)
    passed = ", ".join(texts[run[-1]] for run in parameters)
    linkage = "static" if "static" in declaration.words else "inline"
    companion = f" UNCUDA_GLOBAL_TEMPLATE({linkage}, {texts[one.name]}, ({declared}), ({passed}));"
    return context.insert_after(declaration.run.stop, companion, _HEADER)


def name_instance(context: Context, use: range) -> Edit:
    """`n<2>` becomes `UNCUDA_INSTANCE(n, 2)`."""
    closer = context.expressions.template_end(use[-1])
    name, arguments = context.span(use), context.span(range(use.stop + 1, closer))
    return context.replace(use.start, closer, "UNCUDA_INSTANCE(", name, ", ", arguments, ")", needs=_HEADER)
