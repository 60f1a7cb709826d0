"""What a pass is given: one file, its syntax, its view of the project, and helpers that build edits."""

from collections.abc import Callable, Iterable

from translator.analysis.device_calls import DeviceCallGraph
from translator.analysis.features import with_features
from translator.analysis.includes import is_bundled
from translator.analysis.names import Names
from translator.lazy import cached_property
from translator.rewrite.c_interface.names import c_units, is_hidden_from_c, use_in_c
from translator.rewrite.changes import Change, Edit, Finding, Span
from translator.rewrite.job import Job, compiler_passes
from translator.rewrite.protected import Protected
from translator.rewrite.uses import Use, UseFinder
from translator.source.codes import Code
from translator.source.file import SourceFile
from translator.syntax.file import FileSyntax
from translator.syntax.taken import Taken


class Context:
    def __init__(self, job: Job, source: SourceFile) -> None:
        self.job = job
        self.source = source
        self.rules = job.target.rules
        self.view = job.project.view(source.path)
        self.absent_guards = job.absent_guards(self.view.system_headers)
        passes = compiler_passes(job.target, job.settings, source, self.absent_guards)
        syntax = job.syntax.get(source.path) or FileSyntax(source, passes)
        decided, is_false = {*self.rules.macros, "__has_include"}, job.target.fails_header_test
        self.syntax = syntax.knowing(
            [with_features(self.view, syntax, known, decided, is_false) for known in passes]
        )
        self.tokens = self.syntax.tokens
        self.texts = self.tokens.texts
        self.expressions = self.syntax.expressions
        self.names = Names(self.syntax, self.view)

    @cached_property
    def uses(self) -> list[Use]:
        """Each place where the file uses a name of CUDA's."""
        uses = UseFinder(self.job, self.syntax, self.view, self.names).find()
        if not self.c_units:
            return uses
        if len(self.c_units) == len(self.view.units) and not self.job.libraries(self.view.system_headers):
            uses = [use for use in uses if not use.plain_rule.when]  # A `half` here is the file's own.
        return [
            use_in_c(self.job, use) if self.is_read_by_c(self.tokens.starts[use.first]) else use
            for use in uses
        ]

    @cached_property
    def c_units(self) -> list[str]:
        """The C files that hold or include this one."""
        return [] if is_bundled(self.source.path) else c_units(self.job.project, self.view)

    def is_read_by_c(self, offset: int) -> bool:
        return bool(self.c_units) and not is_hidden_from_c(self.syntax, offset)

    @cached_property
    def device_graph(self) -> DeviceCallGraph:
        return DeviceCallGraph.of(self.view)

    @cached_property
    def protected(self) -> Protected:
        return Protected(self.source, self.tokens)

    def counts(self, offset: int) -> bool:
        """Return whether the code at an offset may be compiled, and is not switched off by `uncuda: off`."""
        is_dead = self.syntax.arms.at(offset).taken is Taken.NEVER
        return not is_dead and not self.protected.touches(offset, offset)

    def waits_for_a_flag(self, index: int) -> bool:
        """Return whether a token is under an `#ifdef DEBUG` that nothing in the project defines."""
        directive = self.syntax.arms.at(self.tokens.starts[index]).directive
        flag = self.texts[directive.operand.start] if directive and directive.kind == "ifdef" else ""
        known = (self.job.project.names, self.job.settings.macros, self.rules.guards, self.rules)
        return bool(flag) and not any(flag in names for names in known)

    def span(self, run: range) -> Span:
        return Span(*self.syntax.span(run))

    def replace(self, first: int, last: int, *parts: str | Span, needs: tuple[str, ...] = ()) -> Edit:
        """Put `parts` for the tokens from `first` to `last`."""
        return Edit(self.tokens.starts[first], self.tokens.ends[last], parts, needs)

    def insert_before(self, index: int, text: str, needs: tuple[str, ...] = ()) -> Edit:
        return Edit(self.tokens.starts[index], self.tokens.starts[index], (text,), needs)

    def insert_after(self, index: int, text: str, needs: tuple[str, ...] = ()) -> Edit:
        return Edit(self.tokens.ends[index], self.tokens.ends[index], (text,), needs)

    def remove(self, index: int) -> Edit:
        """Take out a token and the blank after it."""
        end = self.tokens.ends[index]
        return Edit(self.tokens.starts[index], end + self.source.text.startswith(" ", end), ())

    def finding(self, index: int, code: Code, message: str, once: bool = False) -> Finding:
        return Finding(self.tokens.starts[index], code, message, once)


Pass = Callable[[Context], Iterable[Change]]
