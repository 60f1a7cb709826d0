"""Render the report. The user's text reaches the page only escaped, or as JSON that the script shows as text."""

import base64
import hashlib
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from translator.check.findings import texts_of
from translator.errors import UsageError
from translator.pipeline.result import Result
from translator.report.libraries import libraries_used
from translator.report.survey import Survey, affected, split_lines
from translator.resources import TEMPLATES
from translator.rewrite.target import Target
from translator.source.codes import Severity
from translator.tree import disk
from translator.tree.discovery import SourceTree

_GENERATOR = '<meta name="generator" content="uncuda report">'
_FOLDER = TEMPLATES / "report"
_SCRIPTS = ("elements.js", "diff.js", "lists.js")
_NOT_UNICODE = re.compile("[\ud800-\udfff]")


def refuse_replacing(path: Path) -> None:
    """Raise if the path is an existing file that is no report, as after a slip such as `-o main.cu`."""
    with disk.reporting(str(path)):
        if path.is_file() and path.suffix.lower() not in (".html", ".htm"):
            start = next(disk.read_blocks(str(path)), b"")
            if start and _GENERATOR.encode() not in start:
                raise UsageError(f"{path} is there already, and is no report: name another file with -o")


def render_report(tree: SourceTree, targets: Sequence[Target], results: Mapping[str, Result]) -> str:
    mentioned = (found.path for result in results.values() for found in result.diagnostics)
    texts = texts_of(tree, [*mentioned, *(path for result in results.values() for path in result.paths)])
    surveys = {target.name: Survey(texts, results[target.name], target.kernel_suffix) for target in targets}
    paths = affected(surveys.values())
    summaries = [_summary(name, survey, paths) for name, survey in surveys.items()]
    script = "".join((_FOLDER / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    index = {
        "files": [_row(path, texts, surveys) for path in paths],
        "causes": {name: list(map(asdict, survey.causes)) for name, survey in surveys.items()},
    }
    environment = Environment(
        loader=FileSystemLoader(_FOLDER), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    page = environment.get_template("page.html.j2").render(
        generator=Markup(_GENERATOR),
        project=tree.root.name,
        source_files=len(tree.sources),
        source_lines=sum(len(split_lines(source.text)) for source in tree.sources),
        affected=len(paths),
        titles={target.name: target.title for target in targets},
        summaries=summaries,
        best=min(summaries, key=_work),
        is_tied=[*map(_work, summaries)].count(min(map(_work, summaries))) > 1,
        libraries=libraries_used({source.path: source.text for source in tree.sources}, targets),
        index=_embedded(index),
        details=(_embedded(_details(path, texts, surveys)) for path in paths),
        style=Markup((_FOLDER / "report.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return _NOT_UNICODE.sub("\ufffd", page)


def _summary(name: str, survey: Survey, paths: Sequence[str]) -> dict[str, Any]:
    return {
        "name": name,
        "files": Counter(map(survey.status, paths)),
        "errors": survey.count(Severity.ERROR),
        "warnings": survey.count(Severity.WARNING),
        "causes": sum(cause.severity is Severity.ERROR for cause in survey.causes),
        "changed_lines": survey.changed_lines,
    }


def _work(summary: Mapping[str, Any]) -> tuple[int, int, int]:
    return summary["files"]["blocked"], summary["errors"], summary["warnings"]


def _row(path: str, texts: Mapping[str, str], surveys: Mapping[str, Survey]) -> dict[str, Any]:
    states = {
        name: {
            "status": survey.status(path),
            "errors": survey.count(Severity.ERROR, path),
            "warnings": survey.count(Severity.WARNING, path),
            "findings": [(f.line, f.code, f.severity, f.message) for f in survey.findings.get(path, ())],
        }
        for name, survey in surveys.items()
    }
    return {"path": path, "lines": len(split_lines(texts.get(path, ""))), "targets": states}


def _details(path: str, texts: Mapping[str, str], surveys: Mapping[str, Survey]) -> dict[str, Any]:
    """Return a file's source and edits, which the browser parses only when the file is opened."""
    outputs = {
        name: {
            "path": survey.result.paths.get(path, path),
            "edits": survey.edits.get(path, []),
            "kernels": (kernels := survey.kernels(path)) and (kernels, survey.result.files[kernels]),
        }
        for name, survey in surveys.items()
    }
    return {"source": split_lines(texts.get(path, "")), "targets": outputs}


def _embedded(data: object) -> Markup:
    """Return JSON for a script element, with `<` escaped so that it cannot end the element."""
    return Markup(json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"))
