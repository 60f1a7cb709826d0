"""libclang lists no members of a template's instance, so appended code calls those that the lowering needs."""

from enum import Enum


class SpecialMember(Enum):
    """Each value is a statement that calls the member of the class `Probed`."""

    DEFAULT_CONSTRUCTOR = "Probed probe;"
    COPY_CONSTRUCTOR = "Probed probe(*(const Probed *)0);"
    MOVE_CONSTRUCTOR = "Probed probe((Probed &&)*(Probed *)0);"
    COPY_ASSIGNMENT = "*(Probed *)0 = *(const Probed *)0;"
    MOVE_ASSIGNMENT = "*(Probed *)0 = (Probed &&)*(Probed *)0;"
    BEGIN = "((Probed *)0)->begin();"
    END = "((Probed *)0)->end();"
    CONST_BEGIN = "((const Probed *)0)->begin();"
    CONST_END = "((const Probed *)0)->end();"


Probe = tuple[str, str]
"""The name of a `SpecialMember`, and a class as C++ spells it."""


def probe_block(member: str, class_name: str) -> str:
    """Return a block whose empty struct tells which member the call in it is."""
    return f"{{ using Probed = {class_name}; struct {member} {{}}; {SpecialMember[member].value} }}"
