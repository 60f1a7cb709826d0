"""Find and read `uncuda.toml`, or `[tool.uncuda]` in `pyproject.toml`."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from translator.configuration import keys
from translator.configuration.reading import read_text, suggestion
from translator.errors import UsageError
from translator.source.codes import Severity
from translator.source.generated import is_written_by_uncuda
from translator.targets import TARGET_NAMES

FILE_NAME = "uncuda.toml"
BASELINE_NAME = "uncuda-baseline.json"
_PYPROJECT = "pyproject.toml"
_OUR_TABLE = ("tool", "uncuda")
_MENTIONS_OUR_TABLE = re.compile(r"""tool["']?\s*\.\s*["']?uncuda\b|^\s*uncuda\s*[.=]""", re.MULTILINE)
_SEVERITY = "severity"


@dataclass(frozen=True, eq=False, repr=False)
class Config:
    """A project's configuration. With no arguments, that of a project which has none."""

    path: Path | None = None
    values: Mapping[str, Any] = field(default_factory=dict)

    @property
    def targets(self) -> list[str]:
        return list(dict.fromkeys(self.values.get("targets") or ["hip"]))

    @property
    def sources(self) -> list[Path]:
        return self.values.get("sources") or ([self.path.parent] if self.path else [])

    @property
    def exclude(self) -> list[str]:
        return list(self.values.get("exclude", []))

    @property
    def baseline(self) -> Path | None:
        return self.values.get("baseline")

    @property
    def severities(self) -> dict[str, Severity | None]:
        """None for a code that is switched off."""
        return dict(self.values.get(_SEVERITY, {}))

    def output(self, target: str) -> Path | None:
        """Return a target's output folder. Targets that share a top-level `output` each get a folder within it."""
        own, shared = self.values.get(target, {}).get("output"), self.values.get("output")
        return own or (shared / target if shared and self.targets != [target] else shared)

    @property
    def outputs(self) -> list[Path]:
        tables = (self.values, *(self.values.get(target, {}) for target in TARGET_NAMES))
        return [table["output"] for table in tables if "output" in table]

    def options(self, target: str, given: Mapping[str, Any]) -> dict[str, Any]:
        """Merge the top level, the target's table and the `given` flags, in that order.

        Lists add up, and other values override.
        """
        merged: dict[str, Any] = {}
        for table in (self.values, self.values.get(target, {}), given):
            for key, value in table.items():
                name = key.replace("-", "_")
                if value is not None and name != "output" and name.replace("_", "-") in keys.OF_A_TARGET:
                    merged[name] = [*merged.get(name, []), *value] if isinstance(value, list) else value
        return merged


def find_config(start: Path) -> Config:
    """Return the nearest configuration at or above `start`, within its repository, ignoring copies in uncuda's
    outputs.
    """
    start = Path(os.path.realpath(start))
    for folder in (start, *start.parents):
        for path in filter(os.path.isfile, (folder / FILE_NAME, folder / _PYPROJECT)):
            if not is_written_by_uncuda(path) and (config := _read(path)):
                return config
        if os.path.lexists(folder / ".git"):
            break
    return Config()


def read_config(path: Path) -> Config:
    if config := _read(path):
        return config
    raise UsageError(f"{path} has no [tool.uncuda] table")


def _read(path: Path) -> Config | None:
    text = read_text(path)
    if path.name == _PYPROJECT and not _MENTIONS_OUR_TABLE.search(text):
        return None  # Another tool's file, whose mistakes are not ours to report.
    reader = _Reader(path, text)
    document = reader.parse()
    tools = document.get("tool")
    if isinstance(tools, dict) and "uncuda" in tools and (path.name == _PYPROJECT or len(document) == 1):
        return Config(path, reader.top_level(tools["uncuda"], _OUR_TABLE))
    return None if path.name == _PYPROJECT else Config(path, reader.top_level(document, ()))


class _Reader(NamedTuple):
    path: Path
    text: str

    def parse(self) -> dict[str, Any]:
        import tomllib

        try:
            return tomllib.loads(self.text)
        except (ValueError, RecursionError) as error:
            found = re.search(r" \(at line (\d+)", str(error))
            line = found[1] if found else self.text.rstrip("\n").count("\n") + 1
            reason = str(error).partition(" (at ")[0]
            advice = 'Write key = "text" or key = ["a", "b"], with / in paths.'
            raise UsageError(f"{self.path}:{line}: this is not TOML: {reason}. {advice}") from error

    def top_level(self, table: object, place: tuple[str, ...]) -> dict[str, Any]:
        if isinstance(table, dict) and "version" in table:  # A newer format's keys are not typos.
            self._table({"version": table["version"]}, place, keys.OF_THE_PROJECT, {})
        inner = {_SEVERITY: keys.OF_SEVERITY} | dict.fromkeys(TARGET_NAMES, keys.OF_A_TARGET)
        return self._table(table, place, {**keys.OF_THE_PROJECT, **keys.OF_A_TARGET}, inner)

    def _table(
        self,
        table: object,
        place: tuple[str, ...],
        readers: Mapping[str, keys.Reader],
        inner: Mapping[str, Mapping[str, keys.Reader]],
    ) -> dict[str, Any]:
        if not isinstance(table, dict):
            raise self._error(place, f"this is a table: write [{'.'.join(place)}] and its keys below")
        values = {}
        for key, value in table.items():
            here = (*place, key)
            if key in inner:
                values[key] = self._table(value, here, inner[key], {})
            elif key in readers:
                try:
                    values[key] = readers[key](value, self.path.parent)
                except UsageError as error:
                    raise self._error(here, str(error)) from error
            elif key in keys.OF_THE_PROJECT or key in keys.OF_A_TARGET:
                raise self._error(
                    here, f"it does not belong in [{'.'.join(place)}]. Move it above that line."
                )
            else:
                raise self._error(here, f"there is no such key. {suggestion(key, [*readers, *inner])}")
        return values

    def _error(self, place: tuple[str, ...], message: str) -> UsageError:
        """Return an error at a key's line. tomllib keeps no positions, so the key is searched for part by part."""
        offset = 0
        for key in place:
            pattern = rf"""^(?:[^#\n]*?[\[.{{,])??[ \t]*["']?({re.escape(key)})["']?[ \t]*[=.\]]"""
            start = self.text.rfind("\n", 0, offset) + 1
            if found := re.compile(pattern, re.MULTILINE).search(self.text, start):
                offset = found.start(1)
        line = self.text.count("\n", 0, offset) + 1
        return UsageError(f"{self.path}:{line}: {place[-1]}: {message}")
