"""The table through which the host's stubs find their kernels, and the kernels their variables."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from translator.analysis.closure import closure
from translator.analysis.view import View
from translator.cuda.intrinsics import Op
from translator.targets.opencl.facts import Definition, Entry
from translator.targets.opencl.printing.functions import Kernel
from translator.typed.front.clang_type import ClangType
from translator.typed.front.cursor import Cursor
from translator.typed.front.kinds import K, T
from translator.typed.front.sources import Sources
from translator.typed.front.symbols import MACRO_PROBE, Symbols
from translator.typed.ir import nodes as n
from translator.typed.ir.types import Space
from translator.typed.lowering.lambdas import captured
from translator.typed.lowering.state import Unit
from translator.typed.refusal import Refusal

_TEMPLATE_PARAMETERS = (K.TYPE_PARAMETER, K.VALUE_PARAMETER, K.TEMPLATE_PARAMETER)
_HOST_NAMES = {"uncuda_cl::fault": "uncuda::detail::fault", "uncuda_cl::ticks": "uncuda::detail::ticks"}
_SYSTEM_MACRO = re.compile(
    r"\b((L?DBL|FLT|M)_\w+|(U?(INT\w*|L?LONG|SHRT)|[SU]?CHAR|SIZE|RAND)_M(AX|IN)|NULL|NAN|INFINITY)\b"
)
_LAMBDA = re.compile(r"\(lambda at .*?:\d+:\d+\)")
_PLAIN_VALUE = re.compile(r"[\w.+\-*/<>() ]*")


@dataclass
class Linker:
    sources: Sources
    unit: Unit
    symbols: Symbols
    refusals: list[Refusal] = field(default_factory=list)

    def _pattern(self, kernel: Cursor) -> Cursor:
        """Where a kernel is written: its template, unless it is a specialization with a body of its own."""
        body = kernel.body.start if kernel.body else None
        same = (found for found in self.symbols.templates if found.body and found.body.start == body)
        return next((found for found in same if found.name == kernel.name and kernel.template), kernel)

    @cached_property
    def _patterns(self) -> dict[int, Cursor]:
        return {key: self._pattern(kernel) for key, kernel in self.symbols.kernels.items()}

    def _keys(self, kernel: Cursor) -> list[tuple[Cursor, ClangType | int | Cursor]]:
        """The template's parameters that its stub can name, with this instance's arguments."""
        parameters = [
            child for child in self._patterns[kernel.key].children if child.kind in _TEMPLATE_PARAMETERS
        ]
        keys: list[tuple[Cursor, ClangType | int | Cursor | None]] = []
        functions = self._function_arguments(kernel)
        for parameter, argument in zip(parameters, kernel.template_arguments, strict=False):
            is_function = argument is None and parameter.kind == K.VALUE_PARAMETER
            keys.append((parameter, next(functions, None) if is_function else argument))
        return [
            (parameter, argument) for parameter, argument in keys if parameter.name and argument is not None
        ]

    def _function_arguments(self, kernel: Cursor) -> Iterator[Cursor]:
        """Yield the functions among an instance's template arguments, which libclang shows only in its symbol."""
        known = {
            one.symbol.removeprefix("c:"): one
            for one in self.unit.called.values()
            if "global" not in one.annotations
        }
        # A static function's symbol starts with its file, which the instance's spells only once.
        known = {symbol[symbol.find("@") :]: one for symbol, one in known.items() if "@" in symbol}
        pattern = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
        for symbol in re.findall(f"#[\\w.$-]*({pattern})", kernel.symbol.partition("<")[2]) if known else ():
            yield known[symbol]

    def _function_key(self, function: Cursor) -> str | None:
        """Spell what `uncuda::value` makes of a function."""
        arguments = [self._spell(a) if isinstance(a, ClangType) else a for a in function.template_arguments]
        if None in arguments or (type_ := self._spell(function.type)) is None:
            return None
        instance = f"<{', '.join(map(str, arguments))}>" if arguments else ""
        return f"std::integral_constant<std::add_pointer_t<{type_}>, ::{function.qualified_name}{instance}>"

    def _line(self, kernel: Cursor) -> int:
        return (kernel.body or kernel).start.line

    def definitions(self) -> dict[tuple[str, int], tuple[Definition, ...]]:
        instances = {self._patterns[key].key: kernel for key, kernel in self.symbols.kernels.items()}
        counts = Counter(kernel.name for kernel in instances.values())
        found: dict[tuple[str, int], tuple[Definition, ...]] = defaultdict(tuple)
        for kernel in instances.values():
            parameters = tuple(
                dict.fromkeys(parameter.name for parameter in kernel.arguments if parameter.name)
            )
            keys = tuple(
                (parameter.name, isinstance(argument, ClangType))
                for parameter, argument in self._keys(kernel)
            )
            place = self.sources.source_of((kernel.body or kernel).start) or "", self._line(kernel)
            found[place] += (Definition(kernel.name, parameters, keys, counts[kernel.name] > 1),)
        return dict(found)

    def entries(
        self,
        kernels: list[Kernel],
        cursors: Mapping[n.Function, Cursor],
        passed: Mapping[n.Function, list[n.Variable]],
    ) -> tuple[Entry, ...]:
        made = [self._entry(kernel, cursors[kernel.function], passed[kernel.function]) for kernel in kernels]
        self.refusals += self._lambdas_in_macros([cursors[kernel.function] for kernel in kernels])
        namesakes = defaultdict(list)
        for position, entry in enumerate(made):
            namesakes[entry.name].append(position)
        for position, kernel in enumerate(kernels):
            cursor = cursors[kernel.function]
            rivals = [made[at] for at in namesakes[cursor.name] if at != position]
            is_in_macro = (
                self.unit.spelling.between((cursor.body or cursor).start, (cursor.body or cursor).end)[:1]
                != "{"
            )
            rivals = [e for e in rivals if is_in_macro or e.line == made[position].line]
            key = made[position].template_arguments
            if any(key is None or e.template_arguments in (None, key) for e in rivals):
                types = [self._spell(parameter.type) for parameter in cursor.arguments if parameter.name]
                made[position] = replace(made[position], argument_types=tuple(filter(None, types)))
                if None in types or any(
                    e.argument_types == tuple(types) and e.template_arguments == key for e in rivals
                ):
                    self.refusals.append(self._indistinct(kernel, cursor))
        return tuple(made)

    def _lambdas_in_macros(self, kernels: list[Cursor]) -> Iterator[Refusal]:
        """Refuse each lambda that a macro's body holds and a kernel takes: the host has one text for all its uses."""
        lambdas = self.unit.parsed.host_lambdas.values()
        if in_macros := [one for one in lambdas if one.body and one.body.written_at == one.written_at]:
            taken = " ".join(parameter.type.spelling for kernel in kernels for parameter in kernel.arguments)
            message = (
                "the host cannot name a lambda that a macro's body holds. Write it here, or as a functor."
            )
            yield from (
                Refusal(message, self.unit.span_of(one)) for one in in_macros if one.type.spelling in taken
            )

    def _indistinct(self, kernel: Kernel, cursor: Cursor) -> Refusal:
        declarations = (
            parameter.type.declaration for parameter in cursor.arguments if parameter.type.kind == T.RECORD
        )
        lambdas = (self.unit.parsed.host_lambdas.get(one.key) for one in declarations if one)
        if lambda_ := next(filter(None, lambdas), None):
            message = (
                "the host cannot tell this lambda's instances apart. Write it as a template of a functor."
            )
            return Refusal(message, self.unit.span_of(lambda_))
        message = f"the host cannot tell this {cursor.name} from another: they differ only in what uncuda cannot name."
        return Refusal(f"{message} Give each a kernel of its own name.", kernel.function.span)

    def _entry(self, kernel: Kernel, cursor: Cursor, passed: list[n.Variable]) -> Entry:
        keys = [
            self._spell(a)
            if isinstance(a, ClangType)
            else self._function_key(a)
            if isinstance(a, Cursor)
            else a
            for _, a in self._keys(cursor)
        ]
        known = tuple(key for key in keys if key is not None)
        variables = [variable for variable in passed if variable.space is Space.GLOBAL]
        for declaration in (self.unit.declarations[variable] for variable in variables):
            first = declaration.first_declaration
            if (
                not declaration.is_system
                and self.sources.source_of(first.place) not in self.sources.own_files
            ):
                message = f"{cursor.name} uses {first.name}, which its own file does not declare. Declare it in a header."
                self.refusals.append(Refusal(message, kernel.function.span))
        flags = {
            "takes_local": len(variables) < len(passed),
            "follows_pointers": kernel.follows_pointers,
            "prints": Op.PRINT in kernel.function.ops,
        }
        return Entry(
            cursor.name,
            self._line(cursor),
            kernel.name,
            known if known and len(known) == len(keys) else None,
            None,
            tuple((_HOST_NAMES.get(v.host_name, v.host_name), v.is_managed) for v in variables),
            tuple(flag for flag, holds in flags.items() if holds),
        )

    def _spell(self, type_: ClangType) -> str | None:
        """Spell a type as the translated host code would at the end of the file. Return None if it cannot."""
        declaration = type_.declaration if type_.kind in (T.RECORD, T.ENUM) else None
        if declaration and (lambda_ := self.unit.parsed.host_lambdas.get(declaration.key)):
            types = [self._spell(member.type.unqualified) for member in type_.fields]
            place = map(str, self._place_of(lambda_)[1:])
            return None if None in types else f"uncuda::closure<{', '.join([*place, *filter(None, types)])}>"
        spelling = _LAMBDA.sub(self._nested_closure, type_.spelling.replace("(anonymous namespace)::", ""))
        is_local = (
            declaration is not None
            and declaration.parent is not None
            and declaration.parent.kind == K.FUNCTION
        )
        if is_local or re.search(r"\((lambda|unnamed|anonymous)", spelling):
            return None
        return re.sub(r"(?<![\w:])\w+", lambda word: self._renamed(word[0]), spelling)

    def _place_of(self, lambda_: Cursor) -> tuple[str, int, int]:
        """Return a lambda's file, line and column in the source, whose lines libclang reads with additions."""
        span = self.sources.at(lambda_.written_at)
        source = self.sources.texts.get(span.file)
        return span.file, *(source.position(span.start) if source else lambda_.written_at[1:3])

    def _nested_closure(self, found: re.Match[str]) -> str:
        """Spell a lambda's type within a template's arguments, if only one instance of that lambda exists."""
        same = [one.type for one in self.unit.parsed.host_lambdas.values() if one.type.spelling == found[0]]
        spellings = set(map(self._spell, same))
        return (spellings.pop() if len(spellings) == 1 else None) or found[0]

    def _renamed(self, word: str) -> str:
        job = self.sources.job
        rules = [] if word in job.project.names and not word.startswith("__") else job.target.rules[word]
        return next((rule.new_name for rule in rules if rule.new_name and job.enables(rule)), word)

    def variables(self) -> tuple[tuple[str, bool], ...]:
        own = (v for v in self.symbols.variables if self.sources.source_of(v.place) in self.sources.own_files)
        instances = (
            v for v, cursor in self.unit.declarations.items() if v.host_name and cursor.kind != K.VARIABLE
        )
        named = ((variable.qualified_name, "managed" in variable.annotations) for variable in own)
        return (*named, *((variable.host_name, variable.is_managed) for variable in instances))

    def closures(self) -> dict[tuple[str, int, int], tuple[str, ...]]:
        found = {}
        for lambda_ in self.unit.parsed.host_lambdas.values():
            captures = list(captured(lambda_))
            names = (self._capture(lambda_, member, variable) for member, variable in captures)
            found[self._place_of(lambda_)] = tuple(names)
        return found

    def _capture(self, lambda_: Cursor, member: Cursor, variable: Cursor | None) -> str:
        if variable is None:
            return "*this" if member.type.kind == T.RECORD else "this"
        start = variable.initializer
        is_own = start is not None and lambda_.start.offset < variable.place.offset < lambda_.end.offset
        return self.unit.spelling.between(start.start, start.end) if start and is_own else variable.name

    def macros(self) -> dict[str, str]:
        """Return the macros that the kernels depend on and whose text the host can compare, since translation leaves it alone."""
        job = self.sources.job
        values, rules, view = {}, job.target.rules, job.project.view(self.sources.path)
        given = job.settings.definitions
        for probe in self.symbols.macro_probes:
            string = next(iter(probe.descendants({K.STRING})), None)
            text = ast.literal_eval(string.name) if string else '"'
            name, words = probe.name.removeprefix(MACRO_PROBE), set(re.findall(r"\w+", text))
            written = " ".join([*view.expand([name, *re.findall(r"\w+", " ".join(given))]), *given, "1"])
            is_users = words <= set(re.findall(r"\w+", written)) and not _SYSTEM_MACRO.search(written)
            differs_on_host = "__CUDA_ARCH__" in closure([name], partial(_words_that_decide, view))
            if (
                _PLAIN_VALUE.fullmatch(text)
                and rules.names.isdisjoint({name, *words})
                and is_users
                and not differs_on_host
            ):
                values[name] = text
        return values


def _words_that_decide(view: View, name: str) -> Iterator[str]:
    """Yield the words in a macro's definitions, and in the tests that these stand under."""
    for definition in view.definitions(name):
        yield from (*re.findall(r"\w+", definition.test), *(definition.body or ()))
