"""MPI's compiler wrappers give way to the target's compiler, with the flags that they would have added."""

from translator.buildfiles.flag_reader import unquoted
from translator.buildfiles.make.commands import Command, Driver, driver_of
from translator.buildfiles.make.job import Job


def mpi_flags(wrapper: str, links: bool) -> str:
    """Return the call that gives a wrapper's flags. `wrapper` is make's text for it."""
    return f"$(call mpi_{'link_' * links}flags,{wrapper})"


def runs_mpi(job: Job, text: str) -> bool:
    return any(driver_of(word) is Driver.MPI for word in job.variables.words(text))


def wrapper_of(command: Command) -> str:
    """Return make's text for the wrapper that a command runs, itself or as nvcc's `-ccbin`; empty if none."""
    if command.driver is Driver.MPI:
        return command.words[0].text
    hosts = (unquoted(flag.value) for flag in command.default_flags if flag.name == "--compiler-bindir")
    return next((host for host in hosts if driver_of(host) is Driver.MPI), "")
