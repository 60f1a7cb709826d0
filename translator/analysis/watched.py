"""Tables that note what is looked up in them, so that a later run knows which results a change affects."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any, TypeVar

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")

Reads = defaultdict[str, set[object]]
"""The keys that were looked up in each table."""
WHOLE = "*"
"""The key that stands for all of a table."""
MOST_KEYS = 400
"""A table with more keys looked up counts as read whole."""


class WatchedMap(Mapping[_Key, _Value]):
    def __init__(self, name: str, table: Mapping[_Key, _Value], reads: Reads) -> None:
        self._table: Mapping[_Key, _Value] = table._table if isinstance(table, WatchedMap) else table
        self._keys = reads[name]
        self._note = self._keys.add

    def __getitem__(self, key: _Key) -> _Value:
        self._note(key)
        return self._table[key]

    def __contains__(self, key: object) -> bool:
        self._note(key)
        return key in self._table

    def get(self, key: _Key, default: Any = None) -> Any:
        self._note(key)
        return self._table.get(key, default)

    def __iter__(self) -> Iterator[_Key]:
        self._note(WHOLE)
        return iter(self._table)

    def __len__(self) -> int:
        self._note(WHOLE)
        return len(self._table)


def values_at(table: Mapping[_Key, _Value], keys: Set[_Key]) -> Iterator[_Value]:
    """Return the values at these keys but for absent and empty ones, with no call into Python for each."""
    if isinstance(table, WatchedMap):
        table._keys.update(keys)
        table = table._table
    return filter(None, map(table.get, keys))


class LookupSet(Set[str]):
    """A set that is cheap to query and expensive to list, so its operations go through the other operand."""

    @classmethod
    def _from_iterable(cls, items: Iterable[Any]) -> frozenset[Any]:
        return frozenset(items)

    def __rsub__(self, other: Iterable[str]) -> frozenset[str]:
        return frozenset(item for item in other if item not in self)


class WatchedSet(LookupSet):
    def __init__(self, name: str, table: Set[str], reads: Reads) -> None:
        self._table: Set[str] = table._table if isinstance(table, WatchedSet) else table
        self._note = reads[name].add

    def __contains__(self, key: object) -> bool:
        self._note(key)
        return key in self._table

    def __iter__(self) -> Iterator[str]:
        self._note(WHOLE)
        return iter(self._table)

    def __len__(self) -> int:
        self._note(WHOLE)
        return len(self._table)
