"""CUDA's vectors are plain structs, and its `dim3` and `uint3` convert to each other. HIP's are not, and do not."""

from collections.abc import Iterator

from translator.rewrite.changes import Change, Need
from translator.rewrite.context import Context
from translator.syntax.keywords import INDEX_VARIABLES
from translator.syntax.outline import Kind
from translator.syntax.vectors import VECTOR_TYPES

_PLAIN = "uncuda/plain_vectors.hpp"
_EXTENTS = frozenset({"dim3", "uint3"})
_UINT3 = frozenset({"uint3", "make_uint3"})
_MAKERS = {"dim3": "dim3", "uint3": "uint3", "make_uint3": "uint3"}


def allow_structured_bindings(context: Context) -> Iterator[Change]:
    """Include plain_vectors.hpp for `auto [x, y] = v;`, in a file that sees any vector."""
    bindings = [at for at in context.tokens.find("auto") if context.expressions.starts_binding(at)]
    if bindings and context.view.mentions(VECTOR_TYPES):
        yield from (Need(_PLAIN, context.tokens.starts[at]) for at in bindings)


def make_unions_assignable(context: Context) -> Iterator[Change]:
    """`union U { float4 v; };` becomes `union U { UNCUDA_ASSIGNABLE(U); float4 v; };`."""
    for keyword in context.tokens.find("union"):
        if (opener := context.expressions.class_body(keyword)) is None:
            continue
        name, inside = (
            context.texts[opener - 1],
            context.texts[opener : context.syntax.brackets.after(opener)],
        )
        is_plain = {"operator", "(", "UNCUDA_ASSIGNABLE"}.isdisjoint(inside)
        if (
            is_plain
            and name.isidentifier()
            and name != "union"
            and context.view.expand(inside) & VECTOR_TYPES
        ):
            yield context.insert_after(opener, f" UNCUDA_ASSIGNABLE({name});", (_PLAIN,))


def convert_extents(context: Context) -> Iterator[Change]:
    """`dim3 d = u;` becomes `dim3 d = uncuda::as_index3(u);` where `u` is a `uint3`, and the other way round."""
    words = context.job.project.words
    if not any(map(words.__contains__, _UINT3)) or not context.view.mentions(_UINT3):
        return
    for name in context.tokens.find_any(_names_of_extents(context)):
        run = _whole_value(context, name)
        if (
            run
            and (given := _extent_named(context, name))
            and _EXTENTS - given & context.view.expand(_wanted(context, run))
        ):
            parts = "uncuda::as_index3(", context.span(run), ")"
            yield context.replace(run.start, run[-1], *parts, needs=("uncuda/index.hpp",))


def _names_of_extents(context: Context) -> set[str]:
    """Return the file's words that some declaration gives the type `dim3` or `uint3`, or an alias of it."""
    view, words = context.view, context.tokens.words
    declared = [name for facts in view.facts for name in facts.extents]
    types = _EXTENTS.union(name.name for name in declared if name.kind in (Kind.TYPE, Kind.MACRO))
    declarators = (
        one for at in context.tokens.find_any(types) for one in context.syntax.declarations.specified_by(at)
    )
    found = {*_MAKERS, *(name.name for name in declared), *(context.texts[one.name] for one in declarators)}
    return found & words - INDEX_VARIABLES


def _whole_value(context: Context, name: int) -> range | None:
    """Return the variable, element, member or call around a name, if it is all of an argument or an initializer."""
    expressions, stop = context.expressions, name + 1
    while context.texts[stop] in ("(", "[", "{"):
        stop = context.syntax.brackets.after(stop)
    run = expressions.operand_before(stop)
    is_whole = expressions.is_whole_operand(run) or expressions.is_launch_setting(run)
    return (
        run
        if run and is_whole and not expressions.is_addressed(run.start) and context.syntax.is_used(name)
        else None
    )


def _extent_named(context: Context, name: int) -> frozenset[str]:
    """Return which one of `dim3` and `uint3` a name is declared as, or makes; else nothing."""
    if context.texts[name] in _MAKERS:
        is_made = context.texts[name + 1] in ("(", "{")
        return frozenset([_MAKERS[context.texts[name]]] * is_made)
    types = {words & (_EXTENTS | {"*"}) for words in context.names.declared_types(name)}
    if len(types) != 1 or context.names.declaration_of(name):
        return frozenset()
    found = types.pop() - ({"*"} if context.texts[name + 1] == "[" else set())
    return found if len(found) == 1 and found < _EXTENTS else frozenset()


def _wanted(context: Context, run: range) -> frozenset[str]:
    """Return the words of the type that a value converts to, as far as a declaration shows it."""
    syntax, expressions, names, nothing = context.syntax, context.expressions, context.names, frozenset[str]()
    opener = syntax.brackets.enclosing(run.start) or 0
    if any(opener < one.opener < run.start < (one.closer or 0) for one in syntax.launches):
        return frozenset({"dim3"})
    if expressions.follows(run.start, "return"):
        function = syntax.function_at(run.start)
        return function.declared.specifiers if function and not function.is_structor else nothing
    is_assigned = expressions.follows(run.start, "=")
    callee = next((one.kernel for one in syntax.launches if one.closer and one.closer + 3 == opener), None)
    target = callee or expressions.operand_before(run.start - 1 if is_assigned else opener)
    if (name := expressions.last_name(target)) is None:
        return nothing
    word = context.texts[name]
    if word in _EXTENTS:
        return frozenset({word})
    if is_assigned or (names.declaration_of(name) and names.is_local(name)):
        return nothing.union(*names.declared_types(name))
    position = len(syntax.brackets.split(opener, run.stop)) - 1
    signatures = {function.parameter_types for function in context.view.functions(word)}
    types = {frozenset(types[position].split()) for types in signatures if position < len(types)}
    return types.pop() if len(types) == 1 else nothing
