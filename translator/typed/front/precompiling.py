"""Precompiled headers. A process keeps the last few, and the cache keeps each as an entry of its own."""

import os
import pickle
import weakref
from collections import Counter
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from translator.source.memory import current_cache
from translator.typed.front.cuda_headers import RENDERED
from translator.typed.front.library import clang, translation_unit
from translator.typed.front.library_functions import library_functions
from translator.typed.front.standard_headers import STANDARD_HEADERS, AddedNames, added_names
from translator.typed.front.tree import Tree

_FOR_SERIALIZATION = 0x2 | 0x10
_LISTS_DIRECTIVES = 0x1
_MAIN = f"{RENDERED}/precompiled.hpp"
_PARSES_TO_REPAY = 3
"""Precompiling the standard headers takes about as long as this many parses that read some as text."""

_times_asked = Counter[tuple[str, ...]]()


class Precompiled:
    def __init__(self, data: bytes, library: list[str], added: AddedNames) -> None:
        self.library, self.added = library, added
        # It has no name to leave behind, even if the process is killed.
        file = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        file.write(data)
        file.flush()
        self.path = file.name if isinstance(file.name, str) else f"/dev/fd/{file.fileno()}"


def precompiled(flags: tuple[str, ...]) -> Precompiled | None:
    """Return the headers that the flags include, precompiled; or None if they have errors."""
    return _kept(flags, False)


def with_standard_headers(flags: tuple[str, ...]) -> Precompiled | None:
    """Like `precompiled`, and with the standard headers; but None until that is worth its time or is in the cache."""
    _times_asked[flags] += 1
    cache = current_cache.get()
    if _times_asked[flags] == 1 and cache and cache.load(_key(flags, True), is_shared=True):
        _times_asked[flags] += _PARSES_TO_REPAY
    return _kept(flags, True) if _times_asked[flags] > _PARSES_TO_REPAY else None


def _key(flags: tuple[str, ...], is_with_standard: bool) -> str:
    return ascii(("precompiled", flags, is_with_standard))


@lru_cache(maxsize=10)
def _kept(flags: tuple[str, ...], is_with_standard: bool) -> Precompiled | None:
    cache, key = current_cache.get(), _key(flags, is_with_standard)
    if cache and (data := cache.load(key, is_shared=True)):
        return Precompiled(*pickle.loads(data))
    if (parts := _precompile(flags, is_with_standard)) and cache:
        cache.save(key, pickle.dumps(parts), is_shared=True)
    return Precompiled(*parts) if parts else None


def _precompile(flags: tuple[str, ...], is_with_standard: bool) -> tuple[bytes, list[str], AddedNames] | None:
    # Without the second flag, each parse would instantiate again the templates that these headers use.
    flags = ("-xc++-header", "-fpch-instantiate-templates", *flags)
    text = "".join(f"#include <{name}>\n" for name in STANDARD_HEADERS) * is_with_standard
    index, options = clang.createIndex(0, 0), _FOR_SERIALIZATION | _LISTS_DIRECTIVES * is_with_standard
    handle = translation_unit(index, _MAIN, {_MAIN: text.encode()}, flags, options)
    tree = Tree(handle or 0, index)
    try:
        if not handle or clang.getNumDiagnostics(handle):
            return None
        with TemporaryDirectory() as folder:
            path = Path(folder, "prelude.pch")
            clang.saveTranslationUnit(handle, os.fsencode(path), 0)
            data = path.read_bytes()
        top_level = tree.top_level()
        return (
            data,
            list(library_functions(top_level)),
            added_names(top_level) if is_with_standard else AddedNames(),
        )
    finally:
        tree.close()
