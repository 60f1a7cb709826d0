"""Kernels that a macro passes on as a value. Their names stay as written, since the macro may quote or paste them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from translator.analysis.device_facts import MacroFact
from translator.rewrite.changes import Change, Edit
from translator.rewrite.context import Context
from translator.source.file import SourceFile
from translator.source.limits import EXPANSION_TOKENS, MACRO_DEPTH
from translator.source.tokens import is_word
from translator.syntax.file import FileSyntax
from translator.targets.sycl.file_analysis import FileAnalysis
from translator.targets.sycl.launches import POINTER, all_kernels, is_template, needs_no_entry

_MARK = "uncuda_passed_"
"""Starts the name of a kernel that was a macro's argument, or was pasted together."""


def enter_passed_kernels(analysis: FileAnalysis) -> Iterator[Change]:
    """`RUN(k);` becomes `RUN(k); UNCUDA_ENTER(uncuda::launchable<k>);` where the macro takes the kernel's address."""
    context, texts = analysis.context, analysis.context.texts
    if not (kernels := all_kernels(analysis)):
        return
    expander = _Expander(context, kernels)
    entries: dict[int, dict[str, None]] = defaultdict(dict)
    for index in context.tokens.find_any(expander.macros.keys()):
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
            for entry in _entries(analysis, expander.expand_use(use, context.tokens.starts[index])):
                entries[_statement_end(context, index)][f" UNCUDA_ENTER({entry});"] = None
    for end, statements in entries.items():
        yield Edit(context.tokens.ends[end], context.tokens.ends[end], tuple(statements), POINTER)


def _may_name_kernel(words: list[str]) -> bool:
    """Return False for an argument with a call or a block. A kernel in those is found where it stands."""
    head = list(takewhile("<".__ne__, words))
    return "{" not in words and not any(is_word(name) and after == "(" for name, after in pairwise(head))


def _joined(arguments: Sequence[list[str]]) -> list[str]:
    return [word for words in arguments for word in (",", *words)][1:]


def _entries(analysis: FileAnalysis, expansion: list[str]) -> Iterator[str]:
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


class _Expander:
    """Expands the user's macros as far as is needed to see where a kernel's name ends up."""

    def __init__(self, context: Context, kernels: frozenset[str]) -> None:
        self._kernels, self._offset, self._size = kernels, 0, 0
        self._own = frozenset(context.job.project.files[context.source.path].device.macros)
        self.macros: dict[str, list[MacroFact]] = defaultdict(list)
        for macro in (macro for facts in context.view.facts for macro in facts.device.macros):
            self.macros[macro.name].append(macro)

    def expand_use(self, words: list[str], offset: int) -> list[str]:
        self._offset, self._size = offset, 0
        return self._expand(words, ())

    def _expand(self, words: list[str], active: tuple[str, ...]) -> list[str]:
        self._size += len(words)
        EXPANSION_TOKENS.check(self._size, self._offset)
        MACRO_DEPTH.check(len(active), self._offset)
        done: list[str] = []
        index = 0
        while index < len(words):
            word, index = words[index], index + 1
            macro = self._definition(word) if word in self.macros and word not in active else None
            if macro and macro.parameters is None:
                done += self._expand(list(macro.body), (*active, word))
            elif macro and words[index : index + 1] == ["("]:
                arguments, index = _arguments(words, index)
                done += self._expand(self._substitute(macro, arguments), (*active, word))
            else:
                done.append(word)
        return done

    def _definition(self, name: str) -> MacroFact:
        """Return the file's last definition before the use, or else any."""
        earlier = [one for one in self.macros[name] if one in self._own and one.offset < self._offset]
        return earlier[-1] if earlier else self.macros[name][0]

    def _substitute(self, macro: MacroFact, arguments: list[list[str]]) -> list[str]:
        names = [name for name in macro.parameters or () if is_word(name) and name != "__VA_ARGS__"]
        marked = [list(map(self._marked, words)) if _may_name_kernel(words) else words for words in arguments]
        values = dict(zip(names, marked, strict=False)) | {"__VA_ARGS__": _joined(marked[len(names) :])}
        done: list[str] = []
        for before, word in pairwise(["", *macro.body]):
            value = [] if word in ("#", "##") else ['""'] if before == "#" else values.get(word, [word])
            if before == "##" and done and value and is_word(done[-1]):
                value = [self._marked((done.pop() + value[0]).replace(_MARK, "")), *value[1:]]
            done += value
        return done

    def _marked(self, word: str) -> str:
        return _MARK + word if word in self._kernels else word


def _arguments(words: list[str], opener: int) -> tuple[list[list[str]], int]:
    """Split a macro's arguments as the preprocessor does. Also return the index after them."""
    arguments: list[list[str]] = [[]]
    depth = 0
    for index in range(opener + 1, len(words)):
        depth += (words[index] == "(") - (words[index] == ")")
        if depth < 0:
            return arguments, index + 1
        if depth == 0 and words[index] == ",":
            arguments.append([])
        else:
            arguments[-1].append(words[index])
    return arguments, len(words)
