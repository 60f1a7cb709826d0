"""The user's overloads of CUDA's functions. They stay, keep their meaning, and win any tie."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.rewrite.passes.overloads import mark_preferred
from translator.rewrite.uses import Use
from translator.syntax.outline import Function, Kind

_NAMESPACE = "uncuda::"


def keep_users_overloads(context: Context) -> Iterator[Change]:
    """The user's own `double atomicAdd(double *, double)` takes the support function's name and `UNCUDA_PREFERRED`."""
    declared_at = {function.declared.index: function for function in context.syntax.outline.functions}
    for use in context.uses:
        if not (use.plain_rule.new_name or "").startswith(_NAMESPACE):
            continue
        if not use.is_overloaded and not (
            "device" in use.plain_rule.where and _is_in_a_namespace(context, use)
        ):
            continue
        function = declared_at.get(use.first)
        if "device" in use.plain_rule.where:  # The C library's own name serves host and device alike.
            yield context.replace(use.first, use.last, context.syntax.text(range(use.first, use.last + 1)))
        elif function:
            yield from _join_support_namespace(context, function, use)
        if function and not function.declared.is_member:
            yield from mark_preferred(context, function)


def _is_in_a_namespace(context: Context, use: Use) -> bool:
    """Return whether a namespace has a function of this name, which an argument's type may lead a call to."""
    return any(one.kind is Kind.FUNCTION and not one.is_member for one in context.view.declarations(use.name))


def _join_support_namespace(context: Context, function: Function, use: Use) -> Iterator[Change]:
    """Add a `using` for an overload to `namespace uncuda`, since its calls are renamed to `uncuda::name`."""
    name = (use.plain_rule.new_name or "").removeprefix(_NAMESPACE)
    around = (
        block.closer for block in context.syntax.outline.blocks if block.opener < use.first < block.closer
    )
    yield context.replace(use.first, use.first, name, needs=use.plain_rule.needs)
    yield context.insert_after(max(around, default=function.end), f" namespace uncuda {{ using ::{name}; }}")
