"""Rewrites checked expressions: substitution, and conditions with the values that they call spelt out."""

import itertools
from collections.abc import Iterator, Mapping

from scnc.compiler import ir
from scnc.compiler.instruction_sets import LOOPS
from scnc.compiler.ir import Expr
from scnc.compiler.lower.rules import applies
from scnc.compiler.model import Member, Value, Variable
from scnc.runtime.engine import state

# What cannot be known beforehand, such as a roll. A condition that mentions it is taken to hold.
UNKNOWN = ("unknown",)
PIECE_LISTS = ("roster", "occupants", "occupants_of", "contents")
POSITIONAL = (*PIECE_LISTS, "entry", "supply", "can", "ordered", "reach", "route", "route_cost", "journey", "quiet")
_FIXED_FIELDS = (state.KIND, state.NAME, state.OWNER)
_DEEPEST_CALLS = 5
_DEEPEST_CHAIN = 40
ALL_PIECES = ("roster", state.ANY_FAMILY, None, state.IN_PLAY)


class TooLarge(Exception):
    """The work that one scenario is allowed has run out."""


def unknown_in(node: Expr) -> bool:
    return any(part == UNKNOWN for part in ir.walk(node))


def free_slots(node: Expr) -> set[int]:
    return ir.slots_read(node) - {part[1] for part in ir.walk(node) if part[0] in LOOPS}


class Terms:
    def __init__(self, work: int) -> None:
        self.work = work
        self.slots = itertools.count()
        self._reads: dict[Value, frozenset[Expr]] = {}

    def fresh(self) -> int:
        return next(self.slots)

    def bound(self, node: Expr, values: Mapping[int, Expr], others: Expr = UNKNOWN) -> Expr:
        """`node` with its slots filled in and its loops given new ones. `others=None` leaves the rest alone."""
        if not isinstance(node, tuple) or not node:
            return node
        self.work -= 1
        if self.work < 0:
            raise TooLarge
        if node[0] == "local":
            value = values.get(node[1], others or node)
            self.work -= sum(1 for _ in ir.walk(value))  # It is copied wherever it is used.
            return value
        if node[0] == "answer":
            return UNKNOWN
        if node[0] == "at":
            return self.bound(node[-1], values, others)
        if node[0] in LOOPS:
            slot = self.fresh()
            inside = {**values, node[1]: ir.local(slot)}
            rest = [self.bound(part, inside, others) for part in node[3:]]
            return (node[0], slot, self.bound(node[2], values, others), *rest)
        return tuple([self.bound(part, values, others) for part in node])

    def opened(self, node: Expr) -> Expr:
        """What a call stands for, leaving out the modifiers of numbers and lists. Anything else as it is."""
        if ir.is_op(node, "find") and ir.is_op(node[2], "list") and len(node[2]) == 2 and node[3] is True:
            return self.bound(node[4], {node[1]: node[2][1]}, None)
        value = node[1] if ir.is_op(node, "call") else None
        if not isinstance(value, Value) or value.base is None or value.rows is not None:
            return node
        formula = value.base.amount
        if value.type.name == "flag":
            for clause in (clause for clause in value.clauses if clause.effect == "set"):
                join = ir.any_of if clause.amount is True else ir.all_of
                formula = join(formula, applies(clause) if clause.amount is True else ir.negate(applies(clause)))
            forbidden = (applies(clause) for clause in value.clauses if clause.effect == "forbid")
            formula = ir.all_of(formula, *map(ir.negate, forbidden))
        return self.bound(formula, dict(enumerate(node[2:])))

    def normal(self, node: Expr, holds: bool = True, calls: int = _DEEPEST_CALLS) -> Expr:
        """`and` and `or` over simple tests, each perhaps under one `not`."""
        if ir.is_op(node, "not"):
            return self.normal(node[1], not holds, calls)
        if ir.is_op(node, "and", "or"):
            parts = [self.normal(part, holds, calls) for part in node[1:]]
            both = (node[0] == "and") == holds
            if any(part is (not both) for part in parts):
                return not both
            return ir.all_of(*parts) if both else ir.any_of(*parts)
        if ir.is_op(node, "eq", "ne") and isinstance(node[1], Member) and isinstance(node[2], Member):
            return (node[1] is node[2]) == (holds == (node[0] == "eq"))
        if ir.is_op(node, "if") and isinstance(settled := self.normal(node[1], True, 0), bool):
            return self.normal(node[2] if settled else node[3], holds, calls)
        if calls and (inner := self.opened(node)) is not node:
            return self.normal(inner, holds, calls - 1)
        return node if holds else ir.negate(node)

    def source(self, slot: int, items: Expr, calls: int = _DEEPEST_CALLS) -> tuple[Expr, Expr]:
        """A wider list that seldom changes, and the test of `slot` that narrows it to `items`."""
        member = ir.local(slot)
        if ir.is_op(items, "collect") and items[4] == ir.local(items[1]):
            wider, test = self.source(slot, items[2], calls)
            return wider, ir.all_of(test, self.bound(items[3], {items[1]: member}, None))
        if ir.is_op(items, "if") and items[3] == ("list",):
            wider, test = self.source(slot, items[2], calls)
            return wider, ir.all_of(items[1], test)
        if ir.is_op(items, "occupants"):
            return ALL_PIECES, ("eq", items[1], ir.space_of(member))
        if ir.is_op(items, "occupants_of"):
            return ALL_PIECES, ("among", ir.space_of(member), items[1])
        if ir.is_op(items, "contents"):
            return ALL_PIECES, ("eq", ir.field(state.HOLDER, member), items[1])
        if calls and ir.is_op(items, "call") and not getattr(items[1], "clauses", True):
            return self.source(slot, self.opened(items), calls - 1)
        return items, True

    def reads(self, node: Expr, depth: int = 0) -> Iterator[Expr]:
        """What an expression looks at that can change in play, through the values that it calls too."""
        for part in ir.walk(node):
            if part[0] in POSITIONAL:
                yield part[:1]
            elif part[0] == "field" and part[1] not in _FIXED_FIELDS:
                yield part[:2]
            elif part[0] == "variable" and isinstance(part[1], Variable):
                yield from [part] * (part[1].role not in ("option", "named piece"))
            elif part[0] == "call":
                yield from self._value_reads(part[1], depth)

    def _value_reads(self, value: Value, depth: int) -> frozenset[Expr]:
        if depth > _DEEPEST_CHAIN:
            raise TooLarge
        if value not in self._reads:
            clauses = [*filter(None, [value.base]), *value.clauses]
            code = [(applies(clause), clause.amount) for clause in clauses] + [row.result for row in value.rows or ()]
            self._reads[value] = frozenset(self.reads(tuple(code), depth + 1))
        return self._reads[value]

    def is_fixed(self, node: Expr) -> bool:
        return next(self.reads(node), None) is None
