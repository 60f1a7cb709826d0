"""`kernel<<<grid, block>>>(arguments)` becomes `uncuda::launch(grid, block), kernel(arguments)`."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.targets.opencl.host.units import KERNELS

_BEFORE_A_STATEMENT = frozenset({";", "{", "}", ")", "else"})


def rewrite_launches(context: Context) -> Iterator[Change]:
    texts = context.texts
    for launch in context.syntax.launches:
        if context.names.runs_on_device(launch.opener) and not context.names.may_run_on_host(launch.opener):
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
