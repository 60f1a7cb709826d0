"""What CUDA's names become in a file that a C compiler reads."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from translator.analysis.project import Project
from translator.analysis.view import View
from translator.rewrite.c_interface import HEADER
from translator.rewrite.c_interface.declarations import declarations
from translator.rewrite.job import Job
from translator.rewrite.support import is_support_header, snake_case
from translator.rewrite.uses import Use
from translator.rules.model import Action, Rule
from translator.rules.table import RuleTable
from translator.syntax.arms import Arm
from translator.syntax.file import FileSyntax

_PREFIX = re.compile(r"(?i:cuda|cu)_?")
_CXX = re.compile(r"::|_cast<|nullptr")
_CXX_MACROS = frozenset({"__cplusplus", "__CUDACC__", "__NVCC__", "__CUDA_ARCH__", "__HIPCC__"})


def c_units(project: Project, view: View) -> list[str]:
    """Return the C files that hold or include a file."""
    return [unit for unit in view.units if unit.endswith(".c") and not project.view(unit).is_nvcc_code]


def is_hidden_from_c(syntax: FileSyntax, offset: int) -> bool:
    """Return whether an offset lies under `#ifdef __cplusplus` or its like."""

    def needs_cxx(arm: Arm, is_negated: bool) -> bool:
        run = arm.directive.operand if arm.directive else range(0)
        words = syntax.texts[run.start : run.stop]
        has_not = "!" in words or (arm.directive is not None and arm.directive.kind == "ifndef")
        joiner = "&&" if is_negated else "||"
        is_alone = joiner not in words or set(words) - _CXX_MACROS <= {"defined", "(", ")", "!", joiner}
        if "defined" not in words and not {"<", "<=", "=="}.isdisjoint(words):
            has_not = True  # It holds where the macro is undefined.
        return not _CXX_MACROS.isdisjoint(words) and has_not == is_negated and is_alone

    arm: Arm | None = syntax.arms.at(offset)
    while arm is not None:
        if needs_cxx(arm, False) or (arm.previous and needs_cxx(arm.previous, True)):
            return True
        arm = arm.parent
    return False


def host_rules(name: str, table: RuleTable, features: frozenset[str]) -> list[Rule]:
    """Return the rules that translate a name in host code."""
    enabled = (rule for rule in table[name] if rule.is_enabled(features) and "device" not in rule.where)
    return list(takewhile(lambda rule: rule.action is not Action.REFUSE, enabled))


def goes_through_interface(name: str, table: RuleTable, features: frozenset[str]) -> bool:
    """Return whether a name's translation is C++, and the C interface has it. An enumerator goes with its type."""
    rules = host_rules(name, table, features)
    texts = (part for rule in rules for part in rule.replacement if isinstance(part, str))
    needs_support = any(
        is_support_header(one) and one.endswith(".hpp") for rule in rules for one in rule.needs
    )
    if not (needs_support or any(map(_CXX.search, texts))) or name not in declarations():
        return False
    owner = declarations()[name].name
    return owner == name or goes_through_interface(owner, table, features)


def c_name(name: str, rules: Sequence[Rule]) -> str:
    """`cudaMalloc` is `uncuda_malloc`, and `CUBLAS_OP_N` is `UNCUDA_BLAS_OP_N`. A name that is kept stays."""
    if rules and rules[0].action is Action.KEEP:
        return name
    stem = _PREFIX.sub("", name, count=1)
    return f"UNCUDA_{stem}" if name.isupper() else f"uncuda_{snake_case(stem)}"


def use_in_c(job: Job, use: Use) -> Use:
    """Return a use with the rule that gives its name in C."""
    table = job.target.rules
    if use.rules[0].action is Action.REFUSE or not goes_through_interface(use.name, table, job.features):
        return use
    rule = replace(use.rules[0], needs=(HEADER,))
    if rule.action is not Action.KEEP:
        rule = replace(rule, replacement=(c_name(use.name, [rule]),), arguments=None, is_typedef=True)
    return replace(use, rules=(rule,))
