"""Turn one compiled file's kernels into a .cl file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from operator import attrgetter

from translator.analysis.closure import Leading
from translator.rewrite.job import Job
from translator.rewrite.unit import UnitOutput
from translator.source.codes import Code, Severity
from translator.source.diagnostics import Diagnostic
from translator.source.file import SourceFile
from translator.targets.opencl import findings, outputs
from translator.targets.opencl.facts import UnitFacts
from translator.targets.opencl.headers import HEADERS
from translator.targets.opencl.host.removal import called_on_host
from translator.targets.opencl.linking import Linker
from translator.targets.opencl.passes.convergence import converge
from translator.targets.opencl.passes.lasting import pass_down
from translator.targets.opencl.passes.lock_step import keep_in_step
from translator.targets.opencl.passes.publishing import publish_atomically
from translator.targets.opencl.printing.bodies import MixesConstant
from translator.targets.opencl.printing.program import Program, print_program
from translator.targets.opencl.recursion import deep_recursion
from translator.typed.front.cursor import Cursor
from translator.typed.front.reading import Reading
from translator.typed.front.survey import Survey, survey
from translator.typed.ir import nodes as n
from translator.typed.lowering import functions
from translator.typed.lowering.spelling import Spelling
from translator.typed.lowering.state import Unit

_MOST_READINGS = 5


@dataclass
class _Lowered:
    unit: Unit
    found: Survey
    kernels: dict[n.Function, Cursor] = field(default_factory=dict)
    refusals: list[n.Refusal] = field(default_factory=list)


def translate_unit(job: Job, texts: Mapping[str, SourceFile], source: SourceFile) -> UnitOutput:
    reading = Reading(HEADERS, job, texts, source.path)
    reading.read_files()
    called = called_on_host(list(reading.files.values()))
    has_variables = any(
        v.space != "shared" for path in reading.files for v in job.project.files[path].variables
    )
    if not has_variables and not any("__global__" in job.project.files[path].words for path in reading.files):
        return UnitOutput(facts=UnitFacts(called_on_host=called))
    kernel_names = {kernel.declared.name for device in reading.files.values() for kernel in device.kernels}
    reading.instances += (
        i for i in job.settings.instances if i.partition("<")[0].rpartition("::")[2].strip() in kernel_names
    )
    with deep_recursion():
        output = _translate(reading, called, has_tables=True) or _translate(reading, called, has_tables=False)
    assert output is not None
    return _unless_stray(reading, output)


def _translate(reading: Reading, called: frozenset[str], has_tables: bool) -> UnitOutput | None:
    """None if it should be tried again with the constant tables in global memory."""
    lowered = _lower(reading, has_tables)
    try:
        passed = pass_down(_converge(lowered))
        program = print_program(passed, takes_offsets=not reading.job.settings.kernels_only)
        if has_tables and any(isinstance(refusal, MixesConstant) for refusal in program.refused.values()):
            return None
        return _finish(reading, lowered, program, passed, called)
    finally:
        lowered.unit.parsed.close()


def _unless_stray(reading: Reading, output: UnitOutput) -> UnitOutput:
    """A header that nothing includes need not make sense alone, and is no part of what the others build."""
    units = reading.job.project.units
    errors = [found for found in output.diagnostics if found.severity is Severity.ERROR]
    if reading.path in units or not errors or not any(unit in units for unit in reading.job.output_paths):
        return output
    message = (
        "no compiled file includes this header, and its kernels cannot be translated alone "
        f"(line {errors[0].line}: {errors[0].message}). Add the file that includes it to the sources."
    )
    return UnitOutput(
        diagnostics=(Diagnostic.of(Code.NO_INSTANCE, message, reading.path),), facts=UnitFacts()
    )


def _lower(reading: Reading, has_tables: bool) -> _Lowered:
    for attempt in range(1, _MOST_READINGS + 1):
        parsed = reading.parse()
        lowered = _Lowered(
            Unit(parsed, Spelling(parsed.texts), reading.copied_to(), has_tables), survey(parsed)
        )
        for kernel in lowered.found.kernels.values():
            if reading.source_of(kernel.place) in reading.own_files:
                _lower_kernel(lowered, kernel)
        if attempt == _MOST_READINGS or not _learn(reading, lowered):
            break
        parsed.close()
    return lowered


def _lower_kernel(lowered: _Lowered, kernel: Cursor) -> None:
    try:
        if reference := next((p for p in kernel.arguments if p.type.is_reference), None):
            raise n.Refusal(
                "an OpenCL kernel takes no references. Pass a pointer or a value.", reference.place
            )
        function = functions.lower(lowered.unit, kernel)
    except n.Refusal as refusal:
        lowered.refusals.append(n.Refusal(refusal.message, refusal.place or kernel.place, refusal.code))
        return
    # The host's stub cannot pass on what has no name.
    function.parameters = [
        p for p, written in zip(function.parameters, kernel.arguments, strict=True) if written.name
    ]
    lowered.kernels[function] = kernel


def _learn(reading: Reading, lowered: _Lowered) -> bool:
    """Whether another reading would show more."""
    unit = lowered.unit
    instances = [
        name for name in reading.unseen_instances(unit.parsed, lowered.found) if name not in reading.instances
    ]

    defining = reading.units_that_define(unit.undefined)
    is_new = bool(instances or defining or unit.unprobed - reading.constructed)
    reading.instances += instances
    reading.joined += sorted(defining)
    reading.constructed |= unit.unprobed
    return is_new


def _converge(lowered: _Lowered) -> list[n.Function]:
    kernels = list(lowered.kernels)
    keep_in_step(kernels)
    publish_atomically(kernels)
    if not any(n.Traits.COLLECTIVE in kernel.traits for kernel in kernels):
        return kernels
    refused = converge(kernels, functions.lower(lowered.unit, lowered.unit.parsed.library["any_thread"]))
    lowered.refusals += refused.values()
    doomed = Leading(attrgetter("callees"), refused.__contains__)
    return [kernel for kernel in kernels if kernel not in doomed]


def _finish(
    reading: Reading,
    lowered: _Lowered,
    program: Program,
    passed: Mapping[n.Function, list[n.Variable]],
    called: frozenset[str],
) -> UnitOutput:
    settings, parsed = reading.job.settings, lowered.unit.parsed
    lowered.refusals += (n.Refusal(r.message, r.place or k.place, r.code) for k, r in program.refused.items())
    linker = Linker(reading, lowered.unit, lowered.found)
    entries = linker.entries(program.kernels, lowered.kernels, passed)

    def diagnostics() -> Iterator[Diagnostic]:
        refusals = [*lowered.refusals, *([] if settings.kernels_only else linker.refusals)]
        yield from (reading.diagnostic(refusal.code, refusal.message, refusal.place) for refusal in refusals)
        yield from findings.unread_code(reading, parsed, lowered.found)
        yield from findings.lost_kernels(reading, parsed, lowered.found)
        yield from findings.arms_not_taken(reading, parsed)
        yield from findings.needed_features(reading, program)

    files, name, delimiter = {}, "", ""
    if program.kernels:
        path, delimiter = outputs.program_path(reading.job, reading.path), outputs.delimiter_for(program.code)
        name = path.rpartition("/")[2]
        files[path] = outputs.program_text(
            reading.path, program, None if settings.kernels_only else delimiter
        )
        if settings.kernels_only:
            files[f"{path}.json"] = outputs.description(name, program, lowered.kernels)
    facts = UnitFacts(
        name,
        delimiter,
        tuple(sorted(program.features)),
        entries,
        linker.variables(),
        linker.definitions(),
        linker.closures(),
        linker.macros(),
        called,
    )
    return UnitOutput(files, tuple(diagnostics()), facts=facts)
