"""Turn one compiled file's kernels into a .cl file: lower them, run the passes, and print."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from operator import attrgetter

from translator.analysis.closure import Reaching
from translator.cuda.intrinsics import Trait
from translator.rewrite.job import Job
from translator.rewrite.unit import UnitOutput
from translator.source.codes import Code, Severity
from translator.source.diagnostics import Diagnostic
from translator.source.file import SourceFile
from translator.targets.opencl import fences, outputs
from translator.targets.opencl.facts import UnitFacts
from translator.targets.opencl.headers import HEADERS
from translator.targets.opencl.host.removal import called_on_host
from translator.targets.opencl.limits import MOST_CONSTANT_BYTES, exceeded_limits
from translator.targets.opencl.linking import Linker
from translator.targets.opencl.passes.convergence import converge
from translator.targets.opencl.passes.folding import fold
from translator.targets.opencl.passes.globals import pass_globals_as_parameters
from translator.targets.opencl.passes.legalize import Legalizer
from translator.targets.opencl.passes.lock_step import keep_in_step
from translator.targets.opencl.passes.ranges import clamp_casts_and_shifts
from translator.targets.opencl.passes.unset_values import zero_unset_operands
from translator.targets.opencl.passes.volatile_atomics import make_volatile_accesses_atomic
from translator.targets.opencl.printing.bodies import MixesConstant
from translator.targets.opencl.printing.declarations import FP64
from translator.targets.opencl.printing.file import ClFile, print_file
from translator.targets.opencl.refusals import message_of
from translator.typed.front import diagnostics as front
from translator.typed.front.sources import Sources
from translator.typed.ir import nodes as n
from translator.typed.module import Module, lower_file

_LARGEST_TABLE = 16 * 1024  # A quarter of the constant memory that every device has.

Globals = Mapping[n.Function, list[n.Variable]]
"""Each kernel, and the variables that its last parameters point to."""


def translate_unit(job: Job, texts: Mapping[str, SourceFile], source: SourceFile) -> UnitOutput:
    sources = Sources(job, texts, source.path, HEADERS)
    called = called_on_host(job.project.view(source.path), list(sources.files.values()))
    files = [job.project.files[path] for path in sources.files]
    has_variables = any(variable.space != "shared" for file in files for variable in file.variables)
    if not has_variables and not any("__global__" in file.words for file in files):
        return UnitOutput(facts=UnitFacts(called_on_host=called))
    attempts = (_translate(sources, called, largest) for largest in (_LARGEST_TABLE, 0, None))
    return _excuse_unused_header(sources, next(filter(None, attempts)))


def _translate(
    sources: Sources, called: frozenset[str], largest_table: int | None, has_spans: bool = False
) -> UnitOutput | None:
    """Return None if there must be fewer `__constant` tables: they do not fit, or a pointer mixes one with other memory.

    The IR's spans are slow to find, and serve only the refusals that follow lowering. So these cause a second try.
    """
    with lower_file(sources, largest_table, has_spans) as module:
        from_lowering = len(module.refusals)
        passed = run_passes(module)
        file = print_file(passed, takes_offsets=not sources.job.settings.kernels_only)
        mixes = any(isinstance(refusal, MixesConstant) for refusal in file.refused.values())
        if (mixes and largest_table is not None) or (
            largest_table and file.constant_bytes > MOST_CONSTANT_BYTES
        ):
            return None
        module.refusals += (refusal.at(kernel.span) for kernel, refusal in file.refused.items())
        if has_spans or len(module.refusals) == from_lowering:
            return _output(module, file, passed, called)
    return _translate(sources, called, largest_table, has_spans=True)


def run_passes(module: Module, after_each: Callable[[list[n.Function]], None] = lambda _: None) -> Globals:
    """Change the module's functions in place, and add to its refusals. `after_each` is shown the kernels left."""
    legalizer = Legalizer(module)
    kernels, refusals = legalizer.kernels()
    module.refusals += refusals
    after_each(kernels)
    in_step = partial(keep_in_step, library=legalizer.library, report=module.refusals.append)
    for run in (zero_unset_operands, clamp_casts_and_shifts, in_step, make_volatile_accesses_atomic):
        run(kernels)
        after_each(kernels)
    if any(Trait.COLLECTIVE in kernel.traits for kernel in kernels):
        refused = converge(kernels, legalizer.library)
        module.refusals += refused.values()
        calls_refused = Reaching(attrgetter("callees"), refused.__contains__)
        kernels = [kernel for kernel in kernels if kernel not in calls_refused]
        after_each(kernels)
    passed = pass_globals_as_parameters(kernels)
    after_each(kernels)
    fold(kernels)
    after_each(kernels)
    return passed


def _excuse_unused_header(sources: Sources, output: UnitOutput) -> UnitOutput:
    """Turn the errors of a header that no compiled file includes into one warning, since no build needs it."""
    units = sources.job.project.units
    errors = [found for found in output.diagnostics if found.severity is Severity.ERROR]
    if sources.path in units or not errors or not any(unit in units for unit in sources.job.output_paths):
        return output
    message = (
        "no compiled file includes this header, and its kernels cannot be translated alone "
        f"(line {errors[0].line}: {errors[0].message}). Add the file that includes it to the sources."
    )
    return UnitOutput(
        diagnostics=(Diagnostic.of(Code.NO_INSTANCE, message, sources.path),), facts=UnitFacts()
    )


def _output(module: Module, file: ClFile, passed: Globals, called: frozenset[str]) -> UnitOutput:
    sources, parsed, kernels_only = (
        module.sources,
        module.unit.parsed,
        module.sources.job.settings.kernels_only,
    )
    linker = Linker(sources, module.unit, module.symbols)
    entries = linker.entries(file.kernels, module.kernels, passed)
    refusals = [*module.refusals, *([] if kernels_only else linker.refusals)]
    diagnostics = (
        *(sources.diagnostic(refusal.code, message_of(refusal), refusal.span) for refusal in refusals),
        *front.parse_errors(sources, parsed, module.symbols),
        *front.lost_kernels(sources, parsed, module.symbols),
        *front.arms_not_taken(sources, parsed, "the .cl file"),
        *_needed_features(sources, file),
        *exceeded_limits(sources, file),
    )
    files, name, delimiter = {}, "", ""
    if file.kernels:
        path, delimiter = outputs.program_path(sources.job, sources.path), outputs.delimiter_for(file.code)
        name = path.rpartition("/")[2]
        files[path] = outputs.program_text(sources.path, file, None if kernels_only else delimiter)
        if kernels_only:
            files[f"{path}.json"] = outputs.description(name, file, module.kernels)
    facts = UnitFacts(
        name,
        delimiter,
        tuple(sorted(file.features)),
        entries,
        linker.variables(),
        linker.definitions(),
        linker.closures(),
        linker.macros(),
        called,
    )
    return UnitOutput(files, diagnostics, facts=facts)


def _needed_features(sources: Sources, file: ClFile) -> Iterator[Diagnostic]:
    first = file.kernels[0].function.span if file.kernels else None
    if FP64 in file.features:
        message = "this file's kernels compute in double, which some GPUs lack. If a literal such as 0.5 is why, write 0.5f."
        if not file.has_double_values:
            message = (
                "this file's kernels declare a double that they do not compute with, such as a struct's member. "
                "That alone needs cl_khr_fp64, which some GPUs lack. Make it a float, or keep it from the kernels."
            )
        yield sources.diagnostic(Code.NEEDS_FP64, message, first)
    if others := sorted(file.features - {FP64}):
        message = f"this file's kernels need a device with {', '.join(others)}."
        yield sources.diagnostic(Code.NEEDS_FEATURE, message, first)
    if sources.job.settings.kernels_only and fences.has_wide_fence(file.code):
        message = "this file's kernels have a fence for the whole device. Unless that is AMD's or NVIDIA's, build them as OpenCL C 2.0 or 3.0."
        yield sources.diagnostic(Code.NEEDS_FEATURE, message, first)
    for kernel in (kernel for kernel in file.kernels if kernel.follows_pointers):
        message = f"{kernel.name} follows device pointers that are not its arguments, so it needs shared virtual memory."
        yield sources.diagnostic(Code.NEEDS_FEATURE, message, kernel.function.span)
