"""Gather a file's facts from its syntax."""

from collections.abc import Iterator

from translator.analysis.device_facts import DeviceFacts, gather_device_facts
from translator.analysis.facts import FileFacts, FunctionFact, Name, Variable
from translator.analysis.packed import Header
from translator.source.tokens import within
from translator.syntax.file import FileSyntax
from translator.syntax.keywords import MEMORY_SPACES
from translator.syntax.macros import read_definitions
from translator.syntax.outline import Kind
from translator.syntax.taken import Taken


def gather_facts(syntax: FileSyntax, with_device_facts: bool = True) -> FileFacts:
    """Return a file's facts. Without device facts, `device` and each function's `words` are left empty."""
    texts, path = syntax.texts, syntax.source.path
    headers = tuple(
        Header(
            include.name,
            include.quoted,
            syntax.arms.at(include.start).taken,
            syntax.brackets.depth_at[include.directive] > 0,
        )
        for include in (*syntax.includes, *syntax.computed_includes)
    )
    openers, words = syntax.tokens.find("(", "<"), syntax.tokens.words
    functions = tuple(
        FunctionFact(
            f.declared.name,
            path,
            f.declared.scope,
            f.declared.specifiers,
            " ".join(texts[f.parameters : syntax.brackets.after(f.parameters)]),
            f.body is not None,
            words.intersection(
                [texts[at - 1] for at in within(openers, range(f.parameters + 1, f.end if f.body else 0))]
            ),
            frozenset(texts[f.parameters : f.end] if with_device_facts else ()),
            "=" in texts[f.parameters : f.body or f.end],
            texts[f.declared.index - 1] == "~",
        )
        for f in syntax.outline.functions
        if syntax.taken(f.declared.index) is not Taken.NEVER
    )
    namespaces, expressions = syntax.tokens.find("namespace"), syntax.expressions
    return FileFacts(
        path,
        words,
        expressions.member_names(),
        expressions.lone_arguments(),
        headers,
        tuple(name for name in _names(syntax) if name.taken is not Taken.NEVER),
        functions,
        tuple(_variables(syntax)),
        tuple(read_definitions(syntax)),
        frozenset(_constructed_classes(syntax)),
        frozenset(
            expressions.qualified_name(at + 1) for at in namespaces if expressions.follows(at, "using")
        ),
        dict(filter(None, map(expressions.namespace_alias, namespaces))),
        bool(syntax.launches),
        syntax.brackets.has_uneven_macro,
        gather_device_facts(syntax) if with_device_facts else DeviceFacts(),
    )


def _constructed_classes(syntax: FileSyntax) -> Iterator[str]:
    texts = syntax.texts
    for found in syntax.outline.declared:
        is_field = found.is_member and found.kind is Kind.VARIABLE and "static" not in found.specifiers
        if is_field and found.specifiers and texts[found.index + 1] in ("=", "{"):
            yield found.scope[-1]
    for function in syntax.outline.functions:
        if function.body and function.is_structor:
            parameters = syntax.brackets.arguments(function.parameters) or []
            is_default = all({"=", "void"} & set(texts[run.start : run.stop]) for run in parameters)
            does_something = (
                function.end > function.body + 1 or ":" in texts[function.parameters : function.body]
            )
            if is_default and does_something and texts[function.declared.index - 1] != "~":
                yield function.declared.name


def _names(syntax: FileSyntax) -> Iterator[Name]:
    path = syntax.source.path
    for found in syntax.outline.declared:
        taken = syntax.taken(found.index)
        yield Name(
            found.name, found.kind, path, found.scope, taken, found.specifiers, found.is_member, found.rank
        )
    for directive, macro in syntax.macros.items():
        body = frozenset(syntax.texts[macro.body.start : macro.body.stop])
        if macro.name != "static_assert":  # A header that C reads too defines it for C alone.
            yield Name(macro.name, Kind.MACRO, path, (), syntax.arms.at(directive.start).taken, body)


def _variables(syntax: FileSyntax) -> Iterator[Variable]:
    for function, declaration in syntax.memory_declarations:
        spaces = declaration.words & MEMORY_SPACES
        space = min(spaces - {"__device__"} or spaces).strip("_")
        is_extern, owner = "extern" in declaration.words, function.declared.name if function else None
        for one in declaration.declarators:
            if syntax.taken(one.name) is not Taken.NEVER:
                yield Variable(syntax.texts[one.name], syntax.source.path, space, is_extern, owner)
