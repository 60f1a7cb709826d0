"""Every intrinsic and PTX instruction gives NVIDIA's results in Triton's interpreter, or is refused at its line."""

import re

import numpy as np
import pytest

from tests.conformance import programs
from tests.conformance.cases import GROUPS
from tests.conformance.operands import THREADS
from tests.conformance.test_conformance import assert_right
from tests.triton.running import interpreted, launch, to_triton, translated

LACKING = re.compile(r"(ilogb|logb|tgamma|remainder|remquo)f?\(")


@pytest.mark.parametrize("group", GROUPS)
def test_each_gives_nvidias_results(group, tmp_path):
    cases = [case for case in GROUPS[group] if not LACKING.match(case.name)]
    module = interpreted(translated(programs.source(cases), tmp_path))
    operands, out = np.frombuffer(programs.INPUT, np.uint64).copy(), np.zeros(len(cases) * THREADS, np.uint64)
    for name in [name for name in vars(module) if re.fullmatch(r"from_\d+", name)]:
        launch(getattr(module, name), THREADS // 128, 128, operands, out)
    assert_right(group, cases, programs.results(cases, out.tobytes()), tmp_path)


def test_the_others_are_refused():
    for case in (case for cases in GROUPS.values() for case in cases if LACKING.match(case.name)):
        [error] = to_triton(programs.source([case])).diagnostics
        assert (error.code, "has no form in Triton" in error.message) == ("UC112", True)
