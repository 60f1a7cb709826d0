"""Where in a function work-items first drop out, and where they may at last return."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from translator.rewrite.hazards.bodies import CALL_OPERATOR, NUMBERS
from translator.syntax.outline import Function
from translator.syntax.statements import LOOPS, Statement, read_statement
from translator.targets.sycl.barriers.guards import guard_value
from translator.targets.sycl.barriers.plan import HEADER, CannotPredicate, Flag, Plan
from translator.targets.sycl.barriers.predication import predicate


def predicate_function(plan: Plan, is_joined: bool) -> None:
    """Plan a function's edits. With `is_joined`, inactive work-items call it too, and say so in a last parameter."""
    statements = plan.body.children
    _refuse_hidden_branches(plan)
    _refuse_jumps_back(plan)
    stop = max((at + 1 for at, statement in enumerate(statements) if plan.waits(statement)), default=0)
    early = (at for at, statement in enumerate(statements[:stop]) if _returns_early(plan, statement))
    first = 0 if is_joined else next(early, stop)
    predicate(plan, statements[:first], ())
    if first < stop:
        while stop < len(statements) and _is_conditional(plan, statements[stop - 1].last):
            stop += 1
        flag = plan.fresh("active")
        _declare(plan, flag, statements[first], is_joined)
        if stop < len(statements):
            _keep_result(plan, statements[first:stop])
        predicate(plan, statements[first:stop], (Flag(flag, "return"),))
        results = [inner for inner in plan.body.walk() if inner.kind == "return" and inner.head]
        if stop < len(statements) and results and _deduces_result(plan, plan.function):
            if results != [statements[-1]]:
                raise CannotPredicate(results[0].first, "the type of this result is deduced")
            predicate(plan, statements[stop:-1], (Flag(flag, "return"),))
            guard_value(plan, results[0].head, flag)
        elif stop < len(statements):
            value = f" {plan.result or '{}'}" * bool(results)
            plan.line_after(statements[stop - 1].last, f"if (!{flag}) return{value};")
    partner = plan.context.syntax.brackets.partner
    braces = plan.context.tokens.find_within("{", plan.body.run)
    if plan.changes and any(partner.get(partner.get(brace, 0)) != brace for brace in braces):
        raise CannotPredicate(plan.function.declared.index, "#if arms open its blocks")


def _keep_result(plan: Plan, statements: Sequence[Statement]) -> None:
    """Declare a variable for the number that these statements return, if they return one with no barrier in it."""
    texts, function = plan.context.texts, plan.function
    returns = [one for each in statements for one in each.walk() if one.kind == "return" and one.head]
    before_name = (texts[at] for at in range(function.declared.index - 1, function.start - 1, -1))
    words = list(takewhile(NUMBERS.__contains__, before_name))[::-1]
    if returns and words and not any(plan.waits(one) or texts[one.head.start] == "{" for one in returns):
        plan.result = plan.fresh("returned")
        plan.changes.insert(
            0, plan.context.insert_after(plan.body.first, f" {' '.join(words)} {plan.result}{{}};")
        )


def _refuse_hidden_branches(plan: Plan) -> None:
    """Refuse a barrier that only some threads reach within one expression, or within a macro."""
    context = plan.context
    for places in plan.uniformity.varying_choices.values():
        for place in set(places).intersection(plan.barriers.within(plan.body.run)):
            raise CannotPredicate(place, "the barrier is within a larger expression")
    for place in sorted(plan.uniformity.varying_macros):
        call, words = context.expressions.call(place), context.view.expand([context.texts[place]])
        run = range(place, call.closer + 1 if call else place + 1)
        may_branch = not words.isdisjoint(("if", "for", "while", "switch")) and not _waits_unconditionally(
            plan, place
        )
        if may_branch and not plan.divergence.keeps_together(plan.function, run):
            raise CannotPredicate(place, f"the barrier is inside the macro {context.texts[place]}")


def _refuse_jumps_back(plan: Plan) -> None:
    """Refuse a `goto` with which only some threads repeat a barrier."""
    for jump in plan.body.walk():
        is_split = jump.kind == "goto" and jump in plan.uniformity.varying
        if is_split and any(plan.barriers.within(range(at, jump.first)) for at in _labels_of(plan, jump)):
            raise CannotPredicate(jump.first, "of this goto")


def _waits_unconditionally(plan: Plan, place: int) -> bool:
    """Return whether this file defines a macro, with its barriers under no branch and no loop but `do ... while (0)`."""
    syntax, name = plan.context.syntax, plan.context.texts[place]
    macros = [macro for macro in syntax.macros.values() if macro.name == name]
    for macro in macros:
        index = macro.body.start
        while index < macro.body.stop:
            statement = read_statement(syntax.brackets, index, macro.body.stop)
            index = statement.last + 1
            for inner in filter(plan.waits, statement.walk()):
                is_once = inner.kind == "do" and syntax.text(inner.head) in ("0", "false")
                is_nested = any(
                    plan.context.view.is_macro(syntax.texts[at]) and not plan.barriers.is_plain(at)
                    for at in plan.barriers.within(inner.run)
                )
                if is_nested or not (is_once or inner.kind in ("{", "simple")):
                    return False
    return bool(macros)


def _deduces_result(plan: Plan, function: Function) -> bool:
    is_auto = "auto" in function.declared.specifiers or plan.context.texts[function.start] == "["
    return is_auto and not plan.context.tokens.has_within("->", range(function.parameters, plan.body.first))


def _is_conditional(plan: Plan, index: int) -> bool:
    arms, starts = plan.context.syntax.arms, plan.context.tokens.starts
    return arms.at(starts[index]) is not arms.at(starts[plan.body.first])


def _declare(plan: Plan, flag: str, first: Statement, is_parameter: bool) -> None:
    context, opener = plan.context, plan.function.parameters
    if is_parameter:
        plan.maybe_undefined.update(
            context.texts[one.name] for each in plan.parameters for one in each.declarators
        )
        parameter = f"bool {flag} = true"
        if plan.function.declared.name == CALL_OPERATOR:
            caller = plan.fresh("caller")
            parameter = f"uncuda::Caller {caller} = {{}}"
            plan.after(plan.body.first, f" bool {flag} = {caller}.is_active;")
        if context.texts[opener] == "(":
            closer = context.syntax.brackets.partner[opener]
            plan.before(closer, ", " * (closer > opener + 1) + parameter, HEADER if "::" in parameter else ())
        else:
            plan.before(opener, f"({parameter}) ", HEADER)
    elif _is_conditional(plan, first.first):
        plan.changes.insert(0, context.insert_after(plan.body.first, f" bool {flag} = true;"))
    else:
        plan.line_before(first.first, f"bool {flag} = true;")


def _returns_early(plan: Plan, statement: Statement, is_in_waiting_loop: bool = False) -> bool:
    """Return whether only some threads return in a statement, while the others have a barrier ahead."""
    context, texts = plan.context, plan.context.texts
    has_barrier_ahead = is_in_waiting_loop or bool(
        plan.barriers.within(range(statement.last, plan.body.last))
    )
    if statement.kind in ("return", "goto"):
        return has_barrier_ahead and statement in plan.uniformity.varying and _skips_barrier(plan, statement)
    if statement.kind == "simple" and context.view.is_macro(texts[statement.first]):
        words = context.view.expand([texts[statement.first]])
        leaves_loop = not words.isdisjoint(("break", "continue")) and words.isdisjoint(LOOPS | {"switch"})
        return has_barrier_ahead and (
            not words.isdisjoint(("return", "goto")) or (leaves_loop and is_in_waiting_loop)
        )
    is_in_waiting_loop = is_in_waiting_loop or (statement.kind in LOOPS and plan.waits(statement))
    return any(_returns_early(plan, child, is_in_waiting_loop) for child in statement.children)


def _skips_barrier(plan: Plan, jump: Statement) -> bool:
    if jump.kind == "return":
        return True
    passed = (range(min(at, jump.first), max(at, jump.first)) for at in _labels_of(plan, jump))
    return any(map(plan.barriers.within, passed))


def _labels_of(plan: Plan, goto: Statement) -> Iterator[int]:
    texts = plan.context.texts
    return (
        s.first for s in plan.body.walk() if s.kind == "label" and texts[s.first] == texts[goto.head.start]
    )
