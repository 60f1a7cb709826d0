"""`kernel<<<grid, block>>>(arguments)` becomes `uncuda::launch(grid, block), kernel(arguments)`."""

from collections.abc import Iterator

from translator.rewrite.changes import Change, Edit, Span
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.source.tokens import is_word
from translator.syntax.keywords import STATEMENT_KEYWORDS, TYPE_KEYWORDS
from translator.syntax.launches import Launch, kernel_start
from translator.targets.opencl.host.addresses import BY_POINTER, enter_cast_kernels
from translator.targets.opencl.host.units import KERNELS

_BEFORE_A_STATEMENT = frozenset({";", "{", "}", ")", "else"})


def rewrite_launches(context: Context) -> Iterator[Change]:
    """`k<<<1, 32>>>(p);` becomes `uncuda::launch(1, 32), k(p);`."""
    by_opener = {launch.opener: launch for launch in context.syntax.launches}
    followers: set[Launch] = set()
    for launch in context.syntax.launches:
        is_on_device = context.names.runs_on_device(launch.opener) and not context.names.may_run_on_host(
            launch.opener
        )
        if is_on_device or launch in followers:
            continue
        choices = [launch]  # Each `#if` arm may have brackets of its own.
        while (closer := choices[-1].closer) and closer + 3 in by_opener:
            choices.append(by_opener[closer + 3])
        followers.update(choices)
        macro, end = context.syntax.macro_at(launch.opener), choices[-1].end
        if macro and closer and macro.body == range(launch.opener, closer + 3):
            yield _shape(context, launch)
        elif (
            launch.kernel
            and closer
            and end
            and _is_within_one_arm(context, launch.kernel.start, closer + 3, end)
        ):
            yield from _launch(context, choices, range(closer + 3, end + 1))
        else:
            message = (
                "macros or #if put this launch together from parts. Keep the kernel and its arguments in one."
            )
            yield context.finding(launch.opener, Code.CANNOT_ADAPT, message)
    yield from _launches_by_pointer(context)
    yield from enter_cast_kernels(context)
    yield from _brackets_from_macros(context)


def _is_within_one_arm(context: Context, *indices: int) -> bool:
    return len({context.syntax.arms.at(context.tokens.starts[index]) for index in indices}) == 1


def _shape(context: Context, launch: Launch) -> Edit:
    assert launch.closer is not None
    shape = Span(context.tokens.ends[launch.opener + 2], context.tokens.starts[launch.closer])
    return context.replace(launch.opener, launch.closer + 2, "uncuda::launch(", shape, ")", needs=(KERNELS,))


def _launch(context: Context, choices: list[Launch], arguments: range) -> Iterator[Edit]:
    texts, launch = context.texts, choices[0]
    first = launch.kernel.start - (texts[launch.kernel.start - 1] == "::")
    is_statement = texts[first - 1] in _BEFORE_A_STATEMENT and texts[arguments.stop] == ";"
    wraps = not is_statement or _in_macro_call(context, context.syntax.brackets.enclosing(first))
    shapes = context.span(range(launch.opener, arguments.start))
    if context.syntax.is_split(launch.opener - 1, arguments.start):
        shapes = Span(context.tokens.ends[launch.opener - 1], context.tokens.starts[arguments.start])
    kernel = context.span(range(first, launch.opener))
    yield context.replace(
        first, arguments[-1], "(" * wraps, shapes, ", ", kernel, context.span(arguments), ")" * wraps
    )
    yield from (_shape(context, choice) for choice in choices)


def _brackets_from_macros(context: Context) -> Iterator[Change]:
    """`k SHAPE(1, 32)(p)` becomes `(SHAPE(1, 32), k(p))`, since the macro now makes the `uncuda::launch`."""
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
    """Return whether a bracket lies within parentheses, where a bare comma might separate a macro's arguments."""
    while opener is not None and context.texts[opener] != "(":
        opener = context.syntax.brackets.enclosing(opener)
    return opener is not None


def _launches_by_pointer(context: Context) -> Iterator[Change]:
    """Drop the cast in `cudaLaunchKernel((void *)k, ...)`, since the kernel's type says what its arguments are."""
    texts = context.texts
    for use in (use for use in context.uses if use.name in BY_POINTER):
        kernel = (context.syntax.brackets.arguments(use.last + 1) or [range(0)])[0]
        words = texts[kernel.start : kernel.stop]
        if "void" in words and "*" in words:
            yield context.replace(kernel.start, kernel.start + words.index("*") + 1)
        elif not any(
            word in context.job.project.functions or context.names.is_local(at)
            for at, word in zip(kernel, words, strict=True)
        ) or _is_untyped(context, kernel):
            message = (
                f"{use.name} needs to know the kernel's type here. Name the kernel, or launch it with <<<>>>."
            )
            yield context.finding(use.first, Code.CANNOT_ADAPT, message)


def _is_untyped(context: Context, kernel: range) -> bool:
    """Return whether an argument is a variable that is declared `void *`."""
    declared = context.syntax.declarations.of_name(context.texts[kernel.start], range(len(context.texts)))
    return len(kernel) == 1 and any(
        "void" in declaration.words
        and one.is_pointer
        and one.run.stop == one.name + 1
        and one.initialized_by != "("
        for declaration, one in declared
    )
