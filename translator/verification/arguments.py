"""A kernel's arguments, from `--arg` texts or from Python values, as the bytes that the driver loads."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from translator.errors import UsageError
from translator.verification.elements import Array, Element

_NAMED = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_BUFFER = re.compile(r"(\d{1,18})(?::(zeros|iota|(.+?)\.\.(.+)))?", re.ASCII)
_BUFFER_FORMS = "COUNT, COUNT:LOW..HIGH, COUNT:zeros, COUNT:iota or FILE.npy"
_DEFAULT_RANGES = {"f": ("-1", "1"), "i": ("0", "100"), "u": ("0", "100"), "b": ("0", "2")}
_TRUTH = {"true": "1", "false": "0"}
_LARGEST_BUFFER = 2**32


@dataclass(frozen=True)
class Parameter:
    name: str
    element: Element
    is_buffer: bool

    def __str__(self) -> str:
        return f"{self.element.spelling} {'*' * self.is_buffer}{self.name}"


def from_text(parameters: Sequence[Parameter], texts: Sequence[str], seed: int) -> list[Array]:
    """Each text is `VALUE`, taken in order, or `NAME=VALUE`."""
    if seed < 0:
        raise UsageError("--seed must not be negative")
    _check_count(parameters, len(texts))
    named = {match[1]: match[2] for text in texts if (match := _NAMED.fullmatch(text))}
    unnamed = [text for text in texts if not _NAMED.fullmatch(text)]
    if unknown := named.keys() - {parameter.name for parameter in parameters}:
        raise UsageError(f"the kernel has no parameter {min(unknown)}: it takes {_listed(parameters)}")
    if len(named) + len(unnamed) != len(texts):
        raise UsageError("--arg names one parameter twice")
    values = []
    for position, parameter in enumerate(parameters):
        text = named[parameter.name] if parameter.name in named else unnamed.pop(0)
        values.append(_parse(parameter, text, np.random.default_rng([seed, position])))
    return values


def from_values(parameters: Sequence[Parameter], values: Sequence[Any]) -> list[Array]:
    _check_count(parameters, len(values))
    for parameter, value in zip(parameters, values, strict=True):
        if parameter.is_buffer and not isinstance(value, np.ndarray):
            raise UsageError(f"`{parameter}` needs a NumPy array, not {type(value).__name__}")
    return list(map(np.asarray, values))


def to_array(parameter: Parameter, data: bytes, like: Array) -> Array:
    """A buffer's bytes in the shape and dtype of the array that filled it."""
    if parameter.element.is_bfloat:
        return parameter.element.decode(data).reshape(like.shape)
    return np.frombuffer(data, like.dtype).reshape(like.shape).copy()


def _check_count(parameters: Sequence[Parameter], count: int) -> None:
    if count != len(parameters):
        raise UsageError(f"the kernel takes {len(parameters)} arguments {_listed(parameters)}, not {count}")


def _listed(parameters: Sequence[Parameter]) -> str:
    return f"({', '.join(map(str, parameters))})"


def _parse(parameter: Parameter, text: str, random: np.random.Generator) -> Array:
    element = parameter.element
    if text.endswith(".npy"):
        return _load(text)
    form = _BUFFER.fullmatch(text) if parameter.is_buffer else None
    if parameter.is_buffer and not form:
        raise UsageError(f"`{parameter}` is a buffer: give {_BUFFER_FORMS}, not {text!r}")
    if element.is_opaque and not (form and form[2] == "zeros"):
        forms = "FILE.npy or COUNT:zeros" if form else "FILE.npy"
        raise UsageError(f"values cannot be made up for `{parameter}`: give {forms}")
    if not form:
        return np.array([_number(parameter, part) for part in text.split(",")], dtype=object)
    if int(form[1]) * element.size > _LARGEST_BUFFER:
        raise UsageError(f"`{parameter}` would take more than {_LARGEST_BUFFER >> 30} GiB")
    count, dtype = int(form[1]) * element.width, element.shown_dtype
    if form[2] in ("zeros", "iota"):
        return np.zeros(count, dtype) if form[2] == "zeros" else np.arange(count).astype(dtype)
    bounds = (form[3], form[4]) if form[2] else _DEFAULT_RANGES[dtype.kind]
    low, high = (_number(parameter, bound) for bound in bounds)
    try:
        if not low < high:
            raise ValueError("LOW must be less than HIGH")
        if dtype.kind == "f":
            return random.uniform(low, high, count).astype(dtype)
        drawn: Array = random.integers(int(low), int(high), count, dtype=dtype)
    except (ValueError, OverflowError) as error:
        raise UsageError(f"`{parameter}` cannot be filled from {bounds[0]}..{bounds[1]}: {error}") from error
    return drawn


def _number(parameter: Parameter, text: str) -> int | float:
    is_real = parameter.element.shown_dtype.kind == "f"
    try:
        return float(text) if is_real else int(_TRUTH.get(text, text), 0)
    except ValueError as error:
        wanted = "a number" if is_real else "a whole number"
        raise UsageError(f"`{parameter}` needs {wanted}, not {text!r}") from error


def _load(path: str) -> Array:
    try:
        return np.asarray(np.load(path, allow_pickle=False))
    except (OSError, ValueError, EOFError) as error:
        raise UsageError(f"cannot read {path} as a NumPy array: {error}") from error


def encode(parameter: Parameter, values: Array) -> bytes:
    element = parameter.element
    if (element.is_opaque or element.spelling == "void") and not values.dtype.hasobject:
        data = values.tobytes()
    elif not parameter.is_buffer:
        data = element.encode(_narrowed(parameter, values))
    elif values.dtype == element.shown_dtype:
        data = element.encode(values)
    else:
        raise UsageError(f"`{parameter}` needs an array of {element.shown_dtype}, not of {values.dtype}")
    if len(data) % element.size or not (parameter.is_buffer or len(data) == element.size):
        unit = f"{element.size} bytes" if element.is_opaque else f"{element.width} numbers"
        raise UsageError(f"`{parameter}` needs {'a multiple of ' * parameter.is_buffer}{unit}")
    return data


def _narrowed(parameter: Parameter, values: Array) -> Array:
    """A value in the parameter's type; refused where an integer would silently change on the way."""
    dtype = parameter.element.shown_dtype
    try:
        with np.errstate(all="ignore"):
            narrowed = values.astype(dtype)
        are_numbers = all(isinstance(value, int | float) for value in values.ravel().tolist())
        if are_numbers and (dtype.kind == "f" or narrowed.tolist() == values.tolist()):
            return narrowed
    except (OverflowError, TypeError, ValueError):
        pass
    raise UsageError(f"`{parameter}` cannot hold {values.tolist()!r}")
