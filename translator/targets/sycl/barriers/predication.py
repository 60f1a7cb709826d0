"""Turn the control flow around a function's barriers into flags, so that the whole group takes every step of it."""

from collections.abc import Sequence

from translator.rewrite.hazards.barriers import VOTES
from translator.syntax.statements import (
    LOOPS,
    Statement,
    declarators_in,
    escaping_jumps,
    is_constexpr_if,
    loop_parts,
)
from translator.targets.sycl.barriers import guards, pairing
from translator.targets.sycl.barriers.calls import join_call, join_statement
from translator.targets.sycl.barriers.expressions import is_defined_for_all, is_speculatable
from translator.targets.sycl.barriers.plan import HEADER, CannotPredicate, Flag, Flags, Plan


def predicate(plan: Plan, statements: Sequence[Statement], flags: Flags) -> None:
    for statement in statements:
        if not plan.waits(statement):
            if flags:
                guards.guard_statement(plan, statement, flags)
        elif statement.kind == "{":
            predicate(plan, statement.children, flags)
        elif statement.kind == "if":
            _branch(plan, statement, flags)
        elif statement.kind in LOOPS:
            _loop(plan, statement, flags)
        elif statement.children and (flags or statement in plan.uniformity.varying):
            raise CannotPredicate(statement.first, f"it is inside {plan.context.texts[statement.first]}")
        elif statement.children:
            predicate(plan, statement.children, flags)
        elif flags:
            join_statement(plan, statement, flags)


def _body(plan: Plan, body: Statement, flags: Flags, opening: str = "") -> None:
    """Predicate the body of a branch or loop. A lone statement gets braces if it changes, as it may become several."""
    start = len(plan.changes)
    is_block = body.kind == "{"
    if not is_block:
        plan.before(body.first, f"{{ {opening}")
    elif opening:
        plan.after(body.first, f" {opening.rstrip()}")
    predicate(plan, [body], flags)
    if not is_block and len(plan.changes) == start + 1 and not opening:
        plan.changes.pop()
    elif not is_block:
        plan.after(body.last, " }")


def _is_shared(plan: Plan, statement: Statement, condition: range, flags: Flags) -> bool:
    """Return whether the whole group, inactive work-items too, can decide a condition as it stands.

    A vote in the condition is edited so that inactive work-items abstain.
    """
    texts, calls = plan.context.texts, plan.barriers.within(condition)
    if calls and flags:
        call = join_call(plan, calls[0], flags[-1].name)
        rest = [range(condition.start, call.start), range(call.stop, condition.stop)]
        is_vote = len(calls) == 1 and texts[calls[0]] in VOTES and statement not in plan.uniformity.varying
        if not is_vote or not all(
            is_speculatable(plan, run) and is_defined_for_all(plan, run) for run in rest
        ):
            raise CannotPredicate(calls[0], "the barrier is within a condition")
        return True
    if statement in plan.uniformity.varying:
        if calls and any(plan.waits(child) for child in statement.children):
            raise CannotPredicate(calls[0], "the barrier is within a condition")
        return bool(calls)
    is_constant = is_constexpr_if(plan.context.syntax.brackets, statement)
    return (
        not flags or is_constant or (is_speculatable(plan, condition) and is_defined_for_all(plan, condition))
    )


def _branch(plan: Plan, branch: Statement, flags: Flags) -> None:
    context, outer, keyword = plan.context, flags[-1].name if flags else "", branch.head.start - 2
    if _is_shared(plan, branch, branch.head, flags):
        for child in branch.children:
            _body(plan, child, flags)
        return
    inside = plan.fresh("inside")
    if len(branch.children) == 1:
        guards.join_condition(
            plan, branch.head, outer, f"bool {inside} = ", f"; uncuda::any_active({inside})"
        )
        _body(plan, branch.children[0], (*flags, Flag(inside)))
        return
    outside, first, second = plan.fresh("outside"), *branch.children
    plan.changes.append(context.replace(keyword, keyword + 1, "{ "))
    opening, both = f"bool {inside} = ", f", {outside} = {f'{outer} && ' * bool(outer)}!{inside}; if ("
    if pairing.can_pair(context, plan.barriers, branch):
        guards.join_condition(plan, branch.head, outer, opening, both + inside)
        plan.changes.append(pairing.interleave(context, plan.barriers, branch, inside, outside))
        return
    guards.join_condition(plan, branch.head, outer, opening, f"{both}uncuda::any_active({inside})")
    _body(plan, first, (*flags, Flag(inside)))
    plan.changes.append(
        context.replace(first.last + 1, first.last + 1, f"if (uncuda::any_active({outside}))")
    )
    _body(plan, second, (*flags, Flag(outside)))
    plan.after(branch.last, " }")


def _loop(plan: Plan, loop: Statement, flags: Flags) -> None:
    context, body, outer = plan.context, loop.children[0], flags[-1].name if flags else ""
    start, condition, step = loop_parts(context.syntax.brackets, loop)
    jumps = list(escaping_jumps(body))
    is_left = any(flags or _splits_the_group(plan, jump, body) for jump in jumps)
    is_counted = not flags or (
        (not start or guards.guard_declaration(plan, loop, outer)) and _steps_for_all(plan, loop, step)
    )
    if not is_left and is_counted and _is_shared(plan, loop, condition, flags):
        _body(plan, body, flags)
        return
    if (start and start == loop.head) or plan.barriers.within(loop.head):
        raise CannotPredicate(loop.first, "of this loop's head")
    looping = plan.fresh("looping")
    plan.before(loop.first, f"{{ bool {looping} = {outer or 'true'}; ", HEADER)
    if start and (declared := declarators_in(context.syntax.brackets, loop)):
        plan.maybe_undefined.update(context.texts[one.name] for one in declared)
    elif start and flags:
        plan.around(start, f"{outer} ? (void)(", ") : void()")
    inner, opening = (*flags, Flag(looping, "break")), ""
    if any(jump.kind == "continue" for jump in jumps):
        inner = (*inner, Flag(plan.fresh("going"), "continue"))
        opening = f"bool {inner[-1].name} = {looping}; "
    if condition:
        guards.join_condition(plan, condition, looping, f"uncuda::any_active({looping} = ", ")")
    else:
        plan.after(condition.start - 1, f" uncuda::any_active({looping})")
    if step:
        plan.around(step, f"{looping} ? (void)(", ") : void()")
    _body(plan, body, inner, opening)
    plan.after(loop.last, " }")


def _splits_the_group(plan: Plan, jump: Statement, body: Statement) -> bool:
    """Return whether only some threads take a `break`, or a `continue` before a barrier or in a branch with one."""
    if jump not in plan.uniformity.varying or jump.kind != "continue":
        return jump in plan.uniformity.varying and jump.kind == "break"
    around = (inner for inner in body.walk() if inner.kind == "if" and jump.first in inner.run)
    return bool(plan.barriers.within(range(jump.first, body.last))) or any(map(plan.waits, around))


def _steps_for_all(plan: Plan, loop: Statement, step: range) -> bool:
    """Return whether the step changes only the loop's own counters, from values that inactive work-items have too."""
    texts = plan.context.texts
    own = {texts[one.name] for one in declarators_in(plan.context.syntax.brackets, loop)}
    changes_own = {texts[at] for at in plan.context.expressions.assigned_names(step)} <= own
    return (
        changes_own
        and is_defined_for_all(plan, step)
        and not {"[", "->", "("} & set(texts[step.start : step.stop])
    )
