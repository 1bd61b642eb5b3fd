"""How a piece loses its identity: it goes back into the mix, and another of its kind comes out under a new name."""

from scnc.compiler import ir
from scnc.compiler.model import Deck, Model, Pile


def unmaking(model: Model, old: ir.Expr) -> ir.Code:
    """A sample tells it from a loss because `chance` controls it. Who had seen it is forgotten, to save room."""
    _, chance, _ = model.enums["Player"].members[len(model.players) :]
    return (
        ir.SetField(ir.PieceField.CONTROLLER, old, ir.Named(chance)),
        ir.Remove(old, recycle=ir.YES),
        ir.Conceal(ir.PieceField.STATUS, old),
        ir.Conceal(ir.PieceField.HIDDEN, old),
    )


def made_anew(model: Model, pile: Pile, old: ir.Expr, new: ir.Local) -> ir.Code:
    nobody = ir.Named(model.nobody)
    owner = nobody if isinstance(pile, Deck) else ir.Field(ir.PieceField.OWNER, old)
    return (
        ir.Create(new.slot, ir.kind_of(old), owner, ir.NONE, hidden=True),
        ir.SetField(ir.PieceField.CONTROLLER, new, nobody),
    )
