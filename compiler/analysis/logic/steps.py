"""A rule as a list of guarded effects: each step that it takes, with every test on the way there."""

import enum
from typing import NamedTuple, TypeAlias

import attrs

from scnc.compiler import ir
from scnc.compiler.analysis.inspection import Store
from scnc.compiler.model import Action, Body, Clause, Ending, Routine, Trigger
from scnc.dsl.source import Span

Owner: TypeAlias = Trigger | Action | Ending | Routine | Body
Cell: TypeAlias = ir.Var | ir.Entry | ir.Field


class Test(NamedTuple):
    """One term of the `and` of all that must hold. `clause` is None for a test in a block."""

    term: ir.Expr
    line: Span
    clause: Clause | None = None
    is_written: bool = True  # Or else the language makes it, as `remove` asks whether a piece is still there.


class Source(enum.Enum):
    """Where something that only play can tell comes from."""

    ITEM = enum.auto()
    CHANCE = enum.auto()  # A roll, a shuffle, or whether a player accepts.
    NEW_PIECE = enum.auto()
    WORKED_OUT = enum.auto()  # A name that is set again, or that stands for too much to copy.


class Unknown(NamedTuple):
    """`terms` is an item's list, a new piece's kind and owner, a roll's range, or all that a name is given."""

    source: Source
    terms: list[ir.Expr]


class Write(NamedTuple):
    """`value` is what is asked for, before any bounds stop it."""

    cell: Cell
    value: ir.Expr

    @property
    def store(self) -> Store:
        return store_of(self.cell)


def store_of(cell: Cell) -> Store:
    return cell.field if isinstance(cell, ir.Field) else cell.variable


def key_of(cell: Cell) -> ir.Expr:
    """The piece or the entry's key. A plain variable has NONE."""
    return cell.piece if isinstance(cell, ir.Field) else cell.key if isinstance(cell, ir.Entry) else ir.NONE


@attrs.frozen(eq=False)
class Step:
    """A statement with its operands in normal form. `line` is the designer's own, if one leads to it."""

    statement: ir.Statement
    tests: tuple[Test, ...]
    loops: tuple[ir.Expr, ...]
    line: Span
    write: Write | None = None

    @property
    def conditions(self) -> list[ir.Expr]:
        return [test.term for test in self.tests if test.is_written]

    @property
    def ending(self) -> Ending | None:
        return self.statement.ending if isinstance(self.statement, ir.End | ir.Conclude) else None

    @property
    def is_change(self) -> bool:
        """Whether it does more than tell, ask or roll."""
        if isinstance(self.statement, ir.Question):
            return any(action.done for action in self.statement.offer.actions)
        return not isinstance(self.statement, ir.Log | ir.Fail | ir.Dice)


@attrs.frozen(eq=False)
class Rule:
    """`tests` are those of its header, with which every step's begin. `domains` are an action's, by slot."""

    owner: Owner
    tests: tuple[Test, ...]
    steps: list[Step]
    domains: dict[int, ir.Expr]
    is_whole: bool

    @property
    def span(self) -> Span:
        return self.owner.span

    @property
    def conditions(self) -> list[ir.Expr]:
        return [test.term for test in self.tests]

    @property
    def changes(self) -> list[Step]:
        return [step for step in self.steps if step.is_change]

    @property
    def outcomes(self) -> list[Step]:
        """What it is for: its changes, or if it makes none, what it says."""
        return self.changes or [step for step in self.steps if isinstance(step.statement, ir.Log)]
