"""Keep inactive work-items from doing what a statement says."""

from itertools import groupby

from translator.rewrite.hazards.bodies import NUMBERS
from translator.source.codes import Code
from translator.syntax.declarators import Declaration, Declarator
from translator.syntax.expressions import ASSIGNMENTS
from translator.syntax.keywords import TYPE_KEYWORDS
from translator.syntax.statements import JUMPS, Statement, declaration_in, escaping_jumps, is_constexpr_if
from translator.targets.sycl.barriers import objects
from translator.targets.sycl.barriers.expressions import is_defined_for_all, is_speculatable
from translator.targets.sycl.barriers.plan import HEADER, CannotPredicate, Flags, Plan

_ONLY_DECLARES = frozenset(
    {"__shared__", "static", "constexpr", "typedef", "using", "static_assert", "extern"}
)


def guard_value(plan: Plan, run: range, flag: str) -> None:
    texts, brackets = plan.context.texts, plan.context.syntax.brackets
    if (
        not run or is_speculatable(plan, run) or texts[run.start] == "["
    ):  # A lambda does nothing until called.
        return
    if texts[run.start] == "{":
        for item in brackets.split(run.start, run[-1]):
            guard_value(plan, item, flag)
    else:
        plan.around(run, f"UNCUDA_WHEN({flag}, ", ")", HEADER)


def guard_declaration(plan: Plan, statement: Statement, flag: str) -> bool:
    """Guard a declaration's initializers, so that its scope stays. Return False if it is no declaration."""
    texts, brackets = plan.context.texts, plan.context.syntax.brackets
    declaration = declaration_in(brackets, statement)
    if declaration is None or not _ONLY_DECLARES.isdisjoint(declaration.words):
        return declaration is not None
    for value, same in groupby(declaration.declarators, lambda one: one.initializer):
        one, *others = same  # The names of a structured binding share their initializer.
        is_constructed = one.initialized_by == "("
        if not is_speculatable(plan, value) or not is_defined_for_all(plan, value):
            plan.maybe_undefined.update(texts[each.name] for each in (one, *others))
        is_class = any(map(plan.context.view.is_class, texts[declaration.run.start : one.name]))
        if (is_constructed and is_class) or _has_effects(plan, declaration, one):
            raise CannotPredicate(
                one.name, f"they would run the constructor or destructor of {texts[one.name]}"
            )
        _warn_of_unknown_class(plan, declaration, one)
        is_number = not declaration.words.isdisjoint(NUMBERS) and not (one.is_pointer or one.is_reference)
        if (
            is_number
            and texts[value.start] != "{"
            and not is_constructed
            and objects.may_convert(plan.analysis, value)
        ):
            plan.around(value, f"UNCUDA_WHEN({flag}, static_cast<decltype({texts[one.name]})>(", "))", HEADER)
        elif value:
            for part in brackets.split(value.start, value[-1]) if is_constructed else [value]:
                guard_value(plan, part, flag)
    return True


def _has_effects(plan: Plan, declaration: Declaration, one: Declarator) -> bool:
    """Return whether making or destroying a variable may touch memory outside it."""
    classes = plan.context.view.expand(declaration.words) & plan.context.view.constructors
    if not classes or one.is_pointer or one.is_reference:
        return False
    return objects.has_effects(plan.analysis, classes, _may_be_given_pointer(plan, one))


def _warn_of_unknown_class(plan: Plan, declaration: Declaration, one: Declarator) -> None:
    """Warn of `T ticket;` in a template, if some class has a constructor or destructor with effects."""
    context, name = plan.context, plan.context.texts[one.name]
    outer = context.syntax.function_at(one.name) if context.view.constructors else None
    if not outer or one.is_pointer or one.is_reference or any(map(context.view.is_class, declaration.words)):
        return
    if declaration.words.isdisjoint(context.syntax.type_parameters(outer)):
        return
    if found := plan.analysis.once(objects.class_with_effects, _may_be_given_pointer(plan, one)):
        message = (
            f"threads that have left come along to the next barrier, and construct and destroy {name} too. If its type "
            f"is a class such as {found}, that touches other memory. Declare it in a block that has no barrier."
        )
        plan.changes.append(context.finding(one.name, Code.BEHAVES_DIFFERENTLY, message))


def _may_be_given_pointer(plan: Plan, one: Declarator) -> bool:
    value = one.initializer
    if one.initialized_by not in ("{", "("):
        return _is_pointer(plan, value)
    return len(value) > 2


def _is_pointer(plan: Plan, value: range) -> bool:
    """Return whether a value is an address, or starts with a pointer that it does not follow."""
    context, first = plan.context, value.start
    if not value or context.texts[first + 1] in ("[", "->"):
        return False
    declared = context.syntax.declarations.of_name(context.texts[first], range(plan.function.start, first))
    return context.texts[first] == "&" or any(one.is_pointer or one.rank for _, one in declared)


def guard_statement(plan: Plan, statement: Statement, flags: Flags) -> None:
    """Put a statement that has no barrier under `if (flag)`, and turn its jumps into cleared flags."""
    context, texts, flag = plan.context, plan.context.texts, flags[-1].name
    if statement.kind == "label":
        raise CannotPredicate(statement.first, "of a label")
    if statement.kind == "simple" and (not statement.head or guard_declaration(plan, statement, flag)):
        return
    _refuse_unguardable_macros(plan, statement)
    jumps = [jump for jump in escaping_jumps(statement) if jump.kind != "return" or flags[0].jump == "return"]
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


def _refuse_unguardable_macros(plan: Plan, statement: Statement) -> None:
    texts, view = plan.context.texts, plan.context.view
    for index in (at for at in statement.run if view.is_macro(texts[at])):
        words = view.expand([texts[index]])
        jumps = words & ({"return", "goto"} if words & {"for", "while", "switch"} else JUMPS)
        declares = words & (TYPE_KEYWORDS | {"__shared__"}) and "=" in words and "{" not in words
        if jumps or (declares and index == statement.first):
            raise CannotPredicate(index, f"the macro {texts[index]} jumps or declares")


def _is_expression(plan: Plan, branch: Statement) -> bool:
    """Return whether an `if` tests a plain expression, to which a flag can be joined."""
    syntax, head = plan.context.syntax, branch.head
    is_special = is_constexpr_if(syntax.brackets, branch) or declaration_in(syntax.brackets, branch)
    return not is_special and not syntax.is_split(head.start - 1, head.stop)


def join_condition(plan: Plan, run: range, flag: str, opening: str = "", closing: str = "") -> None:
    texts = plan.context.texts[run.start : run.stop]
    is_loose = not {"||", "?", ",", "or"}.union(ASSIGNMENTS).isdisjoint(plan.context.view.expand(texts))
    joined = f"{flag} && " * bool(flag)
    plan.around(run, opening + joined + "(" * is_loose, ")" * is_loose + closing, HEADER if opening else ())


def _is_last(jump: Statement, statement: Statement) -> bool:
    """Return whether nothing of the statement would run after the jump."""
    if statement.kind == "{":
        return bool(statement.children) and _is_last(jump, statement.children[-1])
    return jump is statement or (
        statement.kind == "if" and any(_is_last(jump, c) for c in statement.children)
    )


def _leave(plan: Plan, jump: Statement, flags: Flags, label: str) -> None:
    depth = max((depth for depth, flag in enumerate(flags) if flag.jump == jump.kind), default=None)
    if depth is None or (jump.head and not plan.result):
        raise CannotPredicate(jump.first, f"of this {jump.kind}")
    cleared = "".join(f"{flag.name} = " for flag in flags[depth:]) + "false;"
    if jump.head:
        value, ending = plan.context.span(jump.head), f"); {cleared}{f' goto {label};' * bool(label)} }}"
        plan.changes.append(
            plan.context.replace(jump.first, jump.last, f"{{ {plan.result} = (", value, ending)
        )
        return
    plan.changes.append(
        plan.context.replace(jump.first, jump.last, f"{{ {cleared} goto {label}; }}" if label else cleared)
    )
