"""Gives every declared name a symbol, and works out which names each file can see."""

from typing import TypeVar

from scnc.compiler import ir, types
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import (
    Action,
    Attribute,
    Box,
    BuiltIns,
    Clause,
    Effect,
    Ending,
    Enumeration,
    Event,
    Family,
    Member,
    Model,
    Module,
    Movement,
    Routine,
    Signature,
    Symbol,
    Value,
    Variable,
    label_of,
    label_on,
)
from scnc.compiler.types import Type
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, Related, unknown
from scnc.dsl.source import Span
from scnc.runtime.engine.geometry import DIRECTIONS
from scnc.runtime.stored.values import FIELD_TYPES

S = TypeVar("S", bound=Symbol)
# Events have names of their own, so that a rule set can have both `unit is lost` and `when a Ship is lost`.
EVENT = "event "
SEATS = ("nobody", "chance", "referee")
BUILT_IN_COLUMNS = {"counters": types.NUMBER, "symbol": types.TEXT}
PIECE_FIELDS = ("kind", "owner", "controller", "space", "holder", "facing", "hidden", "in_play", "in_reserve", "gone")
_Nameable = syntax.Forbid | syntax.Oblige | syntax.Duty | syntax.Quota | syntax.Modify | syntax.Trigger | syntax.Require
_ACTION_WORDS = ("done", "pass", "roll", "via")


def declare_names(model: Model) -> None:
    prelude = _Declarer(model, model.modules[0])
    prelude.built_in_enumerations()
    model.built_in = prelude.built_ins()
    for module in model.modules[1:]:
        _Declarer(model, module).file()
    for name in SEATS:
        seat = prelude.member("Player", prelude.fixed(name), "seat")
        for module in model.modules:
            module.visible.setdefault(name, seat)
    model.built_in.active.initial = ir.Named(model.nobody)
    _check_piece_names(model)


def _is_extension(node: syntax.Node) -> bool:
    return isinstance(node, syntax.Extend | syntax.ExtendWith)


class _Declarer:
    def __init__(self, model: Model, module: Module) -> None:
        self.model, self.module = model, module
        self.scope = Scope(model, module)

    def fixed(self, name: str) -> syntax.Name:
        return syntax.Name(Span(self.module.parsed.source, 0, 0), name)

    def add(self, symbol: S, prefix: str = "") -> S:
        key = prefix + symbol.name
        if earlier := self.module.own.get(key):
            related = [Related(f"the first, {earlier.noun}", earlier.span)]
            help = "Give one of them another name."
            raise Mistake("duplicate-name", f"{symbol.name} is declared twice", symbol.span, help, related)
        self.module.own[key] = self.module.visible[key] = symbol
        self.model.references.append((symbol.span, symbol))
        if symbol.node is not None:
            symbol.label = label_on(symbol.node)
            self.module.declared[symbol.node] = symbol
        return symbol

    def called(self, name: syntax.Name) -> tuple[str, Span, Module]:
        """The fields with which every symbol starts."""
        return name.text, name.span, self.module

    def member(
        self,
        enum: str,
        name: syntax.Name,
        role: str,
        kind: Type | None = None,
        named: bool = True,
        node: syntax.Styled | syntax.Board | syntax.Region | None = None,
    ) -> Member:
        enumeration = self.model.enums[enum]
        member = Member(*self.called(name), kind or enumeration.type, len(enumeration.members), role, node=node)
        if named:
            self.add(member)
        enumeration.members.append(member)
        return member

    def built_in_enumerations(self) -> None:
        for kind in (types.PLAYER, types.TERRAIN, types.DIRECTION, types.PHASE, types.REGION, types.KIND):
            enum = self.model.enums[kind.name] = Enumeration(kind.name, self.fixed("").span, self.module, kind)
            if kind != types.KIND:
                self.add(enum)
        self.member("Terrain", self.fixed("NoTerrain"), "terrain", named=False)
        self.member("Phase", self.fixed("NoPhase"), "phase", named=False)
        self.member("Region", self.fixed("NoRegion"), "layer", named=False)
        self.member("Terrain", self.fixed("Open"), "terrain")
        for direction in DIRECTIONS:
            self.member("Direction", self.fixed(direction), "direction")

    def built_in_event(self, name: str, parameters: Signature) -> Event:
        event = Event(name, self.fixed(name).span, self.module, parameters)
        self.model.events.append(event)
        return event

    def built_ins(self) -> BuiltIns:
        """Declare the prelude, with all that the language itself needs. A Program lists them in this order."""
        model, players = self.model, types.list_of(types.PLAYER)
        active = self.add(model.internal("active", types.PLAYER, ir.NONE))
        phase = self.add(model.internal("phase", types.PHASE, ir.Named(model.no_phase)))
        points = self.add(model.internal("points", types.NUMBER, ir.Number(0)))
        points.keys = [("player", types.PLAYER)]
        audience = model.internal("audience", types.maybe(players), ir.NONE)
        halted = model.internal("halted", types.FLAG, ir.NO)
        started = model.internal("started", types.FLAG, ir.NO)
        by_points = model.internal("by_points", types.FLAG, ir.NO)
        ended = model.internal("ended", types.maybe(types.NUMBER), ir.NONE)
        winners = model.internal("winners", players, ir.EMPTY)
        unit = [("unit", types.PIECE)]
        journey = [*unit, ("space", types.SPACE), ("origin", types.SPACE)]
        step = self.built_in_event("step", journey)
        stops = self.built_in_event("stops", journey)
        placed = self.add(self.built_in_event("placed", unit), EVENT)
        removed = self.add(self.built_in_event("removed", unit), EVENT)
        self.module.public = set(self.module.own)
        self.file()
        may_stand = self.module.own["may_stand"]
        assert isinstance(may_stand, Value)
        return BuiltIns(
            active=active,
            phase=phase,
            points=points,
            audience=audience,
            started=started,
            halted=halted,
            ended=ended,
            winners=winners,
            by_points=by_points,
            step=step,
            stops=stops,
            placed=placed,
            removed=removed,
            exits=self.built_in_event("exits", [*unit, ("space", types.SPACE)]),
            may_stand=may_stand,
        )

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
        for node in sorted(module.parsed.declarations, key=_is_extension):
            with model.reporting():
                self.declaration(node)
        if not module.is_headed("scenario"):
            module.public = module.public or set()
        for public in module.declarations(syntax.Public):
            for name in public.names:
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
                family = Family(*self.called(node.name), len(model.families), node.secret is not None, node=node)
                model.families.append(self.add(family))
                self.family_members(family, node.members)
            case syntax.Extend():
                extended = self.scope.symbol(node.name, "family of pieces or table", Family, Value)
                if isinstance(extended, Family):
                    self.family_members(extended, node.members)
            case syntax.Variable():
                model.variables.append(self.add(Variable(*self.called(node.name), "variable", node=node)))
            case syntax.Option():
                model.variables.append(self.add(Variable(*self.called(node.name), "option", node=node)))
            case syntax.Place() if node.name:
                model.variables.append(self.add(Variable(*self.called(node.name), "named piece", node=node)))
            case syntax.Value() | syntax.Table():
                model.values.append(self.add(Value(*self.called(node.name), node=node)))
            case syntax.Movement():
                model.movements.append(self.add(Movement(*self.called(node.name), node=node)))
            case syntax.Action():
                check_action_name(node.name)
                model.actions.append(self.add(Action(*self.called(node.name), node=node)))
                for line in node.body:
                    self.named_rule(line)
            case syntax.Event():
                model.events.append(self.add(Event(*self.called(node.name), node=node), EVENT))
            case syntax.Routine():
                routine = self.add(Routine(*self.called(node.name), node.role, node=node))
                model.routines.append(routine)
                if node.role == "phase":
                    routine.member = self.member("Phase", node.name, "phase", named=False)
            case syntax.Ending():
                model.endings.append(self.add(Ending(*self.called(node.name), len(model.endings), node=node)))
            case syntax.Board():
                self.board(node)
            case _:
                self.named_rule(node)

    def named_rule(self, node: syntax.Node) -> None:
        if isinstance(node, syntax.Only | syntax.Limit):
            node = node.quota
        if isinstance(node, _Nameable) and node.name:
            self.add(Clause(*self.called(node.name), Effect.UNCHECKED, [], node=node))

    def roster(self, node: syntax.Roster) -> None:
        if node.role == "players":
            self.players(node)
            return
        for styled in node.members:
            with self.model.reporting():
                self.member("Terrain", styled.name, node.role, node=styled)

    def players(self, node: syntax.Roster) -> None:
        most = self.model.limits.players
        for styled in node.members:
            name = styled.name
            with self.model.reporting():
                if name.text in SEATS:
                    raise Mistake("duplicate-name", f"Every game already has a seat called {name.text}", name.span)
                self.member("Player", name, "player", node=styled)
            if len(self.model.enums["Player"].members) > most:
                raise Mistake("too-large", f"A game may have at most {most} players", styled.span)

    def enumeration(self, node: syntax.Enum) -> None:
        name = node.name.text
        while name in self.model.enums or name in ("number", "flag", "text", "space", "piece", "list", "set", "maybe"):
            name += "'"  # It shadows another, and a Program needs to tell them apart.
        enum = self.model.enums[name] = self.add(Enumeration(*self.called(node.name), Type(name), node=node))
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
                related = [Related("the first", earlier.span)]
                raise Mistake("duplicate-name", f"{family.name} has {name.text} twice", name.span, related=related)
        if is_column:
            index = len(self.model.columns)
        else:
            index = len(FIELD_TYPES) + sum(not other.is_column for other in family.attributes)
        attribute = Attribute(*self.called(name), family, is_column, index, node=node, label=label_of(node.label))
        family.attributes.append(attribute)
        self.model.references.append((name.span, attribute))
        if is_column:
            self.model.columns.append(attribute)

    def kind(self, family: Family, row: syntax.Row) -> None:
        name = row.cells[0][0] if len(row.cells[0]) == 1 else None
        if not isinstance(name, syntax.Name):
            raise Mistake("table-shape", "The first cell of this row must be the name of one kind", row.span)
        known = self.module.visible.get(name.text)
        # Another row for a kind adds to it, except in the file that has both the family and the kind.
        is_repeated = known is not None and known.module is self.module and family.module is self.module
        if known not in family.kinds or is_repeated:
            family.kinds.append(self.member("Kind", name, "kind", types.kind_of(family)))

    def board(self, node: syntax.Board) -> None:
        self.member("Region", node.name, "layer", node=node)
        for item in node.items:
            with self.model.reporting():
                if isinstance(item, syntax.Region):
                    self.member("Region", item.name, item.role, node=item)
                elif isinstance(item, syntax.Box):
                    self.add(Box(*self.called(item.name), node=item))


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
        if isinstance(variable.node, syntax.Place) and variable.node.name:
            with model.reporting():
                check_piece_name(model, variable.node.name)
