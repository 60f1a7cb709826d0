"""Instances of device variable templates that the host names, though no kernel may."""

from collections.abc import Iterator

from translator.rewrite.changes import Edit
from translator.rewrite.context import Context
from translator.targets.portable.symbols import SYMBOL_CALLS


def declare_instances(context: Context) -> Iterator[Edit]:
    """`cudaMemcpyToSymbol(mask<T>, ...)` names `uncuda::instance(mask<T>)`."""
    for use in (use for use in context.uses if use.name in SYMBOL_CALLS):
        for name in context.tokens.find_within(
            "<", range(use.last, context.syntax.brackets.after(use.last + 1))
        ):
            run = range(
                context.expressions.qualified_start(name - 1), context.expressions.template_end(name - 1) + 1
            )
            is_variable = run.stop > name and context.view.variables(context.texts[name - 1])
            if is_variable and context.expressions.is_whole_argument(run):
                yield context.replace(run.start, run[-1], "uncuda::instance(", context.span(run), ")")
