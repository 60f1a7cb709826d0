"""The translation of one kernel for a target that has no host code, and gives each kernel a launcher in Python."""

import json
import posixpath
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from translator.errors import UsageError
from translator.pipeline.result import Result
from translator.pipeline.translation import translate_sources
from translator.source.codes import Code
from translator.toolchains.simulation import store
from translator.toolchains.toolchain import BuildInputs
from translator.tree.discovery import SourceTree
from translator.tree.translation import tree_settings
from translator.verification.arguments import Parameter
from translator.verification.signature import Kernel
from translator.verification.subject import Subject
from translator.verification.verdict import Concluded, Outcome

_LAUNCHER = re.compile(r"^def (\w+)\(\s*grid,\s*block,", re.MULTILINE)


def launched_translation(
    subject: Subject,
    kernel: Kernel,
    shape: Sequence[str],
    target: str,
    translated: Path | None,
    report: Callable[[Subject, Result], None],
) -> BuildInputs:
    """Translate this kernel alone, so that an error in another does not stand in its way."""
    tree, options = SourceTree(subject.tree.root, subject.reached_from(kernel.path)), subject.options
    settings = replace(
        tree_settings(tree, target, options)[0],
        units=frozenset([kernel.path]),
        instances=(kernel.expression,),
        kernels_only=True,
        only_instances=True,
    )
    result = translate_sources(
        tree.sources, options.target(target), settings, read_outside=subject.tree.read_outside
    )
    name = next((name for name, origin in result.origins.items() if origin == kernel.path), None)
    found = _LAUNCHER.search(result.files[name]) if name else None
    launcher = (
        found[1] if found else "_".join(re.findall(r"\w+", re.sub(r"^[\w:]*::", "", kernel.expression)))
    )
    if translated:
        path = (translated / (name or f"{posixpath.splitext(kernel.path)[0]}.py")).absolute()
        if not path.is_file():
            raise UsageError(
                f"--translated {translated} holds no {path.name}, the translation of {kernel.path}"
            )
    else:
        shown = (one for one in result.diagnostics if one.code != Code.HOST_LEFT_OUT.label)
        report(subject, replace(result, diagnostics=tuple(shown)))
        if not (name and result.ok):
            remedy = "finish it by hand, then verify that with --translated DIR"
            raise Concluded(Outcome.DID_NOT_BUILD, f"the translation has errors: {remedy}")
        path = store(result.files) / name
    return BuildInputs([path], flags=[launcher, json.dumps(list(map(_described, kernel.parameters))), *shape])


def _described(parameter: Parameter) -> tuple[str, str, bool, int]:
    element = parameter.element
    dtype = "bytes" if element.is_opaque else "bfloat16" if element.is_bfloat else element.dtype.name
    return parameter.name, dtype, parameter.is_buffer, element.width
