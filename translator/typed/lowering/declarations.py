"""Parameters and local variables."""

from functools import partial

from translator.typed.front.cursor import Cursor
from translator.typed.front.kinds import FIRST_ASSIGNMENT_OPERATOR, LAST_STEP_OPERATOR, K, T
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.lowering import calls, expressions, initializers, lifetimes, variables
from translator.typed.lowering.state import Frame
from translator.typed.lowering.types import identifier, qualifiers_of
from translator.typed.refusal import Refusal

Body = list[n.Stmt]


def bind(frame: Frame, declaration: Cursor) -> n.Variable:
    """Make a variable of a parameter or a local."""
    is_parameter = declaration.kind == K.PARAMETER
    type_ = calls.parameter_type(frame, declaration) if is_parameter else frame.type_of(declaration)
    variable = n.Variable(identifier(declaration.name) if declaration.name else "unused", type_)
    variable.is_const = declaration.type.is_const
    if "volatile" in qualifiers_of(declaration.type):
        if is_parameter and isinstance(type_, t.Pointer) and declaration.type.kind != T.POINTER:
            variable.type = t.Pointer(type_.to, ("volatile",))
        else:
            variable.qualifiers = ("volatile",)
    if is_parameter and declaration.type.ask("isRestrictQualifiedType"):
        variable.qualifiers = ("restrict",)
    is_reference = variable.is_reference = declaration.type.is_reference
    frame.names[declaration.key] = lambda: b.dereference(b.ref(variable)) if is_reference else b.ref(variable)
    return variable


def declare_all(frame: Frame, cursor: Cursor) -> Body:
    declared = (child for child in cursor.children if child.kind in (K.VARIABLE, K.UNEXPOSED_DECL))
    return [statement for child in declared for statement in declare(frame, child)]


def declare(frame: Frame, declaration: Cursor, start: n.Expr | None = None) -> Body:
    """Lower a local variable's declaration. `start`, if given, replaces its initializer."""
    is_copied_table = (
        frame.unit.largest_table is None and declaration.type.is_const and declaration.type.kind == T.ARRAY
    )
    is_static = declaration.ask("Cursor_hasVarDeclGlobalStorage") == 1 and not is_copied_table
    if "shared" in declaration.annotations or is_static:
        return _declare_static(frame, declaration)
    if declaration.kind == K.UNEXPOSED_DECL and not declaration.name.startswith("["):
        return []
    variable, initializer, effect = bind(frame, declaration), declaration.initializer, None
    if lifetimes.needs_destruction(frame.unit, variable.type):
        frame.to_destroy.append(variable)
    if start is None and initializer is not None:
        is_number = declaration.type.is_const and isinstance(variable.type, t.Scalar)
        if declaration.type.is_reference:
            start = expressions.value_as(frame, initializer, variable.type, is_reference=True)
        elif declaration.kind == K.UNEXPOSED_DECL and isinstance(variable.type, t.Array):
            raise Refusal("a structured binding that copies an array is not translated. Bind by reference.")
        elif is_number and (start := _folded_call(frame, declaration, initializer)):
            pass
        else:
            start, effect = initializers.initial_value(frame, b.ref(variable), initializer)
    if isinstance(variable.type, t.Array):
        variable.extents = variables.extents_of(frame, declaration)
        variable.alignment = variables.alignment_of(declaration)
    if declaration.kind == K.UNEXPOSED_DECL:
        _bind_parts(frame, declaration)
    return [n.Declare(start, variable=variable), *([n.Evaluate(effect)] if effect else [])]


def _folded_call(frame: Frame, declaration: Cursor, initializer: Cursor) -> n.Expr | None:
    """Fold a constant's initializer that calls functions, since these may be recursive or otherwise not lowered.

    libclang folds `f() || true` whatever `f` does, so each call must be a constant itself.
    """
    parts = [initializer, *initializer.descendants({K.CALL, K.UNARY, K.BINARY, K.COMPOUND_ASSIGNMENT})]
    calls_ = [part for part in parts if part.kind == K.CALL]
    if not calls_:
        return None
    is_constexpr = "constexpr" in frame.unit.spelling.between(declaration.start, declaration.place).split()
    if not is_constexpr and any(call.evaluate() is None for call in calls_):
        return None
    could_store = any(
        part.kind == K.COMPOUND_ASSIGNMENT
        or 0 < part.ask("getCursorUnaryOperatorKind") <= LAST_STEP_OPERATOR
        or part.ask("getCursorBinaryOperatorKind") >= FIRST_ASSIGNMENT_OPERATOR
        for part in parts
    )
    return None if could_store else expressions.folded(frame, initializer)


def _bind_parts(frame: Frame, declaration: Cursor) -> None:
    whole = frame.names[declaration.key]
    type_ = whole().type
    for position, name in enumerate(c for c in declaration.children if c.kind == K.UNEXPOSED_DECL):
        if isinstance(type_, t.Record) and _is_bundled_tuple(frame, type_):
            frame.names[name.key] = partial(lambda at: _tuple_item(whole(), at), position)
        elif isinstance(type_, t.Record) and not any(field.is_nested for field in type_.fields):
            frame.names[name.key] = partial(lambda field: b.member(whole(), field), type_.fields[position])
        elif isinstance(type_, t.Array):
            frame.names[name.key] = partial(lambda at: b.element(whole(), b.number(at)), position)
        if name.key not in frame.names or frame.names[name.key]().type != frame.type_of(name):
            raise Refusal("only plain structs and arrays can be taken apart like this. Name each member.")


def _is_bundled_tuple(frame: Frame, record: t.Record) -> bool:
    origin = frame.unit.types.origins.get(record)
    return origin is not None and origin.declaration.qualified_name == "uncuda::tuples::tuple"


def _tuple_item(items: n.Expr, position: int) -> n.Expr:
    """Return an item of the bundled tuple: each has a cell with its first item or its address, and a tuple of the rest."""
    for member in [1] * position + [0, 0]:
        assert isinstance(items.type, t.Record)
        items = b.member(items, field := items.type.fields[member])
    return b.dereference(items) if field.name == "address" else items


def _declare_static(frame: Frame, declaration: Cursor) -> Body:
    """Declare a pointer for dynamic shared memory. Other static and shared variables are made at their first use."""
    if "shared" not in declaration.annotations or declaration.type.kind != T.OPEN_ARRAY:
        return []
    start = variables.static_variable(frame, declaration)
    variable = n.Variable(identifier(declaration.name), start.type)
    frame.names[declaration.key] = lambda: b.ref(variable)
    return [n.Declare(start, variable=variable)]


def head(frame: Frame, children: list[Cursor]) -> tuple[Body, list[Cursor]]:
    """Split the children of `if (int a = 1; a)` or `if (int a = 1)` into its declarations and the rest."""
    declared: Body = []
    while children[0].kind in (K.DECLARATIONS, K.VARIABLE):
        first, *children = children
        declared += declare(frame, first) if first.kind == K.VARIABLE else declare_all(frame, first)
    return declared, children


def scoped(declared: Body, statements: Body) -> Body:
    return [n.Block(bodies=[declared + statements])] if declared else statements
