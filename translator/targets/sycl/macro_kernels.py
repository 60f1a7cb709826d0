"""Kernels that a macro passes on as a value. Their names stay as written, since the macro may quote or paste them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from translator.rewrite.changes import Change, Edit
from translator.rewrite.context import Context
from translator.source.file import SourceFile
from translator.source.limits import EXPANSION_TOKENS
from translator.source.tokens import is_word
from translator.syntax.file import FileSyntax
from translator.syntax.macros import Definition, Expander, Word, read_definitions
from translator.syntax.taken import Taken
from translator.targets.sycl.file_analysis import FileAnalysis
from translator.targets.sycl.launches import POINTER, all_kernels, is_template, needs_no_entry

_MARK = "uncuda_passed_"
"""Starts the name of a kernel that was a macro's argument, or was pasted together."""


def enter_passed_kernels(analysis: FileAnalysis) -> Iterator[Change]:
    """`RUN(k);` becomes `RUN(k); UNCUDA_ENTER(uncuda::launchable<k>);` where the macro takes the kernel's address."""
    context, texts = analysis.context, analysis.context.texts
    if not (kernels := all_kernels(analysis)):
        return
    entries: dict[int, dict[str, None]] = defaultdict(dict)
    for index in context.tokens.find_any(context.view.macro_names):
        if index not in context.tokens.code:
            continue
        given = [texts[run.start : run.stop] for run in context.syntax.brackets.arguments(index + 1) or []]
        given = [words if _may_name_kernel(words) else ["0"] for words in given]
        reached = context.view.expand([texts[index], *(word for words in given for word in words)])
        if "##" in reached or not reached.isdisjoint(kernels):
            use = [
                texts[index],
                *(["(", *_joined(given), ")"] if context.expressions.is_called(index) else []),
            ]
            for entry in _entries(analysis, kernels, _expand(analysis, use, context.tokens.starts[index])):
                entries[_statement_end(context, index)][f" UNCUDA_ENTER({entry});"] = None
    for end, statements in entries.items():
        yield Edit(context.tokens.ends[end], context.tokens.ends[end], tuple(statements), POINTER)


def _may_name_kernel(words: list[str]) -> bool:
    """Return False for an argument with a call or a block. A kernel in those is found where it stands."""
    head = list(takewhile("<".__ne__, words))
    return "{" not in words and not any(is_word(name) and after == "(" for name, after in pairwise(head))


def _joined(arguments: Sequence[list[str]]) -> list[str]:
    return [word for words in arguments for word in (",", *words)][1:]


def _entries(analysis: FileAnalysis, kernels: frozenset[str], expanded: list[Word]) -> Iterator[str]:
    expansion = [_MARK * (word.is_passed and word.text in kernels) + word.text for word in expanded]
    if not any(word.startswith(_MARK) for word in expansion):
        return
    syntax = FileSyntax(SourceFile("", f"; {' '.join(expansion)} ;"))
    expressions = syntax.expressions
    for index in (at for at in syntax.tokens.code if syntax.texts[at].startswith(_MARK)):
        name = syntax.texts[index].removeprefix(_MARK)
        run = range(expressions.qualified_start(index), expressions.template_end(index) + 1)
        is_one = index < run[-1] or not (is_template(analysis, name) or analysis.graph.is_overloaded(name))
        callee = expressions.callee_name_around(index)
        if callee == "(":  # `f((k), n)`
            callee = expressions.callee_name_around((expressions.callee_around(index) or 0) + 1)
        if is_one and expressions.is_whole_operand(run) and not needs_no_entry(analysis.context, callee):
            words = [word.removeprefix(_MARK) for word in syntax.texts[run.start : run.stop]]
            spaced = (
                b if not (a[-1:].isalnum() and b[0].isalnum()) else f" {b}" for a, b in pairwise(["", *words])
            )
            yield f"uncuda::launchable{analysis.layouts.of(name)}<{''.join(spaced)}>"


def _statement_end(context: Context, index: int) -> int:
    """Return the nearest token after a macro's use that a declaration may follow."""
    texts, brackets, syntax = context.texts, context.syntax.brackets, context.syntax
    while (opener := brackets.enclosing(index)) is not None and not _opens_block(context, opener):
        index = opener
    stop = context.tokens.code.stop if opener is None else brackets.partner.get(opener, index + 1)
    arm = syntax.arms.at(context.tokens.starts[index])
    while (following := brackets.after(index)) < stop:
        if texts[index] == ";" and texts[following] not in ("else", "while"):
            break
        if syntax.arms.at(context.tokens.starts[following]) != arm and opener is not None:
            break
        index = following
    return following - 1


def _opens_block(context: Context, opener: int) -> bool:
    """Tell the `{` of statements or declarations from that of an initializer."""
    brackets = context.syntax.brackets
    has_statements = len(brackets.split(opener, brackets.partner.get(opener, opener), ";")) > 1
    return context.texts[opener] == "{" and (has_statements or context.expressions.follows(opener, ")"))


def _expand(analysis: FileAnalysis, use: list[str], offset: int) -> list[Word]:
    """Expand a use of a macro with the file's last definitions before it, or else with any."""
    view, own = analysis.context.view, analysis.once(_own_definitions)

    def definition_of(name: str) -> Definition | None:
        if not view.is_macro(name):
            return None
        earlier = [definition for start, definition in own.get(name, ()) if start < offset]
        return (
            earlier[-1] if earlier else next((d for d in view.definitions(name) if d.body is not None), None)
        )

    expander = Expander(definition_of, EXPANSION_TOKENS.most)
    words = expander.expand(use)
    EXPANSION_TOKENS.check(0 if expander.is_complete else EXPANSION_TOKENS.most + 1, offset)
    return words


def _own_definitions(analysis: FileAnalysis) -> dict[str, list[tuple[int, Definition]]]:
    """Return the file's `#define` lines outside dead arms, by name, each with its offset."""
    syntax, found = analysis.context.syntax, defaultdict(list)
    defines = (one for one in read_definitions(syntax) if one.body is not None)
    for directive, definition in zip(syntax.macros, defines, strict=True):
        if syntax.arms.at(directive.start).taken is not Taken.NEVER:
            found[definition.name].append((directive.start, definition))
    return found
