"""Lower inline PTX, and spell the CUDA intrinsics in the result as SYCL's rules do."""

from collections.abc import Iterator
from functools import partial

from translator.cuda.intrinsics import INTRINSICS
from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.rewrite.passes.assembly import Spelling, lower_inline_ptx
from translator.rules.model import Action
from translator.targets.sycl.builtins import FLAT_INDICES

_AS_INTRINSIC = {"__builtin_trap": "__trap"}


def lower_ptx(context: Context) -> Iterator[Change]:
    """`asm("membar.gl;")` becomes `uncuda::fence()`."""
    return lower_inline_ptx(context, partial(_spell, context))


def _spell(context: Context, word: str) -> Spelling | None:
    if (intrinsic := INTRINSICS.get(_AS_INTRINSIC.get(word, word))) is None:
        return word, ()
    rules = filter(context.job.enables, context.rules[intrinsic.name])
    rule = next((rule for rule in rules if rule.arguments is None), None)
    if rule is None or rule.action is Action.REFUSE:
        return None
    # The flat forms are right in any launch, and nothing shows which launches reach this statement.
    return FLAT_INDICES.get(intrinsic.op) or "".join(map(str, rule.replacement)) or word, rule.needs
