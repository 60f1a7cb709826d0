"""libclang sees one setting of the macros. Find the `#if` arms and the macros that the kernels depend on."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass

from translator.rewrite.context import Context
from translator.rewrite.device_only import DeviceCode
from translator.source.tokens import is_word
from translator.syntax.directives import CONTINUES_CONDITION, OPENS_CONDITION, Directive
from translator.syntax.taken import Taken


@dataclass(frozen=True)
class Arm:
    directive: Directive
    code: range
    """Its tokens, other than directives'."""
    end: int
    """Where the directive that ends it starts."""
    tested: frozenset[str]
    """The macros that its `#if` group has tested by then."""


def arms_of(context: Context) -> Iterator[Arm]:
    open_ones: list[tuple[Directive, frozenset[str]]] = []
    for directive in context.syntax.directives:
        tested = frozenset[str]()
        if open_ones and (directive.kind in CONTINUES_CONDITION or directive.kind == "endif"):
            opening, tested = open_ones.pop()
            yield Arm(opening, range(opening.code_after, directive.code_after), directive.start, tested)
        if directive.kind in OPENS_CONDITION | CONTINUES_CONDITION:
            words = context.texts[directive.operand.start : directive.operand.stop]
            open_ones.append(
                (directive, tested | {word for word in words if is_word(word) and word != "defined"})
            )


def device_arms(device: DeviceCode) -> list[Arm]:
    """Return the `#if` arms within or around device code that another -D could switch on or off."""
    context, runs = device.context, list(device.runs())
    return [
        arm
        for arm in arms_of(context)
        if arm.code and _is_open(context, arm)
        if any(run.start < arm.code.stop and arm.code.start < run.stop for run in runs)
    ]


def _is_open(context: Context, arm: Arm) -> bool:
    found = context.syntax.arms.at(arm.directive.end)
    is_chosen = not arm.tested.isdisjoint(context.job.settings.macros)
    is_users = any(not name.startswith("_") for name in arm.tested)
    return is_users and not found.is_guard and (found.taken is Taken.MAYBE or is_chosen)


def deciding_macros(files: Mapping[str, DeviceCode], defined: Set[str]) -> set[str]:
    """Return the macros on which the kernels' code depends."""
    if not files:
        return set()
    view = next(iter(files.values())).context.view
    used = {
        word for d in files.values() for run in d.runs() for word in d.context.texts[run.start : run.stop]
    }
    used.update(*(arm.tested for device in files.values() for arm in device_arms(device)))
    used = set(view.expand(filter(is_word, used)))
    deciding = {name for device in files.values() for arm in device_arms(device) for name in arm.tested}
    for device in files.values():
        context = device.context
        for arm in (arm for arm in arms_of(context) if _is_open(context, arm)):
            macros = (
                m.name for d, m in context.syntax.macros.items() if arm.directive.start < d.start < arm.end
            )
            names = (found.name for found in context.syntax.outline.declared if found.index in arm.code)
            if not used.isdisjoint([*macros, *names]):
                deciding |= arm.tested
    return {name for name in deciding | (defined & used) if not name.startswith("_")}
