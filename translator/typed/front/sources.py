"""The files of one translation unit, and the text that libclang is given for them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property

from translator.analysis.device_calls import DeviceCallGraph
from translator.rewrite.context import Context
from translator.rewrite.device_only import DeviceCode
from translator.rewrite.job import Job
from translator.rewrite.settings import UnitCommand
from translator.source.codes import Code
from translator.source.diagnostics import Diagnostic
from translator.source.file import SourceFile
from translator.syntax.outline import Kind
from translator.typed.front import cuda_headers
from translator.typed.front.configuration import deciding_macros
from translator.typed.front.cursor import Place
from translator.typed.front.host_bodies import OUTLAST_A_BODY
from translator.typed.front.host_libraries import library_headers
from translator.typed.front.parse import Parsed, command_line_macros, parse
from translator.typed.front.prepare import Prepared, prepare, virtual_path
from translator.typed.front.probes import Probe, probe_block
from translator.typed.front.standard_headers import STANDARD_HEADERS, AddedNames
from translator.typed.front.symbols import MACRO_PROBE, PROBES, Symbols
from translator.typed.ir.span import Span

_WRITES_SYMBOLS = frozenset({"cudaMemcpyToSymbol", "cudaMemcpyToSymbolAsync"})
_CPP20_WORDS = frozenset(
    {"concept", "consteval", "constinit", "<concepts>", "<span>", "<bit>", "<numbers>", "<ranges>"}
)


@dataclass
class Sources:
    job: Job
    texts: Mapping[str, SourceFile]
    path: str
    """The compiled file."""
    target: cuda_headers.TargetHeaders = cuda_headers.NO_TARGET
    instances: list[str] = field(default_factory=list)
    """Instances of template kernels that the appended text names, so that libclang lists them."""
    probes: set[Probe] = field(default_factory=set)
    """Special members that the appended text calls, so that libclang lists them."""
    joined: list[str] = field(default_factory=list)
    """Other compiled files, which define device functions that this one calls."""
    files: dict[str, DeviceCode] = field(default_factory=dict)
    prepared: dict[str, Prepared] = field(default_factory=dict)
    has_host_bodies: bool = False
    """Whether libclang is given the bodies of host functions."""
    _paths: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._read_files()
        kernels = [kernel.declared for device in self.files.values() for kernel in device.kernels]
        names = {kernel.name for kernel in kernels}
        self.instances += (name for name in self.job.settings.instances if _template_name(name) in names)
        self.has_host_bodies = any("template" in kernel.specifiers for kernel in kernels) or any(
            not OUTLAST_A_BODY.isdisjoint(self.job.project.files[path].words) for path in self.files
        )

    def restore_host_bodies(self) -> None:
        self.has_host_bodies, self.prepared = True, {}

    @cached_property
    def own_files(self) -> frozenset[str]:
        return self.job.project.graph.below([self.path])

    def _read_files(self) -> None:
        for path in sorted(self.job.project.graph.below([self.path, *self.joined]) - self.files.keys()):
            self.files[path] = DeviceCode(Context(self.job, self.texts[path]))
            self._paths[virtual_path(path)] = path

    @cached_property
    def deciding_macros(self) -> list[str]:
        defined = {definition.partition("=")[0] for definition in self.job.settings.definitions}
        return sorted(deciding_macros(self.files, defined))

    def parse(self) -> Parsed:
        self._read_files()
        self.prepared |= {
            path: prepare(device, self.has_host_bodies)
            for path, device in self.files.items()
            if path not in self.prepared
        }
        settings, project = self.job.settings, self.job.project
        words = frozenset[str]().union(*(project.files[path].words for path in self.files))
        headers = project.headers_of(self.files)
        needs = set[str]().union(*(prepared.needs for prepared in self.prepared.values()))
        libraries = library_headers(self.job.target, words, headers, settings.arch)
        texts = cuda_headers.rendered(self.target, words, headers, needs, settings.arch, libraries)
        texts[cuda_headers.EXTRAS] += "".join(f"{line}\n" for line in command_line_macros(settings))
        own = settings.commands.get(self.path, UnitCommand((), ()))
        forced = [path for path in own.forced if path in self.files]
        texts[cuda_headers.EXTRAS] += "".join(f'#include "{virtual_path(path)}"\n' for path in forced)
        texts |= {virtual_path(path): prepared.text for path, prepared in self.prepared.items()}
        texts[virtual_path(self.path)] += "".join(f"\n{line}" for line in ("", *self._additions(), ""))
        is_cpp20 = not _CPP20_WORDS.isdisjoint({*words, *(f"<{header}>" for header in headers)})
        is_cpp20 = is_cpp20 or "++2" in own.standard
        unit = {path: self.files[path].context for path in (*forced, self.path, *self.joined, *self.files)}

        def can_take(added: AddedNames) -> bool:
            return not added.can_affect(unit)

        standard, has_any = 20 if is_cpp20 else 17, not headers.isdisjoint(STANDARD_HEADERS)
        return parse(
            self.target, virtual_path(self.path), texts, settings, standard, can_take if has_any else None
        )

    def _additions(self) -> Iterator[str]:
        yield from (
            f"const char *{MACRO_PROBE}{name} = UNCUDA_TEXT({name});" for name in self.deciding_macros
        )
        for number, path in enumerate(self.joined, 2):
            yield from self._macros_of(path)
            private = sorted(self._clashing_names(path))
            yield from (f"#define {name} {name}_{number}" for name in private)
            yield f'#include "{virtual_path(path)}"'
            yield from (f"#undef {name}" for name in private)
        yield f"void {PROBES}() {{"
        yield from (f"(void)&{_nameable(name)};" for name in self.instances)
        yield from (probe_block(member, _nameable(name)) for member, name in sorted(self.probes))
        yield "}"

    def _macros_of(self, joined: str) -> Iterator[str]:
        """Yield the lines that give a joined file its own macros, where the database has others for it."""
        settings = self.job.settings
        own = settings.for_unit(joined)
        if own.definitions != settings.definitions:
            yield from (f"#undef {re.split('[=(]', one)[0]}" for one in settings.definitions)
            yield from command_line_macros(own)

    def _clashing_names(self, path: str) -> set[str]:
        """Return the names with internal linkage in a joined file that another file declares too."""
        project = self.job.project
        own = (
            name for name in project.files[path].names if name.kind is not Kind.MACRO and not name.is_member
        )
        private = {
            name.name
            for name in own
            if "static" in name.words or (name.kind is Kind.VARIABLE and name.words & {"const", "constexpr"})
        }
        return {
            name
            for name in private
            if any(other.path != path and other.path in self.files for other in project.names[name])
        }

    def units_that_define(self, names: Set[str]) -> set[str]:
        """The other compiled files with these device functions, and with those that they call."""
        project = self.job.project
        linked = DeviceCallGraph(project.view(self.path)).linked_definitions(names)
        outside = (function for function in linked if function.path not in self.files)
        return {path for function in outside for path in sorted(project.view(function.path).units)[:1]}

    def copied_to(self) -> frozenset[str]:
        """Return at least the variables that the host writes with `cudaMemcpyToSymbol`."""
        files = (self.job.project.files[path] for path in self.files)
        return frozenset[str]().union(
            *(file.lone_arguments for file in files if file.words & _WRITES_SYMBOLS)
        )

    def unseen_instances(self, parsed: Parsed, found: Symbols) -> list[str]:
        """Return all announced instances of each template kernel of which libclang's tree lacks some."""
        names = {instance: _template_name(instance) for instance in parsed.announced}
        seen = Counter(kernel.name for kernel in found.kernels.values() if kernel.template)
        wanted = Counter(names.values())
        return sorted(instance for instance, name in names.items() if wanted[name] > seen[name])

    def asked_instance_at(self, place: Place) -> str | None:
        """Return the `--instance` that the appended line at this place names, if it names one."""
        if not self.job.settings.instances:
            return None
        first = self.prepared[self.path].text.count("\n") + 3
        lines = dict(enumerate(self._additions(), first)) if place.file == virtual_path(self.path) else {}
        asked = self.job.settings.instances
        return next((name for name in asked if lines.get(place.line) == f"(void)&{_nameable(name)};"), None)

    def source_of(self, place: Place | None) -> str | None:
        return self._paths.get(place.file) if place else None

    def span(self, start: Place, end: Place) -> Span:
        """Return the range of the source file that a range of libclang's text was made from."""
        last = max(start.offset, end.offset) if end.file == start.file else start.offset
        path = self._paths.get(start.file)
        if path is None or start.offset > self.prepared[path].offsets.size:
            return Span(start.file, start.offset, last)
        return Span(path, *self.prepared[path].offsets.source_range(start.offset, last))

    def at(self, place: Place) -> Span:
        return self.span(place, place)

    def diagnostic(self, code: Code, message: str, span: Span | None) -> Diagnostic:
        if span is None or span.file not in self.prepared:
            return Diagnostic.of(code, message, self.path)
        path, (line, column) = span.file, self.texts[span.file].position(span.start)
        is_assembly = code is Code.INLINE_PTX or (
            code is Code.DOES_NOT_PARSE and re.search(r"\basm\b|constraint", message)
        )
        if is_assembly and (reason := self.prepared[path].refused_ptx_near(line)):
            code, message = Code.INLINE_PTX, reason
        return Diagnostic.of(code, message, path, line, column)


def _template_name(instance: str) -> str:
    return instance.partition("<")[0].rpartition("::")[2].strip()


def _nameable(spelling: str) -> str:
    return re.sub(r"\(anonymous namespace\)::|[\r\n]", "", spelling)
