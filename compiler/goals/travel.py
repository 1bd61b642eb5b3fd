"""How far a piece is from a place, by the movement that moves it, on an empty map."""

from scnc.compiler import ir, types
from scnc.compiler.goals.terms import Terms
from scnc.compiler.ir import Expr
from scnc.compiler.model import Model, Movement
from scnc.runtime import state

FURTHEST = 300
_PIECE, _FROM, _TO = map(ir.local, range(3))


class Travel:
    def __init__(self, model: Model, terms: Terms) -> None:
        self.model, self.terms = model, terms
        self.plain = self._movement(1, True)
        self.by_family: dict[int | None, Movement] = {}
        for action in model.actions:
            for movement in filter(None, (parameter.movement for parameter in action.parameters)):
                if [kind.name for _, kind in movement.parameters] == ["piece"]:
                    family = movement.parameters[0][1].family
                    self.by_family.setdefault(family.index if family else None, self._unhindered(movement))
        self.movements = [self.plain, *self.by_family.values()]

    def cost(self, piece: Expr, spaces: Expr) -> Expr:
        """At most FURTHEST, which is also the cost if there is no way."""

        def by(movement: Movement) -> Expr:
            return ("journey", movement, ("list", piece), ir.space_of(piece), spaces)

        cost = by(self.by_family.get(None, self.plain))
        for family, movement in self.by_family.items():
            if family is not None:
                cost = ("if", ("eq", ("family", ir.kind_of(piece)), family), by(movement), cost)
        return ("min", ("list", cost, FURTHEST))

    def _movement(self, step_cost: Expr, may_cross: Expr) -> Movement:
        parts = {"start": ir.space_of(_PIECE), "allowance": 0, "step_cost": step_cost, "may_cross": may_cross}
        span, module = self.model.modules[0].own["may_stand"].span, self.model.modules[0]
        return Movement("", span, module, [("unit", types.PIECE)], parts)

    def _unhindered(self, movement: Movement) -> Movement:
        # Being allowed on a space is tested on leaving it, so that one which cannot be entered can still be neared.
        parts, terms = movement.parts, self.terms
        piece, here, there = (ir.local(terms.fresh()) for _ in range(3))
        crossing = terms.bound(parts.get("may_cross", True), {0: piece, 1: here, 2: there})
        standing = terms.bound(parts.get("may_enter", True), {0: piece, 1: here})
        allowed = terms.bound(
            self._of_the_map(terms.normal(ir.all_of(crossing, standing))),
            {piece[1]: _PIECE, here[1]: _FROM, there[1]: _TO},
        )
        cost = parts["step_cost"]
        return self._movement(("max", ("list", 1, cost)) if self._only_map(cost) else 1, allowed)

    def _of_the_map(self, test: Expr) -> Expr:
        """The test, with whatever depends on the position taken to hold."""
        if ir.is_op(test, "and", "or"):
            return (ir.all_of if test[0] == "and" else ir.any_of)(*map(self._of_the_map, test[1:]))
        return test if self._only_map(test) else True

    def _only_map(self, node: Expr) -> bool:
        return all(read[0] == "variable" or read == ("field", state.CONTROLLER) for read in self.terms.reads(node))
