"""Keep the user's macros with plain names, such as `T`, from the headers that a translation adds."""

import re
from collections.abc import Sequence

from translator.analysis.files import is_cuda_file
from translator.rewrite.context import Context
from translator.syntax.conditions import UNDEFINED

_PLAIN_NAME = re.compile(
    r"[A-Za-z]\d?|Args|Type|Size|Vector|type|real|size|value|index|data|count|rank|width|min|max|abs|swap"
)
"""Names that the target's headers are likely to use themselves."""


def shield(context: Context, offset: int) -> tuple[Sequence[str], Sequence[str]]:
    """Return the lines that go before and after the `#include` lines at an offset."""
    hidden = _macros_in_the_way(context, offset)
    saved = [line for name in hidden for line in (f'#pragma push_macro("{name}")', f"#undef {name}")]
    return saved, [f'#pragma pop_macro("{name}")' for name in hidden]


def _macros_in_the_way(context: Context, offset: int) -> list[str]:
    """Return the user's macros that may be live at an offset, with names such as `T` that any header may use."""
    view, project, path = context.view, context.job.project, context.source.path
    names = {name for name, value in context.job.settings.macros.items() if value != UNDEFINED}
    if not view.units or not all(map(is_cuda_file, view.units)) or path in view.units:
        names.update(macro.name for line, macro in context.syntax.macros.items() if line.start < offset)
        later = (
            project.graph.targets.get((path, one.name))
            for one in context.syntax.includes
            if one.start >= offset
        )
        not_yet = project.graph.below(filter(None, later)) | {path}
        names.update(macro.name for macro in view.macros if macro.path not in not_yet)
    return sorted(filter(_PLAIN_NAME.fullmatch, names))
