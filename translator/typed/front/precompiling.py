"""Precompiled headers. A process keeps the last few, and the cache keeps each as an entry of its own."""

import os
from collections import Counter
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from translator.source.memory import current_cache
from translator.typed.front.cuda_headers import RENDERED
from translator.typed.front.library import clang, translation_unit

_FOR_SERIALIZATION = 0x2 | 0x10
_MAIN = f"{RENDERED}/precompiled.hpp"
_Wish = tuple[tuple[str, ...], tuple[str, ...]]

_times_asked = Counter[_Wish]()


def precompiled(flags: tuple[str, ...], standard_headers: tuple[str, ...]) -> bytes:
    """Return the headers that the flags include, precompiled; or nothing if they have errors.

    The standard headers are added from their third use, since precompiling them takes as long as two parses, or at
    once if the cache has them.
    """
    _times_asked[flags, standard_headers] += 1
    cache = current_cache.get()
    is_worth_it = _times_asked[flags, standard_headers] > 2 or (
        standard_headers and cache and cache.load(_key(flags, standard_headers), is_shared=True)
    )
    return (_kept(flags, standard_headers) if is_worth_it else b"") or _kept(flags, ())


def _key(flags: tuple[str, ...], standard_headers: tuple[str, ...]) -> str:
    return ascii(("precompiled", flags, standard_headers))


@lru_cache(maxsize=10)
def _kept(flags: tuple[str, ...], standard_headers: tuple[str, ...]) -> bytes:
    cache, key = current_cache.get(), _key(flags, standard_headers)
    if cache and (data := cache.load(key, is_shared=True)):
        return data
    if (data := _precompile(flags, standard_headers)) and cache:
        cache.save(key, data, is_shared=True)
    return data


def _precompile(flags: tuple[str, ...], standard_headers: tuple[str, ...]) -> bytes:
    # Without the second flag, each parse would instantiate again the templates that these headers use.
    flags = ("-xc++-header", "-fpch-instantiate-templates", *flags)
    text = "".join(f"#include <{name}>\n" for name in standard_headers)
    index = clang.createIndex(0, 0)
    handle = translation_unit(index, _MAIN, {_MAIN: text.encode()}, flags, _FOR_SERIALIZATION)
    try:
        with TemporaryDirectory() as folder:
            path = Path(folder, "prelude.pch")
            if not handle or clang.getNumDiagnostics(handle):
                return b""
            clang.saveTranslationUnit(handle, os.fsencode(path), 0)
            return path.read_bytes()
    finally:
        clang.disposeTranslationUnit(handle)
        clang.disposeIndex(index)
