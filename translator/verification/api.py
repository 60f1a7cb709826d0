"""`verify` and `run_kernel`."""

import math
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from translator.errors import ToolchainError, UncudaError, UsageError
from translator.simulator.compiler import require_linux
from translator.targets import target_named
from translator.toolchains.simulation import simulate
from translator.toolchains.toolchain import CompileError
from translator.tree.translation import PathLike, listed
from translator.verification.arguments import to_array
from translator.verification.comparison import Rules, compile_patterns
from translator.verification.device import Device
from translator.verification.elements import Array
from translator.verification.execution import Scratch
from translator.verification.judge import ORIGINAL, Judge
from translator.verification.numbers import Tolerance
from translator.verification.reference import describe
from translator.verification.signature import find_kernel
from translator.verification.subject import Subject, read_sources
from translator.verification.trials import Extent, kernel_trial, launch_shape, program_trial
from translator.verification.verdict import Concluded, Outcome, Verdict

_TIMEOUT = 120.0


class KernelError(UncudaError):
    """The kernel did not build, could not be launched, or was stopped."""

    exit_status = 1


@dataclass(frozen=True)
class KernelRun:
    buffers: Mapping[str, Array]
    """Each pointer parameter's array after the launch, by name. The arrays passed in are left unchanged."""
    output: str
    """What the kernel printed."""
    verdict: Verdict | None
    """None unless a target was named."""


def verify(
    src: PathLike | Sequence[PathLike],
    target: str,
    *,
    args: Sequence[Any] = (),
    translated: PathLike | None = None,
    kernel: str | None = None,
    grid: Extent = 1,
    block: Extent = 1,
    shared_bytes: int = 0,
    seed: int = 0,
    rtol: float = Tolerance.rtol,
    atol: float = Tolerance.atol,
    ignore: Sequence[str] = (),
    timeout: float = _TIMEOUT,
    include_dirs: Sequence[PathLike] = (),
    defines: Sequence[str] = (),
    exclude: Sequence[str] = (),
    arch: int = 800,
    sanitize: bool | None = None,
    vendor_compiler: bool = True,
    rules: Sequence[PathLike] = (),
    compile_commands: PathLike | None = None,
) -> Verdict:
    """Run a CUDA program and its translation, and compare all that they do. This executes the code in `src`.

    `args` are the program's arguments. With `kernel` they are the kernel's instead: either all texts in the
    form of `--arg`, or NumPy arrays and numbers. `sanitize` is on by default for a kernel only.
    """
    target_named(target).toolchain()
    if kernel is None and not target_named(target).has_host_code:
        raise UsageError(f"{target} has kernels and no host code: verify one with --kernel NAME")
    _check_timeout(timeout)
    shape = launch_shape(grid, block, shared_bytes)
    sources, finished = [Path(path) for path in listed(src)], None if translated is None else Path(translated)
    comparison = Rules(Tolerance(rtol, atol), compile_patterns(listed(ignore)), Device(arch))
    subject = Subject(
        read_sources(sources, listed(exclude), skip=finished),
        [Path(folder) for folder in listed(include_dirs)],
        listed(defines),
        listed(exclude),
        arch,
        sanitize=kernel is not None if sanitize is None else sanitize,
        rules=[Path(path) for path in listed(rules)],
        keeps_root=finished is not None,
    ).as_built(None if compile_commands is None else Path(compile_commands), is_whole=kernel is None)
    values = [args] if isinstance(args, str) else list(args)
    built: list[Subject] = []

    def judged(tries_whole: bool) -> Verdict:
        judge = Judge(
            target, finished, comparison, timeout, vendor_compiler, check_arithmetic=sanitize is not False
        )
        with tempfile.TemporaryDirectory(prefix="uncuda-", ignore_cleanup_errors=True) as folder:
            work = Path(folder)
            try:
                require_linux()
                if kernel is None:
                    trial = program_trial(subject, sources, [str(value) for value in values])
                else:
                    part, found = find_kernel(subject, kernel, work, tries_whole)
                    built.append(part)
                    trial = kernel_trial(part, found, shape, values, seed, work)
                judge.examine(trial, work)
            except Concluded as conclusion:
                return judge.verdict(conclusion.outcome, conclusion.detail)
            except CompileError as error:
                return judge.verdict(Outcome.DID_NOT_BUILD, str(error))
            except ToolchainError as error:
                return judge.verdict(Outcome.NOT_RUN, str(error))
        return judge.verdict(Outcome.SAME)

    verdict = judged(tries_whole=True)
    # The rest of a kernel's file may be what the translator or the target refuses.
    is_refused = verdict.outcome in (Outcome.DID_NOT_BUILD, Outcome.NOT_RUN)
    if is_refused and built and not built[0].is_trimmed and not finished:
        second = judged(tries_whole=False)
        return second if len(built) > 1 else verdict
    return verdict


def run_kernel(
    src: PathLike | Sequence[PathLike],
    kernel: str,
    *args: Any,
    grid: Extent,
    block: Extent,
    shared_bytes: int = 0,
    target: str | None = None,
    translated: PathLike | None = None,
    rtol: float = Tolerance.rtol,
    atol: float = Tolerance.atol,
    timeout: float = _TIMEOUT,
    include_dirs: Sequence[PathLike] = (),
    defines: Sequence[str] = (),
    arch: int = 800,
    sanitize: bool = True,
    vendor_compiler: bool = True,
) -> KernelRun:
    """Launch one CUDA kernel on the simulator, with a NumPy array for each pointer and a value for the rest.

    With `target`, its translation is also verified on the same arguments.
    """
    _check_timeout(timeout)
    if any(isinstance(value, str) for value in args):
        raise UsageError("a kernel's arguments are NumPy arrays and numbers, not strings")
    if translated is not None and target is None:
        raise UsageError("`translated` needs the `target` that it was translated to")
    shape = launch_shape(grid, block, shared_bytes)
    tree = read_sources([Path(path) for path in listed(src)], ())
    subject = Subject(
        tree, [Path(folder) for folder in listed(include_dirs)], listed(defines), (), arch, sanitize
    ).as_built(None, is_whole=False)
    with tempfile.TemporaryDirectory(prefix="uncuda-", ignore_cleanup_errors=True) as folder:
        work = Path(folder)
        try:
            subject, found = find_kernel(subject, kernel, work)
            trial = kernel_trial(subject, found, shape, args, 0, work)
            run = Scratch(work, trial.inputs, shape, timeout).run(simulate(trial.original, ORIGINAL))
        except (CompileError, Concluded) as error:
            raise KernelError(str(error)) from error
    if run.failure or run.status:
        raise KernelError(describe(kernel, run))
    buffers = {
        parameter.name: to_array(parameter, run.files[parameter.name] or b"", given)
        for parameter, given in zip(found.parameters, args, strict=True)
        if parameter.is_buffer
    }
    verdict = None
    if target is not None:
        verdict = verify(
            src,
            target,
            args=args,
            translated=translated,
            kernel=kernel,
            grid=grid,
            block=block,
            shared_bytes=shared_bytes,
            rtol=rtol,
            atol=atol,
            timeout=timeout,
            include_dirs=include_dirs,
            defines=defines,
            arch=arch,
            sanitize=sanitize,
            vendor_compiler=vendor_compiler,
        )
    return KernelRun(buffers, run.stdout.decode("utf-8", "replace"), verdict)


def _check_timeout(timeout: float) -> None:
    if not (math.isfinite(timeout) and timeout > 0):
        raise UsageError(f"the timeout is a positive number of seconds, not {timeout}")
