"""Make all work-items of a group reach each barrier, as SYCL demands, or say why that cannot be done."""

from collections import defaultdict, deque
from collections.abc import Iterator

from translator.cuda.intrinsics import Op, names_of
from translator.rewrite.changes import Change
from translator.rewrite.hazards.barriers import Barriers
from translator.rewrite.hazards.uniformity import Sources, Uniformity
from translator.source.codes import Code
from translator.syntax.declarations import parameter_names
from translator.syntax.outline import Function
from translator.syntax.statements import Statement, TooDeep, read_statement
from translator.targets.sycl.barriers.function import predicate_function
from translator.targets.sycl.barriers.plan import CannotPredicate, Plan
from translator.targets.sycl.file_analysis import FileAnalysis


def predicate_divergent_barriers(analysis: FileAnalysis) -> Iterator[Change]:
    """Before a barrier, `if (t >= n) return;` becomes `bool active = true; if (active && t >= n) active = false;`."""
    context, barriers = analysis.context, Barriers(analysis.context, analysis.graph)
    if not analysis.device_functions or not barriers.places:
        return
    plans, varying = dict[Function, tuple[Statement, Uniformity]](), defaultdict[str, set[int]](set)
    sources = Sources(context, analysis.graph)
    for function in reversed(analysis.device_functions):  # Callers mostly come after what they call.
        if barriers.within(range(function.body or 0, function.end)) and not _is_straight(
            analysis, barriers, function
        ):
            try:
                body = read_statement(context.syntax.brackets, function.body or 0, function.end)
            except TooDeep:
                message = (
                    "these statements are nested too deeply to follow their barriers. Split the function."
                )
                yield context.finding(function.declared.index, Code.LIMIT, message)
                continue
            uniformity = Uniformity(
                sources, body, _named(analysis, function, varying[function.declared.name])
            )
            for callee, positions in uniformity.varying_arguments.items():
                varying[callee] |= positions
            plans[function] = body, uniformity

    changes, joined, waiting = dict[Function, list[Change]](), set[Function](), deque(plans)
    while waiting:
        function = waiting.popleft()
        plan = Plan(analysis, barriers, function, *plans[function])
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
    return is_plain and not may_jump and function.declared.name in analysis.graph.kernels


def _named(analysis: FileAnalysis, function: Function, positions: set[int]) -> Iterator[str]:
    """Yield the names of the parameters at these positions."""
    names = parameter_names(analysis.context.syntax.brackets, function.parameters)
    return (name for position, name in enumerate(names) if position in positions)
