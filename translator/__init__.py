"""Translate CUDA source to other GPU languages, and prove the result by running it.

The names in `__all__` are the public API. Every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from translator.api import translate, translate_tree
    from translator.errors import ToolchainError, UncudaError, UsageError
    from translator.pipeline.result import Result
    from translator.source.codes import Severity
    from translator.source.diagnostics import Diagnostic
    from translator.verification import Verdict, run_kernel, verify

__all__ = [
    "Diagnostic",
    "Result",
    "Severity",
    "ToolchainError",
    "UncudaError",
    "UsageError",
    "Verdict",
    "run_kernel",
    "translate",
    "translate_tree",
    "verify",
]

# Each is imported on first use, so that a command loads only what it needs.
_HOMES = {
    "Diagnostic": "source.diagnostics",
    "Result": "pipeline.result",
    "Severity": "source.codes",
    "ToolchainError": "errors",
    "UncudaError": "errors",
    "UsageError": "errors",
    "Verdict": "verification",
    "run_kernel": "verification",
    "translate": "api",
    "translate_tree": "api",
    "verify": "verification",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
