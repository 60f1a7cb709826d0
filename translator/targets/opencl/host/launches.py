"""`kernel<<<grid, block>>>(arguments)` becomes `uncuda::launch(grid, block), kernel(arguments)`."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.source.tokens import is_word
from translator.syntax.keywords import STATEMENT_KEYWORDS, TYPE_KEYWORDS
from translator.syntax.launches import kernel_start
from translator.targets.opencl.host.units import KERNELS

_BEFORE_A_STATEMENT = frozenset({";", "{", "}", ")", "else"})


def rewrite_launches(context: Context) -> Iterator[Change]:
    texts = context.texts
    for launch in context.syntax.launches:
        if context.names.runs_on_device(launch.opener) and not context.names.may_run_on_host(launch.opener):
            continue
        macro = context.syntax.macro_at(launch.opener)
        if macro and launch.closer and macro.body == range(launch.opener, launch.closer + 3):
            shape = context.span(range(launch.opener + 3, launch.closer))
            yield context.replace(
                launch.opener, launch.closer + 2, "uncuda::launch(", shape, ")", needs=(KERNELS,)
            )
            continue
        if not launch.kernel or launch.closer is None or launch.end is None:
            message = "macros put this launch together from parts. Keep the kernel, its brackets and its arguments in one."
            yield context.finding(launch.opener, Code.CANNOT_ADAPT, message)
            continue
        first = launch.kernel.start - (texts[launch.kernel.start - 1] == "::")
        opener = context.syntax.brackets.enclosing(first)
        is_statement = texts[first - 1] in _BEFORE_A_STATEMENT and texts[launch.end + 1] == ";"
        is_bare = is_statement and not _in_macro_call(context, opener)
        shape = context.span(range(launch.opener + 3, launch.closer))
        kernel, arguments = (
            context.span(range(first, launch.opener)),
            context.span(range(launch.closer + 3, launch.end + 1)),
        )
        parts = "(" * (not is_bare) + "uncuda::launch(", shape, "), ", kernel, arguments, ")" * (not is_bare)
        yield context.replace(first, launch.end, *parts, needs=(KERNELS,))
    yield from _launches_by_pointer(context)
    yield from _brackets_from_macros(context)


def _brackets_from_macros(context: Context) -> Iterator[Change]:
    """In `kernel SHAPE(grid, block)(arguments)` the macro now makes the `uncuda::launch`, so it moves ahead."""
    texts, partner = context.texts, context.syntax.brackets.partner
    bracketed = {
        macro.name
        for macro in context.view.macros
        if {"<", ">"} <= macro.words and macro.words.isdisjoint(";?")
    }
    for index in context.tokens.find_any(bracketed):
        before = texts[index - 1]
        follows_name = before == ">" or (is_word(before) and before not in STATEMENT_KEYWORDS | TYPE_KEYWORDS)
        if not follows_name or before == "define" or texts[index + 1] != "(" or index + 1 not in partner:
            continue
        first, opener = kernel_start(context.syntax.brackets, index), index + 1
        opener = partner[opener] + 1 if texts[partner[opener] + 1] == "(" else opener
        named = (function for word in texts[first:index] for function in context.view.functions(word))
        if (
            opener in partner
            and (before == ">" or context.syntax.macro_at(index) or any(named))
            and texts[first - 1] in _BEFORE_A_STATEMENT
        ):
            shape, kernel, arguments = map(
                context.span, (range(index, opener), range(first, index), range(opener, partner[opener] + 1))
            )
            yield context.replace(
                first, partner[opener], "(", shape, ", ", kernel, arguments, ")", needs=(KERNELS,)
            )


def _in_macro_call(context: Context, opener: int | None) -> bool:
    """There a bare comma would separate arguments."""
    while opener is not None and context.texts[opener] != "(":
        opener = context.syntax.brackets.enclosing(opener)
    return opener is not None


def _launches_by_pointer(context: Context) -> Iterator[Change]:
    """The kernel's type says what its arguments are, so a cast to `void *` must go."""
    texts = context.texts
    for use in (use for use in context.uses if use.name == "cudaLaunchKernel"):
        kernel = (context.syntax.brackets.arguments(use.last + 1) or [range(0)])[0]
        words = texts[kernel.start : kernel.stop]
        if "void" in words and "*" in words:
            yield context.replace(kernel.start, kernel.start + words.index("*") + 1)
        elif not any(
            word in context.job.project.functions or context.names.is_local(at)
            for at, word in zip(kernel, words, strict=True)
        ) or _is_untyped(context, kernel):
            message = "cudaLaunchKernel needs to know the kernel's type here. Name the kernel, or launch it with <<<>>>."
            yield context.finding(use.first, Code.CANNOT_ADAPT, message)


def _is_untyped(context: Context, kernel: range) -> bool:
    texts = context.texts
    return len(kernel) == 1 and any(
        texts[at - 2 : at] == ["void", "*"] for at in context.tokens.find(texts[kernel.start])
    )
