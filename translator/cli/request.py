"""A command's flags and the project's configuration, joined."""

import os
import sys
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from translator.cli.output import progress_bar
from translator.compiling.translation import translate_and_compile
from translator.configuration.config import Config, find_config, read_config
from translator.configuration.values import known_target, parse_arch
from translator.errors import UsageError
from translator.pipeline.result import Result
from translator.source.file import SourceFile
from translator.tree.discovery import SourceTree, common_root
from translator.tree.translation import Options

STDIN = Path("-")
_STDIN_NAME = "stdin.cu"


class Request(NamedTuple):
    flags: Mapping[str, Any]
    """The command's parameters, by name. Those of `options.py` have the same name in every command."""
    config: Config

    @classmethod
    def of(cls, flags: Mapping[str, Any], sources: Sequence[Path]) -> Self:
        """Join the flags with the nearest configuration above the sources."""
        if flags.get("no_config"):
            return cls(flags, Config())
        if flags.get("config_file"):
            return cls(flags, read_config(Path(flags["config_file"])))
        return cls(flags, find_config(common_root(sources or [Path()])))

    @property
    def exclude(self) -> list[str]:
        return list(self.flags.get("exclude") or [])

    @property
    def jobs(self) -> int:
        return self.flags.get("jobs") or os.cpu_count() or 1

    @property
    def uses_cache(self) -> bool:
        return not self.flags.get("no_cache")

    def targets(self, default: Sequence[str]) -> list[str]:
        """Return the targets of `--to`, which may be repeated or hold commas."""
        given = (name for names in self.flags.get("to") or () for name in names.split(","))
        return list(dict.fromkeys(map(known_target, given))) or list(default)

    def options(self, target: str, **fixed: Any) -> Options:
        """Return a target's options: those of the configuration, overridden by the flags that were given."""
        given: dict[str, Any] = {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in self.flags.items()
            if value
        }
        if "arch" in given:
            given["arch"] = parse_arch(given["arch"])
        if "no_build_files" in given:
            given["build_files"] = False
        if "no_compile" in given:
            given["compile"] = False
        defaults = Options(build_files=True, cache=self.uses_cache)
        chosen = self.config.options(target, given) | fixed
        options = replace(defaults, **chosen).fitted_to(target)
        return options if "arch" in chosen else options.with_built_arch()

    def translate(
        self, tree: SourceTree, target: str, options: Options, only: Collection[str] | None = None
    ) -> Result:
        with progress_bar(f"Translating to {target}") as progress:
            return translate_and_compile(tree, target, options, self.jobs, progress, only)


def read_stdin(sources: Sequence[Path]) -> SourceTree:
    if len(sources) > 1:
        raise UsageError("stdin can be neither translated in place nor mixed with other sources")
    try:
        return SourceTree(Path.cwd(), [SourceFile.from_bytes(_STDIN_NAME, sys.stdin.buffer.read())])
    except UsageError as error:
        raise UsageError(f"cannot read stdin: {error}") from error
