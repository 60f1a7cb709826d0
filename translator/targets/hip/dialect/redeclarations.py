"""nvcc lets a definition leave out the execution spaces of its declaration; to clang that is another function."""

from collections.abc import Iterator

from translator.analysis.facts import parameter_types
from translator.rewrite.changes import Change
from translator.rewrite.context import Context


def repeat_execution_spaces(context: Context) -> Iterator[Change]:
    view, texts = context.view, context.texts
    for function in context.syntax.outline.functions:
        declared = function.declared
        if function.body is None or declared.is_member or view.spaces(declared.specifiers):
            continue
        others = [other for other in view.functions(declared.name) if not other.is_defined]
        if not any("__device__" in view.spaces(other.specifiers) for other in others):
            continue
        signature = declared.scope[-1:], parameter_types(context.syntax, function)
        spaces = {view.spaces(f.specifiers) for f in others if (f.scope[-1:], f.parameter_types) == signature}
        if len(spaces) == 1 and "__device__" in (wanted := spaces.pop()):
            start = function.start
            while texts[start] == "template" and (end := context.syntax.brackets.close_angle(start + 1)):
                start = end + 1
            start += 2 * (texts[start] == "extern" and texts[start + 1].startswith('"'))
            yield context.insert_before(start, " ".join(sorted(wanted, reverse=True)) + " ")
