"""Input that is cut off or is not C++, which would make all else guesswork."""

from collections.abc import Iterator

from translator.rewrite.changes import Finding
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.syntax.taken import Taken


def report_malformed(context: Context) -> Iterator[Finding]:
    """Report the first bracket, `#if`, comment or launch that never ends, as in `void f() {`."""
    for offset, problem in _problems(context):
        yield Finding(
            offset, Code.MALFORMED, f"{problem}. Check that the file is whole and that it compiles."
        )
        return  # The rest follow from the first.


def _problems(context: Context) -> Iterator[tuple[int, str]]:
    syntax, tokens = context.syntax, context.tokens
    for last in (run[-1] for run in (tokens.code, *tokens.directives[-1:]) if run):
        text = tokens.texts[last]
        if text.startswith("/*") or (text.lstrip("uUL8").startswith('R"') and not text.endswith('"')):
            yield tokens.starts[last], "this comment or raw string never ends"
    for directive in syntax.arms.unmatched:
        yield directive.start, f"this #{directive.kind} has no partner"
    if not context.view.has_uneven_macro:
        # An arm that nobody compiles may have been broken for years.
        for index in sorted(at for at in syntax.brackets.unmatched if syntax.taken(at) is Taken.ALWAYS):
            yield tokens.starts[index], f"this '{tokens.texts[index]}' has no partner"
    for launch in syntax.launches:
        if launch.closer is None and not syntax.macro_at(launch.opener):
            yield tokens.starts[launch.opener], "this launch has no '>>>'"
