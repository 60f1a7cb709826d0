"""Diagnostics for code that libclang could not read or did not see."""

from collections.abc import Iterator

from translator.analysis.includes import is_bundled
from translator.errors import UsageError
from translator.rewrite.device_only import DeviceCode
from translator.source.codes import Code
from translator.source.diagnostics import Diagnostic
from translator.syntax.outline import Function
from translator.syntax.taken import Taken
from translator.typed.front.configuration import device_arms
from translator.typed.front.parse import Error, Parsed
from translator.typed.front.sources import Sources
from translator.typed.front.symbols import Symbols

_MOST_ERRORS = 5


def _lines(device: DeviceCode, function: Function) -> range:
    source, starts = device.context.source, device.context.tokens.starts
    return range(source.position(starts[function.start])[0], source.position(starts[function.end])[0] + 1)


def _at(device: DeviceCode, offset: int, code: Code, message: str) -> Diagnostic:
    source = device.context.source
    return Diagnostic.of(code, message, source.path, *source.position(offset))


def parse_errors(sources: Sources, parsed: Parsed, found: Symbols) -> Iterator[Diagnostic]:
    """Report libclang's errors outside functions, and those in host functions that may hide a kernel's instance.

    Lowering reports those in the device functions that it reaches.
    """
    errors: list[Diagnostic] = []
    by_line: dict[str, dict[int, Function]] = {}
    for error in parsed.errors:
        device = sources.files.get(sources.source_of(error.place) or "")
        if device and (instance := sources.asked_instance_at(error.place)):
            raise UsageError(f"--instance {instance}: {error.message}")
        if device is None:
            continue
        if error.is_missing_header:
            yield from _unfollowed_include(sources, device, error)
            continue
        if error.place.file not in by_line:
            functions = device.context.syntax.outline.functions
            by_line[error.place.file] = {
                line: function for function in functions for line in _lines(device, function)
            }
        around = by_line[error.place.file].get(error.place.line)
        if len(errors) < _MOST_ERRORS and (
            not around or (found.templates and device.spaces(around) == {"__host__"})
        ):
            errors.append(sources.diagnostic(Code.DOES_NOT_PARSE, error.advice, sources.at(error.place)))
    yield from errors


def _unfollowed_include(sources: Sources, device: DeviceCode, error: Error) -> Iterator[Diagnostic]:
    """Report a missing header that macros name. `rewrite_includes` reports those whose name it can read."""
    syntax, span = device.context.syntax, sources.at(error.place)
    read = {include.directive for include in (*syntax.includes, *syntax.computed_includes)}
    if any(line.start <= span.start <= line.end and line not in read for line in syntax.directives):
        message = (
            f"a macro names this header ({error.message.removesuffix(' file not found')}), and uncuda follows only one "
            "that this file defines as the whole name. Kernels cannot use what it declares. Write the name here."
        )
        yield sources.diagnostic(Code.INCLUDE_NOT_FOUND, message, span)


def lost_kernels(sources: Sources, parsed: Parsed, found: Symbols) -> Iterator[Diagnostic]:
    """Report the kernels and instances that are in the source but not in libclang's tree."""
    for instance in sources.unseen_instances(parsed, found):
        message = f"uncuda cannot reach every instance of {instance}. Launch it from a plain function."
        yield Diagnostic.of(Code.DOES_NOT_PARSE, message, sources.path)
    launched = {kernel.name for kernel in found.kernels.values()}
    for template in (template for template in found.templates if template.name not in launched):
        path = sources.source_of(template.place) or ""
        if path == sources.path or (sources.job.settings.kernels_only and not is_bundled(path)):
            message = (
                f"uncuda sees no launch of the template kernel {template.name}, so no instance of it is translated. "
                f"Name one with --instance '{template.name}<...>'."
            )
            yield sources.diagnostic(Code.NO_INSTANCE, message, sources.at(template.place))
    bodies = (kernel.body for kernel in (*found.kernels.values(), *found.templates))
    seen = {(sources.source_of(body.start), body.start.line) for body in bodies if body}
    yield from _friend_kernels(sources)
    for path in sources.own_files if parsed.errors else ():
        device = sources.files[path]
        for kernel in (kernel for kernel in device.kernels if kernel.body is not None):
            syntax, lines = device.context.syntax, _lines(device, kernel)
            is_lost = not any((path, line) in seen for line in lines) and not syntax.directive_at(
                kernel.start
            )
            has_error = any(
                sources.source_of(e.place) == path and e.place.line in lines for e in parsed.errors
            )
            if is_lost and (has_error or syntax.taken(kernel.start) is Taken.ALWAYS):
                message = (
                    f"libclang lost the kernel {kernel.declared.name} ({parsed.errors[0].message}). Fix that."
                )
                yield _at(
                    device, device.context.tokens.starts[kernel.declared.index], Code.DOES_NOT_PARSE, message
                )


def _friend_kernels(sources: Sources) -> Iterator[Diagnostic]:
    """Report the kernels that a class defines as its friends, which `find_symbols` does not reach."""
    for device in (sources.files[path] for path in sorted(sources.own_files)):
        for kernel in (one for one in device.kernels if one.body and "friend" in one.declared.specifiers):
            name, at = kernel.declared.name, kernel.declared.index
            if device.context.syntax.taken(at) is not Taken.NEVER:
                message = (
                    f"uncuda cannot reach {name}, a kernel that is defined within a class. Define it outside."
                )
                yield _at(device, device.context.tokens.starts[at], Code.DOES_NOT_PARSE, message)


def arms_not_taken(sources: Sources, parsed: Parsed, output: str) -> Iterator[Diagnostic]:
    """Report device code in `#if` arms that another -D would select. `output` names what lacks it."""
    for path in sources.own_files:
        device, skipped = sources.files[path], 0
        taken = {place.line for place in parsed.taken_arms if sources.source_of(place) == path}
        for arm in sorted(device_arms(device), key=lambda arm: arm.directive.start):
            source = device.context.source
            lines = range(source.position(arm.directive.start)[0], source.position(arm.end)[0])
            if arm.directive.start >= skipped and taken.isdisjoint(lines):
                skipped = arm.end
                message = (
                    f"this arm was not taken, so its device code is not in {output}. To have it, translate again "
                    f"with the -D that selects it ({', '.join(sorted(arm.tested))})."
                )
                yield _at(device, arm.directive.start, Code.ARM_NOT_TAKEN, message)
