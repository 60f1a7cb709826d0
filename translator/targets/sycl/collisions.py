"""The user's own global names that SYCL's headers declare too."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.rewrite.support import is_support_header

_TAKEN = frozenset({"sycl"})


def rename_collisions(context: Context) -> Iterator[Change]:
    """Code that includes SYCL itself means SYCL's."""
    for name in sorted(context.tokens.words & _TAKEN):
        is_own = any(not declared.scope for declared in context.view.declarations(name))
        headers = context.view.system_headers if is_own else ()
        if is_own and not any(header.endswith("sycl.hpp") or is_support_header(header) for header in headers):
            places = filter(context.syntax.is_code, context.tokens.find(name))
            yield from (
                context.replace(at, at, f"{name}_")
                for at in places
                if context.texts[at - 1] not in (".", "->")
            )
