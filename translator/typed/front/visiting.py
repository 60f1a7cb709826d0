"""The walks in which libclang calls back."""

import sys
import threading
from collections.abc import Callable, Container
from typing import Any

from translator.typed.front.library import ChildVisitor, FieldVisitor, RawCursor, RawType, clang

_CONTINUE, _RECURSE = 1, 2


def children_of(cursor: RawCursor) -> list[RawCursor]:
    found: list[RawCursor] = []
    _visit(clang.visitChildren, cursor, _add_child, found)
    return found


def descendants_of(cursor: RawCursor, kinds: Container[int]) -> list[RawCursor]:
    found: list[RawCursor] = []
    _visit(clang.visitChildren, cursor, _add_wanted, (kinds, found))
    return found


def fields_of(record: RawType) -> list[RawCursor]:
    found: list[RawCursor] = []
    _visit(clang.Type_visitFields, record, _add_field, found)
    return found


def _visit(walk: Callable[..., object], *arguments: object) -> None:
    """Raises what a signal, such as Ctrl-C, raised in a callback. ctypes would print it and leave nodes out."""
    if threading.current_thread() is not threading.main_thread():
        walk(*arguments)
        return
    lost, earlier = list[Any](), sys.unraisablehook
    try:
        sys.unraisablehook = lost.append
        walk(*arguments)
    finally:
        sys.unraisablehook = earlier
    for report in lost:
        if report.exc_traceback is None or report.exc_traceback.tb_frame.f_globals is globals():
            raise report.exc_value
        earlier(report)


@ChildVisitor  # type: ignore[untyped-decorator]
def _add_child(child: RawCursor, _parent: RawCursor, found: list[RawCursor]) -> int:
    found.append(child)
    return _CONTINUE


@ChildVisitor  # type: ignore[untyped-decorator]
def _add_wanted(child: RawCursor, _parent: RawCursor, search: tuple[Container[int], list[RawCursor]]) -> int:
    if child.kind in search[0]:
        search[1].append(child)
    return _RECURSE


@FieldVisitor  # type: ignore[untyped-decorator]
def _add_field(field: RawCursor, found: list[RawCursor]) -> int:
    found.append(field)
    return _CONTINUE
