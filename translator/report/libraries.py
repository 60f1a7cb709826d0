"""The CUDA libraries that a tree includes, and what each target makes of their headers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from translator.rewrite.target import Target
from translator.rules.model import Action
from translator.source.includes import included_headers


@dataclass(frozen=True)
class LibraryUse:
    name: str
    headers: list[str]
    files: int
    support: dict[str, str]
    """Target -> "yes", "partly" or "no"."""


def libraries_used(texts: Mapping[str, str], targets: Sequence[Target]) -> list[LibraryUse]:
    """Return the libraries whose headers the texts include.

    The first target that knows a header names its library.
    """
    includers = defaultdict(set)
    for path, text in texts.items():
        for header, _ in included_headers(text):
            includers[header].add(path)
    own = {path.rpartition("/")[2] for path in texts}
    headers = defaultdict(list)
    for header in sorted(includers.keys() - own):
        rule = next((rule for target in targets for rule in target.rules.for_header(header)), None)
        if rule:
            headers[rule.library.name].append(header)
    uses = (
        LibraryUse(
            name,
            group,
            len(set[str]().union(*(includers[header] for header in group))),
            {target.name: _support(group, target) for target in targets},
        )
        for name, group in headers.items()
    )
    return sorted(uses, key=lambda use: (-use.files, use.name))


def _support(headers: Sequence[str], target: Target) -> str:
    usable = [
        any(rule.action is not Action.REFUSE for rule in target.rules.for_header(name)) for name in headers
    ]
    return "yes" if all(usable) else "partly" if any(usable) else "no"
