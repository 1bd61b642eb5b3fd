"""Checked code: nested tuples `(name, operand, ...)`, in the instructions of `runtime.instructions`.

Until linking, an operand is the model's own object (a Variable, a Value, a Member, a Span) and not yet
its index. Until lowering, these statements stand beside the runtime's:

    ("loop", code)  ("stop",)                    a loop, and the way out of the innermost one
    ("call_routine", Routine, arguments)         a phase, sequence or procedure
    ("raise", Event, arguments, raw)             `raw` skips the event's `instead` triggers
    ("travel", piece, route, raw)                a move, step by step
    ("end", Ending, arguments)
    ("conclude", Ending)                         marks, for analyses, where an ending is reached
    ("work_off",)                                run queued triggers, then any ending that is due
    ("question", Offer, seats, context, taken, declined)
    ("dice", Offer, context)                     the faces are then in ("answer",)
"""

from collections.abc import Iterable, Iterator
from typing import Any

from scnc.compiler.types import Type
from scnc.runtime.engine import state

Expr = Any
Statement = tuple[Any, ...]
Code = tuple[Statement, ...]


def local(slot: int) -> Expr:
    return ("local", slot)


def items(values: Iterable[Expr]) -> Expr:
    return ("list", *values)


def field(number: int, piece: Expr) -> Expr:
    return ("field", number, piece)


def space_of(piece: Expr) -> Expr:
    return field(state.SPACE, piece)


def kind_of(piece: Expr) -> Expr:
    return field(state.KIND, piece)


def weighed(code: Expr, kind: Type) -> Expr:
    """The same value. If it is a list that the Program does not spell out, its whole size is charged in steps."""
    is_list = (kind.inner if kind.name == "maybe" else kind).is_list
    return ("weighed", code) if is_list and not is_op(code, "list") else code


def is_op(node: Expr, *names: str) -> bool:
    return isinstance(node, tuple) and bool(node) and isinstance(node[0], str) and node[0] in names


def negate(node: Expr) -> Expr:
    if isinstance(node, bool):
        return not node
    if is_op(node, "eq", "ne"):
        return ("ne" if node[0] == "eq" else "eq", *node[1:])
    return node[1] if is_op(node, "not") else ("not", node)


def _joined(name: str, neutral: bool, given: Iterable[Expr]) -> Expr:
    flat = [part for term in given for part in terms(term, name) if part is not neutral]
    return neutral if not flat else flat[0] if len(flat) == 1 else (name, *flat)


def all_of(*terms: Expr) -> Expr:
    return _joined("and", True, terms)


def any_of(*terms: Expr) -> Expr:
    return _joined("or", False, terms)


def terms(node: Expr, joint: str = "and") -> tuple[Expr, ...]:
    """The parts that an `and`, or an `or`, joins. Anything else is its own one part."""
    return tuple(node[1:]) if is_op(node, joint) else (node,)


def when(condition: Expr, then: Iterable[Statement], otherwise: Iterable[Statement] = ()) -> Code:
    if isinstance(condition, bool):
        return tuple(then if condition else otherwise)
    return (("when", condition, tuple(then), tuple(otherwise)),)


def walk(node: Any) -> Iterator[Any]:
    """Every instruction in an expression or in code, outermost first."""
    pending = [node] if type(node) is tuple else []
    while pending:
        if node := pending.pop():
            if type(node[0]) is str:
                yield node
            for part in node[::-1]:
                if type(part) is tuple:
                    pending.append(part)


def replaced(node: Expr, old: Expr, new: Expr) -> Expr:
    if node == old:
        return new
    return tuple([replaced(part, old, new) for part in node]) if isinstance(node, tuple) else node


def slots_read(node: Any) -> set[int]:
    return {part[1] for part in walk(node) if part[0] == "local"}
