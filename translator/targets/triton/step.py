"""Turn one compiled file's kernels into a Python module: lower, flatten, run the passes, and print."""

import posixpath
import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from translator.rewrite.job import Job
from translator.rewrite.unit import UnitOutput
from translator.source.codes import Code, Severity
from translator.source.diagnostics import Diagnostic
from translator.source.file import SourceFile
from translator.targets.triton.flattening.contents import contents_of
from translator.targets.triton.flattening.functions import Flattener
from translator.targets.triton.hazards import Hazards
from translator.targets.triton.headers import HEADERS
from translator.targets.triton.host_errors import without_host_errors
from translator.targets.triton.passes.pipeline import finish_kernel
from translator.targets.triton.printing.file import Entry, print_file
from translator.targets.triton.printing.names import module_name
from translator.typed.front import diagnostics as front
from translator.typed.front.cursor import Cursor
from translator.typed.front.kinds import K
from translator.typed.front.sources import Sources
from translator.typed.front.symbols import PROBES, source_name
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.lowering.types import identifier
from translator.typed.lowering.variables import DYNAMIC_SHARED
from translator.typed.module import Module, lower_file
from translator.typed.refusal import Refusal

_LARGEST_TABLE = 64 * 1024
_IMPORTED = sys.stdlib_module_names | {"numpy", "torch", "triton"}


def translate_unit(job: Job, texts: Mapping[str, SourceFile], source: SourceFile) -> UnitOutput:
    sources = Sources(job, texts, source.path, HEADERS)
    if not any("__global__" in job.project.files[path].words for path in sources.files):
        return UnitOutput()
    with lower_file(sources, _LARGEST_TABLE) as module:
        return _Unit(module, Flattener(module), Hazards(sources)).output()


@dataclass
class _Unit:
    module: Module
    flattener: Flattener
    hazards: Hazards
    entries: list[Entry] = field(default_factory=list)
    contents: dict[n.Variable, bytes] = field(default_factory=dict)
    diagnostics: list[Diagnostic] = field(default_factory=list)

    def output(self) -> UnitOutput:
        module, sources, taken = self.module, self.module.sources, set[str]()
        parsed, symbols = module.unit.parsed, module.symbols
        is_whole, refusals = not sources.job.settings.only_instances, list(module.refusals)
        wanted = None if is_whole else self._asked_for()
        namesakes = Counter(function.name for function in module.kernels)
        for function, cursor in module.kernels.items():
            is_unique = namesakes[function.name] == 1
            name = module_name(function.name if is_unique else identifier(source_name(cursor)), taken)
            try:
                if is_whole or (wanted and cursor.key == wanted.key):
                    self._add(function, name, source_name(cursor))
            except Refusal as refusal:
                refusals.append(refusal.at(function.span))
        if wanted and any(cursor.key == wanted.key for cursor in module.kernels.values()):
            refusals = refusals[len(module.refusals) :]
        self.diagnostics += (sources.diagnostic(one.code, one.message, one.span) for one in refusals)
        self.diagnostics += front.parse_errors(sources, without_host_errors(sources, parsed), symbols)
        self.diagnostics += front.lost_kernels(sources, parsed, symbols) if not wanted else ()
        self.diagnostics += front.arms_not_taken(sources, parsed, "the .py file")
        return UnitOutput(self._files(taken) if self.entries else {}, tuple(self.diagnostics))

    def _asked_for(self) -> Cursor | None:
        """Find the kernel of the one instance that the settings name."""
        symbols, [name] = self.module.symbols, self.module.sources.job.settings.instances
        uses = (use for one in symbols.host_code if one.name == PROBES for use in one.descendants({K.NAME}))
        probed = (
            use.referenced.definition
            for use in uses
            if use.referenced and "global" in use.referenced.annotations
        )
        by_name = (
            kernel for kernel in symbols.kernels.values() if f"::{source_name(kernel)}".endswith(f"::{name}")
        )
        return next(by_name, None) or next(probed, None)

    def _add(self, function: n.Function, name: str, spelling: str) -> None:
        sources = self.module.sources
        if reference := next(
            (p for p in self.module.kernels[function].arguments if p.type.is_reference), None
        ):
            raise Refusal(
                "a Triton kernel takes no references. Pass a pointer or a value.", sources.at(reference.place)
            )
        self.diagnostics += (hazards := self.hazards.of(function))
        if any(found.severity is Severity.ERROR for found in hazards):
            return
        finish_kernel(kernel := self.flattener.kernel(function))
        static = (one.source for one in kernel.storage if one.source and one.count is None)
        self.contents |= {variable: contents_of(self.module, function, variable) for variable in static}
        self.entries.append(Entry(kernel, name, spelling))
        if name != function.name:
            message = f"the launcher of {spelling} is {name}, since its own name is taken."
            self.diagnostics.append(sources.diagnostic(Code.HOST_LEFT_OUT, message, function.span))
        self.diagnostics += self._slow_memory(self.entries[-1])

    def _slow_memory(self, entry: Entry) -> Iterator[Diagnostic]:
        kept = [one.source for one in entry.kernel.storage if one.source and one.count]
        shared = [
            "its dynamic shared memory" if x is DYNAMIC_SHARED else x.name
            for x in kept
            if x.space is t.Space.SHARED
        ]
        local = [x.name for x in kept if x.space is t.Space.PRIVATE]
        for names, reason, advice in (
            (shared, "has no shared memory", "work on whole tiles with tl.dot, tl.sum or tl.gather"),
            (
                local,
                "cannot index or point to a thread's own variables",
                "index with constants or a short loop's counter",
            ),
        ):
            if names:
                message = (
                    f"{entry.source_name}: Triton {reason}, so global memory holds {', '.join(dict.fromkeys(names))}, "
                    f"which is slower. Where speed matters, {advice}."
                )
                yield self.module.sources.diagnostic(Code.SLOW, message, entry.kernel.source.span)

    def _files(self, taken: set[str]) -> dict[str, str]:
        sources = self.module.sources
        formulas = filter(None, self.flattener.formulas.values())
        printed = print_file(posixpath.basename(sources.path), self.entries, formulas, self.contents, taken)
        path = self._path()
        message = f"only the kernels are translated, and host code is left out. Call them from Python, as {self.entries[0].name}(grid, block, ...)."
        self.diagnostics.append(Diagnostic.of(Code.HOST_LEFT_OUT, message, sources.path))
        for variable, function in printed.variables.items():
            if variable.value is None:
                message = f"{variable.name} is the tensor {function}(device), of this module alone. Set and read it there, as the host code did."
                place = self.module.unit.start_of(self.module.unit.declarations[variable])
                self.diagnostics.append(sources.diagnostic(Code.HOST_LEFT_OUT, message, place))
        return {path: printed.text}

    def _path(self) -> str:
        """Name the module so that it neither replaces a file of the user's nor hides a module that PyTorch imports."""
        job, source = self.module.sources.job, self.module.sources.path
        folder, file = posixpath.split(source)
        wanted = file.removesuffix(".cu")
        stem = re.sub(r"^(?=\d)|\W", "_", wanted)
        while (
            stem in _IMPORTED
            or posixpath.join(folder, f"{stem}.py") in job.other_paths
            or (f"{stem}.cu" != file and posixpath.join(folder, f"{stem}.cu") in job.output_paths)
        ):
            stem += "_kernels"
        if stem != wanted:
            message = f"{wanted}.py is taken or cannot be imported, so this file becomes {stem}.py."
            self.diagnostics.append(Diagnostic.of(Code.NAME_CLASH, message, source))
        return posixpath.join(folder, f"{stem}.py")
