"""Record NVIDIA's results, with no GPU: `python -m tests.conformance.record [GROUP...]`. It needs nvcc and nvdisasm.

A result is what nvcc folds a call with constant operands to. Failing that, it is what NVIDIA's headers compute on the
host, where they can. The rest is None.
"""

import hashlib
import json
import lzma
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path

from tests.conformance import programs
from tests.conformance.cases import GROUPS, THREAD_LOCAL
from tests.conformance.operands import FORMATS, THREADS
from translator.cuda.intrinsics import Trait, expand, names_with

RECORD = Path(__file__).with_name("recorded.json.xz")
OPERANDS_DIGEST = hashlib.sha256(programs.INPUT).hexdigest()

_FOLDED_THREADS = range(0, THREADS, 3)
_INSTRUCTION = re.compile(r"/\*[0-9a-f]+\*/\s+(@\S+ )?(\S+) ?(.*?) ?;|^(\.L\w+):", re.MULTILINE)
_DEVICE_ONLY = names_with(Trait.DEVICE_ONLY) | {"fdividef", *expand("{rhypot,norm3d,rnorm3d}{,f}")}
_MOVES = {"MOV": 1, "UMOV": 1, "IMAD.MOV.U32": 3}
"""The operand that each copies."""


def _stored_constants(sass):
    """Return the constant that a kernel's machine code stores in each slot, or None where it computes the value."""
    known, stores = {}, defaultdict(list)
    for guard, opcode, text, label in _INSTRUCTION.findall(sass):
        operands = text.replace(".reuse", "").split(", ")
        known |= {"RZ": 0, "URZ": 0}
        register = re.fullmatch(r"(U?R)(\d+)", operands[1 if opcode.startswith("STG") else 0] if text else "")
        pair = [register[0], f"{register[1]}{int(register[2]) + 1}"] if register else ["RZ", "RZ"]
        if opcode.startswith("STG"):
            offset, (low, high) = re.search(r"\+(0x\w+)", operands[0]), map(known.get, pair)
            value = None if guard or None in (low, high) else high << 32 | low
            stores[int(offset[1], 16) // 8 if offset else 0].append(value)
        elif opcode in _MOVES and not guard:
            source = operands[_MOVES[opcode]]
            known[operands[0]] = int(source, 16) % 2**32 if re.match("-?0x", source) else known.get(source)
        elif opcode == "CS2R" and operands[1] == "SRZ" and not guard:
            known |= dict.fromkeys(pair, 0)
        elif register:
            known |= dict.fromkeys(pair, None)  # It may write both.
        elif label or opcode.startswith("CALL"):
            known = {}
        else:
            known |= dict.fromkeys(operands[1:2], None)  # The first result was a predicate.
    return {slot: values[0] for slot, values in stores.items() if len(values) == 1}


def folded(cases, work):
    (work / "fold.cu").write_text(programs.with_constants(cases, _FOLDED_THREADS))
    subprocess.run(["nvcc", "-w", "-arch=sm_86", "-cubin", "fold.cu"], cwd=work, check=True)
    listing = subprocess.check_output(["nvdisasm", "-c", "fold.cubin"], cwd=work, text=True)
    _, *parts = re.split(r"^\.text\.fold_(\d+):", listing, flags=re.MULTILINE)
    return {
        cases[int(n)].name: _stored_constants(sass) for n, sass in zip(parts[::2], parts[1::2], strict=True)
    }


def _runs_on_host(group, case):
    if group == "mathematics" and case.result not in FORMATS:
        return False  # Out of range, lrint and its kin are the CPU's.
    words = set(re.findall(r"\w+", case.code))
    return group in ("half", "bfloat16", "mathematics") and words.isdisjoint(_DEVICE_ONLY)


def on_host(cases, work):
    (work / "host.cu").write_text(programs.on_host(cases))
    subprocess.run(["nvcc", "-w", "host.cu"], cwd=work, check=True)
    return programs.results(cases, subprocess.check_output([work / "a.out"], input=programs.INPUT))


def results_of(group):
    cases = GROUPS[group]
    with tempfile.TemporaryDirectory() as work:
        constants = folded(cases, Path(work))
        hosted = on_host([case for case in cases if _runs_on_host(group, case)], Path(work))
    rows = {case.name: hosted.get(case.name, [None] * THREADS) for case in cases}
    for name, row in rows.items():
        for thread, value in constants[name].items():
            row[thread] = row[thread] if value is None else value
    return rows


@cache
def recorded():
    """Return the results of each case of each group."""
    record = json.loads(lzma.decompress(RECORD.read_bytes()))
    assert record["operands"] == OPERANDS_DIGEST, "the operands have changed: record again"
    return record["results"]


def main():
    compiler = subprocess.check_output(["nvcc", "--version"], text=True).splitlines()[-2]
    results = (recorded() if sys.argv[1:] else {}) | {g: results_of(g) for g in sys.argv[1:] or THREAD_LOCAL}
    record = {"compiler": compiler, "operands": OPERANDS_DIGEST, "results": results}
    RECORD.write_bytes(lzma.compress(json.dumps(record, separators=(",", ":")).encode()))


if __name__ == "__main__":
    main()
