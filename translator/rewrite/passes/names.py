"""Apply the rules to the names that a file uses."""

from collections.abc import Iterator

from translator.rewrite.changes import Change, Edit, Finding, Need, Span
from translator.rewrite.context import Context
from translator.rewrite.uses import Use
from translator.rules.model import Action, Hole, Rule
from translator.source.codes import Code, Severity
from translator.source.tokens import is_word
from translator.syntax.keywords import TAG_KEYWORDS

_OPERATORS_WITHIN_A_NAME = frozenset({"::", ".", "->", "##"})


def apply_rules(context: Context) -> Iterator[Change]:
    """`cudaFree(p)` becomes `hipFree(p)` on HIP. What no rule fits is left for the closing scan to report."""
    for use in context.uses:
        yield from apply_first_rule(context, use)


def apply_first_rule(context: Context, use: Use) -> Iterator[Change]:
    offset = context.tokens.starts[use.first]
    for rule in use.rules:
        if rule.action is Action.KEEP:
            yield from (Need(header, offset) for header in rule.needs)
            yield from rule_findings(context, rule, use.name, offset)
        elif rule.action is Action.REPLACE:
            if (edit := _edit(context, use, rule)) is None:
                continue
            findings = rule_findings(context, rule, use.name, offset)
            yield Edit(edit.start, edit.end, edit.parts, rule.needs, findings)
        break


def rule_findings(context: Context, rule: Rule, subject: str, offset: int) -> tuple[Finding, ...]:
    """Return the advice of a rule that was applied, and any version that it needs."""
    findings = []
    if rule.advice:
        is_warning = rule.advice.code.severity is not Severity.ERROR
        findings.append(Finding(offset, rule.advice.code, rule.advice.about(subject), once=is_warning))
    if rule.since:
        platform, wanted = context.job.target.platform, context.job.settings.target_version
        needs = f"{subject}: needs {platform} {rule.since[0]}.{rule.since[1]} or later"
        if wanted is None:
            findings.append(Finding(offset, Code.NEEDS_VERSION, f"{needs}.", once=True))
        elif wanted < rule.since:
            message = f"{needs}, but the target is {wanted[0]}.{wanted[1]}. Raise the target or avoid it."
            findings.append(Finding(offset, Code.TARGET_TOO_OLD, message))
    return tuple(findings)


def _edit(context: Context, use: Use, rule: Rule) -> Edit | None:
    is_one_word = rule.new_name is not None and "::" not in rule.new_name
    if not is_one_word and context.syntax.is_macro_name(use.first):
        return None
    if not is_one_word and (alias := _alias_declaration(context, use)):
        return context.replace(alias.start, alias.stop)  # The header declares it.
    if rule.arguments is None:
        if not rule.replacement:
            return context.remove(use.first)
        has_tag = context.texts[use.first - 1] in TAG_KEYWORDS
        if (
            has_tag
            and (rule.is_typedef or (not is_one_word and rule.needs))
            and context.expressions.is_declared_ahead(use.first)
        ):
            return context.replace(use.first - 1, use.last + 1)  # The header declares it.
        has_tag &= rule.is_typedef
        return context.replace(use.first - has_tag, use.last, *map(str, rule.replacement))

    brackets, opener = context.syntax.brackets, use.last + 1
    if context.texts[opener] != rule.arguments.bracket or _is_declared_here(context, use):
        return None
    closer = brackets.close_angle(opener) if rule.arguments.bracket == "<" else brackets.partner.get(opener)
    if closer is None:
        return None
    arguments = brackets.split(opener, closer)
    fixed = arguments[: rule.arguments.count]
    is_unsplit = any(context.texts[index] in ("__VA_ARGS__", "...") for run in fixed for index in run[-1:])
    if not rule.arguments.accepts(len(arguments)) or not all(arguments) or is_unsplit:
        return None
    last_fixed = fixed[-1].stop if fixed and rule.arguments.has_rest else closer
    if context.syntax.is_split(opener, last_fixed):
        return None  # An `#if` among the arguments: which is which depends on the arm.
    parts: list[str | Span] = []
    for part in rule.replacement:
        if isinstance(part, str):
            parts.append(part)
        else:
            _fill(context, parts, part, arguments, may_parenthesize=rule.arguments.bracket == "(")
    return context.replace(use.first, closer, *parts)


def _alias_declaration(context: Context, use: Use) -> range | None:
    """Return the `typedef struct CUstream_st *cudaStream_t` whose name a use is."""
    if not context.view.declarations(use.name):
        return None
    declaration = context.names.declaration_of(use.first)
    is_alias = (
        declaration
        and len(declaration.declarators) == 1
        and context.texts[declaration.run.start] in ("typedef", "using")
    )
    return declaration.run if declaration and is_alias else None


def _is_declared_here(context: Context, use: Use) -> bool:
    function = context.syntax.function_at(use.first)
    return function is not None and function.declared.index == use.last


def _fill(
    context: Context, parts: list[str | Span], hole: Hole, arguments: list[range], may_parenthesize: bool
) -> None:
    """Append an argument, with the line breaks and comments around it where they can stay."""
    starts, ends, text = context.tokens.starts, context.tokens.ends, context.source.text
    previous = parts[-1] if parts and isinstance(parts[-1], str) else ""
    if hole.position >= len(arguments):
        parts[-1] = previous.removesuffix(", ")
        return
    run = range(arguments[hole.position].start, arguments[-1 if hole.is_rest else hole.position].stop)
    start, end = context.syntax.span(run)
    if previous.endswith((", ", "(")) and text[ends[run.start - 1] : start] not in ("", " "):
        parts[-1], start = previous.rstrip(" "), ends[run.start - 1]
    if hole.is_rest or text[end : starts[run.stop]].strip():
        end = starts[run.stop]
    follows_cast = previous.endswith(")")
    if may_parenthesize and not hole.is_rest and _needs_parentheses(context, run, follows_cast):
        parts += ["(", Span(start, end), ")"]
    else:
        parts.append(Span(start, end))


def _needs_parentheses(context: Context, run: range, follows_cast: bool) -> bool:
    """Return whether an argument has a comma that a macro would split at, or is too complex to follow a cast."""
    index = run.start + (context.texts[run.start] in "&*")
    while index < run.stop:
        text = context.texts[index]
        is_simple = is_word(text) or text in _OPERATORS_WITHIN_A_NAME or text in "([" or text[0].isdigit()
        if text == "," or (follows_cast and not is_simple):
            return True
        index = context.syntax.brackets.after(index)
    return False
