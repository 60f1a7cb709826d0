"""Threads that meet at a barrier or a warp call from two places in the code. Only NVIDIA's GPUs pair those up.

if (t < 64) { __syncthreads(); use(); } else { fill(); __syncthreads(); }   ->   a diagnostic at the second
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from translator.cuda.intrinsics import Scope
from translator.rewrite.changes import Finding
from translator.rewrite.context import Context
from translator.rewrite.hazards.barriers import BARRIERS, Barriers
from translator.rewrite.hazards.bodies import Bodies
from translator.rewrite.hazards.doubts import is_constant_in
from translator.rewrite.hazards.forks import Fork, find_forks, find_separate_branches
from translator.rewrite.hazards.warp_calls import TILES, WarpCalls
from translator.rewrite.hazards.warps import TAKES_A_MASK, depends_on_lane
from translator.source.codes import Code
from translator.source.tokens import is_word, within
from translator.syntax.keywords import ASM_KEYWORDS
from translator.syntax.outline import Declared, Function, Kind
from translator.syntax.statements import Statement
from translator.targets.portable.divergence import FileDivergence

_BARRIER_SIGNS = BARRIERS | ASM_KEYWORDS | {"sync"}
_BARRIER_MESSAGE = (
    "threads may take different paths here, and each path has its own barrier. Only NVIDIA's GPUs are sure to pair "
    "those up. Put one barrier between two branches: the work before it, and the work after."
)
_DESTRUCTOR_MESSAGE = (
    "this variable's destructor waits for other threads, and they may leave its block by different ways. Only NVIDIA's "
    "GPUs are sure to pair those up. Let all threads reach the end of the block."
)


class _Meeting(NamedTuple):
    fork: Fork
    first: Sequence[int]
    second: Sequence[int]
    """The calls on each path."""

    def finding(self, context: Context, code: Code, message: str) -> Finding:
        return context.finding(
            self.second[0], code, _DESTRUCTOR_MESSAGE if self.fork.kind == "destructor" else message
        )


def warn_of_split_barriers(context: Context) -> Iterator[Finding]:
    """Warn of two paths that each have a barrier, for a target that leaves barriers where they are."""
    for _, meeting in _barrier_meetings(context):
        yield meeting.finding(context, Code.BEHAVES_DIFFERENTLY, _BARRIER_MESSAGE)


def refuse_split_barriers(
    context: Context,
    but_for: frozenset[str] = frozenset(),
    can_pair: Callable[[Context, Barriers, Statement], bool] = lambda *_: False,
) -> Iterator[Finding]:
    """Refuse two paths whose barriers must pair up, for a target that runs one path and then the other.

    `but_for` are the kinds of fork that the target translates or refuses by itself, and `can_pair` picks the
    branches that it translates.
    """
    for barriers, meeting in _barrier_meetings(context):
        fork, first, second = meeting
        follows = _has_work(context, barriers, range(first[0], fork.first.stop))
        precedes = _has_work(context, barriers, range(fork.second.start, second[-1] + 1))
        if (
            follows
            and precedes
            and fork.kind not in but_for
            and not can_pair(context, barriers, fork.statement)
        ):
            yield meeting.finding(
                context, Code.BEHAVES_DIFFERENTLY if fork.other else Code.DIVERGENT, _BARRIER_MESSAGE
            )


def report_split_warp_calls(context: Context) -> Iterator[Finding]:
    """Report `if (lane) x = sum(x); else sum(0);` where `sum` shuffles: an error if lanes surely part, else a warning."""
    if not _may_hold(context, TAKES_A_MASK | TILES):
        return
    bodies = Bodies(context, context.device_graph)
    calls, found = WarpCalls(bodies), dict[int, Finding]()
    for meeting in _meetings(bodies, calls, Scope.WARP, calls.may_meet):
        fork, first, second = meeting
        is_named = second[0] in calls.named and any(at in calls.named for at in first)
        is_certain = is_named and fork.kind == "else" and depends_on_lane(context, fork.condition)
        name = context.texts[second[0]]
        message = (
            f"{name if is_word(name) else 'this object'}: the lanes of a warp {'' if is_certain else 'may '}call it "
            "from two branches, and on other GPUs they cannot meet there. Choose the operands in the branches, and "
            "make one call after them."
        )
        if is_certain or second[0] not in found:
            code = Code.NEEDS_REWORK if is_certain else Code.BEHAVES_DIFFERENTLY
            found[second[0]] = meeting.finding(context, code, message)
    yield from found.values()


def _may_hold(context: Context, signs: frozenset[str]) -> bool:
    may_fork = any(map(context.syntax.is_used, context.tokens.find("if", "switch", "?")))
    return may_fork and any(not facts.words.isdisjoint(signs) for facts in context.view.facts)


def _barrier_meetings(context: Context) -> Iterator[tuple[Barriers, _Meeting]]:
    if _may_hold(context, _BARRIER_SIGNS):
        bodies = Bodies(context, context.device_graph)
        barriers = Barriers(bodies)
        yield from ((barriers, one) for one in _meetings(bodies, barriers, Scope.BLOCK, lambda a, b: True))


def _launches(bodies: Bodies, index: int) -> bool:
    """Return whether a token is a macro with which the host launches a kernel, whose barriers and warp calls are its own."""
    context = bodies.context
    words = context.view.expand([context.texts[index]])
    return not context.names.runs_on_device(index) and not words.isdisjoint(bodies.graph.kernels)


def _meetings(
    bodies: Bodies, calls: Barriers, scope: Scope, are_alike: Callable[[int, int], bool]
) -> Iterator[_Meeting]:
    """Yield the forks at which threads may part, and whose two paths make a call of the same kind."""
    syntax, places = bodies.context.syntax, [at for at in calls.places if not _launches(bodies, at)]
    macros = (
        Function(
            Declared(m.name, Kind.MACRO, m.body.start, ()),
            m.body.start,
            m.directive.operand.start,
            m.body.start,
            m.body.stop,
        )
        for m in syntax.macros.values()
    )
    every = (*syntax.outline.functions, *bodies.lambdas.values(), *macros)
    functions = [one for one in every if one.body and within(places, range(one.body, one.end))]
    divergence, found = FileDivergence(bodies, functions, places, scope), []
    for function, body in divergence.statements.items():
        separate = find_separate_branches(bodies.context, body, calls.within(body.run))
        for fork in (*find_forks(bodies.context, body, calls), *separate):
            first, second = (
                bodies.outside_lambdas(within(places, run), run) for run in (fork.first, fork.second)
            )
            if second := [call for call in second if any(are_alike(other, call) for other in first)]:
                found.append((function, _Meeting(fork, first, second)))
    yield from _where_threads_part(divergence, found)


def _where_threads_part(
    divergence: FileDivergence, found: list[tuple[Function, _Meeting]]
) -> Iterator[_Meeting]:
    """Two `if`s that are apart count only if tokens show that both vary. Correct code has many that are in doubt."""
    forking = {meeting.fork.statement for _, meeting in found if not meeting.fork.other}
    known = divergence.solve(lambda _, statement: statement in forking) if forking else {}
    reported = set[int]()
    for function, meeting in sorted(found, key=lambda one: one[1].fork.other is not None):
        fork = meeting.fork
        if fork.other:
            both = {fork.statement, fork.other}
            parts = meeting.second[0] not in reported and both <= divergence.plainly_varying[function].varying
        elif fork.kind == "?":
            parts = fork.condition in known[function].varying_choices
        else:
            parts = fork.statement in known[function].varying
        if parts:
            reported.add(meeting.second[0])
            yield meeting


def _has_work(context: Context, barriers: Barriers, run: range) -> bool:
    """Return whether a run does anything but wait and leave."""
    waits = {
        at for place in filter(barriers.is_plain, barriers.within(run)) for at in range(place - 2, place + 3)
    }
    tests = {
        at for keyword in context.tokens.find_within("if", run) for at in _constant_test(context, keyword)
    }
    words = (context.texts[at] for at in run if at not in waits and at not in tests)
    return any(is_word(word) and word not in ("return", "break", "continue", "else") for word in words)


def _constant_test(context: Context, keyword: int) -> range:
    """Return `if (...)` if it names only the function's compile-time constants, and else an empty run."""
    syntax, function = context.syntax, context.syntax.function_at(keyword)
    opener = keyword + 1 + (context.texts[keyword + 1] == "constexpr")
    test = range(opener, syntax.brackets.after(opener))
    names = filter(is_word, context.texts[test.start : test.stop])
    is_constant = function is not None and all(is_constant_in(syntax, name, function) for name in names)
    is_plain = not any(context.texts[at] == "[" or context.expressions.call(at) for at in test)
    return range(keyword, test.stop) if is_constant and is_plain else range(0)
