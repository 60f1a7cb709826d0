"""The parts of a declaration that names a memory space."""

from collections.abc import Iterator
from dataclasses import dataclass

from translator.rewrite.context import Context
from translator.source.tokens import is_word
from translator.syntax.keywords import MEMORY_SPACES, STATEMENT_KEYWORDS
from translator.syntax.outline import Kind
from translator.targets.sycl.qualifiers import is_specifier

ALIGNMENTS = frozenset({"__align__", "__builtin_align__", "alignas", "__attribute__"})


@dataclass(frozen=True)
class Declaration:
    first: int
    end: int
    """The `;`, or just past a macro's body that has none."""
    names: list[int]
    words: frozenset[str]
    """Its specifiers, with what the user's macros among them stand for."""


def space_macros(context: Context) -> frozenset[str]:
    """The user's macros that stand for a memory space and other specifiers alone."""
    return frozenset(
        macro.name
        for macro in context.view.macros_with(MEMORY_SPACES)
        if macro.words <= MEMORY_SPACES | {"static", "const", "extern", "volatile"}
    )


def find_declarations(context: Context) -> Iterator[Declaration]:
    syntax, texts, done = context.syntax, context.texts, 0
    macros = space_macros(context)
    for keyword in context.tokens.find_any(MEMORY_SPACES | macros):
        function, macro = syntax.function_at(keyword), syntax.macro_at(keyword)
        is_lambda = texts[keyword - 1 - (texts[keyword - 1] == "__host__")] == "]"
        in_head = function is not None and keyword < (function.body or function.end)
        is_method = function is not None and _heads_method(context, keyword)
        if keyword < done or is_lambda or in_head or is_method or not is_specifier(context, keyword):
            continue
        first = _start(context, keyword, macro.body.start if macro else 0)
        names = [] if macro and macro.name in macros else syntax.outline.variables_after(keyword)
        done = keyword
        while texts[done] not in (";", ""):
            done = syntax.brackets.after(done)
        if not names and (closer := _class_body(context, keyword, done)):
            names = syntax.outline.declarators(
                [at for at in range(closer + 1, done) if is_word(texts[at])], False
            )
        specifiers = set(texts[first : names[0] if names else done])
        yield Declaration(
            first, done, names, frozenset(specifiers) | context.view.expand(specifiers & macros)
        )


def _heads_method(context: Context, index: int) -> bool:
    """Of a class that is defined within a function."""
    texts = context.texts
    while is_word(texts[index]) or texts[index] in ("*", "&", "::", "~"):
        if texts[index] == "operator":
            return True
        index += 1
    return texts[index] == "(" and texts[index - 1] not in ALIGNMENTS and texts[index + 1] != "*"


def _start(context: Context, index: int, lowest: int) -> int:
    texts, syntax = context.texts, context.syntax
    while index > lowest and not syntax.is_split(index - 1, index):
        before = index - 1
        if texts[before] == ")" and texts[syntax.brackets.partner.get(before, 1) - 1] in ALIGNMENTS:
            index = syntax.brackets.partner[before] - 1
        elif is_word(texts[before]) and texts[before] not in STATEMENT_KEYWORDS:
            index = before
        else:
            break
    return index


def _class_body(context: Context, start: int, stop: int) -> int | None:
    braces = context.tokens.find_within("{", range(start, stop))
    return context.syntax.brackets.partner.get(braces[0]) if braces else None


def variables_in(context: Context, spaces: frozenset[str]) -> dict[str, frozenset[str]]:
    """The variables of these spaces that are declared outside functions and that the file names, with specifiers."""
    view, macros = context.view, space_macros(context)
    return {
        name.name: words
        for facts in view.facts
        if not facts.words.isdisjoint(spaces | macros)
        for name in facts.names
        if name.kind is Kind.VARIABLE and name.name in context.tokens.words
        if (words := name.words | view.expand(name.words & macros)) & spaces
    }


def qualified_start(texts: list[str], index: int) -> int:
    """The first token of `a::b::name`."""
    while texts[index - 1] == "::":
        index -= 1 + (is_word(texts[index - 2]) and texts[index - 2] not in STATEMENT_KEYWORDS)
    return index


def variable_uses(context: Context, names: frozenset[str]) -> Iterator[range]:
    """Each mention, with its qualifiers, in a function or macro where no nearer declaration hides the variable."""
    texts, syntax = context.texts, context.syntax
    for index in context.tokens.find_any(names):
        function, macro = syntax.function_at(index), syntax.macro_at(index)
        first = qualified_start(texts, index)
        is_inside = index in macro.body if macro else function is not None and index > function.parameters
        is_other = {texts[first - 1], texts[index + 1]} & {"##", "#"} or texts[first - 1] in (".", "->")
        if not is_inside or is_other or texts[index + 1] == "::":
            continue
        scope = function.declared.scope[-1:] if function else ()
        is_field = any(n.is_member and n.scope[-1:] == scope for n in context.view.declarations(texts[index]))
        if first < index or not (is_field or context.names.is_local(index)):
            yield range(first, index + 1)
