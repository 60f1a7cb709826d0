"""All views of one file's syntax. Each is built when first asked for."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import takewhile

from translator.lazy import cached_property
from translator.source.file import SourceFile
from translator.source.tokens import Tokens, tokenize
from translator.syntax.arms import Arms, read_arms
from translator.syntax.brackets import Brackets, match_brackets
from translator.syntax.conditions import Macros
from translator.syntax.declarations import Declarations, parameters
from translator.syntax.declarators import Declaration
from translator.syntax.directives import Directive, Include, Macro, read_directives, read_include, read_macro
from translator.syntax.expressions import Expressions
from translator.syntax.keywords import EXECUTION_SPACES, MEMORY_SPACES
from translator.syntax.lambdas import Lambda, find_lambdas
from translator.syntax.launches import Launch, find_launches
from translator.syntax.outline import Function, Outline, Scope
from translator.syntax.taken import Taken

_HOLDS_CODE = frozenset({"define", "undef", "if", "elif", "ifdef", "ifndef", "elifdef", "elifndef"})


class FileSyntax:
    def __init__(
        self,
        source: SourceFile,
        passes: Sequence[Macros] = ({},),
        tokens: Tokens | None = None,
    ) -> None:
        """`passes` holds the macros known in each pass of the compiler."""
        self.source = source
        self.tokens = tokens or tokenize(source.text)
        self.texts = self.tokens.texts
        self._passes = passes

    def knowing(self, passes: Sequence[Macros]) -> "FileSyntax":
        """Return the syntax under other macros. It keeps the views built so far, if the file names none that differ."""
        pairs = zip(self._passes, passes, strict=True)
        differing = [name for old, new in pairs for name, _ in old.items() ^ new.items()]
        same = FileSyntax(self.source, passes, self.tokens)
        if self.tokens.words.isdisjoint(differing):
            same.__dict__ = vars(self) | vars(same)
        return same

    @cached_property
    def directives(self) -> list[Directive]:
        return read_directives(self.tokens)

    @cached_property
    def includes(self) -> list[Include]:
        lines = (directive for directive in self.directives if directive.kind == "include")
        return [
            found
            for line in lines
            if (found := read_include(self.source.text, self.tokens, line, line.operand))
        ]

    @cached_property
    def computed_includes(self) -> list[Include]:
        """For each `#include NAME`, the headers that this file defines NAME as. Each lies in its `#define`."""
        lines = {
            self.texts[d.operand.start]: d
            for d in self.directives
            if d.kind == "include" and len(d.operand) == 1
        }
        named = (macro for macro in self.macros.values() if macro.name in lines and macro.parameters is None)
        found = (
            read_include(self.source.text, self.tokens, lines[macro.name], macro.body) for macro in named
        )
        return list(filter(None, found))

    @cached_property
    def macros(self) -> dict[Directive, Macro]:
        lines = (directive for directive in self.directives if directive.kind == "define")
        return {line: macro for line in lines if (macro := read_macro(self.tokens, line))}

    @cached_property
    def arms(self) -> Arms:
        return read_arms(self.tokens, self.directives, self._passes)

    @cached_property
    def brackets(self) -> Brackets:
        return match_brackets(self.tokens, self.directives, self.arms)

    @cached_property
    def launches(self) -> list[Launch]:
        found = find_launches(self.tokens, self.brackets)
        return [self._within_its_macro(launch) for launch in found if self.is_code(launch.opener)]

    def _within_its_macro(self, launch: Launch) -> Launch:
        """Keep a launch's kernel within its macro's body: in `#define CONFIG(b, t) <<<b, t>>>` there is none."""
        macro = self.macro_at(launch.opener)
        if macro and launch.kernel.start < macro.body.start:
            return launch._replace(kernel=range(min(macro.body.start, launch.opener), launch.opener))
        return launch

    @cached_property
    def outline(self) -> Outline:
        outline = Outline(self.brackets)
        outline.read(self.tokens.code)
        for macro in self.macros.values():
            if not EXECUTION_SPACES.isdisjoint(self.texts[macro.body.start : macro.body.stop]):
                outline.read(macro.body)
        return outline

    @cached_property
    def declarations(self) -> Declarations:
        return Declarations(self.brackets, self.directives, self.macros.values(), self.outline.functions)

    @cached_property
    def memory_declarations(self) -> list[tuple[Function | None, Declaration]]:
        """The declarations of variables in a named memory space, each with the function around it."""
        keywords = self.tokens.find(*MEMORY_SPACES)
        found = {one.run: one for one in map(self.variables_specified_by, keywords) if one}
        return [(self.function_at(run.start), declaration) for run, declaration in found.items()]

    def variables_specified_by(self, keyword: int) -> Declaration | None:
        """Return the declaration that a memory space specifies; None if that is a function or a lambda."""
        function = self.function_at(keyword)
        if function and keyword < (function.body or function.end):
            return None
        declaration = self.declarations.at(keyword)
        if declaration is None or keyword not in declaration.specifiers:
            return None
        return None if declaration.may_be_function or "typedef" in declaration.words else declaration

    @cached_property
    def expressions(self) -> Expressions:
        return Expressions(self.brackets)

    @cached_property
    def braced_lists(self) -> list[int]:
        """The `{` of each pair of braces that holds something and ends in no statement, as an initializer's."""
        texts, partner, found = self.texts, self.brackets.partner, []
        for opener in self.tokens.find("{"):
            last = partner.get(opener, opener + 1) - 1
            while texts[last] == "}":
                last -= 1
            if last > opener and texts[last] != ";":
                found.append(opener)
        return found

    @cached_property
    def lambdas(self) -> list[Lambda]:
        return find_lambdas(self.brackets, {macro.body.start for macro in self.macros.values()})

    def lambdas_within(self, run: range) -> list[Lambda]:
        first, stop = (
            bisect_left(self.lambdas, at, key=lambda one: one.run.start) for at in (run.start, run.stop)
        )
        return self.lambdas[first:stop]

    @cached_property
    def _directive_starts(self) -> list[int]:
        return [line.start for line in self.tokens.directives]

    @cached_property
    def _function_starts(self) -> list[int]:
        return [function.start for function in self.outline.functions]

    @cached_property
    def _outer_blocks(self) -> list[int]:
        """For each block, the position of the one around it, or -1."""
        blocks, outer = self.outline.blocks, list[int]()
        for position, block in enumerate(blocks):
            position -= 1
            while position >= 0 and blocks[position].closer <= block.closer:
                position = outer[position]
            outer.append(position)
        return outer

    def directive_at(self, index: int) -> Directive | None:
        if index <= self.tokens.code.stop:
            return None
        return self.directives[bisect_right(self._directive_starts, index) - 1]

    def directive_around(self, offset: int) -> Directive | None:
        position = bisect_right(self.directives, offset, key=lambda directive: directive.start)
        return (
            self.directives[position - 1]
            if position and offset <= self.directives[position - 1].end
            else None
        )

    def macro_at(self, index: int) -> Macro | None:
        directive = self.directive_at(index)
        return self.macros.get(directive) if directive else None

    def function_at(self, index: int) -> Function | None:
        position = bisect_right(self._function_starts, index)
        function = self.outline.functions[position - 1] if position else None
        return function if function and index <= function.end else None

    def scope_at(self, index: int) -> Scope:
        if function := self.function_at(index):
            return function.declared.scope
        blocks = self.outline.blocks
        position = bisect_left(blocks, index, key=lambda block: block.opener) - 1
        while position >= 0 and blocks[position].closer <= index:
            position = self._outer_blocks[position]
        return blocks[position].scope if position >= 0 else ()

    def is_code(self, index: int) -> bool:
        """Return False for the words of an `#include`, `#error` or `#pragma`."""
        directive = self.directive_at(index)
        return directive is None or (directive.kind in _HOLDS_CODE and index in directive.operand)

    def is_macro_name(self, index: int) -> bool:
        """Return whether a token is the name in `#define`, `#undef`, `#ifdef` or `defined`."""
        directive = self.directive_at(index)
        if directive is None:
            return False
        if directive.kind in ("if", "elif"):
            return "defined" in self.texts[index - 2 : index]
        return index == directive.operand.start

    def is_used(self, index: int) -> bool:
        """Return whether a word reaches the compiler, rather than is defined or tested by a directive."""
        directive = self.directive_at(index)
        return directive is None or (directive.kind == "define" and index > directive.operand.start)

    def first_specifier(self, function: Function) -> int:
        """Return where a specifier may be added to a function: after its template heads and `extern "C"`."""
        texts, index = self.texts, function.start
        while texts[index] == "template" or (texts[index] == "extern" and texts[index + 1].startswith('"')):
            index = self.expressions.template_end(index) + 1 + (texts[index] == "extern")
        return index

    def template_heads(self, function: Function) -> list[int]:
        """Return each `template` keyword of a function, and of the classes that it is defined within."""
        heads = self.tokens.find_within("template", range(function.start, function.declared.index))
        for block in self.outline.blocks:
            if block.is_class and block.opener < function.start < block.closer:
                before = takewhile(
                    lambda at: self.texts[at] not in ("", ";", "{", "}"), range(block.opener - 1, 0, -1)
                )
                heads = [*heads, *(at for at in before if self.texts[at] == "template")]
        return list(heads)

    def type_parameters(self, function: Function) -> set[str]:
        """Return the `T` of each `class T` or `typename T` in those heads."""
        lists = (
            parameters(self.brackets, at + 1)
            for at in self.template_heads(function)
            if self.texts[at + 1] == "<"
        )
        types = (one for found in lists for one in found if one.words & {"class", "typename"})
        return {self.texts[declarator.name] for one in types for declarator in one.declarators}

    def after_parameters(self, function: Function) -> int | None:
        """Return the token that an attribute may follow: the `)` of the parameters, or the end of `noexcept`."""
        end = self.brackets.partner.get(function.parameters)
        if end is not None and self.texts[end + 1] in ("noexcept", "throw"):
            return self.brackets.after(end + 2) - 1 if self.texts[end + 2] == "(" else end + 1
        return end

    def after_last_directive(self, index: int) -> int:
        """Return the first code token after the last directive that precedes a code token; else 0."""
        position = bisect_right(self.tokens.code_before, index) if index in self.tokens.code else 0
        return self.tokens.code_before[position - 1] if position else 0

    def is_split(self, first: int, last: int) -> bool:
        """Return whether a directive stands between two tokens."""
        code_after = self.tokens.code_before
        return bisect_right(code_after, first) != bisect_right(code_after, last)

    def taken(self, index: int) -> Taken:
        return self.arms.at(self.tokens.starts[index]).taken if self.arms.has_doubt else Taken.ALWAYS

    def span(self, run: range) -> tuple[int, int]:
        """Return the offsets that enclose a run of tokens."""
        start = self.tokens.starts[run.start]
        return start, self.tokens.ends[run[-1]] if run else start

    def text(self, run: range) -> str:
        start, end = self.span(run)
        return self.source.text[start:end]
