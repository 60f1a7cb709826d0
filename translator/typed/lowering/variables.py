"""What a name stands for: a local, a constant, or a variable in one of the GPU's memory spaces."""

import re

from translator.cuda.intrinsics import INTRINSICS
from translator.typed.front.cursor import Cursor
from translator.typed.front.kinds import FUNCTIONS, K, T
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.lowering import expressions, function_values, initializers
from translator.typed.lowering.state import Frame
from translator.typed.lowering.types import LIBRARY_PREFIX, identifier, qualifiers_of
from translator.typed.refusal import Construct, Refusal

DYNAMIC_SHARED = n.Variable("dynamic_shared", t.Array(t.ALIGNED_BYTES, 0), t.Space.SHARED)
_DEVICE_SPACES = frozenset({"device", "constant", "managed"})
_TYPE_CODES = {
    **{"b": "bool", "C": "char", "r": "signed char", "S": "short", "I": "int", "L": "long", "K": "long long"},
    **{
        "c": "unsigned char",
        "s": "unsigned short",
        "i": "unsigned",
        "l": "unsigned long",
        "k": "unsigned long long",
    },
    **{"f": "float", "d": "double"},
}


def name(frame: Frame, cursor: Cursor) -> n.Expr:
    declaration = cursor.referenced
    if declaration is None or (
        (declaration.kind == K.VALUE_PARAMETER or not declaration.name) and cursor.operands
    ):
        return _template_argument(frame, cursor)
    if local := frame.names.get(declaration.key):
        return local()
    if _is_uncaptured_reference(declaration) and (referent := declaration.initializer):
        return b.dereference(
            expressions.value_as(frame, referent, frame.type_of(declaration), is_reference=True)
        )
    if declaration.kind == K.ENUMERATOR:
        literal = b.number(declaration.ask("getEnumConstantDeclValue"), frame.type_of(cursor))
        return _named(literal, declaration)
    if declaration.kind in FUNCTIONS:
        return function_values.address(frame, declaration)
    if declaration.kind == K.OVERLOADS:
        raise Refusal.of(Construct.OVERLOAD_IN_BRACES)
    is_instance = (
        declaration.kind == K.UNEXPOSED_DECL and declaration.ask("Cursor_hasVarDeclGlobalStorage") == 1
    )
    if is_instance and cursor.type.is_const and (constant := expressions.folded(frame, cursor)):
        return constant
    if declaration.kind != K.VARIABLE and not is_instance:
        raise Refusal(f"{cursor.name} belongs to the host here. Pass it as an argument.")
    return static_variable(frame, declaration.definition or declaration)


def _is_uncaptured_reference(declaration: Cursor) -> bool:
    """Return whether a name from outside a lambda is a local reference. One to a constant address is not captured."""
    is_local = declaration.kind == K.VARIABLE and declaration.ask("Cursor_hasVarDeclGlobalStorage") == 0
    return is_local and declaration.type.is_reference


def _template_argument(frame: Frame, cursor: Cursor) -> n.Expr:
    argument = b.explicit(expressions.value(frame, cursor.operands[0]))
    literal = argument if isinstance(argument, n.Literal) else expressions.folded(frame, cursor)
    word = frame.unit.spelling.word_at(cursor.written_at)
    if literal and literal.type == t.INT and word.isidentifier() and not frame.unit.spelling.is_macro(word):
        literal.name, literal.is_macro = f"{word}_{literal.value}".replace("-", "m"), False
    return literal or argument


def _named(literal: n.Literal, declaration: Cursor) -> n.Literal:
    if not declaration.is_system and literal.type != t.BOOL:
        literal.name = identifier(declaration.name)
    return literal


def static_variable(frame: Frame, declaration: Cursor) -> n.Expr:
    """Lower a use of a variable with static storage: built-in, shared, device or constant."""
    unit, marks = frame.unit, set(declaration.annotations)
    if declaration.key in unit.variables:
        return b.ref(unit.variables[declaration.key])
    type_ = frame.type_of(declaration)
    if declaration.is_system and isinstance(type_, t.Record) and (index := INTRINSICS.get(declaration.name)):
        return n.Aggregate(type_, [n.IntrinsicCall(t.UINT, [b.number(axis)], index) for axis in range(3)])
    if "shared" in marks and declaration.ask("Cursor_hasVarDeclExternalStorage"):
        return _dynamic_shared(type_, declaration)
    if (
        declaration.type.is_const
        and isinstance(type_, t.Scalar)
        and "volatile" not in qualifiers_of(declaration.type)
    ) and (number := declaration.evaluate()) is not None:
        return _named(b.number(number, type_), declaration)
    variable = n.Variable(
        LIBRARY_PREFIX * declaration.is_system
        + identifier(declaration.name).lstrip("_" * declaration.is_system),
        type_,
    )
    variable.qualifiers = qualifiers_of(declaration.type)
    if "shared" in marks:
        variable.space = t.Space.SHARED
        variable.alignment = alignment_of(declaration)
        variable.extents = extents_of(frame, declaration)
    elif not _make_table(frame, declaration, variable, must=marks.isdisjoint(_DEVICE_SPACES)):
        _make_global(frame, declaration, variable)
    unit.variables[declaration.key], unit.declarations[variable] = variable, declaration
    return b.ref(variable)


def _dynamic_shared(type_: t.Type, declaration: Cursor) -> n.Expr:
    qualifiers = qualifiers_of(declaration.type)
    start = n.Cast(t.Pointer(t.innermost(DYNAMIC_SHARED.type)), [b.ref(DYNAMIC_SHARED)], is_implicit=True)
    if isinstance(type_, t.Array):
        return n.Cast(t.Pointer(type_.of, qualifiers), [start])
    return b.dereference(n.Cast(t.Pointer(type_, qualifiers), [start]))


def alignment_of(declaration: Cursor) -> int:
    """Return 16, which serves every load, if an alignment was asked for: libclang does not say which."""
    return 16 if any(child.kind == K.ALIGNED for child in declaration.children) else 0


def extents_of(frame: Frame, declaration: Cursor) -> tuple[n.Expr, ...]:
    """The lengths of an array as they were written, where that is with named integers alone."""
    lengths, type_ = [], frame.type_of(declaration)
    while isinstance(type_, t.Array):
        lengths.append(type_.length)
        type_ = type_.of
    written = declaration.operands[: len(lengths)][::-1] if lengths else []
    if [cursor.evaluate() for cursor in written] != lengths:
        return ()
    try:
        extents = tuple(expressions.value(frame, cursor) for cursor in written)
    except Refusal:
        return ()
    every = (part for extent in extents for part in walk.parts(extent))
    is_plain = all(isinstance(p, n.Literal | n.Operation | n.Cast) and not t.is_float(p.type) for p in every)
    return extents if is_plain else ()


def _make_table(frame: Frame, declaration: Cursor, variable: n.Variable, must: bool) -> bool:
    """Give a const variable its contents, if they are known. `must` says that it has no memory on the device."""
    initializer, limit = declaration.initializer, frame.unit.largest_table
    if limit is None and declaration.type.is_const and not declaration.is_system:
        return False
    is_small = must or (
        t.size_of(variable.type) <= (limit or 0) and declaration.name not in frame.unit.copied_to
    )
    if declaration.type.is_const and initializer is not None and is_small:
        variable.value = initializers.constant(frame, initializer, variable.type)
    if variable.value is not None:
        variable.space, variable.qualifiers = t.Space.CONSTANT, ()
    elif must and declaration.parent and declaration.parent.kind in FUNCTIONS:
        raise Refusal.of(Construct.STATIC_LOCAL, declaration.name)
    elif must:
        raise Refusal(f"{declaration.name} is no constant that uncuda can work out. Pass it as an argument.")
    return variable.value is not None


def _instance_arguments(variable: Cursor) -> str:
    """Spell a variable template instance's arguments, which libclang shows only in its symbol: `c:@mask>#f#VI3`."""
    if variable.kind == K.VARIABLE:
        return ""
    arguments = []
    for code in variable.symbol.partition(">#")[2].split("#"):
        named = re.fullmatch(r"V\w(-?\d+)|\$@S@(\w+)", code)
        if code not in _TYPE_CODES and not named:
            raise Refusal(f"uncuda cannot name this instance of {variable.name}. Use a plain variable.")
        arguments.append(named[1] or named[2] if named else _TYPE_CODES[code])
    return f"<{', '.join(arguments)}>"


def _make_global(frame: Frame, declaration: Cursor, variable: n.Variable) -> None:
    if declaration.parent and declaration.parent.kind in FUNCTIONS:
        raise Refusal(f"the host cannot reach {declaration.name}. Declare it outside the function.")
    function_values.refuse_from_host(declaration.type)
    if declaration.definition is None:
        frame.unit.undefined.add(declaration.name)
    initializer = declaration.initializer
    names = [initializer, *initializer.descendants({K.NAME, K.STRING})] if initializer else []
    if t.holds_pointer(variable.type) and any(
        found.kind == K.STRING
        or (found.kind == K.NAME and found.type.kind != T.ENUM and found.evaluate() is None)
        for found in names
    ):
        message = f"{declaration.name} starts with an address, which only the running program knows."
        raise Refusal(f"{message} Set it from the host.", frame.unit.start_of(declaration))
    variable.space = t.Space.GLOBAL
    variable.host_name = declaration.qualified_name + _instance_arguments(declaration)
    variable.is_managed = "managed" in declaration.annotations
