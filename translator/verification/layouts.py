"""Where the numbers are in an element of downloaded data."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from translator.verification.downloads import ElementType
from translator.verification.elements import Array, Element, type_spelling

_MARKER = b"uncuda_type_marker"
_ADDRESS = 3  # DW_OP_addr
_KINDS = {2: "u", 3: "f", 4: "f", 5: "i", 6: "i", 7: "u", 8: "u", 16: "u"}  # by DW_ATE_*
_COMPLEX = 3
_NARROW_FLOATS = {b"__half": "f2", b"__nv_bfloat16": "bf16", b"__hip_bfloat16": "bf16"}
_CLASSES = ("DW_TAG_structure_type", "DW_TAG_class_type")
_ADDRESSES = ("DW_TAG_pointer_type", "DW_TAG_reference_type")
_ALIASES = ("typedef", "const_type", "volatile_type", "restrict_type", "enumeration_type")


@dataclass(frozen=True)
class Member:
    name: str
    """Such as `.position.x`; empty for the element itself."""
    format: str
    """NumPy's code for it, `bf16`, `pointer`, or `raw` for a byte of a union."""
    offsets: Array
    """One for each item, if it is in an array."""


@dataclass(frozen=True)
class Layout:
    size: int
    members: tuple[Member, ...]


@dataclass
class Layouts:
    debug_build: Callable[[], Path]
    """Builds the original with its types in it. That is done only once some struct differs."""
    _classes: dict[int, Layout | None] = field(default_factory=dict)

    def of(self, element: ElementType) -> Layout | None:
        """Return None if the type is not known."""
        if element.kind == "?":
            return None
        if element.kind == "p":
            return Layout(element.size, (Member("", "pointer", np.zeros(1, int)),))
        spelling = type_spelling(element.spelling)
        plain = Element.of(spelling, element.size, spelling, element.kind, element.size)
        if not plain.is_opaque:
            code = "bf16" if plain.is_bfloat else plain.dtype.str[1:]
            return Layout(plain.size, (Member("", code, np.arange(plain.width) * plain.dtype.itemsize),))
        if element.marker not in self._classes:
            found = self._marked_types.get(element.marker)
            fits = found is not None and _size(found) == element.size
            self._classes[element.marker] = Layout(element.size, tuple(_members(found))) if fits else None
        return self._classes[element.marker]

    @cached_property
    def _marked_types(self) -> Mapping[int, Any]:
        """Debugging information changes no address, so the markers are where the log says."""
        from io import BytesIO

        from elftools.elf.elffile import ELFFile

        types = {}
        for unit in ELFFile(BytesIO(self.debug_build().read_bytes())).get_dwarf_info().iter_CUs():
            for entry in unit.get_top_DIE().iter_children():
                if entry.tag == "DW_TAG_variable" and (_value(entry, "name") or b"").startswith(_MARKER):
                    location = _value(entry, "location")
                    if isinstance(location, list) and location[:1] == [_ADDRESS]:
                        types[int.from_bytes(bytes(location[1:]), "little")] = _type_of(_type_of(entry))
        return types


def _value(entry: Any, attribute: str) -> Any:
    found = entry.attributes.get(f"DW_AT_{attribute}")
    return found.value if found else None


def _type_of(entry: Any) -> Any:
    found = entry.get_DIE_from_attribute("DW_AT_type")
    is_alias = found.tag.removeprefix("DW_TAG_") in _ALIASES and "DW_AT_type" in found.attributes
    return _type_of(found) if is_alias else found


def _count(array: Any) -> int:
    count = 1
    for bound in array.iter_children():
        last = _value(bound, "upper_bound")
        count *= _value(bound, "count") or (last + 1 if isinstance(last, int) else 0)
    return count


def _size(entry: Any) -> int:
    if entry.tag == "DW_TAG_array_type":
        return _count(entry) * _size(_type_of(entry))
    return int(_value(entry, "byte_size") or (8 if entry.tag in _ADDRESSES else 0))


def _members(entry: Any) -> Iterator[Member]:
    size, start = _size(entry), np.zeros(1, int)
    if narrow := _NARROW_FLOATS.get(_value(entry, "name")):
        yield Member("", narrow, start)
    elif entry.tag in _ADDRESSES:
        yield Member("", "pointer", start)
    elif entry.tag == "DW_TAG_array_type":
        item = _type_of(entry)
        steps = np.arange(_count(entry)) * _size(item)
        yield from (replace(one, offsets=np.add.outer(steps, one.offsets).ravel()) for one in _members(item))
    elif entry.tag in _CLASSES:
        for part in entry.iter_children():
            offset = _value(part, "data_member_location")
            if isinstance(offset, int) and _value(part, "bit_size") is None:
                name = f".{_value(part, 'name').decode(errors='replace')}" if _value(part, "name") else ""
                for inner in _members(_type_of(part)):
                    yield Member(name + inner.name, inner.format, inner.offsets + offset)
    elif entry.tag == "DW_TAG_base_type" and (kind := _KINDS.get(_value(entry, "encoding"))):
        parts = 2 if _value(entry, "encoding") == _COMPLEX else 1
        if size <= 8 * parts:
            yield Member("", f"{kind}{size // parts}", np.arange(parts) * (size // parts))
    elif entry.tag == "DW_TAG_union_type":
        yield Member("", "raw", np.arange(size))
