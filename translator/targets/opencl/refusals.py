"""What OpenCL C cannot do, in the words that the user is told."""

from translator.cuda.intrinsics import Intrinsic, Op
from translator.typed.refusal import Construct, Refusal

_NO_ALLOCATION = "OpenCL C cannot allocate on the device. Allocate on the host, and pass the memory in."
_NO_FREEING = "OpenCL C cannot free on the device. Allocate and free on the host."
_NO_CLOCK = "OpenCL C has no clock. Time the kernel with events."

_CONSTRUCTS = {
    Construct.NEW: _NO_ALLOCATION,
    Construct.DELETE: _NO_FREEING,
    Construct.DYNAMIC_CAST: "OpenCL C has no dynamic_cast. Use a tag and a switch.",
    Construct.VIRTUAL: "{} has virtual functions or bases, which OpenCL C lacks. Use templates, or a tag and a switch.",
    Construct.FUNCTION_POINTER: "OpenCL C has no function pointers, but for those that a kernel takes to your device functions. Use a functor, a template argument or a switch.",
    Construct.RECURSION: "{} calls itself, and OpenCL C has no recursion. Use a loop and a stack.",
    Construct.VARIADIC_FUNCTION: "OpenCL C has no functions with `...`. Use a parameter pack.",
    Construct.DEVICE_LAUNCH: "OpenCL C 1.2 cannot launch a kernel from a kernel. Launch it from the host.",
    Construct.STATIC_LOCAL: "the static variable {} has no place in OpenCL C. Make it a __device__ variable outside the function.",
    Construct.WIDE_STRING: "OpenCL C has no wide strings. Use a plain one.",
    Construct.STORED_LONG_DOUBLE: "OpenCL C has no long double in memory. Use double.",
    Construct.OTHER_TYPE: "OpenCL C has no type like `{}`. Use another type in device code.",
    Construct.OTHER_SYNTAX: "uncuda cannot translate this kind of {} to OpenCL C. Write it more plainly.",
}
_OPS = {
    Op.CLOCK: "{}: " + _NO_CLOCK,
    Op.GRID_BARRIER: "sync: OpenCL cannot make work-groups wait for each other. Split the kernel in two here.",
}
_FUNCTIONS = {"malloc": _NO_ALLOCATION, "free": _NO_FREEING, "clock": _NO_CLOCK}
_NO_FORM = "{} has no OpenCL C form. Do without it in device code."


def message_of(refusal: Refusal) -> str:
    return (
        _CONSTRUCTS[refusal.construct].format(refusal.subject)
        if refusal.construct in _CONSTRUCTS
        else refusal.message
    )


def of_intrinsic(intrinsic: Intrinsic) -> Refusal:
    return Refusal(_OPS.get(intrinsic.op, _NO_FORM).format(intrinsic.name))


def of_function(qualified_name: str) -> Refusal:
    name = qualified_name.rpartition("::")[2]
    return Refusal(f"{name}: {_FUNCTIONS[name]}" if name in _FUNCTIONS else _NO_FORM.format(name))
