"""The error for device code that cannot be lowered, or that a target cannot express."""

from copy import copy
from enum import Enum
from typing import Self

from translator.source.codes import Code
from translator.typed.ir.span import Span


class Construct(Enum):
    """C++ that the IR has no form for, with the default message. A target may give its own reason instead."""

    NEW = "`new` is not translated. Allocate on the host, and pass the memory in."
    DELETE = "`delete` is not translated. Allocate and free on the host."
    DYNAMIC_CAST = "dynamic_cast is not translated. Use a tag and a switch."
    VIRTUAL = "the virtual functions or bases of {} are not translated. Use templates, or a tag and a switch."
    FUNCTION_POINTER = "only a pointer that device code takes to one of your device functions is translated. Use a functor, a template argument or a switch."
    RECURSION = "{} calls itself, which is not translated. Use a loop and a stack."
    VARIADIC_FUNCTION = "functions with `...` are not translated. Use a parameter pack."
    DEVICE_LAUNCH = "a launch from a kernel is not translated. Launch it from the host."
    STATIC_LOCAL = (
        "the static variable {} is not translated. Make it a __device__ variable outside the function."
    )
    OVERLOAD_IN_BRACES = (
        "libclang does not say which overload or instance this is in braces. Store it in a variable first."
    )
    WIDE_STRING = "wide strings are not translated. Use a plain one."
    STORED_LONG_DOUBLE = "a long double in memory is not translated. Use double."
    OTHER_TYPE = "the type `{}` is not translated. Use another type in device code."
    OTHER_SYNTAX = "uncuda cannot translate this kind of {}. Write it more plainly."


class Refusal(Exception):
    """The message says why, and what to do. The span is filled in on the way up, by the nearest user's code."""

    construct: Construct | None = None
    subject = ""

    def __init__(self, message: str, span: Span | None = None, code: Code = Code.NOT_ON_DEVICE) -> None:
        super().__init__(message)
        self.message, self.span, self.code = message, span, code

    @classmethod
    def of(cls, construct: Construct, subject: str = "", code: Code = Code.NOT_ON_DEVICE) -> Self:
        refusal = cls(construct.value.format(subject), code=code)
        refusal.construct, refusal.subject = construct, subject
        return refusal

    def at(self, span: Span | None) -> Self:
        """Return a copy, which has this span if the refusal has none yet."""
        placed = copy(self)
        placed.span = self.span or span
        return placed
