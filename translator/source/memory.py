"""Memoize pure functions across runs, through the cache, so that a warm run loads neither lark nor jinja2."""

import hashlib
import pickle
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import ParamSpec, Protocol, TypeVar, cast

_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")

_MOST = 20_000
known: dict[bytes, bytes] = {}
_new_entries: dict[bytes, bytes] = {}


class Cache(Protocol):
    """Storage that returns an entry only if this version of uncuda saved all of it.

    A shared entry serves all trees.
    """

    def load(self, key: str, is_shared: bool = False) -> bytes | None: ...

    def save(self, key: str, data: bytes, is_shared: bool = False) -> None: ...


current_cache = ContextVar[Cache | None]("current_cache", default=None)
"""That of the run in progress, for results that are too large to be loaded with all the others."""


def remembered(function: Callable[_Arguments, _Value]) -> Callable[_Arguments, _Value]:
    """Like `cache`, for a function that depends only on uncuda's own files and on its arguments' `repr`."""

    @lru_cache(maxsize=_MOST)
    def memoized(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Value:
        question = ascii((function.__module__, function.__qualname__, arguments, keywords))
        key = hashlib.sha256(question.encode()).digest()[:16]
        if data := known.get(key):
            return cast("_Value", pickle.loads(data))
        value = function(*arguments, **keywords)
        add_entries({key: pickle.dumps(value)})
        return value

    return cast("Callable[_Arguments, _Value]", wraps(function)(memoized))


def add_entries(results: Mapping[bytes, bytes]) -> None:
    if len(known) > _MOST:
        known.clear()
        _new_entries.clear()
    known.update(results)
    _new_entries.update(results)


def take_new_entries() -> dict[bytes, bytes]:
    """Return the entries that were added since the last call."""
    news = dict(_new_entries)
    _new_entries.clear()
    return news
