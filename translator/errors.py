"""The one family of exceptions that uncuda raises on purpose."""


class UncudaError(Exception):
    """A request that cannot be carried out; the message says why and what to do."""

    exit_status = 2


class UsageError(UncudaError):
    """Bad arguments, or input that cannot be read."""


class ToolchainError(UncudaError):
    """A compiler or driver that the request needs is not installed."""

    exit_status = 3
