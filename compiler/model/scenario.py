"""The whole scenario, which the checker fills in."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import attrs

from scnc.compiler import ir
from scnc.compiler.ir import Expr
from scnc.compiler.model.art import Art
from scnc.compiler.model.board import BoardDraft
from scnc.compiler.model.box import GameBox
from scnc.compiler.model.components import Attribute, Enumeration, Family, Member, Variable
from scnc.compiler.model.expressions import Typed
from scnc.compiler.model.play import Action, Body, Ending, Event, Offer, Routine, Trigger
from scnc.compiler.model.rules import Alarm, Clause, Effect, Movement, Value
from scnc.compiler.model.symbols import Label, Module, Signature, Symbol
from scnc.compiler.model.tests import Test, TestSwitches
from scnc.compiler.model.usage import Usage
from scnc.compiler.model.words import Waiver, Wording
from scnc.compiler.types import Type
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Mistake
from scnc.dsl.source import Span
from scnc.runtime.engine.geometry import Geometry
from scnc.runtime.limits import Limits
from scnc.runtime.stored.values import FIELD_TYPES


class Abandoned(Exception):
    """The construct leans on something whose mistake has already been reported."""


@attrs.frozen(kw_only=True)
class BuiltIns:
    """The variables, events and values that the language itself needs."""

    active: Variable
    phase: Variable
    points: Variable
    audience: Variable
    started: Variable
    halted: Variable
    ended: Variable
    endings_held: Variable
    outer_phase: Variable
    winners: Variable
    by_points: Variable
    step: Event
    stops: Event
    placed: Event
    removed: Event
    exits: Event
    reduced: Event
    restored: Event
    flipped: Event
    played: Event
    discarded: Event
    may_stand: Value


@attrs.define(eq=False, repr=False)
class Model:
    """`modules` ends with `main`, or with its companion file of tests."""

    modules: list[Module]
    main: Module
    limits: Limits
    diagnostics: list[Diagnostic]
    art: Art
    title: str = ""
    enums: dict[str, Enumeration] = attrs.Factory(dict)
    families: list[Family] = attrs.Factory(list)
    columns: list[Attribute] = attrs.Factory(list)
    variables: list[Variable] = attrs.Factory(list)
    values: list[Value] = attrs.Factory(list)
    movements: list[Movement] = attrs.Factory(list)
    actions: list[Action] = attrs.Factory(list)
    offers: list[Offer] = attrs.Factory(list)
    events: list[Event] = attrs.Factory(list)
    routines: list[Routine] = attrs.Factory(list)
    endings: list[Ending] = attrs.Factory(list)
    triggers: list[Trigger] = attrs.Factory(list)
    usage: Usage = attrs.Factory(Usage)
    standing: list[Clause] = attrs.Factory(list)  # Advice about a player's whole position.
    weights: dict[str, list[Clause]] = attrs.Factory(dict)  # Advice about each term of a bot's judgement.
    waived: dict[syntax.Node, list[Waiver]] = attrs.Factory(dict)  # By the line of each rule that is waived by label.
    wordings: dict[str, Wording] = attrs.Factory(dict)  # By the label as it is written.
    trails: dict[str, Variable] = attrs.Factory(dict)  # `came_from` and `entered_from` of each piece, if rules ask.
    exited: Variable | None = None  # For each piece, whether it has left the map, if any can.
    previewing: Variable | None = None  # What `preview` lines wait for, if there are any.
    warnings: list[Diagnostic] = attrs.Factory(list)  # The checker's, which are reported with those of the analyses.
    alarms: list[Alarm] = attrs.Factory(list)
    placements: list[Body] = attrs.Factory(list)
    setups: list[Body] = attrs.Factory(list)
    play: Body | None = None
    tests: list[Test] = attrs.Factory(list)
    built_in: BuiltIns = attrs.field(init=False)  # Made when names are declared.
    test_switches: TestSwitches | None = None  # Made when tests are checked.
    box: GameBox = attrs.Factory(GameBox)
    board: BoardDraft = attrs.Factory(BoardDraft)
    geometry: Geometry = attrs.Factory(lambda: Geometry([], [0]))
    cells: dict[int, int] = attrs.Factory(dict)  # For a drawn hex, the offset of its symbol in the layer's file.
    board_broken: bool = False  # Whether a board could not be read, so that unknown hexes prove nothing.
    spaces_listed: int = 0  # By all the boards' areas together, which is limited.
    type_of: dict[syntax.Node, Type] = attrs.Factory(dict)  # Each expression that was checked.
    locals: dict[syntax.Name, dict[str, Typed]] = attrs.Factory(dict)  # The local names in scope at each name.
    hex_numbers: set[syntax.Number] = attrs.Factory(set)  # Numbers that stand where a space is wanted.
    references: list[tuple[Span, Symbol]] = attrs.Factory(list)
    incomplete: bool = False  # Whether a `use` failed, so that unknown names prove nothing.

    @property
    def players(self) -> list[Member]:
        return self.enums["Player"].members[:-3]

    @property
    def nobody(self) -> Member:
        return self.enums["Player"].members[-3]

    @property
    def no_phase(self) -> Member:
        return self.enums["Phase"].members[0]

    @property
    def companion(self) -> Module | None:
        return None if self.modules[-1] is self.main else self.modules[-1]

    @property
    def is_campaign(self) -> bool:
        return self.main.is_headed("campaign")

    @property
    def bodies(self) -> list[Body]:
        holders: list[Event | Routine | Trigger | Ending] = [
            *self.events,
            *self.routines,
            *self.triggers,
            *self.endings,
        ]
        found = [*self.placements, *self.setups, self.play, *(holder.body for holder in holders)]
        return [body for body in found if body is not None]

    @property
    def has_secrets(self) -> bool:
        """Whether the game itself keeps any, apart from what the locals of its procedures hold."""
        has_secret_orders = any(offer.sealed or offer.secret for offer in self.offers)
        has_secret_pieces = any(family.keeps_secrets for family in self.families)
        return has_secret_orders or has_secret_pieces or any(variable.secret for variable in self.variables)

    @property
    def may_keep_secrets(self) -> bool:
        """Whether the game, or any of its locals, can hold one."""
        statements = (statement for body in self.bodies for statement in ir.statements(body.code))
        chance = (one for one in statements if isinstance(one, ir.Shuffle | ir.Dice))
        return self.has_secrets or any(isinstance(one, ir.Shuffle) or one.offer.secret for one in chance)

    @property
    def has_errors(self) -> bool:
        return any(diagnostic.severity == "error" for diagnostic in self.diagnostics)

    @contextmanager
    def reporting(self, symbol: Symbol | None = None) -> Iterator[None]:
        """Record a mistake and carry on. The symbol being built is marked, so that its uses stay quiet."""
        try:
            yield
        except (Mistake, Abandoned) as problem:
            if isinstance(problem, Mistake):
                self.diagnostics.append(problem.diagnostic)
            if symbol is not None:
                symbol.broken = True

    def internal(self, name: str, kind: Type, initial: Expr) -> Variable:
        """A variable that the compiler needs and no scenario can name."""
        prelude = self.modules[0]
        variable = Variable(name, Span(prelude.parsed.source, 0, 0), prelude, "internal", kind, initial=initial)
        self.variables.append(variable)
        return variable

    def internal_value(self, name: str, place: Symbol, parameters: Signature, typed: Typed, words: str = "") -> Value:
        """A value that the compiler needs for a declaration. The # in its name keeps it from scenarios and hosts."""
        label = Label(words)
        base = Clause("", place.span, place.module, Effect.BASE, parameters, amount=typed.code, label=label)
        self.values.append(Value(f"{name}#", place.span, place.module, parameters, typed.type, base, label=label))
        return self.values[-1]

    def internal_attribute(self, name: str, family: Family, kind: Type, initial: Expr, is_column: bool) -> Attribute:
        """A column or a field that the compiler needs and no scenario can name."""
        index = self.next_index(family, is_column)
        attribute = Attribute(f"{name}#", family.span, family.module, family, is_column, index, kind, initial=initial)
        family.attributes.append(attribute)
        if is_column:
            self.columns.append(attribute)
        return attribute

    def next_index(self, family: Family, is_column: bool) -> int:
        if is_column:
            return len(self.columns)
        return len(FIELD_TYPES) + sum(not other.is_column for other in family.attributes)
