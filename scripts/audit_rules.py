#!/usr/bin/env python3
"""Audit the HIP rules against real headers: each name exists, and arity and parameter kinds agree.

CUDA's side comes from audit/cuda_signatures.txt, so no CUDA SDK is needed; `--record` rewrites that file
from an SDK's headers.
"""

import argparse
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from audit.checks import Audit
from audit.headers import Type, read_api

from translator.rules.table import RuleTable
from translator.targets import target_named

SIGNATURES = Path(__file__).resolve().parent / "audit" / "cuda_signatures.txt"
_BANNER = "# The parameter types of the CUDA functions that the rules translate. Written by audit_rules.py --record.\n"


def audit(folders: Sequence[Path], rules: RuleTable) -> Audit:
    header_rules = [rule for rule in rules if rule.subject.startswith("<") and rule.replacement]
    headers = {str(rule.replacement[0]).strip("<>") for rule in header_rules}
    hip = read_api(folders, headers, {name for rule in header_rules for name in rule.defines})
    lines = (line.split() for line in SIGNATURES.read_text().splitlines()[1:])
    cuda = {name: [Type.parse(text) for text in types] for name, *types in lines}
    result = Audit(rules, hip, cuda, _version(folders))
    result.run()
    return result


def record(folders: Sequence[Path], rules: RuleTable) -> None:
    cuda = read_api(folders, (rule.subject.strip("<>") for rule in rules if rule.subject.startswith("<")))
    lines = []
    for name in sorted(name for name in rules.names if any(rule.replacement for rule in rules[name])):
        if (types := cuda.signature(name)) is not None:
            known = (type_ if type_.base in rules else cuda.resolve(type_) for type_ in types)
            lines.append(" ".join([name, *map(str, known)]) + "\n")
    SIGNATURES.write_text(_BANNER + "".join(lines))


def _version(folders: Sequence[Path]) -> tuple[int, int]:
    for path in (folder / "hip" / "hip_version.h" for folder in folders):
        if path.is_file():
            major, minor = re.findall(r"#define HIP_VERSION_M(?:AJ|IN)OR\s+(\d+)", path.read_text())
            return int(major), int(minor)
    sys.exit("none of these folders holds hip/hip_version.h")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="include folders, such as /opt/rocm/include")
    parser.add_argument("--record", action="store_true", help="the folders are CUDA's: record its signatures")
    arguments = parser.parse_args()
    rules = target_named("hip").rules
    if arguments.record:
        record(arguments.folders, rules)
        return 0
    result = audit(arguments.folders, rules)
    for problem in result.problems:
        print(problem)
    print(
        f"{result.names_checked} names and {result.calls_checked} calls checked, {len(result.problems)} problems"
    )
    return bool(result.problems)


if __name__ == "__main__":
    sys.exit(main())
