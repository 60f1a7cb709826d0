"""Turn the control flow around a function's barriers into flags, so that the whole group takes every step of it."""

from collections.abc import Sequence

from translator.rewrite.hazards.barriers import VOTES
from translator.rewrite.hazards.uniformity import assigned_names, loop_parts, own_jumps
from translator.syntax.statements import LOOPS, Statement, declarators
from translator.targets.sycl.barriers import guards
from translator.targets.sycl.barriers.plan import HEADER, Flag, Flags, Plan, Unmendable


def predicate_function(plan: Plan, is_joined: bool) -> None:
    """`is_joined`: inactive work-items of a caller call it too, and say so in a last parameter."""
    context, texts, function = plan.context, plan.context.texts, plan.function
    statements = plan.body.children
    last = max((at for at, statement in enumerate(statements) if _waits(plan, statement)), default=-1)
    early = (at for at, statement in enumerate(statements[: last + 1]) if _returns_early(plan, statement))
    first = 0 if is_joined else next(early, last + 1)
    steps = [
        loop.head
        for loop in plan.body.walk()
        if loop.kind == "for"
        and _waits(plan, loop)
        and declarators(context.syntax.brackets, loop_parts(context, loop)[0])
    ]
    assigned = (at for at in assigned_names(context, plan.body.run) if not any(at in head for head in steps))
    declared = {
        one.name
        for s in plan.body.walk()
        if s.kind == "simple"
        for one in declarators(context.syntax.brackets, s.head) or ()
    }
    plan.unsteady.update(
        texts[at] for at in assigned if at not in declared and texts[at + 1] not in ("[", "->")
    )
    _sequence(plan, statements[:first], ())
    if first <= last:
        flag = plan.fresh("active")
        closer = context.syntax.brackets.partner[function.parameters]
        if is_joined:
            plan.unsteady.update(
                texts[at]
                for at in range(function.parameters, closer)
                if texts[at + 1] in (",", ")", "[", "=")
            )
            plan.changes.append(
                context.insert_before(
                    closer, ", " * (closer > function.parameters + 1) + f"bool {flag} = true"
                )
            )
        else:
            plan.line_before(statements[first].first, f"bool {flag} = true;")
        _sequence(plan, statements[first : last + 1], (Flag(flag, "return"),))
        if last + 1 < len(statements):
            is_void = texts[function.declared.index - 1] == "void" or "__global__" in context.view.spaces(
                function.declared.specifiers
            )
            is_void = is_void or all(not s.head for s in plan.body.walk() if s.kind == "return")
            plan.after(
                statements[last].last,
                _next_line(plan, statements[last + 1].first)
                + f"if (!{flag}) return{'' if is_void else ' {}'};",
            )
    partner = context.syntax.brackets.partner
    if plan.changes and any(
        partner.get(partner.get(at, 0)) != at for at in context.tokens.find_within("{", plan.body.run)
    ):
        raise Unmendable(function.declared.index, "#if arms open its blocks")


def _next_line(plan: Plan, index: int) -> str:
    source, start = plan.context.source, plan.context.tokens.starts[index]
    margin = source.text[source.line_start(start) : start]
    is_plain = (
        not margin.strip()
        and not source.text[
            plan.context.tokens.ends[index - 1] : source.line_end(plan.context.tokens.ends[index - 1])
        ].strip()
    )
    return source.newline + margin if is_plain else " "


def _waits(plan: Plan, statement: Statement) -> bool:
    return bool(plan.barriers.within(statement.run))


def _returns_early(plan: Plan, statement: Statement, is_in_waiting_loop: bool = False) -> bool:
    """Whether only some threads return in it, and the others still have a barrier ahead."""
    context, texts = plan.context, plan.context.texts
    has_barrier_ahead = is_in_waiting_loop or bool(
        plan.barriers.within(range(statement.last, plan.body.last))
    )
    if statement.kind in ("return", "goto"):
        return has_barrier_ahead and statement in plan.uniformity.varying and _skips_barrier(plan, statement)
    if statement.kind == "simple" and context.view.is_macro(texts[statement.first]):
        return has_barrier_ahead and "return" in context.view.expand([texts[statement.first]])
    is_in_waiting_loop = is_in_waiting_loop or (statement.kind in LOOPS and _waits(plan, statement))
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


def _sequence(plan: Plan, statements: Sequence[Statement], flags: Flags) -> None:
    for statement in statements:
        if not _waits(plan, statement):
            if flags:
                guards.guard_statement(plan, statement, flags)
        elif statement.kind == "{":
            _sequence(plan, statement.children, flags)
        elif statement.kind == "if":
            _branch(plan, statement, flags)
        elif statement.kind in LOOPS:
            _loop(plan, statement, flags)
        elif statement.children and (flags or statement in plan.uniformity.varying):
            raise Unmendable(statement.first, f"it is inside {plan.context.texts[statement.first]}")
        elif statement.children:
            _sequence(plan, statement.children, flags)
        elif flags:
            guards.join_statement(plan, statement, flags)


def _body(plan: Plan, body: Statement, flags: Flags, opening: str = "") -> None:
    """A lone statement gets braces if it is changed, since it may become several."""
    start = len(plan.changes)
    is_block = body.kind == "{"
    if not is_block:
        plan.before(body.first, f"{{ {opening}")
    elif opening:
        plan.after(body.first, f" {opening.rstrip()}")
    _sequence(plan, [body], flags)
    if not is_block and len(plan.changes) == start + 1 and not opening:
        plan.changes.pop()
    elif not is_block:
        plan.after(body.last, " }")


def _is_shared(plan: Plan, statement: Statement, condition: range, flags: Flags) -> bool:
    """Whether the whole group, inactive work-items too, can decide a condition as it stands."""
    texts, calls = plan.context.texts, plan.barriers.within(condition)
    if calls and flags:
        call = guards.join_call(plan, calls[0], flags[-1].name)
        rest = [range(condition.start, call.start), range(call.stop, condition.stop)]
        is_vote = len(calls) == 1 and texts[calls[0]] in VOTES and statement not in plan.uniformity.varying
        if not is_vote or not all(
            guards.is_harmless(plan, run) and guards.is_steady(plan, run) for run in rest
        ):
            raise Unmendable(calls[0], "the barrier is within a condition")
        return True
    if statement in plan.uniformity.varying:
        if calls and any(_waits(plan, child) for child in statement.children):
            raise Unmendable(calls[0], "the barrier is within a condition")
        return bool(calls)
    is_constant = texts[condition.start - 2] == "constexpr"
    return (
        not flags
        or is_constant
        or (guards.is_harmless(plan, condition) and guards.is_steady(plan, condition))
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
    both = f", {outside} = {f'{outer} && ' * bool(outer)}!{inside}; if (uncuda::any_active({inside})"
    opening = f"bool {inside} = "
    guards.join_condition(plan, branch.head, outer, opening, both)
    _body(plan, first, (*flags, Flag(inside)))
    plan.changes.append(
        context.replace(first.last + 1, first.last + 1, f"if (uncuda::any_active({outside}))")
    )
    _body(plan, second, (*flags, Flag(outside)))
    plan.after(branch.last, " }")


def _loop(plan: Plan, loop: Statement, flags: Flags) -> None:
    context, body, outer = plan.context, loop.children[0], flags[-1].name if flags else ""
    start, condition, step = loop_parts(context, loop)
    jumps = [jump for jump in own_jumps(body) if jump.kind in ("break", "continue")]
    parting = [
        jump
        for jump in jumps
        if flags
        or (
            jump in plan.uniformity.varying and (jump.kind == "break" or _is_before_barrier(plan, jump, body))
        )
    ]
    is_counted = not flags or (
        (not start or guards.guard_declaration(plan, start, outer)) and _steps_steadily(plan, loop, step)
    )
    is_endless = not condition or context.texts[condition.start : condition.stop] in (["true"], ["1"])
    if not parting and is_counted and not (flags and is_endless) and _is_shared(plan, loop, condition, flags):
        _body(plan, body, flags)
        return
    if (start and start == loop.head) or plan.barriers.within(loop.head):
        raise Unmendable(loop.first, "of this loop's head")
    looping = plan.fresh("looping")
    plan.before(loop.first, f"{{ bool {looping} = {outer or 'true'}; ", HEADER)
    if declared := declarators(context.syntax.brackets, start):
        plan.unsteady.update(context.texts[one.name] for one in declared)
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


def _is_before_barrier(plan: Plan, jump: Statement, body: Statement) -> bool:
    """Or in a branch that has one, and so gets a flag that the jump must clear."""
    around = (s for s in body.walk() if s.kind == "if" and jump.first in s.run)
    return bool(plan.barriers.within(range(jump.first, body.last))) or any(_waits(plan, s) for s in around)


def _steps_steadily(plan: Plan, loop: Statement, step: range) -> bool:
    """Whether the step changes only the loop's own counters, from values that inactive work-items have too."""
    texts = plan.context.texts
    own = {
        texts[one.name]
        for one in declarators(plan.context.syntax.brackets, loop_parts(plan.context, loop)[0]) or ()
    }
    changes_own = {texts[at] for at in assigned_names(plan.context, step)} <= own
    return (
        changes_own
        and guards.is_steady(plan, step)
        and not {"[", "->", "("} & set(texts[step.start : step.stop])
    )
