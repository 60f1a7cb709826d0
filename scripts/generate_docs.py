"""Write the pages of docs/ that follow from the code: the commands, the diagnostics and the support tables."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from translator.cli.app import app
from translator.explain.catalogue import catalogue
from translator.rules.model import Action, Rule
from translator.source.codes import Severity
from translator.targets import PROGRAM_TARGETS, target_named

DOCS = Path(__file__).parents[1] / "docs"
_TEMPLATES = Path(__file__).parent / "page_templates"
_SHARED_BY = 3
"""An option that this many commands have, in the same words, is listed once."""


def _commands() -> dict[str, Any]:
    group: Any = typer.main.get_command(app)
    rows = {name: list(_option_rows(command)) for name, command in group.commands.items()}
    counts = Counter(row for options in rows.values() for row in options)
    shared = {
        row: [name for name in rows if row in rows[name]] for row, n in counts.items() if n >= _SHARED_BY
    }
    commands = [
        {
            "name": name,
            "help": command.help,
            "arguments": [
                option.metavar for option in command.params if option.param_type_name == "argument"
            ],
            "options": [row for row in rows[name] if row not in shared],
        }
        for name, command in group.commands.items()
    ]
    return {"commands": commands, "shared": shared}


def _option_rows(command: Any) -> Iterator[tuple[str, str]]:
    for option in command.params:
        if option.param_type_name == "option":
            spellings = [
                flag for flag in (*option.opts, *option.secondary_opts) if flag[1:] not in option.opts
            ]
            value = "" if option.is_flag else f" {option.metavar or 'N'}"
            default = f" Default: {option.default}." if option.default and not option.is_flag else ""
            yield ", ".join(spellings) + value, option.help + default


def _diagnostics() -> dict[str, Any]:
    groups = defaultdict(list)
    for label, entry in catalogue().items():
        groups[label[2]].append(entry)
    return {"groups": groups}


def _support() -> dict[str, Any]:
    return {"targets": {target_named(name): _libraries(name) for name in PROGRAM_TARGETS}}


def _libraries(target: str) -> dict[str, Counter[str]]:
    by_subject = defaultdict(list)
    for rule in target_named(target).rules:
        by_subject[rule.subject].append(rule)
    libraries: dict[str, Counter[str]] = defaultdict(Counter)
    for subject, rules in by_subject.items():
        kind = "headers" if subject.startswith("<") else "names"
        libraries[rules[0].library.name][
            f"{kind} {'translated' if any(map(_works, rules)) else 'refused'}"
        ] += 1
    return dict(sorted(libraries.items(), key=lambda item: item[0].lower()))


def _works(rule: Rule) -> bool:
    return rule.action is not Action.REFUSE and not (
        rule.advice and rule.advice.code.severity is Severity.ERROR
    )


PAGES = {"cli.md": _commands, "diagnostics.md": _diagnostics, "support.md": _support}


def render(page: str) -> str:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["cell"] = lambda text: text.replace("|", "\\|")
    environment.filters["prose"] = lambda text: text.replace("<", "\\<").replace("_", "\\_")
    notice = "<!-- Written by scripts/generate_docs.py. Run that instead of editing this page. -->\n"
    return notice + environment.get_template(f"{page}.j2").render(PAGES[page]())


if __name__ == "__main__":
    for name in PAGES:
        (DOCS / name).write_text(render(name), encoding="utf-8")
