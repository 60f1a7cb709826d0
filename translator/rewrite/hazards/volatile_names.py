"""Which names in device code stand for volatile memory, however they come by the qualifier."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from translator.analysis.facts import Name
from translator.rewrite.context import Context
from translator.rewrite.hazards.object_uses import constructions, object_calls
from translator.syntax.declarations import parameters
from translator.syntax.declarators import Declaration, Declarator
from translator.syntax.keywords import BUILTIN_TYPES
from translator.syntax.outline import Function, Kind


@dataclass(eq=False)
class Body:
    """A device function with its parameters, or a macro's body."""

    name: str
    run: range
    function: Function | None
    parameters: list[str]
    volatile: set[str] = field(default_factory=set)
    """The names that stand for volatile memory which may be shared, or that point to some."""
    scalars: set[str] = field(default_factory=set)
    """Those of them that are the memory itself, with no subscript or `*`."""
    members: set[str] = field(default_factory=set)
    """Those that count after `.` and `->`."""
    in_global_memory: set[str] = field(default_factory=set)
    generic: set[str] = field(default_factory=set)
    """The parameters that take their type from the caller."""
    references: set[str] = field(default_factory=set)


class VolatileNames:
    def __init__(self, context: Context, functions: list[Function]) -> None:
        self._context, self._texts = context, context.texts
        view = context.view
        declared = [name for word in context.tokens.words for name in view.declarations(word)]
        used = frozenset[str]().union(*(name.words for name in declared))
        volatile = {word for word in used if "volatile" in view.expand([word])}
        self._outer = [
            name
            for name in declared
            if name.kind is not Kind.NAMESPACE and not volatile.isdisjoint(name.words)
        ]
        self.types = {"volatile"}.union(n.name for n in self._outer if n.kind in (Kind.TYPE, Kind.MACRO))
        """`volatile`, and the typedefs and macros that hold it."""
        self.returned = {name.name for name in self._outer if name.kind is Kind.FUNCTION}
        self.escapes: set[int] = set()
        """The calls that hand volatile memory to a template or macro of another file, or to a class's member."""
        self._calls_objects = False
        self.bodies: list[Body] = []
        if self._outer or "volatile" in context.tokens.words:
            self.bodies = [*map(self._of_function, functions), *self._of_macros()]
            self._spread()

    def _of_function(self, function: Function) -> Body:
        run, texts = range(function.parameters, function.end), self._texts
        body = Body(function.declared.name, run, function, [])
        is_kernel = "__global__" in self._context.view.spaces(function.declared.specifiers)
        for parameter in parameters(self._context.syntax.brackets, function.parameters):
            body.parameters.append(name := "".join(texts[one.name] for one in parameter.declarators))
            if is_kernel:
                body.in_global_memory.add(name)
            elif (self._context.view.expand(parameter.words) - {"auto"}).isdisjoint(BUILTIN_TYPES):
                body.generic.add(name)
                body.references.update(name for one in parameter.declarators if one.is_reference)
        return body

    def _of_macros(self) -> Iterator[Body]:
        for macro in self._context.syntax.macros.values():
            if macro.name in self._context.device_graph.mentioned_on_device:
                names = list(macro.parameters or ())
                yield Body(macro.name, macro.body, None, names, generic=set(names))

    def _spread(self) -> None:
        """Follow the qualifier from declarations to aliases, and from arguments to parameters, until it rests."""
        named = defaultdict(list)
        for body in self.bodies:
            named[body.name].append(body)
            self._add_outer(body)
        pending = list(self.bodies)
        while pending:
            body = pending.pop()
            words = set(self._texts[body.run.start : body.run.stop])
            may_be_called = self._calls_objects and "auto" in words  # It may hold a generic lambda.
            if not may_be_called and words.isdisjoint(
                body.volatile | body.members | self.types | self.returned
            ):
                continue
            macros = [one for word in sorted(words) for one in named.get(word, ()) if not one.function]
            for part in (*macros, body):
                self._add_locals(body, part.run)
            for word in filter(self._context.view.declarations, words):
                for at in self._context.tokens.find_within(word, body.run):
                    call = self._context.expressions.call(at)
                    pending += self._pass_on(body, at, word, call.arguments if call else [], named[word])
            for at, arguments in object_calls(self._context, body.run):
                if any(self._is_pointer(body, argument) for argument in arguments):
                    pending += self._pass_on(body, at, "operator()", arguments, named["operator()"])
                    pending += [] if self._calls_objects else self.bodies
                    self._calls_objects = True
            for at, arguments in constructions(self._context, body.run):
                is_declared = any(self._texts[at] in name.scope for name in self._outer)
                if not is_declared and any(self._is_pointer(body, argument) for argument in arguments):
                    self.escapes.add(at)
            for macro in macros:
                if free := body.volatile - macro.volatile - set(macro.parameters):
                    macro.volatile |= free
                    macro.scalars |= free & body.scalars
                    pending.append(macro)

    def _add_outer(self, body: Body) -> None:
        context = self._context
        for name in self._outer:
            if name.kind is not Kind.VARIABLE or not context.tokens.has_within(name.name, body.run):
                continue
            words = context.view.expand(name.words)
            if name.is_member:
                body.members.add(name.name)
            if name.name in body.parameters or context.syntax.declarations.of_name(name.name, body.run):
                continue
            if not (name.is_member or "__shared__" in words):
                body.in_global_memory.add(name.name)
                continue
            body.volatile.add(name.name)
            if not name.rank and (not name.is_member or self._is_own_scalar(body, name)):
                body.scalars.add(name.name)

    def _is_own_scalar(self, body: Body, member: Name) -> bool:
        """Return whether a member is one of the function's class, and neither a pointer nor a bit-field."""
        if not body.function or body.function.declared.scope[-1:] != member.scope[-1:]:
            return False
        found = self._context.syntax.declarations.of_name(member.name, self._context.tokens.code)
        return bool(found) and not any(one.is_pointer or one.initialized_by == ":" for _, one in found)

    def _add_locals(self, body: Body, run: range) -> None:
        texts, view, types = self._texts, self._context.view, self.types
        for keyword in self._context.tokens.find_within("using", run):
            if texts[keyword + 2] == "=" and not types.isdisjoint(
                takewhile(";".__ne__, texts[keyword : run.stop])
            ):
                types.add(texts[keyword + 1])
        for declaration, one in self._declarators(run):
            name, words = texts[one.name], view.expand(declaration.words)
            is_indirect = one.is_pointer or one.is_reference
            is_deduced = "auto" in words or "decltype" in words
            source = declaration.specifiers if "decltype" in words else one.initializer
            if not types.isdisjoint(words) and "typedef" in declaration.words:
                types.add(name)
            elif name in body.in_global_memory or (is_indirect and self.is_global(body, one.initializer)):
                body.in_global_memory.add(name)
            elif is_deduced:
                is_lambdas_parameter = not source and name not in body.parameters
                if is_lambdas_parameter or self._refers(body, source, one.is_reference):
                    body.volatile.add(name)
                    body.scalars.update([name] if one.is_reference else [])
            elif not types.isdisjoint(words) and (is_indirect or "__shared__" in words):
                body.volatile.add(name)
                body.scalars.update([] if one.is_pointer or one.rank else [name])
            elif not (one.rank or (types - {"volatile"}).isdisjoint(declaration.words)):
                body.volatile.add(name)  # A typedef may hide a `*`.

    def _declarators(self, run: range) -> Iterator[tuple[Declaration, Declarator]]:
        named_at, texts = self._context.syntax.declarations.named_at, self._texts
        return filter(None, (named_at(at) for at in run if texts[at].isidentifier()))

    def is_global(self, body: Body, run: range) -> bool:
        """Return whether an address starts from a kernel's parameter or a `__device__` variable."""
        view = self._context.view
        for word in self._texts[run.start : run.stop]:
            is_type = word in BUILTIN_TYPES or word in self.types or word.endswith(("_cast", "_t", "const"))
            if word.isidentifier() and not is_type:
                spaces = {one.space for one in view.variables(word) if not one.function}
                return word in body.in_global_memory or spaces == {"device"}
        return False

    def _refers(self, body: Body, run: range, is_bound: bool) -> bool:
        """Return whether an expression may be a pointer to volatile memory, or is such memory and binds a reference."""
        expressions = self._context.expressions
        for at in run:
            word = self._texts[at]
            is_volatile = word in (body.members if expressions.is_member(at) else body.volatile)
            is_read = word in body.scalars or self._texts[at - 1] == "*"
            if word in self.types or word in self.returned:
                return not self.is_global(body, run)
            if is_volatile and (is_bound or not is_read or expressions.is_addressed(at)):
                return True
        return False

    def _is_pointer(self, body: Body, argument: range) -> bool:
        is_element = argument and self._texts[argument[-1]] == "]" and self._texts[argument.start] != "&"
        return not is_element and self._refers(body, argument, is_bound=False)

    def _pass_on(
        self, body: Body, at: int, called: str, arguments: list[range], callees: list[Body]
    ) -> Iterator[Body]:
        """Mark the generic parameters that a call gives volatile memory, and yield each callee that has changed."""
        for position, argument in enumerate(arguments):
            if not self._refers(body, argument, is_bound=True):
                continue
            if self._is_pointer(body, argument) and self._is_generic_elsewhere(called, position):
                self.escapes.add(at)
            for callee in callees:
                name = "".join(callee.parameters[position : position + 1])
                if name in callee.generic and name not in callee.volatile:
                    callee.volatile.add(name)
                    callee.scalars |= {name} & callee.references
                    yield callee

    def _is_generic_elsewhere(self, name: str, position: int) -> bool:
        view = self._context.view
        if view.is_macro(name):
            macros = (macro for macro in view.declarations(name) if macro.path != view.path)
            return any("[" in macro.words or "*" in macro.words for macro in macros)
        functions = (f for f in self._context.device_graph.definitions(name) if f.path != view.path)
        types = (one.split() for f in functions for one in f.parameter_types[position : position + 1])
        return any((view.expand(one) - {"auto"}).isdisjoint(BUILTIN_TYPES | {"volatile"}) for one in types)
