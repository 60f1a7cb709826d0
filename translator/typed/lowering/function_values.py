"""A function's address is a number, and a call through it chooses among the functions whose address is taken.

op(x)   ->   call_chosen(op, x), which is `if (function == 1) return twice(x); return half(x);`
"""

from translator.typed.analysis.calls import summarize
from translator.typed.front.clang_type import ClangType
from translator.typed.front.cursor import Cursor
from translator.typed.front.kinds import K, T
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.lowering import calls, expressions, functions
from translator.typed.lowering.state import Frame
from translator.typed.lowering.types import pattern_of
from translator.typed.refusal import Construct, Refusal


def address(frame: Frame, function: Cursor) -> n.Expr:
    if function.is_system or "device" not in function.annotations or functions.takes_object(function):
        raise Refusal.of(Construct.FUNCTION_POINTER)
    addressed = frame.unit.addressed
    addressed.setdefault(function.key, function)
    return b.number(list(addressed).index(function.key) + 1, t.ULONG)


def call_through(frame: Frame, cursor: Cursor) -> n.Expr:
    unit, pointer = frame.unit, cursor.operands[0]
    signature = _signature(pointer.type.pointee if pointer.type.kind == T.POINTER else pointer.type)
    chosen = expressions.value(frame, pointer)
    numbered = enumerate(unit.addressed.values(), 1)
    candidates = {number: one for number, one in numbered if _signature(one.type) == signature}
    unit.calls_through_pointers = True
    if not candidates:
        raise Refusal.of(Construct.FUNCTION_POINTER)
    any_one = next(iter(candidates.values()))
    values = calls.bound_arguments(frame, any_one, cursor.arguments)
    function = unit.functions.get(key := (signature, len(candidates)))
    if not isinstance(function, n.Function):
        function = unit.functions[key] = _chooser(frame, candidates)
    result = n.Call(function.result, [chosen, *values], function)
    return b.dereference(result) if any_one.result_type.is_reference else result


def _signature(function: ClangType) -> str:
    return function.spelling.removesuffix(" noexcept")


def _chooser(caller: Frame, candidates: dict[int, Cursor]) -> n.Function:
    lowered = {number: functions.lower(caller.unit, one) for number, one in candidates.items()}
    last = lowered[max(lowered)]
    chooser = n.Function("call_chosen", last.result, caller.function.span)
    which, passed = n.Variable("function", t.ULONG), [n.Variable(p.name, p.type) for p in last.parameters]
    chooser.parameters = [which, *passed]
    for number, function in lowered.items():
        call = n.Call(function.result, list(map(b.ref, passed)), function)
        arm: list[n.Stmt] = [n.Evaluate(call), n.Return()] if call.type == t.VOID else [n.Return(call)]
        is_it = n.Operation(t.BOOL, [b.ref(which), b.number(number, t.ULONG)], "==")
        chooser.body += arm if function is last else [n.If(is_it, [arm, []])]
    summarize(chooser)
    return chooser


def refuse_from_host(type_: ClangType) -> None:
    """Refuse a type through which the host could give a function's address, since it does not know the numbers."""
    if holds_function(type_):
        raise Refusal.of(Construct.FUNCTION_POINTER)


def holds_function(type_: ClangType) -> bool:
    waiting, seen = [type_], set[int]()
    while waiting:
        if (one := waiting.pop()).kind == T.FUNCTION:
            return True
        if one.kind == T.POINTER or one.is_reference:
            waiting.append(one.pointee)
        elif one.kind in (T.ARRAY, T.OPEN_ARRAY):
            waiting.append(one.element)
        elif one.kind == T.RECORD and one.key not in seen:
            seen.add(one.key)
            bases = (child for child in pattern_of(one.declaration).children if child.kind == K.BASE)
            waiting += (member.type for member in (*one.fields, *bases))
    return False
