"""Where in a function work-items first drop out, and where they may at last return."""

from collections.abc import Iterator

from translator.syntax.declarations import parameter_names
from translator.syntax.statements import LOOPS, Statement, declarators_in
from translator.targets.sycl.barriers.plan import CannotPredicate, Flag, Plan
from translator.targets.sycl.barriers.predication import predicate
from translator.targets.sycl.file_analysis import FileAnalysis


def predicate_function(plan: Plan, is_joined: bool) -> None:
    """Plan a function's edits. With `is_joined`, inactive work-items call it too, and say so in a last parameter."""
    statements = plan.body.children
    stop = max((at + 1 for at, statement in enumerate(statements) if plan.waits(statement)), default=0)
    early = (at for at, statement in enumerate(statements[:stop]) if _returns_early(plan, statement))
    first = 0 if is_joined else next(early, stop)
    plan.maybe_undefined.update(_changed_variables(plan))
    predicate(plan, statements[:first], ())
    if first < stop:
        while stop < len(statements) and _is_conditional(plan, statements[stop - 1].last):
            stop += 1
        flag = plan.fresh("active")
        _declare(plan, flag, statements[first], is_joined)
        predicate(plan, statements[first:stop], (Flag(flag, "return"),))
        if stop < len(statements):
            has_value = any(inner.kind == "return" and inner.head for inner in plan.body.walk())
            plan.line_after(statements[stop - 1].last, f"if (!{flag}) return{' {}' * has_value};")
    partner = plan.context.syntax.brackets.partner
    braces = plan.context.tokens.find_within("{", plan.body.run)
    if plan.changes and any(partner.get(partner.get(brace, 0)) != brace for brace in braces):
        raise CannotPredicate(plan.function.declared.index, "#if arms open its blocks")


def _is_conditional(plan: Plan, index: int) -> bool:
    arms, starts = plan.context.syntax.arms, plan.context.tokens.starts
    return arms.at(starts[index]) is not arms.at(starts[plan.body.first])


def _declare(plan: Plan, flag: str, first: Statement, is_parameter: bool) -> None:
    context, opener = plan.context, plan.function.parameters
    if is_parameter:
        closer = context.syntax.brackets.partner[opener]
        plan.maybe_undefined.update(filter(None, parameter_names(context.syntax.brackets, opener)))
        plan.before(closer, ", " * (closer > opener + 1) + f"bool {flag} = true")
    elif _is_conditional(plan, first.first):
        plan.changes.insert(0, context.insert_after(plan.body.first, f" bool {flag} = true;"))
    else:
        plan.line_before(first.first, f"bool {flag} = true;")


def _changed_variables(plan: Plan) -> Iterator[str]:
    """Yield the variables that change after their declaration, but for the counters of loops with a barrier."""
    context, texts, brackets = plan.context, plan.context.texts, plan.context.syntax.brackets
    exempt: set[int] = set()
    for statement in plan.body.walk():
        if statement.kind == "simple":
            exempt.update(one.name for one in declarators_in(brackets, statement))
        elif statement.kind == "for" and plan.waits(statement):
            counters = {texts[one.name] for one in declarators_in(brackets, statement)}
            exempt.update(index for index in statement.head if texts[index] in counters)
    for index in context.expressions.assigned_names(plan.body.run):
        if index not in exempt and texts[index + 1] not in ("[", "->"):
            yield texts[index]
    for index in plan.body.run:
        if texts[index + 1] in (",", ")", ";", ".") and (
            context.expressions.is_addressed(index) or _may_be_referred_to(plan, index)
        ):
            yield texts[index]


def _may_be_referred_to(plan: Plan, index: int) -> bool:
    """Return whether a variable initializes a reference, or goes to a function or macro that may change it."""
    context, texts = plan.context, plan.context.texts
    if texts[index - 1] == "=":
        found = context.syntax.declarations.initialized_by(index)
        return found is not None and found[1].is_reference
    callee = context.expressions.callee_name_around(index) if texts[index - 1] in ("(", ",") else ""
    if context.view.is_macro(callee):
        return not context.view.expand([callee]).isdisjoint(("=", "+=", "-=", "++", "--"))
    return callee == ">" or plan.analysis.once(_may_take_reference, callee)


def _may_take_reference(analysis: FileAnalysis, callee: str) -> bool:
    return any("&" in function.words for function in analysis.graph.definitions(callee))


def _returns_early(plan: Plan, statement: Statement, is_in_waiting_loop: bool = False) -> bool:
    """Return whether only some threads return in a statement, while the others have a barrier ahead."""
    context, texts = plan.context, plan.context.texts
    has_barrier_ahead = is_in_waiting_loop or bool(
        plan.barriers.within(range(statement.last, plan.body.last))
    )
    if statement.kind in ("return", "goto"):
        return has_barrier_ahead and statement in plan.uniformity.varying and _skips_barrier(plan, statement)
    if statement.kind == "simple" and context.view.is_macro(texts[statement.first]):
        return has_barrier_ahead and "return" in context.view.expand([texts[statement.first]])
    is_in_waiting_loop = is_in_waiting_loop or (statement.kind in LOOPS and plan.waits(statement))
    return any(_returns_early(plan, child, is_in_waiting_loop) for child in statement.children)


def _skips_barrier(plan: Plan, jump: Statement) -> bool:
    if jump.kind == "return":
        return True
    labels = (
        s.first
        for s in plan.body.walk()
        if s.kind == "label" and plan.context.texts[s.first] == plan.context.texts[jump.head.start]
    )
    return any(plan.barriers.within(range(min(at, jump.first), max(at, jump.first))) for at in labels)
