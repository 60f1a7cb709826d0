"""Which tokens of a file are for the device alone."""

import re
from collections.abc import Iterator
from functools import cached_property

from translator.rewrite.context import Context
from translator.source.tokens import is_word
from translator.syntax.outline import Function

_INDICES = frozenset({"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"})
_INTRINSIC = re.compile(
    r"__(sync(threads\w*|warp)|threadfence\w*|shfl\w*|(ballot|any|all|uni)(_sync)?|activemask|(match|reduce)_\w+_sync"
    r"|(popc|clz|ffs|brev)(ll)?|u?mul(24|hi|64hi)|byte_perm|funnelshift_\w+|u?sad|dp[24]a\w*|ld(g|c[agsv]|lu)|trap"
    r"|(sin|cos|tan|exp|exp10|log|log2|log10|pow|sincos|fdivide|saturate)f|[fd](add|sub|mul|div|rcp|sqrt|rsqrt)_r[nzud]"
    r"|fmaf?_r[nzud]|(float|double|u?int|longlong)_as_(float|double|u?int|longlong)|double2(hi|lo)int|hiloint2double"
    r"|(float|double|u?int|u?ll)2(float|double|u?int|u?ll)_r[nzud]|shared__)"
    r"|atomic(Add|Sub|Min|Max|And|Or|Xor|Exch|CAS|Inc|Dec)(_block|_system)?"
    r"|tex[123]D(fetch|Layered|gather)?|surf[123]D(Layered)?(read|write)|clock64"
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
        return [f for f in every if "__host__" not in self.spaces(f) or self._needs_device(f)]

    @cached_property
    def lambdas(self) -> list[range]:
        """The tokens of each lambda that host code makes for the device."""
        texts, partner, found = self.context.texts, self.context.syntax.brackets.partner, []
        for index in self.context.tokens.find("]"):
            word, after = texts[index + 1], index + 1
            if index not in partner or not is_word(word) or not self.context.view.spaces(frozenset([word])):
                continue
            while texts[after] not in ("{", ";", ""):
                after = max(after, partner.get(after, after)) + 1
            if texts[after] == "{" and after in partner and self.context.names.may_run_on_host(index):
                found.append(range(partner[index], partner[after] + 1))
        return found

    def runs(self) -> Iterator[range]:
        """All that a device may run, including what the host runs too."""
        for function in self.context.syntax.outline.functions:
            if not self.spaces(function).isdisjoint(("__device__", "__global__")):
                yield range(function.start, function.end + 1)
        yield from self.lambdas

    def is_device_word(self, index: int) -> bool:
        context, word = self.context, self.context.texts[index]
        if context.texts[index - 1] in (".", "->") or not (word in _INDICES or _INTRINSIC.fullmatch(word)):
            return False
        is_own = any(name.words.isdisjoint(("__device__",)) for name in context.view.declarations(word))
        return not is_own and not (word in _INDICES and context.names.is_local(index))

    @cached_property
    def device_words(self) -> list[int]:
        words = {word for word in self.context.tokens.words if word in _INDICES or _INTRINSIC.fullmatch(word)}
        return list(filter(self.is_device_word, self.context.tokens.find_any(words)))

    def _needs_device(self, function: Function) -> bool:
        arms, starts = self.context.syntax.arms, self.context.tokens.starts
        inside = (index for index in self.device_words if function.start <= index <= function.end)
        return any(arms.at(starts[index]).taken_by_pass[0] for index in inside)
