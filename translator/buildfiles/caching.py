"""Translate build files only if something that they were made from has changed."""

import hashlib
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from translator.buildfiles.kinds import Kind
from translator.buildfiles.port import Port
from translator.buildfiles.translation import BuildFiles, NewProject, translate_build_files
from translator.pipeline.replay import Ask, replayed
from translator.source.memory import Cache
from translator.source.texts import Texts


class _AskedTexts(Mapping[str, str]):
    """Texts that record each one that is read as a dependency."""

    def __init__(self, texts: Mapping[str, str], note: Callable[[str], object]) -> None:
        self._texts, self._note = texts, note

    def __getitem__(self, path: str) -> str:
        self._note(path)
        return self._texts[path]

    def __contains__(self, path: object) -> bool:
        return path in self._texts

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)


@dataclass(kw_only=True, eq=False, repr=False)
class _AskingPort(Port):
    ask: Ask

    def of_source(self, path: str, question: Callable[..., Any], *arguments: Hashable) -> Any:
        return self.ask("source", path, question, *arguments)

    def of_output(self, path: str, question: Callable[..., Any], *arguments: Hashable) -> Any:
        return self.ask("output", path, question, *arguments)


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).digest()


def translate_build_files_once(
    cache: Cache | None,
    sources: Texts,
    outputs: Texts,
    port: Port,
    kinds: Mapping[str, Kind],
    flags: Sequence[str],
    program: NewProject | None,
) -> BuildFiles:
    """Translate the build files, or replay the cached result. `sources` and `outputs` are those of the port."""

    def step(ask: Ask) -> BuildFiles:
        asking = replace(
            _AskingPort(**vars(port), ask=ask),
            read=lambda path: ask("read", path),
            exists=lambda path: ask("exists", path),
            sources=_AskedTexts(port.sources, lambda path: ask("source", path, _digest)),
            outputs=_AskedTexts(port.outputs, lambda path: ask("output", path, _digest)),
        )
        return translate_build_files(asking, kinds, flags, program)

    answerers: dict[str, Callable[..., object]] = {
        "source": port.of_source,
        "output": port.of_output,
        "read": port.read,
        "exists": port.exists,
    }
    names = port.files, list(port.sources), list(port.outputs), port.paths
    facts = port.changed, port.device_linked, port.unused
    given = names, facts, port.defines, port.commands, kinds, flags, program
    versions = {
        kind: {path: file.digest for path, file in texts.files.items()}
        for kind, texts in (("source", sources), ("output", outputs))
    }
    return replayed(cache, f"{port.target.title} build files", given, answerers, step, versions)
