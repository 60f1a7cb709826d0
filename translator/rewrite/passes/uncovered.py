"""Report what a bundled header lacks of its library, or does otherwise."""

from collections.abc import Iterator

from translator.analysis.includes import is_bundled
from translator.rewrite.bundled import bundled_path
from translator.rewrite.changes import Finding
from translator.rewrite.context import Context
from translator.rewrite.passes.names import rule_findings
from translator.rewrite.uses import Use
from translator.source.codes import Code
from translator.syntax.outline import Kind

_MACRO_PREFIXES = ("CUB_", "THRUST_", "_CCCL_", "_LIBCUDACXX_")


def advise_on_bundled_names(context: Context) -> Iterator[Finding]:
    """Give a bundled library's errors and warnings also in kernels that leave the file, as OpenCL's do."""
    for use in uses_of_bundled(context):
        rule, offset = use.plain_rule, context.tokens.starts[use.first]
        yield from rule_findings(context, rule, use.name, offset)


def uses_of_bundled(context: Context) -> list[Use]:
    """Return a file's uses of the libraries that bundled headers stand in for."""
    job = context.job
    headers = (name for name in context.view.system_headers if bundled_path(job.target, job.features, name))
    libraries = job.libraries(frozenset(headers))
    return [use for use in context.uses if use.plain_rule.library in libraries] if libraries else []


def refuse_uncovered_names(context: Context) -> Iterator[Finding]:
    """Report `thrust::async` where neither the bundled Thrust nor the user has anything of that name."""
    view, expressions = context.view, context.expressions
    if is_bundled(view.path):
        return
    bundled = [view.project.interface(path) for path in view.visible if is_bundled(path)]
    spaces = {
        name.name: name.name
        for facts in bundled
        for name in facts.names
        if name.kind is Kind.NAMESPACE and not name.scope and name.name not in ("std", "uncuda")
    }
    spaces |= {
        alias: full
        for alias, full in view.namespace_aliases.items()
        if full.partition("::")[0] in spaces and "std" not in full.split("::")
    }
    if not spaces:
        return
    known = frozenset[str]().union(*(view.project.files[facts.path].words for facts in bundled))
    macros = (word for word in context.tokens.words - known if word.startswith(_MACRO_PREFIXES))
    for at in context.tokens.find(*(word for word in macros if not _is_defined(context, word))):
        if not context.syntax.directive_around(context.tokens.starts[at]):
            yield context.finding(at, Code.UNSUPPORTED, _lacking(context, context.texts[at]))
    ruled = {use.first for use in context.uses}
    for first in context.tokens.find_any(spaces.keys()):
        if first in ruled or expressions.qualifier(first) or not context.syntax.is_code(first):
            continue
        for at in range(first + 2, expressions.qualified_end(first) + 1, 2):
            word = context.texts[at]
            if word == "std":  # `cuda::std` opens the whole standard library.
                break
            is_users = view.declarations(word) or context.names.is_local(at) or expressions.is_pasted(at)
            if word not in known and not is_users:
                name = spaces[context.texts[first]] + "".join(context.texts[first + 1 : at + 1])
                yield context.finding(first, Code.UNSUPPORTED, _lacking(context, name))
                break


def _is_defined(context: Context, macro: str) -> bool:
    return (
        bool(context.view.declarations(macro))
        or macro in context.job.settings.macros
        or macro in context.rules
    )


def _lacking(context: Context, name: str) -> str:
    return (
        f"{name}: uncuda's version of this library for {context.job.target.title} lacks it. "
        "Write it with the parts that are covered, or port it by hand."
    )
