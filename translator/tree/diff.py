"""A translation as a patch that `git apply` and `patch -p1` take, from the source root."""

import re
from collections.abc import Iterator
from difflib import unified_diff

from translator.pipeline.result import Result
from translator.source.file import Encoding
from translator.tree.build_files import changed_build_files
from translator.tree.discovery import SourceTree

_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def make_patch(tree: SourceTree, result: Result) -> bytes:
    lines: list[str] = []
    for source in (*tree.sources, *changed_build_files(tree, result)):
        name, mark = result.paths[source.path], "\ufeff" * bool(source.encoding.mark)
        if name != source.path or result.files[name] != source.text:
            lines += _file_patch(source.path, mark + source.text, name, mark + result.files[name])
    for name in sorted(result.files.keys() - result.paths.values()):
        lines += _file_patch(None, "", name, result.files[name])
    return Encoding().encode("".join(lines))


def _file_patch(old_name: str | None, old: str, name: str, new: str) -> Iterator[str]:
    yield f"diff --git a/{old_name or name} b/{name}\n"
    if old_name is None:
        yield "new file mode 100644\n"
    elif old_name != name:
        yield f"rename from {old_name}\nrename to {name}\n"
    labels = f"a/{old_name}" if old_name else "/dev/null", f"b/{name}"
    old_label, new_label = (label + "\t" * (" " in label) for label in labels)
    for line in unified_diff(_LINE.findall(old), _LINE.findall(new), old_label, new_label):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
