"""Which kernels need sub-groups of 32, and which must be launched as one row so that their warps can span rows."""

from enum import StrEnum
from functools import cached_property, partial

from translator.analysis.calls import Edge
from translator.analysis.device_calls import IS_VOLATILE, READS_ROWS, DeviceCallGraph
from translator.analysis.project import Project
from translator.analysis.view import View
from translator.rewrite.context import Context
from translator.rewrite.hazards.thread_words import RANKS_IN_BLOCK, is_warp_word

_MOST_ANSWERS = 1024


class Layout(StrEnum):
    """The values end the names in uncuda/launch.hpp."""

    ANY = ""
    WARPS = "_warps"
    FLAT = "_flat"


class Layouts:
    def __init__(self, view: View, graph: DeviceCallGraph) -> None:
        self._view, self._graph = view, graph

    @classmethod
    def of_file(cls, context: Context) -> "Layouts":
        def make(view: View) -> Layouts:
            return cls(view, context.device_graph if view is context.view else DeviceCallGraph.of(view))

        return context.view.shared("layouts", make)

    def of(self, kernel: str) -> Layout:
        """Return a kernel's layout. A name that is no kernel's may stand for any of them."""
        kernels = {kernel} if kernel in self._graph.kernels else self._graph.kernels
        if kernels.isdisjoint(self._kernels_with_warps):
            return Layout.ANY
        return Layout.WARPS if kernels.isdisjoint(self._kernels_reading_rows) else Layout.FLAT

    def may_be_flat(self, name: str) -> bool:
        """Return whether a function or macro may run in a flat launch, where its place must be worked out."""
        return name in self._flat_words or (name.startswith("operator") and bool(self._flat_words))

    @cached_property
    def _kernels_with_warps(self) -> frozenset[str]:
        """The kernels that need 32-wide sub-groups: those that reach a warp call or volatile memory."""
        return self._graph.kernels_mentioning(
            lambda word: word in ("volatile", IS_VOLATILE) or is_warp_word(word)
        )

    @cached_property
    def _kernels_reading_rows(self) -> frozenset[str]:
        """The kernels that may read a thread's y or z."""
        if any(name.startswith("operator") for name in self._graph.row_readers):
            return self._graph.kernels
        return self._graph.kernels_mentioning((RANKS_IN_BLOCK | {READS_ROWS}).__contains__)

    @cached_property
    def _flat_words(self) -> frozenset[str]:
        graph = self._graph
        if self._launches_any_flat():
            return graph.mentioned_on_device
        flat = {kernel for kernel in graph.kernels if self.of(kernel) is Layout.FLAT}
        flat |= graph.external - graph.kernels  # Their callers are out of sight.
        return graph.reachable(flat, Edge.MENTION) | graph.mentioned_implicitly if flat else frozenset()

    def _launches_any_flat(self) -> bool:
        """Return whether a macro or template, which may be given any kernel in its sight, launches flat."""
        project, graph = self._view.project, self._graph
        declared_in = {f.path for f in graph.functions(graph.external) if not f.is_defined}
        for path in sorted(self._view.visible.union(*(project.view(path).visible for path in declared_in))):
            if project.files[path].device.launched and self._is_flat_in(path):
                return True
        return False

    def _is_flat_in(self, path: str) -> bool:
        if path == self._view.path:
            return self._launches_flat()
        return self._view.project.shared(
            "flat launches", _MOST_ANSWERS, path, partial(_launches_flat_at, path)
        )

    def _launches_flat(self) -> bool:
        launched = self._view.project.files[self._view.path].device.launched
        return not launched <= self._graph.kernels and self.of("") is Layout.FLAT


def _launches_flat_at(path: str, project: Project) -> bool:
    view = project.view(path)
    return Layouts(view, DeviceCallGraph(view))._launches_flat()
