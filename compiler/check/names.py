"""Gives every declared name a symbol, and works out which names each file can see."""

from typing import Any, TypeVar

from scnc.compiler import types
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import (
    Action,
    Attribute,
    Box,
    Clause,
    Ending,
    Enumeration,
    Event,
    Family,
    Member,
    Model,
    Module,
    Movement,
    Routine,
    Symbol,
    Value,
    Variable,
    label_of,
)
from scnc.compiler.types import Type
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, Related, unknown
from scnc.dsl.source import Span
from scnc.runtime.engine.geometry import DIRECTIONS
from scnc.runtime.engine.state import FIELD_TYPES

S = TypeVar("S", bound=Symbol)
# Events have names of their own, so that a rule set can have both `unit is lost` and `when a Ship is lost`.
EVENT = "event "
SEATS = ("nobody", "chance", "referee")
BUILT_IN_COLUMNS = {"counters": types.NUMBER, "symbol": types.TEXT}
PIECE_FIELDS = ("kind", "owner", "controller", "space", "holder", "facing", "hidden", "in_play", "in_reserve", "gone")
_ACTION_WORDS = ("done", "pass", "roll", "via")


def declare_names(model: Model) -> None:
    _Declarer(model, model.modules[0]).built_ins()
    for module in model.modules:
        _Declarer(model, module).file()
    seats = _Declarer(model, model.modules[0])
    for name in SEATS:
        seat = seats.member("Player", seats.fixed(name), "seat")
        for module in model.modules:
            module.visible.setdefault(name, seat)
    model.built_in["active"].initial = model.nobody
    model.built_in["may_stand"] = model.modules[0].own["may_stand"]
    _check_piece_names(model)


class _Declarer:
    def __init__(self, model: Model, module: Module) -> None:
        self.model, self.module = model, module
        self.scope = Scope(model, module)

    def fixed(self, name: str) -> syntax.Name:
        return syntax.Name(Span(self.module.parsed.source, 0, 0), name)

    def add(self, symbol: S, prefix: str = "") -> S:
        earlier = self.module.own.get(prefix + symbol.name)
        if earlier is not None:
            related = [Related(f"the first, {earlier.noun}", earlier.span)]
            raise Mistake(
                "duplicate-name",
                f"{symbol.name} is declared twice",
                symbol.span,
                "Give one of them another name.",
                related,
            )
        self.module.own[prefix + symbol.name] = self.module.visible[prefix + symbol.name] = symbol
        self.model.references.append((symbol.span, symbol))
        return symbol

    def make(self, cls: type[S], node: Any, *fields: Any, prefix: str = "") -> S:
        label = label_of(getattr(node, "label", None))
        return self.add(cls(node.name.text, node.name.span, self.module, *fields, node=node, label=label), prefix)

    def member(self, enum: str, name: syntax.Name, role: str, kind: Type | None = None, named: bool = True) -> Member:
        members = self.model.enums[enum].members
        member = Member(name.text, name.span, self.module, kind or self.model.enums[enum].type, len(members), role)
        members.append(self.add(member) if named else member)
        return member

    def built_ins(self) -> None:
        model, module = self.model, self.module
        span = self.fixed("").span
        for kind in (types.PLAYER, types.TERRAIN, types.DIRECTION, types.PHASE, types.REGION, types.KIND):
            model.enums[kind.name] = Enumeration(kind.name, span, module, kind)
            if kind != types.KIND:
                self.add(model.enums[kind.name])
        for enum, name, role in (
            ("Terrain", "NoTerrain", "terrain"),
            ("Phase", "NoPhase", "phase"),
            ("Region", "NoRegion", "layer"),
        ):
            self.member(enum, self.fixed(name), role, named=False)
        self.member("Terrain", self.fixed("Open"), "terrain")
        for direction in DIRECTIONS:
            self.member("Direction", self.fixed(direction), "direction")
        players = types.list_of(types.PLAYER)
        variables = (
            ("active", types.PLAYER, None),
            ("phase", types.PHASE, 0),
            ("points", types.NUMBER, 0),
            ("audience", types.maybe(players), None),
            ("halted", types.FLAG, False),
            ("started", types.FLAG, False),
            ("by_points", types.FLAG, False),
            ("ended", types.maybe(types.NUMBER), None),
            ("winners", players, ("list",)),
        )
        model.built_in = {name: model.internal(name, kind, initial) for name, kind, initial in variables}
        model.built_in["points"].keys = [("player", types.PLAYER)]
        for name in ("active", "phase", "points"):
            self.add(model.built_in[name])
        journey = [("unit", types.PIECE), ("space", types.SPACE), ("origin", types.SPACE)]
        for name, parameters in (
            ("step", journey),
            ("stops", journey),
            ("placed", journey[:1]),
            ("removed", journey[:1]),
        ):
            event = model.built_in[name] = Event(name, span, module, parameters)
            model.events.append(self.add(event, EVENT) if len(parameters) == 1 else event)
        module.public = set(module.own)

    def file(self) -> None:
        model, module = self.model, self.module
        for used in module.uses:
            # A companion file of tests sees all of the file that it tests.
            shared = None if used is model.main else used.public
            module.visible |= {
                name: symbol
                for name, symbol in used.own.items()
                if shared is None or name in shared or isinstance(symbol, Member | Box)
            }
        extensions = (syntax.Extend, syntax.ExtendWith)
        for node in sorted(module.parsed.declarations, key=lambda node: isinstance(node, extensions)):
            with model.reporting():
                self.declaration(node)
        if not module.is_headed("scenario"):
            module.public = module.public or set()
        for name in (name for public in module.declarations(syntax.Public) for name in public.names):
            with model.reporting():
                self.publish(name)

    def publish(self, name: syntax.Name) -> None:
        keys = [key for key in (name.text, EVENT + name.text) if key in self.module.own]
        if not keys and name.text not in self.module.parsed.doubtful_names:
            raise unknown(
                "declaration in this file", name.text, name.span, [symbol.name for symbol in self.module.own.values()]
            )
        self.model.references += [(name.span, self.module.own[key]) for key in keys]
        if self.module.public is not None:
            self.module.public.update(keys)

    def declaration(self, node: syntax.Node) -> None:
        model = self.model
        match node:
            case syntax.Version() if node is not self.module.parsed.declarations[0]:
                raise Mistake("misplaced", "The `scn` line must be the first in its file, and the only one", node.span)
            case syntax.Heading() if self.module is model.main:
                model.title = node.title.text
            case syntax.Roster():
                self.roster(node)
            case syntax.Enum():
                self.enumeration(node)
            case syntax.ExtendWith():
                target = self.scope.symbol(node.name, "enumeration or phase", Enumeration, Routine)
                if isinstance(target, Enumeration):
                    self.extend_enumeration(target, node.additions, node.name)
            case syntax.Family():
                model.families.append(family := self.make(Family, node, len(model.families), node.secret is not None))
                self.family_members(family, node.members)
            case syntax.Extend():
                extended = self.scope.symbol(node.name, "family of pieces or table", Family, Value)
                if isinstance(extended, Family):
                    self.family_members(extended, node.members)
            case syntax.Variable() | syntax.Option():
                model.variables.append(self.make(Variable, node, type(node).__name__.lower()))
            case syntax.Place() if node.name:
                model.variables.append(self.make(Variable, node, "named piece"))
            case syntax.Value() | syntax.Table():
                model.values.append(self.make(Value, node))
            case syntax.Movement():
                model.movements.append(self.make(Movement, node))
            case syntax.Action():
                check_action_name(node.name)
                model.actions.append(self.make(Action, node))
                self.named_rules(node.body)
            case syntax.Event():
                model.events.append(self.make(Event, node, prefix=EVENT))
            case syntax.Routine():
                model.routines.append(routine := self.make(Routine, node, node.role))
                if node.role == "phase":
                    routine.member = self.member("Phase", node.name, "phase", named=False)
            case syntax.Ending():
                model.endings.append(self.make(Ending, node, len(model.endings)))
            case syntax.Board():
                self.board(node)
            case _:
                self.named_rules((node,))

    def named_rules(self, nodes: tuple[syntax.Node, ...]) -> None:
        for node in nodes:
            if (
                isinstance(node, syntax.Forbid | syntax.Oblige | syntax.Modify | syntax.Trigger | syntax.Require)
                and node.name
            ):
                self.make(Clause, node, "", [])

    def roster(self, node: syntax.Roster) -> None:
        enum, role = ("Player", "player") if node.role == "players" else ("Terrain", node.role)
        for styled in node.members:
            with self.model.reporting():
                if enum == "Player" and styled.name.text in SEATS:
                    raise Mistake(
                        "duplicate-name", f"Every game already has a seat called {styled.name.text}", styled.name.span
                    )
                self.member(enum, styled.name, role).node = styled
            if enum == "Player" and len(self.model.enums[enum].members) > self.model.limits.players:
                raise Mistake("too-large", f"A game may have at most {self.model.limits.players} players", styled.span)

    def enumeration(self, node: syntax.Enum) -> None:
        name = node.name.text
        while name in self.model.enums or name in ("number", "flag", "text", "space", "piece", "list", "set", "maybe"):
            name += "'"  # It shadows another, and a Program needs to tell them apart.
        enum = self.model.enums[name] = self.make(Enumeration, node, Type(name))
        self.extend_enumeration(enum, node.members, node.name)

    def extend_enumeration(self, enum: Enumeration, nodes: tuple[syntax.Labelled, ...], blame: syntax.Name) -> None:
        if enum.node is None:
            raise Mistake("misplaced", f"{enum.name} is built in, and cannot be extended this way", blame.span)
        for node in nodes:
            with self.model.reporting():
                self.member(enum.type.name, node.name, f"member of {enum.name}").label = label_of(node.label)

    def family_members(self, family: Family, members: tuple[syntax.Node, ...]) -> None:
        rows = [member for member in members if isinstance(member, syntax.Row)]
        for member in members:
            with self.model.reporting():
                if isinstance(member, syntax.Column | syntax.Variable):
                    self.attribute(family, member)
                elif isinstance(member, syntax.SecretWhenHeld):
                    family.secret_when_held = True
                elif isinstance(member, syntax.Row) and member is not rows[0]:
                    self.kind(family, member)

    def attribute(self, family: Family, node: syntax.Column | syntax.Variable) -> None:
        name, is_column = node.name, isinstance(node, syntax.Column)
        if name.text in PIECE_FIELDS or name.text in BUILT_IN_COLUMNS:
            raise Mistake("duplicate-name", f"Every piece already has `{name.text}`", name.span, "Choose another name.")
        for earlier in family.attributes:
            if earlier.name == name.text and earlier.module is self.module:
                raise Mistake(
                    "duplicate-name",
                    f"{family.name} has {name.text} twice",
                    name.span,
                    related=[Related("the first", earlier.span)],
                )
        index = (
            len(self.model.columns)
            if is_column
            else len(FIELD_TYPES) + sum(not other.is_column for other in family.attributes)
        )
        attribute = Attribute(
            name.text, name.span, self.module, family, is_column, index, node=node, label=label_of(node.label)
        )
        family.attributes.append(attribute)
        self.model.references.append((name.span, attribute))
        self.model.columns += [attribute] * is_column

    def kind(self, family: Family, row: syntax.Row) -> None:
        name = row.cells[0][0] if len(row.cells[0]) == 1 else None
        if not isinstance(name, syntax.Name):
            raise Mistake("table-shape", "The first cell of this row must be the name of one kind", row.span)
        known = self.module.visible.get(name.text)
        if known not in family.kinds or (
            known is not None and known.module is self.module and family.module is self.module
        ):
            family.kinds.append(self.member("Kind", name, "kind", types.kind_of(family)))

    def board(self, node: syntax.Board) -> None:
        self.member("Region", node.name, "layer").node = node
        for item in node.items:
            with self.model.reporting():
                if isinstance(item, syntax.Region):
                    self.member("Region", item.name, item.role).node = item
                elif isinstance(item, syntax.Box):
                    self.make(Box, item)


def check_action_name(name: syntax.Name) -> None:
    if name.text in _ACTION_WORDS:
        raise Mistake(
            "duplicate-name", f"Players already use the word `{name.text}`", name.span, "Give the action another name."
        )


def check_piece_name(model: Model, name: syntax.Name) -> None:
    """Unnamed pieces are called Knight1, Knight2 and so on, and no given name may be one of those."""
    stem = name.text.rstrip("0123456789").removesuffix("_")
    if stem == "Hidden" or any(kind.name in (stem, name.text) for kind in model.enums["Kind"].members):
        message = f"{name.text} could be mistaken for a piece that is named by its kind and number"
        raise Mistake("duplicate-name", message, name.span, "Choose a name that does not start as a kind's does.")


def _check_piece_names(model: Model) -> None:
    for variable in model.variables:
        if variable.role == "named piece":
            with model.reporting():
                check_piece_name(model, variable.node.name)
