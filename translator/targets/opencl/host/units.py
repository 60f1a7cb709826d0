"""What the unit step found, as one file sees it."""

from translator.rewrite.context import Context
from translator.targets.opencl.facts import UnitFacts

KERNELS = "uncuda/kernels.hpp"


def facts_around(context: Context) -> list[UnitFacts]:
    """Return the facts of each compiled file that this file is part of."""
    paths = sorted(context.job.project.graph.above(context.source.path))
    return [facts for path in paths if isinstance(facts := context.job.unit_facts.get(path), UnitFacts)]
