"""How far a piece is from a place, by the movement that moves it."""

from scnc.compiler import ir
from scnc.compiler.ir import Expr
from scnc.compiler.model import Model, Movement

FURTHEST = 300


class Travel:
    def __init__(self, model: Model) -> None:
        self.by_family: dict[int | None, Movement] = {}
        for action in model.actions:
            for movement in filter(None, (parameter.movement for parameter in action.parameters)):
                if [kind.name for _, kind in movement.parameters] == ["piece"]:
                    family = movement.parameters[0][1].family
                    self.by_family.setdefault(family.index if family else None, movement)

    def cost(self, piece: Expr, spaces: Expr, spare_slot: int) -> Expr:
        """At most FURTHEST, which is also the cost if there is no way. With no movement, it counts steps."""
        here = ir.space_of(piece)

        def by(movement: Movement) -> Expr:
            return ("journey", movement, ("list", piece), here, spaces)

        steps = ("collect", spare_slot, spaces, True, ("steps", here, ir.local(spare_slot)))
        cost = by(self.by_family[None]) if None in self.by_family else ("min", ("join", ("list", FURTHEST), steps))
        for family, movement in self.by_family.items():
            if family is not None:
                cost = ("if", ("eq", ("family", ir.kind_of(piece)), family), by(movement), cost)
        return ("min", ("list", cost, FURTHEST))
