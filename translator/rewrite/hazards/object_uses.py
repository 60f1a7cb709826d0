"""The places where code hands arguments to an object, by calling or by constructing it."""

from collections.abc import Iterator

from translator.rewrite.context import Context
from translator.syntax.keywords import CONTROL_KEYWORDS
from translator.syntax.outline import Kind


def object_calls(context: Context, run: range) -> Iterator[tuple[int, list[range]]]:
    """Yield the name and the arguments of each `functor(a)`, `functors[i](a)` and `Functor{}(a)`."""
    texts, expressions = context.texts, context.expressions
    for opener in context.tokens.find_within("(", run):
        at = expressions.last_name(range(run.start, opener))
        if at is None or context.syntax.declarations.named_at(at):
            continue
        declared = context.view.declarations(texts[at])
        is_variable = context.names.is_local(at) or any(one.kind is Kind.VARIABLE for one in declared)
        is_temporary = texts[opener - 1] in (")", "}") and expressions.temporary_start(opener - 1) == at
        if is_variable or (is_temporary and texts[at] not in CONTROL_KEYWORDS):
            yield at, context.syntax.brackets.arguments(opener) or []


def constructions(context: Context, run: range) -> Iterator[tuple[int, list[range]]]:
    """Yield the class and the arguments of each `Sum{a}`, `Sum<T>(a)` and `Sum sum = {a}`, if it has device code."""
    texts, brackets, graph = context.texts, context.syntax.brackets, context.device_graph
    for word in set(texts[run.start : run.stop]):
        if not any(one.kind is Kind.TYPE for one in context.view.declarations(word)):
            continue
        if not any(word in function.scope for function in graph.functions(graph.names)):
            continue
        for at in context.tokens.find_within(word, run):
            opener = context.expressions.template_end(at) + 1
            if texts[opener].isidentifier():
                opener += 1 + (texts[opener + 1] == "=")
            if texts[opener] in ("(", "{") and opener in brackets.partner:
                yield at, brackets.split(opener, brackets.partner[opener])
