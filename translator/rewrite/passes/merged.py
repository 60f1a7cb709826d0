"""`case` labels and overloads that become one, because the target has fewer names than CUDA."""

from collections import Counter
from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.syntax.arms import Arm
from translator.syntax.declarations import parameter_types
from translator.syntax.taken import Taken


def report_merged_cases(context: Context) -> Iterator[Change]:
    """Report `case cudaSuccess:` beside `case CUDA_SUCCESS:`, which would both be `case hipSuccess:`."""
    seen: dict[tuple[int | None, Arm, str], str] = {}
    for use in context.uses:
        new_name = use.rules[0].new_name
        if new_name is None or not context.expressions.follows(use.first, "case"):
            continue
        arm = context.syntax.arms.at(context.tokens.starts[use.first])
        earlier = seen.setdefault((context.syntax.brackets.enclosing(use.first), arm, new_name), use.name)
        if earlier != use.name:
            message = f"{earlier} and {use.name} both become {new_name}, so this case is a duplicate. Merge the two."
            yield context.finding(use.first, Code.MERGED, message)


def report_merged_overloads(context: Context) -> Iterator[Change]:
    """Report `check(cudaError_t)` beside `check(CUresult)`, which would both be `check(hipError_t)`."""
    syntax, new_names = context.syntax, {use.name: use.plain_rule.new_name for use in context.uses}
    if not any(new_names.values()):
        return
    seen: dict[tuple[object, ...], tuple[str, ...]] = {}
    named = Counter(function.declared.name for function in syntax.outline.functions)
    for function in (one for one in syntax.outline.functions if named[one.declared.name] > 1):
        is_compiled = syntax.taken(function.start) is not Taken.NEVER and not context.waits_for_a_flag(
            function.start
        )
        if function.body and is_compiled:
            old = parameter_types(syntax.brackets, function.parameters)
            new = tuple(new_names.get(word) or word for type_ in old for word in type_.split())
            earlier = seen.setdefault((function.declared.scope, function.declared.name, new), old)
            if earlier != old:
                message = f"this overload and the one for ({', '.join(earlier)}) now take the same types. Remove one."
                yield context.finding(function.declared.index, Code.MERGED, message)
