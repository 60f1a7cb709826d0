"""Which tokens of a file are for the device alone."""

from collections.abc import Iterator
from functools import cached_property

from translator.cuda.intrinsics import Trait, names_with
from translator.rewrite.context import Context
from translator.syntax.lambdas import Lambda
from translator.syntax.outline import Function
from translator.syntax.taken import Taken

_VARIABLES = names_with(Trait.VARIABLE)
_DEVICE_WORDS = names_with(Trait.DEVICE_ONLY) | {"__shared__"}


def _starts_warp_call(piece: str) -> bool:
    """Return whether a piece that a macro pastes, like the `__shfl_` of `__shfl_##kind`, starts a warp call."""
    return len(piece) >= len("__shfl") and any(
        name.startswith(piece) for name in names_with(Trait.COLLECTIVE)
    )


class DeviceCode:
    def __init__(self, context: Context) -> None:
        self.context = context

    def spaces(self, function: Function) -> frozenset[str]:
        own = self.context.view.spaces(function.declared.specifiers)
        return own or self.context.names.spaces(function.declared.index) or frozenset()

    @cached_property
    def kernels(self) -> list[Function]:
        return [f for f in self.context.syntax.outline.functions if "__global__" in self.spaces(f)]

    @cached_property
    def functions(self) -> list[Function]:
        """Those that the host cannot run: marked so, or using what only a device has."""
        every = (f for f in self.context.syntax.outline.functions if "__device__" in self.spaces(f))
        return [f for f in every if "__host__" not in self.spaces(f) or self._not_hidden_from_host(f)]

    @cached_property
    def lambdas(self) -> list[Lambda]:
        """The lambdas that host code makes for the device."""
        names = self.context.names
        return [
            found for found in names.device_lambdas if found.body and names.may_run_on_host(found.run.start)
        ]

    def runs(self) -> Iterator[range]:
        """Yield the tokens of all code that a device may run, including what the host runs too."""
        for function in self.context.syntax.outline.functions:
            if not self.spaces(function).isdisjoint(("__device__", "__global__")):
                yield range(function.start, function.end + 1)
        yield from (found.run for found in self.lambdas)

    @cached_property
    def device_words(self) -> list[int]:
        """The uses of intrinsics that only a device has, and of `__shared__`."""
        tokens = self.context.tokens
        pasted = (at - 1 for at in tokens.find("##") if _starts_warp_call(tokens.texts[at - 1]))
        return list(filter(self._is_cudas, sorted([*tokens.find_any(_DEVICE_WORDS), *pasted])))

    def _is_cudas(self, index: int) -> bool:
        context, word = self.context, self.context.texts[index]
        is_own = any("__device__" not in name.words for name in context.view.declarations(word))
        if is_own or context.expressions.is_member(index):
            return False
        return not (word in _VARIABLES and context.names.is_local(index))

    def undecided_device_word(self, function: Function) -> int | None:
        """Return a word that makes a `__host__ __device__` function the device's, if the host may skip them all."""
        words = self._not_hidden_from_host(function)
        is_undecided = "__host__" in self.spaces(function) and Taken.ALWAYS not in words.values()
        return next(iter(words), None) if is_undecided else None

    def _not_hidden_from_host(self, function: Function) -> dict[int, Taken]:
        """Return a function's device words, each with whether the host's pass reads it, but for those it never does."""
        arms, starts = self.context.syntax.arms, self.context.tokens.starts
        inside = (index for index in self.device_words if function.start <= index <= function.end)
        return {index: taken for index in inside if (taken := arms.at(starts[index]).taken_by_pass[0])}
