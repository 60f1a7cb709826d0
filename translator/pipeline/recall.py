"""Carry a run's findings to the next run. Where and how they are kept is the caller's business."""

import pickle
from contextlib import suppress
from dataclasses import fields
from typing import Protocol

from translator.pipeline.records import Run
from translator.rewrite.settings import Settings
from translator.rewrite.target import Target
from translator.source import memory


class Cache(Protocol):
    """It gives back only what this very code saved, whole. A shared entry is one for all trees."""

    def load(self, key: str, is_shared: bool = False) -> bytes | None: ...

    def save(self, key: str, data: bytes, is_shared: bool = False) -> None: ...


def recall(cache: Cache, target: Target, settings: Settings) -> Run:
    if data := cache.load(target.name, is_shared=True):
        memory.known.update(pickle.loads(data))
    data = cache.load(_key(target, settings))
    return pickle.loads(data) if data else Run()


def keep_run(cache: Cache, target: Target, settings: Settings, run: Run) -> None:
    with suppress(MemoryError):
        cache.save(_key(target, settings), pickle.dumps(run))


def keep_memory(cache: Cache, target: Target) -> None:
    if memory.take_news():
        cache.save(target.name, pickle.dumps(memory.known), is_shared=True)


def _key(target: Target, settings: Settings) -> str:
    values = (getattr(settings, field.name) for field in fields(settings))
    ordered = [sorted(value) if isinstance(value, frozenset) else value for value in values]
    return ascii((target.name, target.user_rules, ordered))
