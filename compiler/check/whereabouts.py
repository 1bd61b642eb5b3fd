"""What a game remembers of where a piece has been: `came_from`, `entered_from` and `off_map`.

Each is a variable of the compiler's, keyed by piece, which is made only when a scenario first needs it.
"""

import functools
from collections.abc import Callable

from scnc.compiler import ir
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Model, Typed, Variable
from scnc.compiler.types import FLAG, PIECE, SPACE, Type
from scnc.dsl import syntax

CAME_FROM, ENTERED_FROM, OFF_MAP = "came_from", "entered_from", "off_map"


def _for_each_piece(model: Model, name: str, kind: Type, initial: ir.Expr) -> Variable:
    variable = model.internal(name, kind, initial)
    variable.keys = [("piece", PIECE)]
    return variable


def _trail(name: str, scope: Scope, subject: Typed) -> Typed | None:
    if subject.type.name != "piece":
        return None
    model = scope.model
    if name not in model.trails:
        model.trails[name] = _for_each_piece(model, name, SPACE, ir.NOWHERE)
    return Typed(SPACE, ir.Entry(model.trails[name], subject.code))


def prepare_for_exits(model: Model) -> None:
    """What `in_reserve` means depends on whether any piece can leave the map, so that must be known first."""
    likely = (node for module in model.modules for node in module.parsed.declarations if "off" in node.span.text)
    if any(isinstance(part, syntax.Exit) for node in likely for part in syntax.walk(node)):
        model.exited = _for_each_piece(model, OFF_MAP, FLAG, ir.NO)


def is_off_map(model: Model, piece: ir.Expr) -> ir.Expr:
    """The runtime keeps such a piece as it does one in reserve: not in play, and not lost."""
    if model.exited is None:
        return ir.NO
    return ir.all_of(ir.has_status(piece, ir.Status.RESERVE), ir.Entry(model.exited, piece))


def is_in_reserve(model: Model, piece: ir.Expr) -> ir.Expr:
    waits = ir.has_status(piece, ir.Status.RESERVE)
    return waits if model.exited is None else ir.all_of(waits, ir.Not(ir.Entry(model.exited, piece)))


def no_longer_off_map(model: Model, piece: ir.Expr) -> ir.Code:
    if model.exited is None:
        return ()
    return ir.when(ir.Entry(model.exited, piece), [ir.SetEntry(model.exited, piece, ir.NO)])


def _off_map(scope: Scope, subject: Typed) -> Typed | None:
    return Typed(FLAG, is_off_map(scope.model, subject.code)) if subject.type.name == "piece" else None


def means_off_map(scope: Scope, node: syntax.Expr) -> bool:
    """Whether this is the `off_map` of `Unit at off_map`, and no name of the scenario's own."""
    is_word = isinstance(node, syntax.Name) and node.text == OFF_MAP
    return is_word and OFF_MAP not in scope.names and OFF_MAP not in scope.module.visible


WHEREABOUTS: dict[str, Callable[[Scope, Typed], Typed | None]] = {
    CAME_FROM: functools.partial(_trail, CAME_FROM),
    ENTERED_FROM: functools.partial(_trail, ENTERED_FROM),
    OFF_MAP: _off_map,
}
