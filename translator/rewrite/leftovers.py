"""The closing scan: CUDA that is still there in the output."""

from collections.abc import Iterator

from translator.rewrite.changes import Finding
from translator.rewrite.context import Context
from translator.rewrite.edits import Rendering
from translator.rewrite.uses import Use
from translator.rules.model import Action
from translator.source.codes import Code


def find_leftovers(context: Context, rendering: Rendering) -> Iterator[Finding]:
    """Report each CUDA name that reached the output unchanged, such as a `cudaUnheardOf()` that has no rule."""
    starts = context.tokens.starts
    for use in context.uses:
        is_kept = use.plain_rule.action is Action.KEEP
        if not is_kept and rendering.survives(starts[use.last]) and (finding := _leftover(context, use)):
            yield finding
    for index in _unknown_names(context):
        if rendering.survives(starts[index]):
            yield _unknown(context, index)


def _leftover(context: Context, use: Use) -> Finding | None:
    rule = use.plain_rule
    if context.syntax.is_macro_name(use.first):
        return None
    if rule.action is Action.REFUSE and rule.advice:
        return context.finding(use.first, rule.advice.code, rule.advice.about(use.name))
    message = (
        f"{use.name}: its translation changes the arguments, and this use does not show them plainly. "
        "Call it directly, with each argument written out."
    )
    return context.finding(use.first, Code.CANNOT_ADAPT, message)


def _unknown_names(context: Context) -> Iterator[int]:
    """Names that follow a CUDA library's pattern, have no rule, and are declared nowhere in the project."""
    job, rules, expressions = context.job, context.rules, context.expressions
    for word in rules.claimed(context.tokens.words):
        if word in job.settings.macros or word in rules.guards or context.view.is_declared_by_user(word):
            continue
        places = [index for index in context.tokens.find(word) if context.syntax.is_code(index)]
        if word in job.project.names:  # Only for another vendor, so its `#define` and `#ifdef` show nothing.
            places = [index for index in places if not context.syntax.is_macro_name(index)]
        if not any(_shows_ownership(context, index) for index in places):
            is_used_as_api = word.endswith("_t") or any(map(expressions.is_called, places))
            if is_used_as_api or not context.view.has_unfound_header:
                yield from (at for at in places if _is_global(context, at) and not expressions.is_pasted(at))


def _is_global(context: Context, index: int) -> bool:
    """Return whether a name stands alone, after `::`, or after the name of one of CUDA's enums."""
    owner = context.expressions.qualifier(index)
    is_enum = context.rules.claimant(owner) and not context.view.declarations(owner)
    return not context.expressions.is_member(index) and (not owner or bool(is_enum))


def _shows_ownership(context: Context, index: int) -> bool:
    """Return whether this mention shows the name to be the user's: a label, a macro or a declaration."""
    texts = context.texts
    directive = context.syntax.directive_at(index)
    if (directive and directive.kind != "define") or texts[index + 1] == "##" or texts[index - 1] == "goto":
        return True
    opener = context.syntax.brackets.enclosing(index) if texts[index + 1] in ",)" else None
    may_be_declared_by_macro = opener is not None and context.view.is_macro(texts[opener - 1])
    function = context.syntax.function_at(index)
    names_parameter = function and opener == function.parameters and texts[index - 1] in ("*", "&")
    if names_parameter:
        return True
    return (
        may_be_declared_by_macro or context.names.is_local(index) or bool(context.names.declaration_of(index))
    )


def _unknown(context: Context, index: int) -> Finding:
    word = context.texts[index]
    library = context.rules.claimant(word)
    start = f"{word}: it is spelled like a name of {library.name if library else 'CUDA'} that uncuda has no rule for"
    headers = filter(None, map(context.job.header_rule, sorted(context.view.system_headers)))
    refusals = (rule.advice for rule in headers if rule.action is Action.REFUSE and rule.library == library)
    if refusal := next(refusals, None):
        return context.finding(index, Code.UNKNOWN_NAME, refusal.about(word))
    is_doubtful = not context.expressions.is_called(index) and context.waits_for_a_flag(index)
    if is_doubtful or context.view.has_unfound_header:
        advice = "If it is your own, name the folder of the header that declares it with -I; if not, port it."
        return context.finding(index, Code.MAYBE_CUDA, f"{start}. {advice}")
    advice = "Port it by hand; if it is your own, add the file that declares it to the sources."
    return context.finding(index, Code.UNKNOWN_NAME, f"{start}. {advice}")
