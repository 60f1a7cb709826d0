"""What a rule says."""

from collections.abc import Set
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from translator.source.codes import Code

Version = tuple[int, int]


class Action(Enum):
    REPLACE = auto()
    KEEP = auto()
    REFUSE = auto()


class Hole(NamedTuple):
    """Where an argument goes in a replacement."""

    position: int
    is_rest: bool = False


@dataclass(frozen=True)
class Arguments:
    bracket: str
    """`(` for a call, `<` for template arguments."""
    count: int
    has_rest: bool

    def accepts(self, count: int) -> bool:
        return count == self.count or (self.has_rest and count > self.count)


class Advice(NamedTuple):
    code: Code
    because: str
    instead: str

    def about(self, subject: str) -> str:
        return f"{subject}: {self.because}. {self.instead}."


@dataclass(frozen=True)
class Library:
    name: str
    is_implicit: bool
    """Whether nvcc declares its names with no `#include`."""
    is_users: bool = field(default=False, compare=False)
    """Whether its rules come from the user, who may well mean names that the project declares."""


@dataclass(frozen=True)
class Rule:
    subject: str
    """A name, a qualified name or a `<header>`; the last two may end in `*`."""
    action: Action
    library: Library
    replacement: tuple[str | Hole, ...] = ()
    arguments: Arguments | None = None
    is_namespace: bool = False
    since: Version | None = None
    needs: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    when: frozenset[str] = frozenset()
    unless: frozenset[str] = frozenset()
    where: frozenset[str] = frozenset()
    collides: bool = False
    is_typedef: bool = False
    advice: Advice | None = None

    def is_enabled(self, features: Set[str]) -> bool:
        return self.when <= features and self.unless.isdisjoint(features)

    @cached_property
    def new_name(self) -> str | None:
        """The replacement, if the rule does nothing but put one name for another."""
        only = self.replacement[0] if len(self.replacement) == 1 and self.arguments is None else None
        return only if isinstance(only, str) and only.replace("::", "_").isidentifier() else None


class DecidedMacro(NamedTuple):
    """A macro of nvcc's whose tests in `#if` are decided at translation."""

    value: int | str
    """A number, or the name of the option that holds it."""
    stand_in: str
    """The target's macro that is defined just where this one is."""
    label: str


class Guard(NamedTuple):
    """The include guard of a library's header, which code tests to see whether the library is there."""

    stand_in: str
    library: Library
