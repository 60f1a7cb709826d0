"""The expressions of a function or macro that read or write volatile memory which may be shared."""

from collections.abc import Iterator

from translator.rewrite.context import Context
from translator.rewrite.hazards.volatile_names import Body, VolatileNames
from translator.source.tokens import is_word

_INDICES = frozenset({"threadIdx", "blockIdx", "blockDim", "gridDim"})
_UNEVALUATED = frozenset({"sizeof", "decltype", "alignof", "typeof", "__typeof__"})


def volatile_accesses(context: Context, names: VolatileNames, body: Body) -> list[range]:
    """Return each `v[i]`, `*p` or `flag` in order. For a member such as `v[i].x` or `p->x`, return its object."""
    texts, expressions, found = context.texts, context.expressions, set()
    for word in body.volatile | body.members | names.types | names.returned:
        for at in context.tokens.find_within(word, body.run):
            if expressions.is_pasted(at) or expressions.callee_name_around(at) in _UNEVALUATED:
                continue
            roots = _casts(context, names, body, at) if word in names.types else _uses(context, body, at)
            for root, is_memory in roots:
                access = _element(context, root) or (root if is_memory else None)
                if access and not expressions.is_addressed(access.start) and texts[access.stop] != "(":
                    found.add(access)
    return sorted(found, key=lambda run: (run.start, run.stop))


def _uses(context: Context, body: Body, at: int) -> Iterator[tuple[range, bool]]:
    """Yield a use of a name with its qualifiers or object, and whether that is the memory itself."""
    texts, expressions = context.texts, context.expressions
    is_member, opener = expressions.is_member(at), context.syntax.brackets.enclosing(at)
    is_captured = (
        opener and texts[opener] == "[" and texts[context.syntax.brackets.after(opener)] in ("(", "{")
    )
    if is_captured or texts[at + 1] == "{" or context.syntax.declarations.named_at(at):
        return
    if call := expressions.call(at):
        if texts[at] not in body.volatile | body.members:
            yield expressions.operand_before(call.closer + 1), False
    elif not is_member and texts[at] in body.volatile:
        yield range(expressions.qualified_start(at), at + 1), texts[at] in body.scalars
    elif is_member and texts[at] in body.members and (owner := expressions.object_of(at)):
        whole = range(owner.start, at + 1)
        if _element(context, whole):
            yield whole, False
        elif not (expressions.is_addressed(owner.start) or _is_constant(context, owner)):
            yield owner, True  # The member may be a bit-field, which binds no reference.


def _is_constant(context: Context, owner: range) -> bool:
    """Return whether an object is `threadIdx` or the like, or `constexpr`, so that its member is only a namesake."""
    is_constexpr = any("constexpr" in words for words in context.names.declared_types(owner.start))
    return len(owner) == 1 and (is_constexpr or context.texts[owner.start] in _INDICES)


def _casts(context: Context, names: VolatileNames, body: Body, at: int) -> Iterator[tuple[range, bool]]:
    """Yield the `(volatile T *)p` or `const_cast<volatile T &>(x)` that a type's word is in, if it is in one."""
    texts, brackets = context.texts, context.syntax.brackets
    first = last = at
    while is_word(texts[first - 1]) or texts[first - 1] == "::":
        first -= 1
    while is_word(texts[last + 1]) or texts[last + 1] in ("*", "&", "::", "<"):
        last = max(last + 1, context.expressions.template_end(last))
    is_reference = texts[last] == "&"
    if texts[first - 2].endswith("_cast") and context.expressions.spells(last + 1, ">", "("):
        start, operand = first - 2, range(last + 2, brackets.after(last + 2))
    elif texts[first - 1] == "(" and texts[last + 1] == ")" and context.expressions.ends_type(last + 1):
        start, operand = first - 1, range(last + 2, _operand_end(context, last + 2))
    else:
        return
    if operand and not names.is_global(body, operand):
        yield range(start, operand.stop), is_reference


def _operand_end(context: Context, index: int) -> int:
    """Return the end of the unary expression that starts at a token."""
    texts, brackets = context.texts, context.syntax.brackets
    while texts[index] in ("&", "*", "::"):
        index += 1
    if not (is_word(texts[index]) or texts[index] == "("):
        return index
    if texts[index].endswith("_cast"):
        index = context.expressions.template_end(index)
    index = brackets.after(index)
    if texts[index - 1] == ")" and (is_word(texts[index]) or texts[index - 2] == "*"):  # Another cast.
        return _operand_end(context, index)
    while texts[index] in ("[", "(", ".", "->", "::"):
        index = brackets.after(index) if texts[index] in ("[", "(") else index + 2
    return index


def _element(context: Context, pointer: range) -> range | None:
    """Return the `p[i]`, `*p` or `*(p + i)` that goes through a pointer, or the `p` of `p->x`."""
    texts, brackets, expressions = context.texts, context.syntax.brackets, context.expressions
    while True:
        stop = expressions.subscripted(pointer.stop - 1).stop
        if stop > pointer.stop or texts[stop] == "->":
            return range(pointer.start, stop)
        if texts[pointer.start - 1] == "*" and expressions.is_dereference(pointer.start - 1):
            return (
                None if texts[stop] == "." else range(pointer.start - 1, stop + (texts[stop] in ("++", "--")))
            )
        opener = brackets.enclosing(pointer.start)
        if opener is None or texts[opener] != "(" or opener not in brackets.partner:
            return None
        if texts[opener - 1] != "return" and (is_word(texts[opener - 1]) or texts[opener - 1] in (">", "]")):
            return None
        pointer = range(opener, brackets.after(opener))
