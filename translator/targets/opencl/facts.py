"""What the host code must know of a compiled file's kernels."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Definition:
    """A kernel as it is written, which may be a template."""

    name: str
    parameters: tuple[str, ...]
    """The named ones."""
    template_parameters: tuple[tuple[str, bool], ...]
    """Those that tell its instances apart, and whether each is a type."""
    is_ambiguous: bool
    """Whether another kernel has its name, so that its line must tell them apart."""


@dataclass(frozen=True)
class Entry:
    """One kernel of the .cl file."""

    name: str
    line: int
    device_name: str
    template_arguments: tuple[str | int, ...] | None
    """None for a kernel that is no template, or whose only instance has types that the host cannot name."""
    argument_types: tuple[str, ...] | None
    """Only where nothing else tells two kernels apart."""
    variables: tuple[tuple[str, bool], ...]
    """The device variables that it takes, and whether each is managed."""
    flags: tuple[str, ...]


@dataclass(frozen=True)
class UnitFacts:
    program: str = ""
    """The .cl file's name; empty if there are no kernels."""
    delimiter: str = ""
    features: tuple[str, ...] = ()
    entries: tuple[Entry, ...] = ()
    variables: tuple[tuple[str, bool], ...] = ()
    definitions: Mapping[tuple[str, int], tuple[Definition, ...]] = field(default_factory=dict)
    """By file, and line of the body's brace."""
    closures: Mapping[tuple[str, int, int], tuple[str, ...]] = field(default_factory=dict)
    """What each device lambda captures, by its file, line and column."""
    macros: Mapping[str, str] = field(default_factory=dict)
    """What the macros that the kernels depend on expanded to."""
    called_on_host: frozenset[str] = frozenset()
    """The device functions that the host code names, and that must therefore stay declared."""
