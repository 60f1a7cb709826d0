"""The facts of all files, packed. A process unpacks only those of the files that its own files see."""

import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Generic

from translator.analysis.facts import FileFacts, Named
from translator.analysis.packed import Packed, as_lines
from translator.analysis.watched import LookupSet

_SCANS_WORTH_AN_INDEX = 24


class _Holders:
    """Which files hold a key. A few keys are searched for; only for many does an index pay."""

    def __init__(self, keys_by_path: Mapping[str, str]) -> None:
        self._keys_by_path = keys_by_path
        self._scanned: dict[str, list[str]] = {}

    def __getitem__(self, key: str) -> Sequence[str]:
        if key in self._scanned:
            return self._scanned[key]
        if len(self._scanned) == _SCANS_WORTH_AN_INDEX:
            return self.index.get(key, ())
        line = f"\n{key}\n"
        self._scanned[key] = [path for path, keys in self._keys_by_path.items() if line in keys]
        return self._scanned[key]

    @cached_property
    def index(self) -> Mapping[str, list[str]]:
        index = defaultdict(list)
        for path, keys in self._keys_by_path.items():
            for key in keys.split("\n")[1:-1]:
                index[key].append(path)
        return index


class Catalog(Mapping[str, FileFacts]):
    def __init__(self, packed: Mapping[str, Packed], unpacked: Mapping[str, FileFacts] | None = None) -> None:
        self._packed, self._unpacked = packed, dict(unpacked or {})
        self.declaring = _Holders({path: packed[path].declared for path in sorted(packed)})

    @classmethod
    def of(cls, files: Mapping[str, FileFacts]) -> "Catalog":
        if isinstance(files, Catalog):
            return files
        return cls({path: Packed.of(facts) for path, facts in files.items()}, files)

    def __getitem__(self, path: str) -> FileFacts:
        if path not in self._unpacked:
            self._unpacked[path] = pickle.loads(self._packed[path].facts)
        return self._unpacked[path]

    def __contains__(self, path: object) -> bool:
        return path in self._packed

    def __iter__(self) -> Iterator[str]:
        return iter(self._packed)

    def __len__(self) -> int:
        return len(self._packed)

    def words(self, headers: Iterable[str]) -> LookupSet:
        """Return the words of every file, and these headers as `<name>`."""
        return _Words(
            [as_lines(f"<{name}>" for name in headers), *(one.words for one in self._packed.values())]
        )


class _Words(LookupSet):
    def __init__(self, groups: list[str]) -> None:
        self._groups = groups
        self._scanned: dict[object, bool] = {}

    def __contains__(self, word: object) -> bool:
        if word not in self._scanned:
            if len(self._scanned) == _SCANS_WORTH_AN_INDEX:
                return word in self._all
            line = f"\n{word}\n"
            self._scanned[word] = any(line in group for group in self._groups)
        return self._scanned[word]

    @cached_property
    def _all(self) -> frozenset[str]:
        return frozenset[str]().union(*(group.split("\n")[1:-1] for group in self._groups))

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)


class ByName(Mapping[str, list[Named]], Generic[Named]):
    """What all files declare under each name, in the order of their paths."""

    def __init__(self, catalog: Catalog, of_file: Callable[[FileFacts], Mapping[str, list[Named]]]) -> None:
        self._catalog = catalog
        self._of_file: Callable[[FileFacts], Mapping[str, list[Named]]] = of_file
        self._found: dict[str, list[Named]] = {}

    def __getitem__(self, name: str) -> list[Named]:
        if name not in self._found:
            tables = (self._of_file(self._catalog[path]) for path in self._catalog.declaring[name])
            self._found[name] = [item for table in tables for item in table.get(name, ())]
        if not self._found[name]:
            raise KeyError(name)
        return self._found[name]

    def __contains__(self, name: object) -> bool:
        paths = self._catalog.declaring[name] if isinstance(name, str) else ()
        return any(name in self._of_file(self._catalog[path]) for path in paths)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    @cached_property
    def _names(self) -> list[str]:
        return sorted(name for name in self._catalog.declaring.index if name in self)
