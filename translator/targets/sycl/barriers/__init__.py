"""Make all work-items of a group reach each barrier, as SYCL demands, or say why that cannot be done."""

from collections import deque
from collections.abc import Iterator
from functools import partial

from translator.cuda.intrinsics import Op, names_of
from translator.rewrite.changes import Change
from translator.rewrite.hazards.barriers import Barriers
from translator.rewrite.hazards.bodies import Bodies
from translator.source.codes import Code
from translator.syntax.outline import Function
from translator.syntax.statements import LOOPS, Statement, escaping_jumps
from translator.targets.portable.divergence import FileDivergence
from translator.targets.sycl.barriers.function import predicate_function
from translator.targets.sycl.barriers.plan import CannotPredicate, Plan
from translator.targets.sycl.file_analysis import FileAnalysis


def predicate_divergent_barriers(analysis: FileAnalysis) -> Iterator[Change]:
    """Before a barrier, `if (t >= n) return;` becomes `bool active = true; if (active && t >= n) active = false;`."""
    if not analysis.device_functions and not analysis.context.names.device_lambdas:
        return
    context, bodies = analysis.context, Bodies(analysis.context, analysis.graph)
    barriers = Barriers(bodies)
    functions = [f for f in bodies.functions if barriers.waits(f) and not _is_straight(analysis, barriers, f)]
    divergence = FileDivergence(bodies, functions, barriers.places)
    for function in divergence.too_deep:
        message = "these statements are nested too deeply to follow their barriers. Split the function."
        yield context.finding(function.declared.index, Code.LIMIT, message)
    plans = divergence.solve(partial(_bears_on_barrier, barriers, divergence))

    changes, joined, waiting = dict[Function, list[Change]](), set[Function](), deque(plans)
    while waiting:
        function = waiting.popleft()
        plan = Plan(analysis, barriers, divergence, function, plans[function])
        try:
            predicate_function(plan, is_joined=function in joined)
        except CannotPredicate as error:
            message = (
                f"only some threads may reach a barrier here, which SYCL forbids, and uncuda cannot bring the others "
                f"along because {error}. Let all threads reach it, and guard the work around it."
            )
            changes[function] = [context.finding(error.index, Code.DIVERGENT, message)]
            continue
        changes[function] = plan.merged()
        waiting += sorted((one for one in plan.joined - joined if one in plans), key=lambda one: -one.start)
        joined |= plan.joined
    for found in changes.values():
        yield from found


def _bears_on_barrier(
    barriers: Barriers, divergence: FileDivergence, function: Function, statement: Statement
) -> bool:
    """Return whether a statement holds a barrier, or a jump that may pass one."""
    if barriers.within(statement.run):
        return True
    jumps = {jump.kind for jump in escaping_jumps(statement)}
    around = (one for one in divergence.statements[function].walk() if statement.first in one.run)
    is_ahead = "goto" in jumps or ("return" in jumps and barriers.within(range(statement.last, function.end)))
    return bool(jumps) and bool(
        is_ahead or any(one.kind in LOOPS and barriers.within(one.run) for one in around)
    )


def _is_straight(analysis: FileAnalysis, barriers: Barriers, function: Function) -> bool:
    """Return whether a kernel gets to each of its barriers with no branch or jump, which saves the analysis."""
    context, body = analysis.context, function.body or 0
    places = barriers.within(range(body, function.end))
    is_plain = all(
        context.texts[at] in names_of(Op.BARRIER)
        and context.texts[at - 1] in (";", "}")
        and context.syntax.brackets.enclosing(at) == body
        for at in places
    )
    before = set(context.texts[body : places[-1]]) if is_plain else set()
    may_jump = (
        not context.view.expand(before & context.view.macro_names)
        .union(before)
        .isdisjoint(("return", "goto"))
    )
    may_jump = may_jump or context.tokens.has_within("goto", range(body, function.end))
    return is_plain and not may_jump and function.declared.name in analysis.graph.kernels
