"""Proving a translation by running it beside the original."""

from translator.verification.api import run_kernel, verify
from translator.verification.verdict import Verdict

__all__ = ["Verdict", "run_kernel", "verify"]
