"""The work of `uncuda translate`: decide where each target's result goes, and put it there."""

import sys
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from translator.analysis.files import is_source_file
from translator.check.findings import adjusted
from translator.cli import hooks, idle, output
from translator.cli.request import STDIN, Request, read_stdin
from translator.errors import UsageError
from translator.pipeline.result import Result
from translator.rewrite.target import Target
from translator.source.file import Encoding
from translator.targets import TARGET_NAMES, target_named
from translator.tree import scope, writing
from translator.tree.discovery import SourceTree, Take
from translator.tree.translation import Options, kernel_files, mirrored, standalone_text, standing_alone


class Port(NamedTuple):
    request: Request
    sources: list[Path]
    in_root: Path | None
    out: Path | None
    in_place: bool
    diff: bool
    check: bool
    fail_on_change: bool
    force: bool

    def carry_out(self) -> int:
        """Translate to each target, and return the exit status."""
        outputs = self._outputs()
        roots = [self.in_root] if self.in_root else self.sources or self.request.config.sources
        with writing.locked_in_place(roots) if self.in_place else nullcontext():
            tree = self._read(outputs)
            idle.warn_of_paths(self.request, [tree])
            idle.refuse_no_source(tree, self.sources[0] if self._is_one_file else None)
            label = "{}: " if len(outputs) > 1 else ""
            return max([self._port(tree, name, out, label.format(name)) for name, out in outputs.items()])

    @property
    def _is_configured(self) -> bool:
        """Whether the sources are the configured ones. Only then may the configured outputs be used."""
        return not (self.sources or self.in_root)

    @property
    def _is_one_file(self) -> bool:
        return len(self.sources) == 1 and not self.sources[0].is_dir() and not self.in_root

    def _outputs(self) -> Mapping[str, Path | None]:
        config, places = self.request.config, (self.out is not None) + self.in_place + self.diff
        targets = self.request.targets(config.targets if config.path else [])
        if self._is_configured and not config.path:
            raise UsageError(
                "name the sources, as in `uncuda translate src --to hip -o port`, or write an uncuda.toml"
            )
        if not targets:
            raise UsageError(f"name the target with --to: choose from {', '.join(TARGET_NAMES)}")
        if places > 1:
            raise UsageError("choose only one of -o, --in-place and --diff")
        if STDIN in self.sources and (self.in_place or self.in_root):
            raise UsageError("stdin can be neither translated in place nor mixed with other sources")
        if self._is_configured and not places:
            outputs = {target: config.output(target) for target in targets}
            if None in outputs.values() or len(set(outputs.values())) < len(targets):
                raise UsageError(
                    f'{config.path} must give each target a folder of its own: add output = "port"'
                )
            hooks.refuse_outputs_elsewhere(config, outputs.values(), self.fail_on_change)
            return outputs
        if len(targets) > 1:
            raise UsageError(f"one output holds one target: choose from {', '.join(targets)} with --to")
        if not (places or self._is_one_file or STDIN in self.sources):
            raise UsageError("say where several files should go: -o OUT, --in-place or --diff")
        if (self.check or self.fail_on_change) and not self.out:
            raise UsageError("--check and --fail-on-change compare with an output: name it with -o")
        if self._is_configured and self.in_place:
            hooks.refuse_outputs_elsewhere(config, config.sources, is_hook=False)
        return {targets[0]: self.out}

    def _read(self, outputs: Mapping[str, Path | None]) -> SourceTree:
        if STDIN in self.sources:
            return read_stdin(self.sources)
        if self.fail_on_change or (self.check and hooks.is_in_hook()):
            tree = self._read_files(Take.TRACKED)
            if tree.sources or not tree.untracked:  # Otherwise these sources are not kept under git.
                return tree
        return self._read_files(Take.UNIGNORED if self._is_configured or any(outputs.values()) else Take.ALL)

    def _read_files(self, take: Take) -> SourceTree:
        config, exclude, skip = self.request.config, self.request.exclude, [self.out] if self.out else []
        lazily = self.request.uses_cache and not (self.in_place or self._is_one_file)
        if self.in_root:
            return scope.read_within_root(self.sources, self.in_root, config, exclude, skip, lazily, take)
        return scope.read_named(self.sources or config.sources, config, exclude, skip, lazily, take)

    def _port(self, tree: SourceTree, target: str, out: Path | None, label: str) -> int:
        suffix = target_named(target).kernel_suffix or None
        names_a_file = out and (is_source_file(out.name) or out.suffix == suffix) and not out.is_dir()
        stands_alone = self._is_one_file and bool(names_a_file or not (out or self.in_place or self.diff))
        options = self.request.options(target)
        if stands_alone:
            options = replace(options, build_files=False, cache=False)
        elif out:
            writing.keep_project_name(tree, out)
        result, written = self.request.translate(tree, target, options), None
        idle.warn_of_options(self.request, tree, target, result)
        if stands_alone:
            result = standing_alone(result, target_named(target))
            written = self._write_alone(
                tree, result, partial(_alone, tree, target_named(target), options), out
            )
        elif out:
            written = writing.write_tree(
                mirrored(tree, options),
                result,
                out,
                force=self.force,
                dry_run=self.check,
                jobs=self.request.jobs,
            )
            idle.tell_left_out(tree, written.build_products)
        elif self.in_place:
            writing.write_in_place(mirrored(tree, options), result)
        else:
            from translator.tree.diff import make_patch

            sys.stdout.buffer.write(make_patch(mirrored(tree, options), result))
        result = adjusted(
            tree, written.result if written else result, self.request.config.severities, keep_errors=True
        )
        status = output.report(result, tree.root, len(result.paths) or len(tree.sources), label)
        if written and (self.check or self.fail_on_change) and hooks.is_out_of_date(written, self.check):
            return max(status, output.FOUND_SOMETHING)
        return status

    def _write_alone(
        self, tree: SourceTree, result: Result, render: Callable[[Result], bytes], out: Path | None
    ) -> writing.Written | None:
        if tree.sources and out:
            return writing.write_alone(tree, result, render, out, force=self.force, dry_run=self.check)
        if tree.sources:
            sys.stdout.buffer.write(render(result))
        return None


def _alone(tree: SourceTree, target: Target, options: Options, result: Result) -> bytes:
    if options.kernels_only:
        return Encoding().encode("".join(kernel_files(result, target).values()))
    return tree.sources[0].encoding.encode(standalone_text(tree.sources[0], result, target))
