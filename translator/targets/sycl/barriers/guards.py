"""Keep inactive work-items from doing what a statement says, while they still join its barrier, if it has one."""

from translator.rewrite.changes import Span
from translator.rewrite.hazards.barriers import VOTES
from translator.rewrite.hazards.uniformity import own_jumps
from translator.source.tokens import is_word
from translator.syntax.keywords import TYPE_KEYWORDS
from translator.syntax.outline import Function
from translator.syntax.statements import ASSIGNMENTS, JUMPS, Statement, declarators
from translator.targets.sycl.barriers.plan import HEADER, Flags, Plan, Unmendable

_ONLY_DECLARES = frozenset(
    {"__shared__", "static", "constexpr", "typedef", "using", "static_assert", "extern"}
)
_TOUCHES_MEMORY = (ASSIGNMENTS - {"<=", ">="}) | {"[", "->", "++", "--"}
_HARMLESS_CALLS = TYPE_KEYWORDS | {"sizeof", "min", "max", "static_cast", "reinterpret_cast", "size_t"}


def is_harmless(plan: Plan, run: range) -> bool:
    """Whether an expression may be evaluated with any values: it reads no memory, divides by none, changes nothing."""
    context, texts = plan.context, plan.context.texts
    for index in run:
        text, follows_operand = (
            texts[index],
            index > run.start and (texts[index - 1][-1].isalnum() or texts[index - 1][-1] in "_)]"),
        )
        if text in _TOUCHES_MEMORY or (text == "*" and not follows_operand and texts[index + 1] not in ")>"):
            return False
        if (
            text == "*"
            and texts[index - 1] == ")"
            and (texts[index - 2] == "*" or texts[index - 2] in TYPE_KEYWORDS)
        ):
            return False
        if text in "/%" and not is_steady(plan, _operand_after(plan, index)):
            return False
        if context.view.is_macro(text):
            words = context.view.expand([text])
            if words & (_TOUCHES_MEMORY | plan.program.code.names) or (
                words & {"/", "%"} and texts[index + 1] == "("
            ):
                return False
        elif (is_word(text) and texts[index + 1] == "(" and text not in _HARMLESS_CALLS) or (
            text == ">" and texts[index + 1] == "(" and not _HARMLESS_CALLS & set(texts[run.start : index])
        ):
            return False
    return True


def is_steady(plan: Plan, run: range) -> bool:
    """Whether inactive work-items have the same values for it as if they were active."""
    return plan.unsteady.isdisjoint(plan.context.view.expand(plan.context.texts[run.start : run.stop]))


def _operand_after(plan: Plan, index: int) -> range:
    return range(index + 1, plan.context.syntax.brackets.partner.get(index + 1, index + 1) + 1)


def guard_value(plan: Plan, run: range, flag: str) -> None:
    texts, brackets = plan.context.texts, plan.context.syntax.brackets
    if not run or is_harmless(plan, run):
        return
    if texts[run.start] == "{":
        for item in brackets.split(run.start, run[-1]):
            guard_value(plan, item, flag)
    else:
        plan.around(run, f"UNCUDA_WHEN({flag}, ", ")", HEADER)


def guard_declaration(plan: Plan, run: range, flag: str) -> bool:
    """False if the run declares nothing. A declaration stays where it is, so that its scope does."""
    texts, brackets = plan.context.texts, plan.context.syntax.brackets
    declared = declarators(brackets, run)
    if declared is None or not _ONLY_DECLARES.isdisjoint(
        texts[run.start : declared[0].name if declared else run.stop]
    ):
        return declared is not None
    for one in declared:
        value = one.initializer
        is_constructed = value and texts[value.start - 1] != "=" and texts[value.start] == "("
        if not is_harmless(plan, value) or not is_steady(plan, value):
            plan.unsteady.add(texts[one.name])
        if is_constructed and any(map(plan.context.view.is_class, texts[run.start : one.name])):
            raise Unmendable(one.name, f"they would run the constructor of {texts[one.name]}")
        if value and texts[value.start] != "[":  # A lambda does nothing until it is called.
            for part in brackets.split(value.start, value[-1]) if is_constructed else [value]:
                guard_value(plan, part, flag)
    return True


def guard_statement(plan: Plan, statement: Statement, flags: Flags) -> None:
    """For a statement with no barrier."""
    context, texts, flag = plan.context, plan.context.texts, flags[-1].name
    if statement.kind == "label":
        raise Unmendable(statement.first, "of a label")
    if statement.kind == "simple" and (not statement.head or guard_declaration(plan, statement.head, flag)):
        return
    for index in (at for at in statement.run if context.view.is_macro(texts[at])):
        words = context.view.expand([texts[index]])
        declares = (
            index == statement.first
            and words & (TYPE_KEYWORDS | {"__shared__"})
            and "=" in words
            and "{" not in words
        )
        if (
            words & {"return", "goto"}
            or (words & JUMPS and not words & {"for", "while", "switch"})
            or declares
        ):
            raise Unmendable(index, f"the macro {texts[index]} jumps or declares")
    jumps = [jump for jump in own_jumps(statement) if jump.kind != "return" or flags[0].jump == "return"]
    label = plan.fresh("left") if any(not _is_last(jump, statement) for jump in jumps) else ""
    needs_braces = statement.kind in ("simple", "macro") and context.view.is_macro(texts[statement.first])
    if statement.kind == "if" and len(statement.children) == 1 and _is_expression(plan, statement):
        join_condition(plan, statement.head, flag)
    else:
        plan.before(statement.first, f"if ({flag}) " + "{ " * needs_braces)
    for jump in jumps:
        _leave(plan, jump, flags, "" if _is_last(jump, statement) else label)
    if closing := " }" * needs_braces + f" {label}:;" * bool(label):
        plan.after(statement.last, closing)


def _is_expression(plan: Plan, branch: Statement) -> bool:
    texts, head = plan.context.texts, branch.head
    is_declaration = "=" in texts[head.start : head.stop] and declarators(plan.context.syntax.brackets, head)
    return (
        texts[head.start - 2] == "if"
        and not is_declaration
        and not plan.context.syntax.is_split(head.start - 1, head.stop)
    )


def join_condition(plan: Plan, run: range, flag: str, opening: str = "", closing: str = "") -> None:
    texts = plan.context.texts[run.start : run.stop]
    is_loose = not {"||", "?", ",", "or"}.union(ASSIGNMENTS - {"<=", ">="}).isdisjoint(
        plan.context.view.expand(texts)
    )
    joined = f"{flag} && " * bool(flag)
    plan.around(run, opening + joined + "(" * is_loose, ")" * is_loose + closing, HEADER if opening else ())


def _is_last(jump: Statement, statement: Statement) -> bool:
    """Whether nothing of the statement would run after the jump."""
    if statement.kind == "{":
        return bool(statement.children) and _is_last(jump, statement.children[-1])
    return jump is statement or (
        statement.kind == "if" and any(_is_last(jump, c) for c in statement.children)
    )


def _leave(plan: Plan, jump: Statement, flags: Flags, label: str) -> None:
    depth = max((depth for depth, flag in enumerate(flags) if flag.jump == jump.kind), default=None)
    if depth is None or jump.head:
        raise Unmendable(jump.first, f"of this {jump.kind}")
    cleared = "".join(f"{flag.name} = " for flag in flags[depth:]) + "false;"
    plan.changes.append(
        plan.context.replace(jump.first, jump.last, f"{{ {cleared} goto {label}; }}" if label else cleared)
    )


def join_call(plan: Plan, call: int, flag: str) -> range:
    """Have inactive work-items make a call that waits, with no effect. Gives the whole call."""
    context, texts, brackets = plan.context, plan.context.texts, plan.context.syntax.brackets
    opener = (brackets.close_angle(call + 1) or call) + 1 if texts[call + 1] == "<" else call + 1
    arguments = brackets.arguments(opener)
    if arguments is None or context.view.is_macro(texts[call]):
        raise Unmendable(call, f"the barrier is inside the macro {texts[call]}")
    if texts[call] in VOTES:
        plan.around(arguments[0], f"!{flag} || (" if texts[call].endswith("and") else f"{flag} && (", ")")
    else:
        plan.joined.add(_helper(plan, call, len(arguments)))
        for argument in arguments:
            guard_value(plan, argument, flag)
        plan.changes.append(context.insert_before(brackets.partner[opener], ", " * bool(arguments) + flag))
    first = call
    while texts[first - 1] in ("::", ".", "->") and is_word(texts[first - 2]):
        first -= 2
    if not is_harmless(plan, range(first, call)) or texts[first - 1] in (".", "->"):
        raise Unmendable(call, f"they would need the object that {texts[call]} is called on")
    return range(first, brackets.partner[opener] + 1)


def _helper(plan: Plan, call: int, argument_count: int) -> Function:
    context, name = plan.context, plan.context.texts[call]
    here = [function for function in plan.program.device_functions if function.declared.name == name]
    if len(here) != 1 or len(context.view.functions(name)) != 1 or name in plan.program.code.external:
        raise Unmendable(call, f"the barrier is in {name}, which is overloaded or declared in another place")
    parameters = context.syntax.brackets.arguments(here[0].parameters) or []
    if len(parameters) != argument_count or "..." in context.texts[here[0].parameters : here[0].body]:
        raise Unmendable(call, f"the call leaves out arguments of {name}, which holds the barrier")
    return here[0]


def join_statement(plan: Plan, statement: Statement, flags: Flags) -> None:
    """For a simple statement or a return that holds one barrier."""
    context, texts, flag, head = plan.context, plan.context.texts, flags[-1].name, statement.head
    call, *others = plan.barriers.within(statement.run)
    if plan.barriers.is_plain(call) and not others:
        return
    if others or not {"?", "&&", "||", "{"}.isdisjoint(texts[head.start : call]):
        raise Unmendable(call, "the barrier is within a larger expression")
    run = join_call(plan, call, flag)
    declared = declarators(context.syntax.brackets, head) or []
    plan.unsteady.update(texts[one.name] for one in declared)
    if run == head or [one.initializer for one in declared] == [run]:
        return
    if statement.kind != "simple" or len(declared) > 1:
        raise Unmendable(call, "the barrier is within a larger expression")
    result = plan.fresh("result")
    value = declared[0].initializer if declared else head
    ahead = Span(context.tokens.starts[head.start], context.tokens.starts[value.start])
    rest = Span(ahead.end, context.tokens.starts[run.start])
    guard = [ahead, f"UNCUDA_WHEN({flag}, "] if declared else [f"if ({flag}) "]
    parts: list[str | Span] = [f"auto {result} = ", context.span(run), "; ", *guard, rest, result]
    plan.changes.append(context.replace(head.start, run[-1], *parts, needs=HEADER))
    if declared:
        plan.after(value[-1], ")")
