"""Which kernels need sub-groups of 32, and which must be launched as one row so that their warps can span rows."""

from enum import StrEnum
from functools import cached_property

from translator.analysis.device_code import DeviceCode
from translator.analysis.project import View


class Layout(StrEnum):
    """The values end the names in uncuda/launch.hpp."""

    ANY = ""
    WARPS = "_warps"
    FLAT = "_flat"


class Layouts:
    def __init__(self, view: View, code: DeviceCode) -> None:
        self._view, self._code = view, code

    def of(self, kernel: str) -> Layout:
        """A name that is no kernel's may stand for any of them."""
        kernels = {kernel} if kernel in self._code.kernels else self._code.kernels
        if kernels.isdisjoint(self._code.kernels_with_warps):
            return Layout.ANY
        return Layout.WARPS if kernels.isdisjoint(self._code.kernels_reading_rows) else Layout.FLAT

    def may_be_flat(self, name: str) -> bool:
        """Whether a function or macro may run in a flat launch, where its place must be worked out."""
        return name in self._flat_words or (name.startswith("operator") and bool(self._flat_words))

    @cached_property
    def _flat_words(self) -> frozenset[str]:
        code = self._code
        if self._launches_any_flat():
            return code.reached_by_any
        flat = {kernel for kernel in code.kernels if self.of(kernel) is Layout.FLAT}
        flat |= code.external - code.kernels  # Their callers are out of sight.
        return code.reached(flat) | code.reached_unnamed if flat else frozenset()

    def _launches_any_flat(self) -> bool:
        """Whether a macro or template, which may be given any kernel in its sight, launches flat."""
        project, code = self._view.project, self._code
        declared_in = {f.path for f in code.functions if not f.is_defined and f.name in code.external}
        for path in sorted(self._view.visible.union(*(project.view(path).visible for path in declared_in))):
            if launched := project.files[path].device.launched:
                other = self if path == self._view.path else _layouts_at(project.view(path))
                if not launched <= other._code.kernels and other.of("") is Layout.FLAT:
                    return True
        return False


def _layouts_at(view: View) -> Layouts:
    return Layouts(view, DeviceCode(view))
