"""Translate the `setup.py` of a PyTorch extension. Its flags are computed, so a helper adapts them when it runs."""

import ast
import posixpath
import re
from collections.abc import Iterator

from translator.buildfiles.port import Port, relative
from translator.source.file import SourceFile

_HELPER = "uncuda_extension"
_SOURCE_SUFFIX = re.compile(r"""\.cu(?=["']+$)""")
_VAGUE_SUFFIX = re.compile(r"^cu$|\.cu?[*?[]\S*$")
_ASKS_FOR_CUDA = re.compile(r"CUDA_HOME|torch\.version\.cuda")
_KNOWS_ROCM = re.compile(r"torch\.version\.hip|ROCM_HOME|HIP_HOME|IS_HIP_EXTENSION")


def translate_setup_script(port: Port, source: SourceFile) -> bool:
    """Return whether the script is one that can be translated for this target."""
    try:
        module = ast.parse(source.text)
    except (SyntaxError, ValueError, RecursionError):
        return False
    names = {"CUDAExtension"}.union(
        node.asname
        for node in ast.walk(module)
        if isinstance(node, ast.alias) and node.name == "CUDAExtension" and node.asname
    )
    uses = [node for node in _loads(module) if ast.unparse(node).rpartition(".")[2] in names]
    if not port.target.build.torch_device or not (uses or _HELPER in source.text):
        return False
    editor = port.editor(source)
    for use in uses:
        editor.replace(*_span(source, use), _HELPER)
    names_sources = _rename_sources(port, source, module)
    _report_hidden_sources(port, source, module, None if names_sources or not uses else uses[0])
    support = port.target.support_file(".py")
    port.support_files.add(support)
    if support not in source.text:
        path = relative(support, posixpath.dirname(source.path))
        lines = [
            "import pathlib",
            "import runpy",
            "",
            f'{_HELPER} = runpy.run_path(str(pathlib.Path(__file__).parent / "{path}"))["extension"]',
            "",
        ]
        first = next(node for node in module.body if not _must_come_first(node))
        line = min(node.lineno for node in (first, *getattr(first, "decorator_list", ())))
        editor.insert_lines(source.offset(line, 1), lines)
    _report_tests_for_cuda(port, source, module)
    return True


def _loads(module: ast.Module) -> Iterator[ast.Name | ast.Attribute]:
    return (
        n for n in ast.walk(module) if isinstance(n, ast.Name | ast.Attribute) and isinstance(n.ctx, ast.Load)
    )


def _must_come_first(node: ast.stmt) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or (isinstance(node, ast.ImportFrom) and node.module == "__future__")


def _span(source: SourceFile, node: ast.expr) -> tuple[int, int]:
    def offset(line: int, column_in_bytes: int) -> int:
        start = source.offset(line, 1)
        return start + len(source.text[start : source.next_line(start)].encode()[:column_in_bytes].decode())

    return offset(node.lineno, node.col_offset), offset(node.end_lineno or 0, node.end_col_offset or 0)


def _rename_sources(port: Port, source: SourceFile, module: ast.Module) -> bool:
    """Rename each string that ends in `.cu`, and return whether there is one. A pattern that now matches more names a
    file twice, which the helper undoes.
    """
    strings = (node for node in ast.walk(module) if isinstance(node, ast.Constant | ast.JoinedStr))
    suffixes = {}
    for start, end in (_span(source, node) for node in strings):
        if found := _SOURCE_SUFFIX.search(source.text[start:end]):
            name = source.text[start : start + found.end()].strip("\"'")
            suffixes[start + found.start()] = port.find(posixpath.dirname(source.path), name)
    for offset, path in suffixes.items():
        port.editor(source).replace(offset, offset + len(".cu"), port.renamed(".cu", [path]))
    return bool(suffixes)


def _report_hidden_sources(port: Port, source: SourceFile, module: ast.Module, use: ast.expr | None) -> None:
    """Report `"*.c*"` and `"cu"`, which may miss the renamed files, or else `use` in a script that names no CUDA."""
    strings = (node for node in ast.walk(module) if isinstance(node, ast.Constant))
    vague = (node for node in strings if isinstance(node.value, str) and _VAGUE_SUFFIX.search(node.value))
    has_cuda = any(path.endswith(".cu") for path in port.below(posixpath.dirname(source.path)))
    if has_cuda and (place := next(vague, use)):
        message = "the CUDA files are renamed, and this would not find them. Name them, or a pattern, with .cu at the end."
        port.editor(source).report(_span(source, place)[0], message)


def _report_tests_for_cuda(port: Port, source: SourceFile, module: ast.Module) -> None:
    """A script that looks for CUDA would stop, or would quietly build for the CPU alone."""
    editor, device = port.editor(source), port.target.build.torch_device
    is_rocm = port.target.build.has_own_language  # Where `torch.cuda` is the GPU all the same.
    tests = [
        node
        for node in _loads(module)
        if _ASKS_FOR_CUDA.search(text := ast.unparse(node)) or (text == "torch.cuda" and not is_rocm)
    ]
    if tests and not (is_rocm and _KNOWS_ROCM.search(source.text)):
        first = min(tests, key=lambda node: (node.lineno, node.col_offset))
        message = f"{ast.unparse(first)} asks for CUDA, which PyTorch for {device} lacks. Make the script go on without it."
        editor.report(_span(source, first)[0], message)
    if not is_rocm:
        message = 'the extension now takes XPU tensors, but strings and Python code stay: change their "cuda" to "xpu".'
        editor.report(0, message, is_error=False)
