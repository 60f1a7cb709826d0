"""Which of the C++ library's headers may be read precompiled, ahead of a compiled file, with no change of meaning."""

from collections.abc import Iterator, Mapping
from itertools import takewhile

from translator.rewrite.device_only import DeviceCode

_SLOW_PARTS = {"chrono": "chrono", "random": "random"} | dict.fromkeys(
    ("iostream", "fstream", "sstream"), "istream"
)
"""For some common headers, the header that takes most of their time. Each set of them is precompiled apart, so there must be few."""


def leading_headers(files: Mapping[str, DeviceCode], path: str) -> tuple[str, ...]:
    """Return the slow headers that a file includes before any of the user's code, macros or conditions."""
    leading = takewhile(bool, _includes(files, path, set(), set(files[path].context.job.settings.macros)))
    return tuple(sorted({_SLOW_PARTS[name] for name in leading if name in _SLOW_PARTS}))


def _includes(files: Mapping[str, DeviceCode], path: str, seen: set[str], macros: set[str]) -> Iterator[str]:
    """Yield system headers in the order that they are read, and "" for anything that their order may bear on."""
    seen.add(path)
    context = files[path].context
    syntax, targets = context.syntax, context.job.project.graph.targets
    names = {include.directive: include.name for include in syntax.includes}
    is_guards_macro = False
    for directive in syntax.directives:
        if directive.code_after > syntax.tokens.code.start:
            break
        word, arm = syntax.texts[directive.operand.start], syntax.arms.at(directive.end)
        opens_guard = arm.is_guard and arm.directive is directive
        if directive in names:
            included = targets.get((path, names[directive]))
            if included is None:
                yield names[directive]
            elif included in files and included not in seen:
                yield from _includes(files, included, seen, macros)
        elif directive.kind == "define" and is_guards_macro and word not in macros:
            macros.add(word)
        elif not (opens_guard or directive.kind == "endif" or (directive.kind, word) == ("pragma", "once")):
            yield ""
        is_guards_macro = opens_guard
    if syntax.tokens.code:
        yield ""
