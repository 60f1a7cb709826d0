"""Cache a step that reads its inputs through queries, and skip it if every query has the same answer as last time."""

import pickle
from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar, cast

from translator.source.memory import Cache

_Outcome = TypeVar("_Outcome")

Ask = Callable[..., Any]
"""Runs a query, given its kind and its arguments, which are plain values or module-level functions."""


def replayed(
    cache: Cache | None,
    name: str,
    given: object,
    answerers: Mapping[str, Callable[..., object]],
    step: Callable[[Ask], _Outcome],
    versions: Mapping[str, Mapping[str, bytes]],
) -> _Outcome:
    """`step` depends on `given`, and on nothing else but its questions.

    A question of a kind in `versions` is about a path, its first argument, and is not asked again while that
    path's version is the same.
    """
    answers: dict[tuple[Any, ...], object] = {}
    known: dict[tuple[Any, ...], object] = {}

    def ask(kind: str, *arguments: Hashable) -> Any:
        if (question := (kind, *arguments)) not in answers:
            answers[question] = known[question] if question in known else answerers[kind](*arguments)
        return answers[question]

    if cache and (data := cache.load(name)):
        old_given, old_versions, old_answers, old_outcome = pickle.loads(data)
        unchanged = {
            kind: {path for path, version in now.items() if old_versions[kind].get(path) == version}
            for kind, now in versions.items()
        }
        sure = {q: answer for q, answer in old_answers.items() if q[1] in unchanged.get(q[0], ())}
        doubtful = old_answers.keys() - sure.keys()
        if old_given == given and all(ask(*question) == old_answers[question] for question in doubtful):
            return cast("_Outcome", old_outcome)
        known = sure | answers
        answers.clear()
    outcome = step(ask)
    if cache:
        cache.save(name, pickle.dumps((given, versions, answers, outcome)))
    return outcome
