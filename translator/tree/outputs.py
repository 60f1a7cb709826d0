"""What each file of OUT would be if nobody had edited it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from translator.errors import UsageError
from translator.lazy import cached_property
from translator.pipeline.result import Result
from translator.source.file import SourceFile
from translator.source.texts import Texts
from translator.tree import disk
from translator.tree.build_files import changed_build_files
from translator.tree.digests import LARGEST_TEXT, digest_of, file_digest, is_binary, link_digest
from translator.tree.discovery import SourceTree

_MACHINE_CODE = re.compile(rb"\x7fELF|[\xce\xcf]\xfa\xed\xfe|\xca\xfe\xba\xbe\0\0\0[\1-\7]|MZ[\x90x]\0")
_OBJECT = re.compile(r"\.(?:o|obj|cubin|fatbin|gch|pch)$", re.IGNORECASE)
_DEPENDENCIES = re.compile(rb"[^:\n]*\.o\b[^:\n]*:")
_LIBRARY = re.compile(r"\.(?:a|lib|dll|dylib|so(?:\.\d+)*)$", re.IGNORECASE)


class CopiedText(NamedTuple):
    """A text file of the tree. It is read again when it is needed, since all of them may not fit in memory."""

    location: str
    digest: str

    @property
    def data(self) -> bytes:
        try:
            return disk.read_bytes(self.location)
        except OSError as error:
            raise _unreadable(self.location, error) from error


@dataclass(eq=False, repr=False)
class Output:
    origin: str | None
    """The file of the tree that it is made from."""
    content: SourceFile | CopiedText | bytes | None = None
    """None for a link, and for a copy that is binary or large."""
    link: str | None = None
    is_copy: bool = False
    has_source_endings: bool = True
    known_digest: str | None = None
    is_private: bool = False
    """Whether git ignores both it and its source, so that a base would give its text away."""

    @property
    def needs_base(self) -> bool:
        return not (self.is_copy or self.is_private)

    @cached_property
    def digest(self) -> str:
        return self.known_digest or digest_of(self.text or b"")

    @property
    def exact_digest(self) -> bytes | str:
        """A digest for the cache. That of a translation is known without its text."""
        if isinstance(self.content, SourceFile | CopiedText):
            return self.content.digest
        return disk.digest([self.content or self.digest.encode()])

    @property
    def is_library(self) -> bool:
        return self.is_copy and self.content is None and bool(_LIBRARY.search(self.origin or ""))

    @property
    def text(self) -> bytes | None:
        return self.content.data if isinstance(self.content, SourceFile | CopiedText) else self.content

    def blocks(self, tree: SourceTree) -> Iterable[bytes]:
        return [text] if (text := self.text) is not None else disk.read_blocks(f"{tree.root}/{self.origin}")


def translated_outputs(tree: SourceTree, result: Result) -> dict[str, Output]:
    """The files of a result, each in the encoding of its source."""
    origins = {name: name for name in tree.others} | {name: path for path, name in result.paths.items()}
    encodings, outputs = {file.path: file.encoding for file in changed_build_files(tree, result)}, {}
    for name, file in Texts.joined(result.files).files.items():
        if not disk.stays_within(name):
            raise UsageError(f"{name} would lie outside the output: name its folder as a source too")
        if name in encodings:
            file = SourceFile(name, file.text, encodings[name])
        origin = origins.get(name) or result.origins.get(name)
        outputs[name] = Output(origin, file, has_source_endings=name in origins)
    return outputs


def all_outputs(tree: SourceTree, result: Result) -> tuple[dict[str, Output], list[str]]:
    """Return every file of OUT, and the build products that are left out of it.

    A translated file wins over a copy of the same name.
    """
    links = {
        name: Output(name, link=target, is_copy=True, known_digest=link_digest(target))
        for name, target in tree.links.items()
    }
    others = {name: _copy(tree, name) for name in tree.others if name not in result.files}
    copies = {name: copy for name, copy in others.items() if copy}
    return links | copies | translated_outputs(tree, result), sorted(others.keys() - copies.keys())


def _copy(tree: SourceTree, name: str) -> Output | None:
    path = f"{tree.root}/{name}"
    try:
        with open(path, "rb") as file:
            data = file.read(LARGEST_TEXT + 1)
        if _is_build_product(name, data) and tree.root / name not in tree.named:
            return None
        if len(data) > LARGEST_TEXT:
            return Output(name, is_copy=True, known_digest=file_digest(path))
    except OSError as error:
        raise _unreadable(path, error) from error
    text = None if is_binary(data) else CopiedText(path, disk.digest([data]))
    return Output(name, text, is_copy=True, known_digest=digest_of(data))


def _unreadable(path: str, error: OSError) -> UsageError:
    return UsageError(f"cannot read {path}: {error.strerror}. Fix it, or leave it out with --exclude")


def _is_build_product(name: str, head: bytes) -> bool:
    """Whether a file is an object, a program or a compiler's list of dependencies. A library may be a vendor's."""
    if name.endswith(".d") and _DEPENDENCIES.match(head):
        return True
    return (
        is_binary(head)
        and not _LIBRARY.search(name)
        and bool(_OBJECT.search(name) or _MACHINE_CODE.match(head))
    )
