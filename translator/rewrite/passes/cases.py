"""`case` labels that become one, because the target has fewer constants than CUDA."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.syntax.arms import Arm


def report_merged_cases(context: Context) -> Iterator[Change]:
    seen: dict[tuple[int | None, Arm, str], str] = {}
    for use in context.uses:
        new_name = use.rules[0].new_name
        if new_name is None or context.texts[use.first - 1] != "case":
            continue
        arm = context.syntax.arms.at(context.tokens.starts[use.first])
        earlier = seen.setdefault((context.syntax.brackets.enclosing(use.first), arm, new_name), use.name)
        if earlier != use.name:
            message = f"{earlier} and {use.name} both become {new_name}, so this case is a duplicate. Merge the two."
            yield context.finding(use.first, Code.DUPLICATE_CASE, message)
