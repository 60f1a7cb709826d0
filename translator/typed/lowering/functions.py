"""Functions, methods and instances of templates: each is lowered once, when it is first called."""

import re
from collections.abc import Callable
from dataclasses import replace

from translator.source.codes import Code
from translator.typed.analysis.calls import summarize
from translator.typed.front.clang_type import ClangType
from translator.typed.front.cuda_headers import is_own_header
from translator.typed.front.cursor import Cursor
from translator.typed.front.kinds import METHODS, K, T
from translator.typed.front.probes import SpecialMember
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.lowering import (
    declarations,
    function_values,
    initializers,
    lambdas,
    lifetimes,
    statements,
)
from translator.typed.lowering.state import THIS, Frame, Unit
from translator.typed.lowering.types import LIBRARY_PREFIX, identifier
from translator.typed.refusal import Construct, Refusal

_OPERATOR_WORDS = {
    **{"+": "add", "-": "sub", "*": "mul", "/": "div", "%": "mod", "&": "and", "|": "or", "^": "xor"},
    **{"()": "call", "[]": "at", "==": "equal", "!=": "unequal", "<": "less", ">": "greater", "!": "not"},
    **{"<=": "at_most", ">=": "at_least", "=": "assign", "<<": "shl", ">>": "shr", "~": "invert"},
    **{"++": "increment", "--": "decrement", "->": "arrow", "&&": "both", "||": "either", ",": "comma"},
}


def takes_object(declaration: Cursor) -> bool:
    return declaration.kind in METHODS and not declaration.ask("CXXMethod_isStatic")


def is_external(unit: Unit, declaration: Cursor) -> bool:
    """Whether this is a system function that has no body here."""
    if not declaration.is_system or (declaration.definition and declaration.definition.body):
        return False
    _refuse_errors(unit, declaration.template or declaration)
    return True


def lower(unit: Unit, declaration: Cursor) -> n.Function:
    key = declaration.key
    if key not in unit.functions:
        unit.functions[key] = None
        if not declaration.is_system:
            unit.called[key] = declaration
        try:
            unit.functions[key] = _lower(unit, declaration)
        except Refusal as refusal:
            unit.functions[key] = refusal.at(None)
    found = unit.functions[key]
    if found is None:
        raise Refusal.of(Construct.RECURSION, declaration.name)
    if isinstance(found, Refusal):
        raise found.at(None)
    return found


def synthesize(caller: Frame, type_: t.Type, fill: Callable[[Frame, n.Expr], list[n.Stmt]]) -> n.Function:
    """Make the default constructor of a class or an array whose user wrote none. `fill` gives its body."""
    unit = caller.unit
    known = unit.functions.get(type_)
    if isinstance(known, n.Function):
        return known
    frame = Frame(unit, n.Function(f"{t.short_name(type_)}_init", t.VOID, caller.function.span))
    unit.functions[type_] = _finish(frame, fill(frame, frame.parameter("self", t.Pointer(type_))))
    return frame.function


def default_constructor_of_instance(unit: Unit, record: Cursor) -> Cursor:
    """Find a template instance's default constructor. libclang lists none, so the next parse may have to name it."""
    found = unit.special_member(SpecialMember.DEFAULT_CONSTRUCTOR, record)
    if found is None:
        message = f"uncuda cannot see the default constructor of {record.type.spelling} from here."
        raise Refusal(f"{message} Name the member in the constructor's initializer list.")
    return found


def _refuse_errors(unit: Unit, function: Cursor) -> None:
    """Refuse a function that has a parse error. One in a library is reported at the user's call."""
    if error := unit.parsed.error_within(function):
        raise Refusal(
            error.advice,
            None if function.is_system else unit.span(error.place, error.place),
            Code.DOES_NOT_PARSE,
        )


def _lower(unit: Unit, declaration: Cursor) -> n.Function:
    definition = declaration.definition
    if definition is None or definition.body is None:
        _refuse_errors(unit, declaration.template or declaration)
        unit.undefined.add(declaration.name)
        raise Refusal(f"{declaration.name} is not defined in the sources. Add the file that defines it.")
    _refuse_errors(unit, definition)
    if definition.ask("Cursor_isVariadic"):
        raise Refusal.of(Construct.VARIADIC_FUNCTION)
    result, marks = definition.result_type, definition.annotations
    start = unit.start_of(definition)
    span = start._replace(end=start.start + len(unit.spelling.word_at(definition.place)))
    function = n.Function(_name(unit, definition), unit.types.lower(result), span, annotations=tuple(marks))
    function.is_kernel, function.is_library = "global" in marks, definition.is_system
    if not definition.is_system:
        function.comment = unit.spelling.comment_before((definition.template or definition).start)
    frame = Frame(unit, function, returns_reference=result.is_reference)
    record = _add_object(frame, definition) if takes_object(definition) else None
    for parameter in definition.arguments:
        if function.is_kernel:
            function_values.refuse_from_host(parameter.type)
        function.parameters.append(declarations.bind(frame, parameter))
    body = (
        _member_initializers(frame, definition, record) if record and definition.kind == K.CONSTRUCTOR else []
    )
    return _finish(frame, body + statements.body_of(frame, definition.body))


def _finish(frame: Frame, body: list[n.Stmt]) -> n.Function:
    by_value = [] if frame.function.is_kernel else frame.function.parameters
    for type_ in (frame.function.result, *(variable.type for variable in (*frame.to_destroy, *by_value))):
        lifetimes.refuse_destructor(frame, type_)
    frame.function.body = [*(n.Declare(variable=temporary) for temporary in frame.temporaries), *body]
    frame.function.has_spans = frame.unit.has_spans
    summarize(frame.function)
    return frame.function


def _add_object(frame: Frame, method: Cursor) -> t.Record:
    assert method.parent is not None
    unit = frame.unit
    record = unit.types.record(method.parent.type)
    is_const = method.ask("CXXMethod_isConst") and not any(
        f.ask("CXXField_isMutable") for f in method.parent.type.fields
    )
    self_ = frame.parameter("self", t.Pointer(record, ("const",) * bool(is_const)))
    frame.function.parameters[-1].is_reference = True
    frame.names[THIS] = lambda: replace(self_)
    if record not in unit.captures and (lambda_ := unit.parsed.host_lambdas.get(method.parent.key)):
        lambdas.register(unit, lambda_)
    if record in unit.captures:
        lambdas.open_captures(frame, self_, unit.captures[record])
    return record


def _member_initializers(frame: Frame, constructor: Cursor, record: t.Record) -> list[n.Stmt]:
    types, target = frame.unit.types, b.dereference(frame.names[THIS]())
    written: dict[t.Field, Cursor] = {}
    member = None
    for child in constructor.children:
        if child.kind == K.MEMBER_REF:
            member = child.referenced
        elif child.is_expression and member:
            field, member = types.field(member)[1], None
            if field.bits:
                raise Refusal("a bit-field in an initializer list is not translated. Assign it in the body.")
            written[field] = child
        elif child.is_expression and child.type.kind == T.RECORD:
            base = types.record(child.type)
            if base is record:
                return initializers.initialize(frame, target, child)
            if not types.is_empty(base):
                written[types.discover_base(record, base)[0]] = child
    return initializers.members_in_order(frame, target, written)


def _name(unit: Unit, function: Cursor) -> str:
    name, owner = function.name, function.parent
    if function.kind == K.CONSTRUCTOR:
        name = "init"
    elif function.kind == K.DESTRUCTOR:
        name = "destroy"
    elif function.kind == K.CONVERSION:
        name = f"to_{identifier(function.result_type.spelling)}"
    elif symbol := re.fullmatch(r"operator\s*(\W+)", name):
        is_compound = symbol[1] not in _OPERATOR_WORDS
        name = (
            _OPERATOR_WORDS.get(symbol[1][: -1 if is_compound else None], "operator")
            + "_assign" * is_compound
        )
        if function.kind not in METHODS:
            operands = (p.type.pointee if p.type.is_reference else p.type for p in function.arguments)
            name = "_".join([name, *(identifier(operand.spelling).lstrip("_") for operand in operands)])
    arguments = (
        a.spelling if isinstance(a, ClangType) else str(a)
        for a in function.template_arguments
        if a is not None
    )
    name = identifier(" ".join([name, *arguments]))
    if function.kind in METHODS and owner:
        return f"{identifier(owner.type.spelling) if not function.is_system else unit.types.record(owner.type).name}_{name}"
    if function.is_system:
        return (LIBRARY_PREFIX if is_own_header(function.place.file) else "std_") + name.lstrip("_")
    return name
