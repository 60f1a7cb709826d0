"""Values that some lanes never set, on their way to a shuffle through a function of the user's."""

from collections.abc import Iterator

from translator.analysis.calls import CallGraph
from translator.cuda.intrinsics import Op, names_of
from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.syntax.declarators import Declaration, Declarator
from translator.syntax.keywords import CLASS_KEYWORDS

_SHUFFLES = names_of(Op.SHUFFLE, Op.SHUFFLE_UP, Op.SHUFFLE_DOWN, Op.SHUFFLE_XOR) | {"shfl"}
_JUMPS = ("goto", "case")
"""Neither may pass an initializer."""
_NOT_PLAIN = CLASS_KEYWORDS | {"static", "extern", "__shared__", "typedef"}


def zero_unset_arguments(context: Context) -> Iterator[Change]:
    """`int t; if (lane == 0) t = f(); t = broadcast(t);` becomes `int t{}; ...`, if `broadcast` shuffles.

    clang takes an unset argument as proof that its path is never taken, and drops the `if`. Our own shuffles allow one.
    """
    view, syntax, expressions = context.view, context.syntax, context.expressions
    bodies = (range(one.body, one.end) for one in syntax.outline.functions if one.body)
    branching = [run for run in bodies if context.tokens.has_within("if", run)]
    if not branching or all(facts.words.isdisjoint(_SHUFFLES) for facts in view.facts):
        return
    shuffling, done = CallGraph(view).reaching(_SHUFFLES.__contains__), set[int]()
    named = {context.texts[at] for run in branching for at in run}
    wrappers = {word for word in named if view.functions(word) and word in shuffling}
    for call in filter(None, map(expressions.call, context.tokens.find_any(wrappers))):
        function = syntax.function_at(call.opener)
        if not function or not function.body or call.opener < function.body:
            continue
        before = range(function.body, call.opener)
        if not context.names.runs_on_device(call.opener) or any(
            context.tokens.has_within(j, before) for j in _JUMPS
        ):
            continue
        for argument in (run.start for run in call.arguments if len(run) == 1):
            for declaration, one in syntax.declarations.of_name(context.texts[argument], before):
                if one.name not in done and _may_be_unset(context, declaration, one, call.opener):
                    done.add(one.name)
                    yield context.insert_after(one.run[-1], "{}")


def _may_be_unset(context: Context, declaration: Declaration, one: Declarator, stop: int) -> bool:
    """Return whether a local has no initializer, and is next named after an `if`."""
    if one.initialized_by or one.rank or not context.expressions.starts_statement(declaration.run.start):
        return False
    if not declaration.words.isdisjoint(_NOT_PLAIN) or context.view.spaces(declaration.words):
        return False
    uses = context.tokens.find_within(context.texts[one.name], range(one.name + 1, stop))
    return bool(uses) and context.tokens.has_within("if", range(one.name, uses[0]))
