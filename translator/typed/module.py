"""The entry point of the typed front end: one compiled file in, the IR of its kernels out."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field

from translator.analysis.includes import is_bundled
from translator.typed.front.cursor import Cursor
from translator.typed.front.host_bodies import LEFT_OUT
from translator.typed.front.parse import Parsed
from translator.typed.front.sources import Sources
from translator.typed.front.symbols import Symbols, find_symbols
from translator.typed.ir import nodes as n
from translator.typed.lowering import functions
from translator.typed.lowering.spelling import Spelling
from translator.typed.lowering.state import Unit
from translator.typed.recursion import deep_recursion
from translator.typed.refusal import Refusal

_MOST_PARSES = 5


@dataclass
class Module:
    sources: Sources
    symbols: Symbols
    unit: Unit
    kernels: dict[n.Function, Cursor] = field(default_factory=dict)
    """Each kernel or instance that was lowered, with its definition."""
    refusals: list[Refusal] = field(default_factory=list)
    """Why each other kernel was not."""

    def body_of(self, call: n.IntrinsicCall) -> n.Function | None:
        """Lower the definition that the target's headers give to this overload of an intrinsic, if they give one."""
        declaration = self.unit.overloads.get(call.overload)
        has_body = declaration and declaration.definition and declaration.definition.body
        return functions.lower(self.unit, declaration) if declaration and has_body else None

    def library_function(self, name: str) -> n.Function:
        """Lower a function of the namespace `uncuda_library`."""
        return functions.lower(self.unit, self.unit.parsed.library[name])


@contextmanager
def lower_file(sources: Sources, largest_table: int | None = 0, has_spans: bool = True) -> Iterator[Module]:
    """Parse a compiled file and lower its kernels. libclang's tree lives until the `with` ends, and the IR beyond.

        with lower_file(Sources(job, texts, "main.cu")) as module:
            print(dump(module.kernels))

    A const array with known contents becomes a table in the IR. One that is `__constant__` or `__device__` does so
    only up to `largest_table` bytes. With None, the user's arrays never do. Without `has_spans`, which is
    quicker, statements and expressions get none.
    """
    with deep_recursion():
        for attempt in range(1, _MOST_PARSES + 1):
            module = _parse_and_lower(sources, largest_table, has_spans)
            try:
                if attempt == _MOST_PARSES or not _add_missing(module):
                    yield module
                    return
            finally:
                module.unit.parsed.close()


def _parse_and_lower(sources: Sources, largest_table: int | None, has_spans: bool) -> Module:
    """Do without the host functions' bodies, unless the parse shows that they may matter."""
    with ExitStack() as unless_kept:
        parsed = unless_kept.enter_context(closing(sources.parse()))
        symbols = find_symbols(parsed)
        doubts = (e for e in parsed.errors if sources.source_of(e.place) and not e.is_missing_header)
        if sources.has_host_bodies or not (symbols.templates or any(doubts)):
            module = _lower(sources, parsed, symbols, largest_table, has_spans)
            if sources.has_host_bodies or not any(
                name.startswith(LEFT_OUT) for name in module.unit.undefined
            ):
                unless_kept.pop_all()
                return module
    sources.restore_host_bodies()
    return _parse_and_lower(sources, largest_table, has_spans)


def _lower(
    sources: Sources, parsed: Parsed, symbols: Symbols, largest_table: int | None, has_spans: bool
) -> Module:
    """Lower the kernels, and again until each call through a pointer knows all the functions that it may mean."""
    addressed = dict[int, Cursor]()
    while True:
        unit = Unit(
            parsed, Spelling(parsed.texts), sources.span, sources.copied_to(), largest_table, has_spans
        )
        unit.addressed, known = addressed, len(addressed)
        _lower_kernels(module := Module(sources, symbols, unit))
        if not unit.calls_through_pointers or len(addressed) == known:
            return module


def _lower_kernels(module: Module) -> None:
    sources = module.sources
    for kernel in module.symbols.kernels.values():
        path = sources.source_of(kernel.place) or ""
        if path in sources.own_files and not (is_bundled(path) and sources.job.settings.kernels_only):
            try:
                module.kernels[functions.lower(module.unit, kernel)] = kernel
            except Refusal as refusal:
                module.refusals.append(refusal.at(sources.at(kernel.place)))
    module.refusals += module.unit.unseen_copies.values()


def _add_missing(module: Module) -> bool:
    """Have the next parse show the instances, constructors and definitions that this one lacked. True if any."""
    sources, unit = module.sources, module.unit
    unseen = sources.unseen_instances(unit.parsed, module.symbols)
    instances = [name for name in unseen if name not in sources.instances and "(lambda at " not in name]
    defining = sources.units_that_define(unit.undefined)
    is_new = bool(instances or defining or unit.unprobed - sources.probes)
    sources.instances += instances
    sources.joined += sorted(defining)
    sources.probes |= unit.unprobed
    return is_new
