"""Launches and kernels. As with nvcc, a launch sets a configuration and then calls the kernel's stub, so
overloads, templates, conversions and default arguments stay the C++ compiler's business."""

from translator.simulator.compiler import BuildError
from translator.simulator.lowering.declarations import Declaration, declarators
from translator.simulator.lowering.tokens import Node, group, sequences, spell, split, text_at

_BEFORE_EXPRESSIONS = frozenset({"return", "else", "do", "if", "for", "while", "switch", "constexpr"})
_POINTER_LAUNCHES = frozenset(
    f"{front}Launch{kind}Kernel" for front in ("cuda", "hip") for kind in ("", "Cooperative")
)
_VOID_POINTERS = frozenset({"void *", "const void *", "void const *"})


def lower_launches(unit: list[Node], kernels: set[str]) -> None:
    for items in sequences(unit):
        index = 0
        while index < len(items):
            text = items[index].text
            if text == "<" and _is_triple(items, index, "<") and text_at(items, index - 1) != "operator":
                index = _lower_launch(items, index)
            elif text in _POINTER_LAUNCHES and text_at(items, index + 1) == "(":
                _remember_cast(items[index + 1].items, 0, None)
            elif text in ("(", "reinterpret_cast"):
                _remember_cast(items, index, kernels)
            index += 1


def _is_triple(items: list[Node], index: int, bracket: str) -> bool:
    return all(text_at(items, index + offset) == bracket for offset in range(3))


def _lower_launch(items: list[Node], opening: int) -> int:
    ends = (
        at
        for at in range(opening, len(items))
        if _is_triple(items, at, ">") and text_at(items, at + 3) == "("
    )
    closing, start = next(ends, None), _callee_start(items, opening)
    if closing is None or start == opening or any(node.text == ";" for node in items[opening:closing]):
        raise BuildError(f"{items[opening].place}: error: expected KERNEL<<<grid, block>>>(arguments)")
    configuration = group("(", *items[opening + 3 : closing])
    call = [*items[start:opening], items[closing + 3]]
    items[start : closing + 4] = [group("(", "(void)::uncuda_sim::Launch", configuration, ",", *call)]
    return start


def _callee_start(items: list[Node], end: int) -> int:
    start = end
    while start > 0:
        last = items[start - 1]
        if last.text == ">":
            depth = 0
            while start > 0 and (depth := depth + {">": 1, "<": -1}.get(items[start - 1].text, 0)):
                start -= 1
            start = max(start - 1, 0)
        elif last.text == "[":
            start -= 1
        elif last.text == "(":
            if text_at(items, start - 2) in _BEFORE_EXPRESSIONS - {"return", "else", "do"}:
                break
            start -= 1
        elif last.is_name and last.text not in _BEFORE_EXPRESSIONS:
            start -= 1 + (text_at(items, start - 2) == "template")
            if text_at(items, start - 1) not in ("::", ".", "->"):
                break
            start -= 1
        else:
            break
    return start


def _remember_cast(items: list[Node], index: int, kernels: set[str] | None) -> None:
    """Wrap the operand of a cast to void*, if it names one of `kernels` or if there are none to go by."""
    if text_at(items, index) == "reinterpret_cast":
        operand = next((at for at in range(index, min(index + 7, len(items))) if items[at].text == "("), None)
        if operand is None or spell(items[index + 2 : operand - 1]) not in _VOID_POINTERS:
            return
        start, end = operand, operand + 1
    elif (
        text_at(items, index) == "("
        and len(items[index].items) <= 3
        and spell(items[index].items) in _VOID_POINTERS
    ):
        start = end = index + 1
        depth = 0
        while end < len(items) and (depth or items[end].text not in (",", ";", ":", "?", "==", "!=")):
            depth += {"<": 1, ">": -1}.get(items[end].text, 0)
            end += 1
    else:
        return
    if start < end and (kernels is None or _names_kernel(items[start:end], kernels)):
        items[start:end] = [group("(", "::uncuda_sim::remember", group("(", *items[start:end]))]


def _names_kernel(operand: list[Node], kernels: set[str]) -> bool:
    if len(operand) == 1 and operand[0].text == "(":
        return _names_kernel(operand[0].items, kernels)
    name = split(operand, "<")[0]
    return (
        bool(name)
        and name[-1].text in kernels
        and all(node.is_name or node.text in ("&", "::") for node in name)
    )


def lower_kernel(kernel: Declaration) -> None:
    """Turn a kernel's body into a closure over its parameters, which the runtime copies for every thread."""
    bounds = [
        kernel.items[at + 1] for at, node in enumerate(kernel.items) if node.text == "__launch_bounds__"
    ]
    parameters = split(kernel.parameters.items if kernel.parameters else [], ",")
    references = [part for part in parameters if any(_starts_reference(node) for node in part)]
    captures = "".join(
        f", &{name.text}" for part in references for name in declarators(part) if name.text != "const"
    )
    bound = f"::uncuda_sim::launch_bound{spell(bounds[:1]) or '()'}"
    closure = [Node(f"[={captures}]() mutable"), group("{", *kernel.body.items)]
    kernel.body.items = [
        Node("::uncuda_sim::run_kernel"),
        group("(", f'"{kernel.name}", {bound},', *closure),
        Node(";"),
    ]


def _starts_reference(node: Node) -> bool:
    return node.text == "&" or (node.text == "(" and text_at(node.items, 0) == "&")
