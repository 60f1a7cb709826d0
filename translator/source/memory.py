"""Results of pure functions, which the cache carries from run to run: with them, lark and jinja2 stay unloaded."""

import hashlib
import pickle
from collections.abc import Callable, Mapping
from functools import lru_cache, wraps
from typing import ParamSpec, TypeVar, cast

_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")

_MOST = 20_000
known: dict[bytes, bytes] = {}
_news: dict[bytes, bytes] = {}


def remembered(function: Callable[_Arguments, _Value]) -> Callable[_Arguments, _Value]:
    """Like `cache`, for a function that depends only on uncuda's own files and on its arguments' `repr`."""

    @lru_cache(maxsize=_MOST)
    def recall(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Value:
        question = ascii((function.__module__, function.__qualname__, arguments, keywords))
        key = hashlib.sha256(question.encode()).digest()[:16]
        if data := known.get(key):
            return cast("_Value", pickle.loads(data))
        value = function(*arguments, **keywords)
        learn({key: pickle.dumps(value)})
        return value

    return cast("Callable[_Arguments, _Value]", wraps(function)(recall))


def learn(results: Mapping[bytes, bytes]) -> None:
    if len(known) > _MOST:
        known.clear()
        _news.clear()
    known.update(results)
    _news.update(results)


def take_news() -> dict[bytes, bytes]:
    """What was learned since this was last asked."""
    news = dict(_news)
    _news.clear()
    return news
