"""Findings as SARIF 2.1.0, which code-scanning services read."""

import json
import os
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from translator.check.findings import Finding
from translator.check.formats import marked_length, printable
from translator.check.silencing import NOT_CHECKED
from translator.explain.catalogue import Entry, catalogue

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_ROOT = "SRCROOT"


def sarif_text(findings: Sequence[Finding]) -> str:
    codes = sorted({finding.diagnostic.code for finding in findings})
    driver = {
        "name": "uncuda",
        "version": version("uncuda"),
        "rules": [_rule(catalogue()[code]) for code in codes],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": NOT_CHECKED.isdisjoint(codes)}],
        "originalUriBaseIds": {_ROOT: {"uri": f"{Path.cwd().as_uri().rstrip('/')}/"}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, codes.index(finding.diagnostic.code)) for finding in findings],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _rule(entry: Entry) -> dict[str, Any]:
    return {
        "id": entry.code.label,
        "name": entry.code.name.title().replace("_", ""),
        "shortDescription": {"text": entry.title},
        "fullDescription": {"text": entry.cause},
        "help": {"text": entry.fix},
        "defaultConfiguration": {"level": entry.code.severity},
    }


def _result(finding: Finding, rule_index: int) -> dict[str, Any]:
    found = finding.diagnostic
    region = {"startLine": found.line, "startColumn": found.column}
    if found.column <= len(finding.source_line):
        region["endColumn"] = found.column + marked_length(finding)
    return {
        "ruleId": found.code,
        "ruleIndex": rule_index,
        "level": found.severity,
        # A lone brace would start a placeholder.
        "message": {"text": printable(found.message).replace("{", "{{").replace("}", "}}")},
        "locations": [{"physicalLocation": {"artifactLocation": _location(finding.file), "region": region}}],
        "properties": {"targets": finding.targets},
    }


def _location(file: Path) -> dict[str, str]:
    if not file.is_relative_to(Path.cwd()):
        return {"uri": file.as_uri()}
    return {"uri": quote(os.fsencode(file.relative_to(Path.cwd()).as_posix())), "uriBaseId": _ROOT}
