"""What a program that was built as CUDA says about SYCL, and must not now mean."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.rewrite.support import is_support_header
from translator.source.codes import Code

_COMPILER_MACROS = frozenset({"SYCL_LANGUAGE_VERSION", "CL_SYCL_LANGUAGE_VERSION", "__SYCL_DEVICE_ONLY__"})


def rename_own_sycl(context: Context) -> Iterator[Change]:
    """A global `int sycl;` of the user's becomes `int sycl_;`."""
    if any(not declared.scope for declared in context.view.declarations("sycl")) and _is_cuda_yet(context):
        places = filter(context.syntax.is_code, context.tokens.find("sycl"))
        yield from (
            context.replace(at, at, "sycl_") for at in places if not context.expressions.is_member(at)
        )


def keep_sycl_arms_off(context: Context) -> Iterator[Change]:
    """`#ifdef SYCL_LANGUAGE_VERSION` becomes `#ifdef NEVER_SYCL_LANGUAGE_VERSION`: that arm assumes a port by hand."""
    for index in context.tokens.find_any(_COMPILER_MACROS):
        name = context.texts[index]
        if context.syntax.directive_at(index) and context.syntax.is_code(index) and _is_cuda_yet(context):
            message = (
                f"{name}: the CUDA build never took this test's SYCL side, so it is kept off. "
                "Put the name back if that side suits the translated code."
            )
            yield context.replace(index, index, f"NEVER_{name.strip('_')}")
            yield context.finding(index, Code.TARGET_ONLY_ARM, message, once=True)


def refuse_macro_named_detail(context: Context) -> Iterator[Change]:
    """Report `#define detail 3`, since DPC++ opens `namespace detail` after the last line of each compiled file."""
    texts = context.texts
    changes = [
        at
        for at in context.tokens.find("detail")
        if context.syntax.directive_at(at) and texts[at - 1] in ("define", "undef")
    ]
    if changes and texts[changes[-1] - 1] == "define" and _is_cuda_yet(context):
        if context.source.text.startswith("detail(", context.tokens.starts[changes[-1]]):
            return
        message = "detail: SYCL's compiler uses this name after your code. Rename the macro."
        yield context.finding(changes[-1], Code.NEEDS_REWORK, message)


def _is_cuda_yet(context: Context) -> bool:
    view = context.view
    is_translated = any(is_support_header(header.name) for facts in view.facts for header in facts.headers)
    return not is_translated and any(path.lower().endswith(".cu") for path in view.units | {view.path})
