"""A scenario with its names resolved and its types checked: what analyses read, and lowering consumes."""

from __future__ import annotations

import enum
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal, TypeAlias, TypedDict, TypeVar, overload

import attrs

from scnc.compiler import ir, types
from scnc.compiler.ir import Code, Expr
from scnc.compiler.types import Type
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Mistake
from scnc.dsl.parser import Parsed
from scnc.dsl.source import Span
from scnc.runtime.engine.geometry import Geometry
from scnc.runtime.limits import Limits
from scnc.runtime.stored import tables

if TYPE_CHECKING:
    from scnc.compiler.check.scope import Typed

Signature = list[tuple[str, Type]]
D = TypeVar("D", bound=syntax.Node)
E = TypeVar("E", bound=syntax.Node)


class Abandoned(Exception):
    """The construct leans on something whose mistake has already been reported."""


@attrs.define(eq=False, repr=False)
class Module:
    """One file. `stored_name` is how a Program refers to it, free of this machine's folders."""

    parsed: Parsed
    stored_name: str
    uses: list[Module] = attrs.Factory(list)  # Directly or not, rule sets before those that amend them.
    own: dict[str, Symbol] = attrs.Factory(dict)
    public: set[str] | None = None  # None when everything is.
    visible: dict[str, Symbol] = attrs.Factory(dict)
    declared: dict[syntax.Node, Symbol] = attrs.Factory(dict)  # A declaration that repeats a name makes nothing.

    @overload
    def declarations(self, one: type[D], other: type[E], /) -> Sequence[D | E]: ...

    @overload
    def declarations(self, *classes: type[D]) -> Sequence[D]: ...

    def declarations(self, *classes: type[syntax.Node]) -> Sequence[syntax.Node]:
        return [node for node in self.parsed.declarations if isinstance(node, classes)]

    def is_headed(self, role: str) -> bool:
        """`role` is "scenario", "rules" or "campaign"."""
        return any(heading.role == role for heading in self.declarations(syntax.Heading))


@attrs.frozen
class Label:
    text: str = ""
    ruling: bool = False


@attrs.define(eq=False, repr=False)
class Symbol:
    name: str
    span: Span
    module: Module
    node: syntax.Node | None = attrs.field(default=None, kw_only=True)  # None for what no file declares.
    label: Label = attrs.field(default=Label(), kw_only=True)
    broken: bool = attrs.field(default=False, kw_only=True)

    @property
    def noun(self) -> str:
        """What a message calls this sort of thing."""
        return type(self).__name__.lower()

    def __repr__(self) -> str:
        return f"<{self.noun} {self.name}>"


class Details(TypedDict, total=False):
    """What a file says of a player, a terrain or a kind, in the order in which it says it."""

    colour: str
    symbol: str
    sloping: bool
    counters: int


@attrs.define(eq=False, repr=False)
class Member(Symbol):
    """A named constant: a player, terrain, kind, region, direction or member of an enumeration."""

    type: Type
    index: int
    role: str
    details: Details = attrs.Factory(lambda: Details())
    node: syntax.Styled | syntax.Board | syntax.Region | None = attrs.field(default=None, kw_only=True)

    @property
    def noun(self) -> str:
        return self.role


@attrs.define(eq=False, repr=False)
class Enumeration(Symbol):
    type: Type
    members: list[Member] = attrs.Factory(list)
    node: syntax.Enum | None = attrs.field(default=None, kw_only=True)


@attrs.define(eq=False, repr=False)
class Box(Symbol):
    space: int = 0
    node: syntax.Box = attrs.field(kw_only=True)


@attrs.define(eq=False, repr=False)
class Attribute(Symbol):
    """A `column` of a table of kinds, or a `var` of each piece. `index` is its column or field."""

    family: Family
    is_column: bool
    index: int
    type: Type = types.UNKNOWN
    secret: bool = False
    initial: Expr = ir.NONE  # Unknown for a column that every kind must fill in.
    values: dict[int, Expr] = attrs.Factory(dict)  # By kind, for a column.
    node: syntax.Column | syntax.Variable = attrs.field(kw_only=True)


@attrs.define(eq=False, repr=False)
class Family(Symbol):
    index: int
    secret: bool
    attributes: list[Attribute] = attrs.Factory(list)
    kinds: list[Member] = attrs.Factory(list)
    show: list[str] = attrs.Factory(list)
    secret_when_held: bool = False
    is_ever_held: bool = False
    node: syntax.Family = attrs.field(kw_only=True)
    role = "family of pieces"

    @property
    def noun(self) -> str:
        return self.role

    @property
    def is_secret_inside(self) -> bool:
        return self.secret_when_held or (self.secret and self.is_ever_held)

    @property
    def hides_pieces(self) -> bool:
        return self.secret or self.secret_when_held

    @property
    def keeps_secrets(self) -> bool:
        return self.hides_pieces or any(attribute.secret for attribute in self.attributes)


@attrs.define(eq=False, repr=False)
class Variable(Symbol):
    role: Literal["variable", "option", "named piece", "internal"]
    type: Type = types.UNKNOWN
    keys: Signature = attrs.Factory(list)
    secret: bool = False
    initial: Expr = ir.NONE
    range: tuple[int, int] | None = None
    choices: list[int] | None = None  # What an option may be, or what a set may hold, as a Program stores them.
    node: syntax.Variable | syntax.Option | syntax.Place | None = attrs.field(default=None, kw_only=True)

    @property
    def noun(self) -> str:
        return self.role


class Effect(enum.StrEnum):
    """What a clause does where it applies."""

    UNCHECKED = ""  # It has a name, but its line has not been checked, or has a mistake.
    BASE = "base"
    SET = "set"
    TIMES = "times"
    ADD = "add"
    AT_LEAST = "at least"
    AT_MOST = "at most"
    FORBID = "forbid"
    REQUIRE = "require"
    LIMIT = "limit"
    OBLIGE = "oblige"
    ADVICE = "advice"
    WAIVE = "waive"


ClauseNode: TypeAlias = (
    syntax.Value | syntax.Table | syntax.ReplaceValue | syntax.Require | syntax.Prefer
    | syntax.Forbid | syntax.Oblige | syntax.Modify | syntax.Waive | syntax.Advice | syntax.Trigger | syntax.Ending
)  # fmt: skip


@attrs.define(eq=False, repr=False)
class Clause(Symbol):
    """A labelled line about a value or an action. It applies when `condition` holds and no waiver does."""

    effect: Effect
    parameters: Signature
    condition: Expr = ir.YES
    amount: Expr = ir.NONE  # For an obligation, its goal.
    waivers: list[Clause] = attrs.Factory(list)
    node: ClauseNode | None = attrs.field(default=None, kw_only=True)

    @property
    def noun(self) -> str:
        return "rule"


@attrs.frozen
class Row:
    """For each key, the (low, high) ranges that it matches, or None for any. An open end is None."""

    keys: tuple[tuple[tuple[int | None, int | None], ...] | None, ...]
    result: Expr
    span: Span
    condition: Expr  # Whether the table's parameters match the keys.


@attrs.define(eq=False, repr=False)
class Value(Symbol):
    """A value or a table. Its parameters are in slots 0, 1, ..., as they are in all code."""

    parameters: Signature = attrs.Factory(list)
    type: Type = types.UNKNOWN
    base: Clause | None = None
    rows: list[Row] | None = None
    clauses: list[Clause] = attrs.Factory(list)
    node: syntax.Value | syntax.Table | None = attrs.field(default=None, kw_only=True)


@attrs.define(eq=False, repr=False)
class Movement(Symbol):
    parameters: Signature = attrs.Factory(list)
    parts: dict[str, Expr] = attrs.Factory(dict)
    point: int = 1  # What one movement point is in `parts`: 2 if some step costs 1/2.
    node: syntax.Movement = attrs.field(kw_only=True)


@attrs.define(eq=False)
class Body:
    """Statements, and the types of the slots that they use."""

    code: Code
    locals: list[Type]
    span: Span


@attrs.define(eq=False, repr=False)
class Trigger(Symbol):
    event: Event
    clause: Clause
    once: bool
    instead: bool
    fired: Variable
    body: Body | None = None
    node: syntax.Trigger | syntax.Ending = attrs.field(kw_only=True)


@attrs.define(eq=False, repr=False)
class Event(Symbol):
    """Something that triggers wait for. `body` is the change itself, which `instead` can replace."""

    parameters: Signature = attrs.Factory(list)
    body: Body | None = None
    triggers: list[Trigger] = attrs.Factory(list)
    node: syntax.Event | None = attrs.field(default=None, kw_only=True)


@attrs.define(eq=False)
class Parameter:
    """For a destination, `domain` lists the movement's arguments."""

    name: str
    type: Type
    slot: int
    clause: Clause
    domain: Expr
    movement: Movement | None = None


@attrs.define(eq=False, repr=False)
class Action(Symbol):
    """An action, or a question. Only an action has a `done` event, whose body is its effect."""

    signature: Signature = attrs.Factory(list)  # The actor, then the parameters.
    parameters: list[Parameter] = attrs.Factory(list)
    actor: int = 0
    asked: Expr | None = None  # Whom a question is put to.
    captured: list[int] = attrs.Factory(list)  # A question's slots from the code around it.
    clauses: list[Clause] = attrs.Factory(list)
    done: Event | None = None
    node: syntax.Action | syntax.Ask | None = attrs.field(default=None, kw_only=True)


@attrs.define(eq=False)
class Message:
    """Text with numbered holes for its fields. A fault's `kind` is its FaultCode."""

    kind: str
    text: list[str | int]
    fields: Signature
    ruling: bool = False


@attrs.define(eq=False)
class Offer:
    span: Span
    prompt: Message
    actions: list[Action] = attrs.Factory(list)
    context: list[Type] = attrs.Factory(list)
    once: bool = True
    optional: bool = False
    always: bool = False  # Whether a player is asked even when all they can do is decline.
    sealed: bool = False
    secret: bool = False


@attrs.define(eq=False, repr=False)
class Routine(Symbol):
    """`role` is "phase", "sequence" or "procedure". Only the first two start and end."""

    role: str
    parameters: Signature = attrs.Factory(list)
    body: Body | None = None
    starts: Event | None = None
    ends: Event | None = None
    member: Member | None = None
    running: Variable | None = None  # Kept only if some rule asks `during`.
    offers: list[Offer] = attrs.Factory(list)
    node: syntax.Routine = attrs.field(kw_only=True)

    @property
    def noun(self) -> str:
        return self.role


@attrs.define(eq=False, repr=False)
class Ending(Symbol):
    """`body` awards the points and adds the winners. `cases`, in a state form, lists what it holds for."""

    index: int
    parameters: Signature = attrs.Factory(list)
    result: Literal["victory", "draw", "defeat"] = "victory"
    most_points: bool = False
    subject: Expr | None = None  # The list of those who win or lose.
    scoring: Expr | None = None
    cases: Expr | None = None
    body: Body | None = None
    node: syntax.Ending = attrs.field(kw_only=True)


@attrs.frozen
class TestStep:
    """`values` names the Values made for an expectation: the thing itself, then the sides of a comparison."""

    node: syntax.Node
    values: tuple[str, ...] = ()


@attrs.define(eq=False)
class Test:
    name: str
    span: Span
    given: Body | None = None
    steps: list[TestStep] = attrs.Factory(list)


@attrs.frozen
class TestSwitches:
    """The variables by which a Program that holds tests plays one of them."""

    skip_phase: Variable
    skip_player: Variable
    test: Variable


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
    winners: Variable
    by_points: Variable
    step: Event
    stops: Event
    placed: Event
    removed: Event
    may_stand: Value


@attrs.define(eq=False, repr=False)
class BoardDraft:
    """A Program's board while it is being read, with the places where its parts are written."""

    layers: list[tables.Layer] = attrs.Factory(list)
    terrain: list[int] = attrs.Factory(lambda: [0])  # Of each space, as is `elevation`. The first is `nowhere`.
    elevation: list[int] = attrs.Factory(lambda: [0])
    regions: list[tables.Region] = attrs.Factory(list)
    marks: list[tables.Mark] = attrs.Factory(list)
    sides: list[tables.Side] = attrs.Factory(list)
    links: list[tables.Link] = attrs.Factory(list)
    side_spans: list[Span] = attrs.Factory(list)  # One for each of `sides`.
    link_spans: list[Span] = attrs.Factory(list)
    not_laid_out: set[int] = attrs.Factory(set)  # The regions whose areas have not been read.

    def finished(self) -> tables.Board:
        return tables.Board(
            layers=tuple(self.layers),
            terrain=tuple(self.terrain),
            elevation=tuple(self.elevation),
            regions=tuple(self.regions),
            marks=tuple(self.marks),
            sides=tuple(self.sides),
            links=tuple(self.links),
        )


@attrs.define(eq=False, repr=False)
class Model:
    """`modules` ends with `main`, or with its companion file of tests."""

    modules: list[Module]
    main: Module
    limits: Limits
    diagnostics: list[Diagnostic]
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
    standing: list[Clause] = attrs.Factory(list)  # Advice about a player's whole position.
    placements: list[Body] = attrs.Factory(list)
    setups: list[Body] = attrs.Factory(list)
    play: Body | None = None
    tests: list[Test] = attrs.Factory(list)
    built_in: BuiltIns = attrs.field(init=False)  # Made when names are declared.
    test_switches: TestSwitches | None = None  # Made when tests are checked.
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


def label_of(node: syntax.Label | None) -> Label:
    return Label(node.words.text, node.ruling is not None) if node else Label()


def label_on(node: syntax.Node) -> Label:
    """The label of a declaration or a line, of whatever sort. Not all have one."""
    return label_of(next((child for child in syntax.children(node) if isinstance(child, syntax.Label)), None))
