"""Lower CUDA text through the typed front end's entry point, with no target."""

import textwrap

from translator.analysis.gathering import gather_facts
from translator.analysis.includes import link_includes
from translator.analysis.project import Project
from translator.rewrite.job import Job
from translator.rewrite.settings import Settings
from translator.rewrite.target import Target
from translator.source.file import SourceFile
from translator.syntax.file import FileSyntax
from translator.typed.front.cuda_headers import NO_TARGET
from translator.typed.front.sources import Sources
from translator.typed.module import lower_file
from translator.typed.validate import problems

_NO_RULES = Target(
    name="none", title="", platform="", suffix="", prelude="", rules_folders=(), passes=(), macros={}
)


def sources_of(files, headers=NO_TARGET):
    """The translation unit of main.cu."""
    texts = {path: SourceFile(path, textwrap.dedent(text).lstrip("\n")) for path, text in files.items()}
    facts = {path: gather_facts(FileSyntax(source)) for path, source in texts.items()}
    project = Project(facts, frozenset(), link_includes(facts, ["."], lambda _: None, lambda _: False))
    job = Job(_NO_RULES, Settings(), project, {path: path for path in texts}, frozenset(), {}, texts=texts)
    return Sources(job, texts, "main.cu", headers)


def lowered(text, **more_files):
    """The valid kernels of a text that has no error, and its files."""
    sources = sources_of({"main.cu": text, **more_files})
    with lower_file(sources) as module:
        assert [error.message for error in module.unit.parsed.errors if sources.source_of(error.place)] == []
        assert [refusal.message for refusal in module.refusals] == []
    assert problems(module.kernels) == []
    return list(module.kernels), sources.texts
