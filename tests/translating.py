"""Shorthands for tests that translate."""

import subprocess
import sys
import textwrap
from pathlib import Path

import translator

RUNTIME = "#include <hip/hip_runtime.h>\n"
_SHARED = Path(__file__).with_name("programs")
SHARED_PROGRAMS = sorted(_SHARED.glob("*.cu"))
"""Self-checking programs that every target runs."""


def to_hip(text, filename="input.cu", **options):
    return translator.translate(textwrap.dedent(text).lstrip("\n"), "hip", filename, **options)


def hip_text(text, filename="input.cu", **options):
    """The translation of a text that must have no error."""
    result = to_hip(text, filename, **options)
    assert result.ok, [str(diagnostic) for diagnostic in result.diagnostics]
    return result.files[result.paths[filename]]


def without_includes(text):
    return "\n".join(line for line in text.splitlines() if not line.startswith("#include")).strip()


def hip_code(text, **options):
    return without_includes(hip_text(text, **options))


def found(result):
    return [(diagnostic.code, diagnostic.line) for diagnostic in result.diagnostics]


def make_tree(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode()
        )
    return root


def read_tree(root):
    """Every file but uncuda's own records."""
    files = (path for path in root.rglob("*") if path.is_file() and ".uncuda" not in path.parts)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def uncuda(*arguments, cwd=None, stdin=b""):
    command = [sys.executable, "-c", "from translator.cli.app import main; main()", *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, input=stdin, capture_output=True, timeout=120)
    assert b"Traceback" not in done.stderr, done.stderr.decode()
    return done


def with_check_header(program, root):
    """A folder that holds a self-checking program and the header that it includes."""
    return make_tree(root, {path.name: path.read_bytes() for path in (program, _SHARED / "check.h")})
