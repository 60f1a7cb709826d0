"""Library calls that mean something else in device code, and the words that only a GPU compiler knows."""

from collections import Counter
from itertools import takewhile

from translator.simulator.lowering.declarations import SPACES, Declaration
from translator.simulator.lowering.tokens import Node, sequences, text_at

# Each does what the C library does when a function for both sides calls it on the host.
_DEVICE_CALLS = {
    "printf": "::uncuda_sim::print",
    "malloc": "::uncuda_sim::device_malloc",
    "free": "::uncuda_sim::device_free",
    "clock": "::uncuda_sim::device_clock",
    "__assert_fail": "::uncuda_sim::assertion_failed",
}
_BARRIERS = frozenset(f"__syncthreads{vote}" for vote in ("", "_count", "_and", "_or"))
_FUNCTION_NAMES = frozenset({"__func__", "__FUNCTION__"})
# With `restrict`, a CPU compiler may keep a value in a register across a barrier.
_MARKERS = SPACES | {"__constant__", "__managed__", "__restrict__", "__restrict"}
_INLINE = frozenset({"inline", "__inline", "__inline__"})
_BEFORE_CALLS = frozenset({"return", "else", "do"})


def lower_device_calls(function: Declaration) -> None:
    barriers_on_line: Counter[int] = Counter()
    for items in sequences(function.body.items, device_only=True):
        for index, node in enumerate(items):
            if node.text in _FUNCTION_NAMES and function.is_kernel:
                node.text = f'"{function.name}"'
            elif node.text in _BARRIERS and text_at(items, index + 1) == "(":
                barriers_on_line[node.line] += 1
                arguments = items[index + 1].items
                arguments.append(
                    Node(f"{',' * bool(arguments)} ::uncuda_sim::Site({barriers_on_line[node.line]})")
                )
            elif node.text in _DEVICE_CALLS and text_at(items, index + 1) == "(":
                _redirect(items, index)


def _redirect(items: list[Node], index: int) -> None:
    start = index - (text_at(items, index - 1) == "::")
    start -= start < index and text_at(items, start - 1) == "std"
    before = text_at(items, start - 1)
    if before not in (".", "->") and (not before.isidentifier() or before in _BEFORE_CALLS):
        items[index].text = " " + _DEVICE_CALLS[items[index].text]
        for qualifier in items[start:index]:
            qualifier.text = ""


def remove_markers(unit: list[Node]) -> None:
    for items in sequences(unit):
        for index, node in enumerate(items):
            if node.text in _MARKERS:
                node.text = ""
            elif text_at(items, index + 1) == "(" and _is_gpu_attribute(node, items[index + 1]):
                node.text, items[index + 1] = "", Node("")
            elif node.text in _INLINE and _repeats_inline(items, index):
                node.text = ""
            elif node.text == "__noinline__" and text_at(items, index + 1) not in ("", ","):
                node.text = "__attribute__((noinline))"


def _repeats_inline(items: list[Node], index: int) -> bool:
    """Whether a word repeats `inline`, as in `inline __forceinline__`, which nvcc accepts."""
    specifiers = takewhile(lambda node: node.is_name, items[index + 1 : index + 6])
    return any(node.text in _INLINE for node in specifiers)


def _is_gpu_attribute(word: Node, arguments: Node) -> bool:
    """Whether an attribute is for GPU compilers only.

    That includes `enable_if`, whose work the simulator's headers do with templates.
    """
    if word.text == "__attribute__" and arguments.items:
        return text_at(arguments.items[0].items, 0) in ("enable_if", "__enable_if__")
    return word.text == "__launch_bounds__"
