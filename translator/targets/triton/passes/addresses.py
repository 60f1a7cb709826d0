"""Keep a pointer variable as an integer if it may be given a loaded address. Triton's AMD back end fails on it otherwise.

node = node->next;   ->   node = tl.load(node.to(tl.pointer_type(tl.int64)))
"""

from translator.targets.triton.flat import algebra as a
from translator.targets.triton.flat import nodes as f
from translator.targets.triton.passes.shapes import ANYWHERE, Roots
from translator.typed.ir import types as t


def keep_loaded_addresses_as_integers(body: f.Body) -> None:
    roots = Roots(body)
    pointers = (one for one in f.assigned(body) if isinstance(one.type, t.Pointer) and not one.is_fixed)
    kinds = {one: one.type for one in pointers if ANYWHERE in roots.of(one)}
    for variable in kinds:
        variable.type = t.LONG

    def as_pointer(part: f.Expr) -> f.Expr:
        return a.bitcast(part, kinds[part]) if isinstance(part, f.Var) and part in kinds else part

    for statement in f.statements(body) if kinds else ():
        statement.value = f.changed(statement.value, as_pointer)
        if isinstance(statement, f.Assign) and statement.target in kinds:
            statement.value = a.bitcast(statement.value, t.LONG)
