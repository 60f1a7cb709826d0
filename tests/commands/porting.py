"""A small project to port, and ways to edit it."""

from pathlib import Path

from tests.translating import make_tree

CONFIG = 'sources = ["src"]\noutput = "port"\n'


def unit(name):
    return f"// top\n\nint first_{name} = 1;\n\nvoid drop_{name}(void *p) {{\n  cudaFree(p);\n}}\n\nint last_{name} = 1;\n"


def make_project(folder, more=None):
    return make_tree(
        folder, {"uncuda.toml": CONFIG, "src/a.cu": unit("a"), "src/b.cu": unit("b")} | (more or {})
    )


def edit(name, old, new):
    """Replace text, keeping the file's line endings."""
    data = Path(name).read_bytes()
    assert old.encode() in data
    Path(name).write_bytes(data.replace(old.encode(), new.encode()))


def text(name):
    return Path(name).read_text()
