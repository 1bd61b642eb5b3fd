"""Gives every declared name a symbol, and works out which names each file can see."""

from typing import Literal, TypeVar

from scnc.compiler import ir, types
from scnc.compiler.check.scope import Scope
from scnc.compiler.check.titles import by_title, check_member, first_cell, lists_units, name_for
from scnc.compiler.model import (
    Action,
    Attribute,
    Bag,
    Box,
    BuiltIns,
    Clause,
    Deck,
    Die,
    Effect,
    Ending,
    Enumeration,
    Event,
    Family,
    Label,
    Member,
    Model,
    Module,
    Movement,
    Places,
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
from scnc.dsl.reading import whole_number
from scnc.dsl.source import Span
from scnc.runtime.engine.geometry import DIRECTIONS
from scnc.runtime.stored.values import ENDINGS_HELD, OUTER_PHASE

S = TypeVar("S", bound=Symbol)
# Events have names of their own, so that a rule set can have both `unit is lost` and `when a Ship is lost`.
EVENT = "event "
SEATS = ("nobody", "chance", "referee")
BUILT_IN_COLUMNS = {"counters": types.NUMBER, "symbol": types.TEXT}
PIECE_FIELDS = ("kind", "owner", "controller", "space", "holder", "facing", "hidden", "in_play", "in_reserve", "gone")
_Nameable = syntax.Forbid | syntax.Oblige | syntax.Duty | syntax.Quota | syntax.Modify | syntax.Trigger | syntax.Require
_STEP_EVENTS = ("reduced", "restored", "flipped")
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
    model.box.titled = by_title(model)
    _give_sole_kinds(model)
    _check_piece_names(model)


def _give_sole_kinds(model: Model) -> None:
    """A family that has no table, and yet is placed, is its own one kind."""
    for module in model.modules:
        bare = {name: one for name, one in module.visible.items() if isinstance(one, Family) and not one.kinds}
        for node in module.parsed.declarations if bare else ():
            for lot in syntax.walk(node):
                family = bare.pop(lot.what.span.text, None) if isinstance(lot, syntax.Lot | syntax.SingleLot) else None
                if family is not None and not family.is_deck:
                    name, kind = syntax.Name(family.span, family.name), types.kind_of(family)
                    family.sole_kind = _Declarer(model, family.module).member("Kind", name, "kind", kind, named=False)
                    family.kinds.append(family.sole_kind)


def _is_extension(node: syntax.Node) -> bool:
    return isinstance(node, syntax.Extend | syntax.ExtendWith)


class _Declarer:
    def __init__(self, model: Model, module: Module) -> None:
        self.model, self.module = model, module
        self.scope = Scope(model, module)
        self.yielding: list[Member] = []  # Names that a title or a die's face takes only if nothing else has them.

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
        card = [("card", types.PIECE), ("actor", types.PLAYER)]
        reduced, restored, flipped = (self.add(self.built_in_event(name, unit), EVENT) for name in _STEP_EVENTS)
        played, discarded = (self.add(self.built_in_event(name, card), EVENT) for name in ("played", "discarded"))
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
            endings_held=model.internal(ENDINGS_HELD, types.list_of(types.NUMBER), ir.EMPTY),
            outer_phase=model.internal(OUTER_PHASE, types.PHASE, ir.Named(model.no_phase)),
            winners=winners,
            by_points=by_points,
            step=step,
            stops=stops,
            placed=placed,
            removed=removed,
            exits=self.built_in_event("exits", [*unit, ("space", types.SPACE)]),
            reduced=reduced,
            restored=restored,
            flipped=flipped,
            played=played,
            discarded=discarded,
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
        for member in self.yielding:
            if member.name not in module.visible:
                self.add(member)
        if not module.is_headed("scenario"):
            module.public = module.public or set()
        for public in module.declarations(syntax.Public):
            for name in public.names:
                with model.reporting():
                    self.publish(name)

    def publish(self, name: syntax.Name) -> None:
        keys = [key for key in (name.text, EVENT + name.text) if key in self.module.own]
        keys = keys or self.taken_on(name)
        if not keys and name.text not in self.module.parsed.doubtful_names:
            raise unknown(
                "declaration in this file", name.text, name.span, [symbol.name for symbol in self.module.own.values()]
            )
        self.model.references += [(name.span, self.module.own[key]) for key in keys]
        if self.module.public is not None:
            self.module.public.update(keys)

    def taken_on(self, name: syntax.Name) -> list[str]:
        """A file can promise its users a name from a file that it uses. A family comes with its attributes."""
        keys = [key for key in (name.text, EVENT + name.text) if key in self.module.visible]
        for key in keys:
            symbol = self.module.own[key] = self.module.visible[key]
            for attribute in self.scope.attributes(symbol).values() if isinstance(symbol, Family) else ():
                attribute.module = self.module
        return keys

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
            case syntax.Deck():
                family = Family(*self.called(node.name), len(model.families), secret=True, node=node)
                model.families.append(self.add(family))
                model.box.piles.append(deck := Deck(*self.called(node.name), node=node, label=family.label))
                deck.family = family
                self.family_members(family, node.members)
            case syntax.Bag():
                model.box.piles.append(self.add(Bag(*self.called(node.name), node=node)))
            case syntax.Die():
                self.die(node)
            case syntax.Places():
                model.box.places.append(self.add(Places(*self.called(node.name), node=node)))
            case syntax.Extend():
                extended = self.scope.symbol(node.name, "family of pieces or table", Family, Value, Places)
                if isinstance(extended, Family):
                    self.family_members(extended, node.members)
            case syntax.Variable():
                model.variables.append(self.add(Variable(*self.called(node.name), "variable", node=node)))
            case syntax.Option():
                role: Literal["option", "setting"] = "option" if node.role == "option" else "setting"
                model.variables.append(self.add(Variable(*self.called(node.name), role, node=node)))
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

    def stored_name(self, node: syntax.Enum | syntax.Die) -> str:
        name = node.name.text
        while name in self.model.enums or name in ("number", "flag", "text", "space", "piece", "list", "set", "maybe"):
            name += "'"  # It shadows another, and a Program needs to tell them apart.
        return name

    def die(self, node: syntax.Die) -> None:
        words = [face for face in node.faces if isinstance(face.name, syntax.Name)]
        if words and len(words) < len(node.faces):
            help = "Give every face a name, as in `Miss, Miss, Hit`, or every face a number."
            raise Mistake("wrong-type", "This die has both names and numbers on its faces", node.name.span, help)
        name = self.stored_name(node)
        die = self.add(Die(*self.called(node.name), Type(name) if words else types.NUMBER, node=node))
        self.model.box.dice.append(die)
        if words:
            self.model.enums[name] = die
        members: dict[str, Member] = {}
        for face in node.faces:
            if isinstance(face.name, syntax.Number):
                die.faces.append(ir.Number(whole_number(face.name)))
                continue
            if face.name.text not in members:
                members[face.name.text] = self.member(name, face.name, f"face of {die.name}", named=False)
            member = members[face.name.text]
            member.label = label_of(face.label) if face.label else member.label
            die.faces.append(ir.Named(member))
        self.yielding += members.values()

    def enumeration(self, node: syntax.Enum) -> None:
        name = self.stored_name(node)
        enum = self.model.enums[name] = self.add(Enumeration(*self.called(node.name), Type(name), node=node))
        self.extend_enumeration(enum, node.members, node.name)

    def extend_enumeration(self, enum: Enumeration, nodes: tuple[syntax.Labelled, ...], blame: syntax.Name) -> None:
        if enum.node is None:
            raise Mistake("misplaced", f"{enum.name} is built in, and cannot be extended this way", blame.span)
        if isinstance(enum, Die):
            raise Mistake("misplaced", "A die cannot be given more faces", blame.span, "Declare another die.")
        for node in nodes:
            with self.model.reporting():
                self.member(enum.type.name, node.name, f"member of {enum.name}").label = label_of(node.label)

    def family_members(self, family: Family, members: tuple[syntax.Node, ...]) -> None:
        rows = [member for member in members if isinstance(member, syntax.Row)]
        earlier = family.kinds.copy()
        for member in members:
            with self.model.reporting():
                check_member(family, member)
                if isinstance(member, syntax.Column | syntax.Variable):
                    self.attribute(family, member)
                elif isinstance(member, syntax.SecretWhenHeld):
                    family.secret_when_held = True
                elif isinstance(member, syntax.SecretFaceDown):
                    family.secret = True
                elif isinstance(member, syntax.Card):
                    self.module.declared[member] = self.kind(family, member.title, earlier)
                elif isinstance(member, syntax.Row) and member is not rows[0]:
                    kind = self.module.declared[member] = self.kind(family, first_cell(member), earlier)
                    kind.is_named_unit |= lists_units(rows[0])

    def attribute(self, family: Family, node: syntax.Column | syntax.Variable) -> None:
        name, is_column = node.name, isinstance(node, syntax.Column)
        if name.text in PIECE_FIELDS or name.text in BUILT_IN_COLUMNS:
            raise Mistake("duplicate-name", f"Every piece already has `{name.text}`", name.span, "Choose another name.")
        for earlier in family.attributes:
            if earlier.name == name.text and earlier.module is self.module:
                related = [Related("the first", earlier.span)]
                raise Mistake("duplicate-name", f"{family.name} has {name.text} twice", name.span, related=related)
        index = self.model.next_index(family, is_column)
        attribute = Attribute(*self.called(name), family, is_column, index, node=node, label=label_of(node.label))
        family.attributes.append(attribute)
        self.model.references.append((name.span, attribute))
        if is_column:
            self.model.columns.append(attribute)

    def kind(self, family: Family, written: syntax.Name | syntax.Text | syntax.Titled, earlier: list[Member]) -> Member:
        """The kind that a row or a card stands for. `earlier` has those from before its table."""
        if isinstance(written, syntax.Text):
            return self.titled_kind(family, written, earlier)
        name = written.key if isinstance(written, syntax.Titled) else written
        assert isinstance(name, syntax.Name)
        kind = self.module.visible.get(name.text)
        # Another row for a kind adds to it, except in the file that has both the family and the kind.
        is_repeated = kind is not None and kind.module is self.module and family.module is self.module
        if not isinstance(kind, Member) or kind not in family.kinds or is_repeated:
            kind = self.member("Kind", name, "kind", types.kind_of(family))
            family.kinds.append(kind)
        if isinstance(written, syntax.Titled):
            kind.label = Label(written.title.text)
        return kind

    def titled_kind(self, family: Family, title: syntax.Text, earlier: list[Member]) -> Member:
        if known := next((kind for kind in earlier if kind.label.text == title.text), None):
            return known
        name = name_for(title, family, self.model.enums["Kind"].members)
        kind = self.member("Kind", syntax.Name(title.span, name), "kind", types.kind_of(family), named=False)
        kind.label = Label(title.text)
        family.kinds.append(kind)
        self.yielding.append(kind)
        return kind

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
