"""What each file of OUT would be if nobody had edited it."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

from translator.errors import UsageError
from translator.pipeline.result import Result
from translator.source.file import SourceFile
from translator.source.texts import Texts
from translator.tree import disk
from translator.tree.build_files import changed_build_files
from translator.tree.discovery import SourceTree
from translator.tree.manifest import link_digest

_LARGEST_COPY_TO_MERGE = 1 << 20


@dataclass(slots=True, eq=False, repr=False)
class Output:
    origin: str | None
    """The file of the tree that it is made from."""
    digest: str
    content: SourceFile | bytes | None = None
    """None for a link, and for a copy that is binary or large."""
    link: str | None = None
    is_copy: bool = False

    @property
    def text(self) -> bytes | None:
        return self.content.data if isinstance(self.content, SourceFile) else self.content

    def blocks(self, tree: SourceTree) -> Iterable[bytes]:
        return [self.text] if self.text is not None else disk.read_blocks(f"{tree.root}/{self.origin}")


def translated_outputs(tree: SourceTree, result: Result) -> dict[str, Output]:
    """The files of a result, each in the encoding of its source."""
    origins = {name: name for name in tree.others} | {name: path for path, name in result.paths.items()}
    encodings, outputs = {file.path: file.encoding for file in changed_build_files(tree, result)}, {}
    for name, file in Texts.joined(result.files).files.items():
        if not disk.stays_within(name):
            raise UsageError(f"{name} would lie outside the output: name its folder as a source too")
        if name in encodings:
            file = SourceFile(name, file.text, encodings[name])
        outputs[name] = Output(origins.get(name), disk.spell_digest(file.digest), file)
    return outputs


def all_outputs(tree: SourceTree, result: Result) -> dict[str, Output]:
    """Return every file of OUT. A translated file wins over a copy of the same name."""
    links = {name: Output(name, link_digest(target), link=target) for name, target in tree.links.items()}
    copies = {name: _copy(f"{tree.root}/{name}", name) for name in tree.others if name not in result.files}
    return links | copies | translated_outputs(tree, result)


def _copy(path: str, name: str) -> Output:
    try:
        if os.path.getsize(path) > _LARGEST_COPY_TO_MERGE:
            return Output(name, disk.digest(disk.read_blocks(path)), is_copy=True)
        data = disk.read_bytes(path)
    except OSError as error:
        raise UsageError(
            f"cannot read {path}: {error.strerror}. Fix it, or leave it out with --exclude"
        ) from error
    return Output(name, disk.digest([data]), None if b"\0" in data else data, is_copy=True)
