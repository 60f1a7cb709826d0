"""Declarations that name a memory space, directly or through a macro, and the uses of their variables."""

from collections.abc import Iterator
from dataclasses import replace

from translator.rewrite.context import Context
from translator.syntax.declarators import Declaration
from translator.syntax.keywords import MEMORY_SPACES
from translator.syntax.outline import Kind
from translator.targets.sycl.lookup import denoted


def space_macros(context: Context) -> frozenset[str]:
    """Return the user's macros that stand for a memory space and other specifiers alone."""
    return frozenset(
        macro.name
        for macro in context.view.macros_with(MEMORY_SPACES)
        if macro.words <= MEMORY_SPACES | {"static", "const", "extern", "volatile"}
    )


def find_declarations(context: Context) -> Iterator[Declaration]:
    """Yield each such declaration once, with what the user's macros stand for added to its words."""
    syntax, macros, done = context.syntax, space_macros(context), 0
    for keyword in filter(syntax.is_used, context.tokens.find_any(MEMORY_SPACES | macros)):
        if keyword >= done and (found := syntax.variables_specified_by(keyword)):
            first, done = max(found.run.start, syntax.after_last_directive(keyword)), found.run.stop
            for index in range(first, keyword):  # A macro that brings its own `;` ends the statement before.
                if context.view.is_macro(word := context.texts[index]) and ";" in context.view.expand([word]):
                    first = (
                        syntax.brackets.after(index + 1)
                        if context.expressions.is_called(index)
                        else index + 1
                    )
            words = found.words | context.view.expand(found.words & macros)
            yield replace(found, run=range(first, done), words=words)


def variables_in(context: Context, spaces: frozenset[str]) -> dict[str, frozenset[str]]:
    """Return the global variables of these spaces that the file names, each with its specifiers."""
    view, macros = context.view, space_macros(context)
    marks = spaces | macros
    return {
        name.name: words
        for facts in view.facts
        if not facts.words.isdisjoint(marks)
        for word in context.tokens.words.intersection(facts.names_by_name)
        for name in facts.names_by_name[word]
        if name.kind is Kind.VARIABLE
        if (words := name.words | view.expand(name.words & macros)) & spaces
    }


def variable_uses(context: Context, names: frozenset[str]) -> Iterator[range]:
    """Yield each use of these variables, with its qualifiers, in a function or macro where nothing hides it."""
    texts, syntax = context.texts, context.syntax
    for index in context.tokens.find_any(names):
        function, macro = syntax.function_at(index), syntax.macro_at(index)
        first = context.expressions.qualified_start(index)
        is_inside = index in macro.body if macro else function is not None and index > function.parameters
        is_other = context.expressions.is_pasted(index) or context.expressions.is_member(first)
        if not is_inside or is_other or texts[index + 1] == "::":
            continue
        scope = function.declared.scope[-1:] if function else ()
        is_field = any(n.is_member and n.scope[-1:] == scope for n in context.view.declarations(texts[index]))
        if not any(context.view.expand(name.words) & MEMORY_SPACES for name in denoted(context, index)):
            continue
        if first < index or not (is_field or context.names.is_local(index)):
            yield range(first, index + 1)
