"""A member function that only calls its function pointer parameter takes a function object too, as glm's must."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.syntax.callbacks import callback_of
from translator.targets.sycl.file_analysis import FileAnalysis


def deduce_callbacks(analysis: FileAnalysis) -> Iterator[Change]:
    """`R call(R (*f)(T), T x) { return f(x); }` becomes a template over the type of `f`, which defaults to the
    pointer's. The call still converts its arguments and result as the pointer did.
    """
    context = analysis.context
    for function in analysis.device_functions:
        if not (found := callback_of(context.syntax, function)):
            continue
        run, at, name = found.parameter, found.name, context.texts[found.name]
        yield context.replace(
            function.start,
            run.stop - 1,
            f"template <class {name}_pointer = ",
            context.span(range(run.start, at)),
            context.span(range(at + 1, run.stop)),
            f", class {name}_type = {name}_pointer> ",
            context.span(range(function.start, run.start)),
            f"{name}_type {name}",
        )
        for use in found.calls:
            call = f"uncuda::call_as({name}_pointer(), {name})"
            yield context.replace(use, use, call, needs=("uncuda/function.hpp",))
