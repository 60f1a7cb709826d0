"""Whether a variable escapes, in its own function or in those to which it is lent, whatever their files.

void put(const int &n) { (int &)n = 1; }    const int *find(const int &n) { return &n; }   ->   both let `n` escape
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from translator.analysis.project import Project
from translator.rewrite.context import Context
from translator.rewrite.hazards.bodies import Bodies
from translator.rewrite.hazards.escapes import Loan, Way, ways_out
from translator.rewrite.hazards.inert import is_inert_macro
from translator.rewrite.hazards.macro_writes import changed_by_macro
from translator.rewrite.hazards.operands import decays, leaves_the_object, same_object
from translator.rewrite.hazards.references import may_be_reference
from translator.rewrite.job import Job
from translator.source.tokens import is_word
from translator.syntax.declarations import parameters
from translator.syntax.outline import Function

_MOST_FILES = 32
_MOST_LOANS = 32
"""A variable that is lent further is taken to escape. In a library of vectors, each overload leads to all others."""
_MUTABLE = frozenset({"mutable"})
_LENDS_MEMBERS = frozenset({"this", "const_cast", "&"})


class Loans:
    def __init__(self, bodies: Bodies) -> None:
        self._bodies, self._context = bodies, bodies.context
        self._onward: dict[Loan, set[Way]] = {}

    def escapes(self, index: int) -> bool:
        """Return whether this use of a thread's own variable lets other code, or another name, change it."""
        context, expressions = self._context, self._context.expressions
        if (found := self._bodies.declaration_of(index)) is None:
            return False
        declaration, one = found
        whole = expressions.selected(index)
        if "__shared__" in declaration.words or one.name == index or (one.is_pointer and len(whole) > 1):
            return False
        if one.is_const and not self._may_be_mutable(index):
            # Whoever lent a `const &` follows it. A temporary has nobody to do so.
            is_cast = one.is_reference and any(map(self._is_cast, same_object(self._bodies, whole)))
            return is_cast and self._leads_out(ways_out(self._bodies, whole))
        return (
            decays(self._bodies, whole, one.rank)
            or (one.is_reference and one.initialized_by != "")
            or (len(whole) > 1 and expressions.is_called(whole[-1]))
            or (not one.is_pointer and _is_in_target(context, index))
            or self._leads_out(ways_out(self._bodies, whole))
        )

    def changed_by_macros(self, run: range) -> Iterator[str]:
        """Yield the variables that the macros of a run may declare or change, or that they stand for and let escape."""
        context, view = self._context, self._context.view
        for name in view.macro_names.intersection(context.texts[run.start : run.stop]):
            if is_inert_macro(self._bodies.graph, name):
                continue
            words = view.expand([name])
            may_be_variable = "[" not in words and any(is_word(word) for word in words - view.macro_names)
            for at in context.tokens.find_within(name, run):
                call = context.expressions.call(at)
                whole = range(at, context.expressions.selected(call.closer if call else at).stop)
                is_changed = may_be_variable and (
                    context.expressions.is_assigned(whole) or self._leads_out(ways_out(self._bodies, whole))
                )
                yield from changed_by_macro(self._bodies, at, run, is_changed)

    def _is_cast(self, run: range) -> bool:
        return (
            self._context.texts[run.start] in ("(", "const_cast") or self._context.texts[run.start - 2] == ")"
        )

    def _may_be_mutable(self, index: int) -> bool:
        return self._bodies.object_type(index) is not None and self._context.view.mentions(_MUTABLE)

    def _leads_out(self, ways: Iterable[Way]) -> bool:
        """Return whether some way cannot be followed, or there are too many to follow."""
        seen = _until_lost(ways)
        waiting = list(seen)
        while waiting and not _are_lost(seen):
            waiting += (fresh := self._after(waiting.pop()) - seen)
            seen |= fresh
        return _are_lost(seen)

    def _after(self, loan: Way) -> set[Way]:
        if loan is None:
            return set()
        job, owner = self._context.job, self
        if loan.path != self._context.source.path:
            owner = job.project.shared("loans", _MOST_FILES, loan.path, partial(_loans_of, job, loan.path))
        if loan not in owner._onward:
            owner._onward[loan] = _until_lost(owner._within(loan))
        return owner._onward[loan]

    def _within(self, loan: Loan) -> Iterator[Way]:
        """Yield the ways out of the functions of this file that have a parameter on loan."""
        syntax = self._context.syntax
        same = [
            one
            for one in syntax.outline.functions
            if one.body and one.declared.name == loan.name
            if " ".join(syntax.texts[one.parameters : syntax.brackets.after(one.parameters)])
            == loan.parameter_list
        ]
        yield from [None] * (not same)
        for function in same:
            taken = parameters(syntax.brackets, function.parameters)[loan.position :][:1]
            for declaration, one in ((each, one) for each in taken for one in each.declarators):
                if one.is_reference or may_be_reference(self._context, declaration.words, one.name):
                    yield from self._of_parameter(function, one.name, one.is_reference)

    def _of_parameter(self, function: Function, name: int, is_const: bool) -> Iterator[Way]:
        context, bodies, expressions = self._context, self._bodies, self._context.expressions
        run = range(context.syntax.brackets.after(function.parameters), function.end)
        for at in filter(expressions.is_unqualified, context.tokens.find_within(context.texts[name], run)):
            whole, may_change = expressions.selected(at), not is_const or self._may_be_mutable(at)
            if leaves_the_object(bodies, whole) or (
                at < (function.body or 0) and context.texts[at + 1] in "({"
            ):
                continue
            if len(whole) > 1 and expressions.is_called(whole[-1]):
                methods = bodies.graph.definitions(context.texts[whole[-1]])
                yield from [None] * (may_change or any(one.words & _LENDS_MEMBERS for one in methods))
            elif decays(bodies, whole, 0) or (may_change and expressions.is_assigned(whole)):
                yield None
            else:
                yield from ways_out(bodies, whole)
        yield from [None] * (context.texts[name] in self.changed_by_macros(run))


def _are_lost(ways: set[Way]) -> bool:
    return None in ways or len(ways) > _MOST_LOANS


def _until_lost(ways: Iterable[Way]) -> set[Way]:
    """Collect ways, but only until it is clear that the variable escapes."""
    found = set[Way]()
    for way in ways:
        found.add(way)
        if _are_lost(found):
            break
    return found


def _is_in_target(context: Context, index: int) -> bool:
    """Return whether a token is directly within parentheses that are assigned to, as in `AT(n) = 1`."""
    opener = context.syntax.brackets.enclosing(index)
    if opener is None or context.texts[opener] != "(":
        return False
    around = range(opener, context.syntax.brackets.after(opener))
    starts_next = context.texts[around.stop] in ("++", "--") and is_word(context.texts[around.stop + 1])
    return context.expressions.is_assigned(around) and not starts_next


def _loans_of(job: Job, path: str, project: Project) -> Loans:
    job = replace(job.watched(project.reads), project=project)
    context = Context(job, job.texts[path])
    return Loans(Bodies(context, context.device_graph))
