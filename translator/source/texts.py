"""Texts that are loaded only when asked for, since a cached run needs few of them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Self

from translator.lazy import cached_property
from translator.source.file import Encoding, SourceFile


class DeferredFile(SourceFile):
    """A source file whose text is loaded on first use."""

    _fetch: Callable[[], str]

    @classmethod
    def of(cls, path: str, encoding: Encoding, fetch: Callable[[], str], **known: object) -> Self:
        """`known` are the values of cached properties, such as `digest`."""
        file = object.__new__(cls)
        vars(file).update(known, path=path, encoding=encoding, _fetch=fetch)
        return file

    @cached_property
    def text(self) -> str:
        return self._fetch()


class Texts(Mapping[str, str]):
    def __init__(self, files: Mapping[str, SourceFile]) -> None:
        self.files = files

    @classmethod
    def of(cls, files: Iterable[SourceFile]) -> Self:
        return cls({file.path: file for file in files})

    @classmethod
    def joined(cls, *groups: Mapping[str, str]) -> Self:
        """Merge mappings of texts, a later one winning. A plain string becomes a UTF-8 file."""
        files: dict[str, SourceFile] = {}
        for group in groups:
            files |= group.files if isinstance(group, Texts) else {p: SourceFile(p, group[p]) for p in group}
        return cls(files)

    def __getitem__(self, path: str) -> str:
        return self.files[path].text

    def __contains__(self, path: object) -> bool:
        return path in self.files

    def __iter__(self) -> Iterator[str]:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)
