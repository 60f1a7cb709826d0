"""Make small wrong edits to the corpus's HIP translations, and count how many `verify --sanitize` catches.

python scripts/mutation_test.py [--count 240] [--seed 0] [PROGRAM...]
"""

import argparse
import random
import re
import sys
import tempfile
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path

from translator import translate_tree, verify
from translator.source.file import SourceFile
from translator.syntax.file import FileSyntax
from translator.verification.verdict import Outcome

CORPUS = Path(__file__).resolve().parents[1] / "corpus"
HARMLESS = Path(__file__).with_name("harmless_mutants.toml")
GOAL = 0.95
_SECONDS = 20

_OPERATORS = {"+": "-", "-": "+", "*": "+", "/": "*", "%": "/", "<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_OPERATORS |= {"==": "!=", "!=": "==", "&&": "||", "||": "&&", "+=": "-=", "*=": "+=", "&": "|", "^": "|"}
_ARGUMENT = r"(?:[^(),;]|\((?:[^()]|\([^()]*\))*\))+"
_ARGUMENTS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_DEVICE_EDITS = {
    "operator": (
        rf"(?<= )(?:{'|'.join(map(re.escape, _OPERATORS))})(?= )",
        lambda found: _OPERATORS[found[0]],
    ),
    "index": (r"(?<=[\w\]])\[([^\[\]]*[a-z][^\[\]]*)\]", r"[(\1) ^ 1]"),
    "constant": (r"(?<![\w.])\d+(?=(?:\.\d*)?[uUfFlL]*(?![\w.]))", lambda found: str(int(found[0]) + 1)),
    "barrier": (r"(?:__syncthreads|uncuda::syncwarp|\w+\.sync|__threadfence\w*)\([^()]*\)(?=;)", "(void)0"),
    "atomic": (
        rf"\batomicAdd\w*\(({_ARGUMENT}),({_ARGUMENT})\)",
        r"[](auto *to, auto more) { auto old = *to; *to = old + more; return old; }(\1,\2)",
    ),
}
_HOST_EDITS = {
    "wait": (rf"\bhip(?:StreamWaitEvent|(?:Stream|Event|Device)Synchronize){_ARGUMENTS}", "hipSuccess"),
    "memset": (rf"\bhipMemset\w*{_ARGUMENTS}", "hipSuccess"),
}


@dataclass(frozen=True)
class Mutant:
    kind: str
    program: str
    file: str
    start: int
    end: int
    replacement: str
    name: str
    """The program and the line, with the edited text in «»."""


def mutants_of(program: str, file: str, text: str) -> Iterator[Mutant]:
    syntax = FileSyntax(SourceFile(file, text))
    code = re.sub(r'//.*|"(?:\\.|[^"\\\n])*"|^ *#.*', lambda found: " " * len(found[0]), text, flags=re.M)
    bodies = [
        syntax.span(range(function.body, function.end + 1))
        for function in syntax.outline.functions
        if function.body is not None and function.declared.specifiers & {"__global__", "__device__"}
    ]
    for edits, spans in ((_DEVICE_EDITS, bodies), (_HOST_EDITS, [(0, len(text))])):
        for kind, (pattern, edit) in edits.items():
            for found in chain.from_iterable(re.compile(pattern).finditer(code, *span) for span in spans):
                start, end = found.span()
                before, after = text[:start].rpartition("\n")[2], text[end:].partition("\n")[0]
                name = f"{program}, {kind}: {before.lstrip()}«{found[0]}»{after.partition('//')[0].rstrip()}"
                replacement = edit(found) if callable(edit) else found.expand(str(edit))
                yield Mutant(kind, program, file, start, end, replacement, name)


def drawn(mutants: Sequence[Mutant], seed: int) -> list[Mutant]:
    """Shuffle the mutants, and let the kinds take turns for as long as each lasts."""
    by_kind = defaultdict(list)
    for mutant in random.Random(seed).sample(mutants, len(mutants)):
        by_kind[mutant.kind].append(mutant)
    return [mutant for turn in zip_longest(*by_kind.values()) for mutant in turn if mutant]


def outcome_of(program: str, work: Path) -> tuple[Outcome, str]:
    verdict = verify(
        CORPUS / program,
        "hip",
        translated=work / program,
        sanitize=True,
        vendor_compiler=False,
        timeout=_SECONDS,
    )
    return verdict.outcome, verdict.detail


def run(programs: Sequence[str], count: int, seed: int, harmless: Mapping[str, str]) -> Counter[str]:
    """Return the numbers of mutants that were `caught`, `harmless` and `missed`, and of `false alarms`."""
    totals, mutants = Counter[str](), list[Mutant]()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        for program in programs:
            result = translate_tree(CORPUS / program, "hip", work / program)
            outcome, detail = outcome_of(program, work)
            if outcome is not Outcome.SAME:
                totals["false alarms"] += 1
                print(f"false alarm: {program}, unedited: {detail}", flush=True)
                continue
            for file in sorted(result.paths.values()):
                mutants += mutants_of(program, file, result.files[file]) if "uncuda/" not in file else ()
        for mutant in drawn(mutants, seed):
            if totals.total() - totals["false alarms"] == count:
                break
            path = work / mutant.program / mutant.file
            text = path.read_text()
            path.write_text(text[: mutant.start] + mutant.replacement + text[mutant.end :])
            outcome, detail = outcome_of(mutant.program, work)
            path.write_text(text)
            if outcome is not Outcome.DID_NOT_BUILD:
                survivor = "harmless" if mutant.name in harmless else "missed"
                fate = "caught" if outcome is Outcome.DIFFERENT else survivor
                totals[fate] += 1
                print(f"{fate}: {mutant.name}", flush=True)
    return totals


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", metavar="PROGRAM", help="names in corpus/; by default all")
    parser.add_argument("--count", type=int, default=240, help="how many mutants that compile to try")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    known = sorted(path.name for path in CORPUS.iterdir() if path.is_dir())
    if unknown := set(options.programs) - set(known):
        parser.error(f"not in the corpus: {', '.join(sorted(unknown))}")
    totals = run(options.programs or known, options.count, options.seed, tomllib.loads(HARMLESS.read_text()))
    wrong = totals["caught"] + totals["missed"]
    print(
        f"{totals['caught']} of {wrong} wrong edits were caught; {totals['harmless']} more keep the meaning."
    )
    print(f"False alarms on unedited programs: {totals['false alarms']}.")
    return int(not wrong or totals["caught"] < GOAL * wrong or totals["false alarms"] > 0)


if __name__ == "__main__":
    sys.exit(main())
