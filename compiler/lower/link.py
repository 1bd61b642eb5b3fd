"""Numbers everything, and writes the Program's tables."""

from collections.abc import Callable
from typing import Any

import attrs

from scnc.compiler import types
from scnc.compiler.check.constants import plain
from scnc.compiler.check.tests import is_expectation
from scnc.compiler.lower.exposure import mark_exposures
from scnc.compiler.lower.flow import FlowLowering
from scnc.compiler.lower.graph import callees_first, reachable
from scnc.compiler.lower.optimise import Optimiser
from scnc.compiler.lower.rules import RuleLowering, position_advice
from scnc.compiler.lower.units import Entry, Function, Procedure, Unit
from scnc.compiler.model import Attribute, Clause, Ending, Enumeration, Member, Message, Model, Variable
from scnc.dsl import syntax
from scnc.dsl.formatter import on_one_line
from scnc.dsl.source import Span
from scnc.runtime.program import PROGRAM_FORMAT

_ACTION = Message("action", [0, ": ", 1], [("player", types.PLAYER), ("action", types.TEXT)])
_PLAIN = frozenset((int, bool, str, type(None)))
_NUMBERED = ("positions", "clauses", "messages", "functions", "procedures", "movements", "actions", "offers")


def lower(model: Model, optimise: bool = True) -> dict[str, Any]:
    """The Program's JSON. Raises Mistake for recursion and for nesting too deep."""
    if not optimise:
        model = attrs.evolve(model, tests=[], values=[value for value in model.values if not is_expectation(value)])
    flow = FlowLowering(model)
    heading = None
    if optimise:
        from scnc.compiler.goals import heading_of  # Not at the top, since `scnc check` has no use for it.

        heading = heading_of(model)
    rules = RuleLowering(model, flow.effects)
    units = rules.units | {offer: rules.offer(offer) for offer in flow.dice_offers}
    standing = position_advice(model.standing)
    order = callees_first([*units.values(), *flow.procedures, *filter(None, [standing, heading])], units, model.limits)
    if model.has_secrets:
        mark_exposures(order, units, model)
    if optimise:
        Optimiser(units).optimise(order)
    actions = [units[action] for action in model.actions]
    for_advice = reachable([standing, *(action.fields["advice"] for action in actions)], units)
    for_bots = for_advice - reachable([*flow.procedures, *actions], units) if for_advice else for_advice
    return _Linker(model, units, for_bots).program(flow.main, standing, heading)


class _Linker:
    def __init__(self, model: Model, units: dict[Any, Any], for_bots: set[Unit]) -> None:
        self.model, self.units, self.for_bots = model, units, for_bots
        self.tables: dict[str, list[Any]] = {table: [] for table in _NUMBERED}
        self.numbers: dict[Any, int] = {variable: index for index, variable in enumerate(model.variables)}
        self.files = {module.parsed.source: index for index, module in enumerate(model.modules)}
        self.unwritten: list[tuple[str, int, Callable[[], Any]]] = []

    def number(self, table: str, thing: Any, write: Callable[[], Any]) -> int:
        if thing not in self.numbers:
            self.numbers[thing] = len(self.tables[table])
            self.tables[table].append(None)
            self.unwritten.append((table, self.numbers[thing], write))
        return self.numbers[thing]

    def link(self, node: Any) -> Any:
        """JSON for code, with each object replaced by its number."""
        if type(node) in (tuple, list):
            return [part if type(part) in _PLAIN else self.link(part) for part in node]
        if type(node) in _PLAIN:
            return node
        if isinstance(node, dict):
            return {key: self.link(part) for key, part in node.items()}
        if isinstance(node, Member | Attribute | Ending):
            return node.index
        return self.numbers[node] if isinstance(node, Variable) else self.numbered(self.units.get(node, node))

    def numbered(self, thing: Any) -> int:
        link = self.link
        match thing:
            case Span():
                return self.number(
                    "positions", thing, lambda: [self.files[thing.source], *thing.source.locate(thing.start)]
                )
            case Clause():
                return self.number("clauses", thing, lambda: self.clause(thing))
            case Message():
                fields = [[name, kind.stored()] for name, kind in thing.fields]
                return self.number(
                    "messages", thing, lambda: {"kind": thing.kind, "text": list(thing.text), "fields": fields}
                )
            case Function():
                return self.number("functions", thing, lambda: self.function(thing))
            case Procedure():
                head = {"arity": thing.arity, "locals": [kind.stored() for kind in thing.locals]}
                return self.number(
                    "procedures", thing, lambda: head | link({"position": thing.span, "blocks": thing.blocks})
                )
        assert isinstance(thing, Entry), thing
        return self.number(thing.table, thing, lambda: link(thing.fields))

    def function(self, function: Function) -> dict[str, Any]:
        code = self.link(function.code)
        fast = self.link(function.fast)
        head = {"parameters": list(function.parameters), "position": self.link(function.span)}
        return head | {"code": code, "fast": None if fast == code else fast}

    def clause(self, clause: Clause) -> dict[str, Any]:
        label = clause.label.text
        if not label and clause.effect == "base" and clause.node is not None:
            label = on_one_line(clause.node.base)[:100] if isinstance(clause.node, syntax.Value) else "from the table"
        effect = "require" if clause.effect == "limit" else clause.effect
        return {"label": label, "ruling": clause.label.ruling, "effect": effect, "position": self.link(clause.span)}

    def program(self, main: Procedure | None, standing: Function | None, heading: Function | None) -> dict[str, Any]:
        model = self.model
        self.link((Span(model.main.parsed.source, 0, 0), _ACTION))
        data = {
            "scnc": "program",
            "format": PROGRAM_FORMAT,
            "title": model.title or model.main.stored_name,
            "files": [module.stored_name for module in model.modules],
            **_vocabulary(model),
            "board": model.board,
            "main": self.link(main),
            "standing": self.link(standing),
            "heading": self.link(heading),
            "triggers": [
                {
                    "name": trigger.name,
                    "label": trigger.label.text,
                    "text": on_one_line(trigger.node.happening),
                    "ending": trigger.node.name.text if isinstance(trigger.node, syntax.Ending) else None,
                    "position": self.link(trigger.span),
                    "fired": self.link(trigger.fired),
                }
                for trigger in model.triggers
            ],
            "values": [
                {
                    "name": value.name,
                    "label": value.label.text,
                    "function": self.link(value),
                    "in_rules": self.units[value] not in self.for_bots,
                    "type": value.type.stored(),
                    "parameters": [
                        [name, kind.stored(), kind.family and kind.family.index] for name, kind in value.parameters
                    ],
                }
                for value in model.values
            ],
        }
        for table, index, write in self.unwritten:
            self.tables[table][index] = write()
        return data | self.tables


def _names(enum: Enumeration) -> list[str]:
    """A member that a later file shadows keeps a name of its own, marked with its file."""
    last = {member.name: member for member in enum.members}
    return [member.name if last[member.name] is member else f"{member.name}#{member.index}" for member in enum.members]


def _labels(enum: Enumeration) -> dict[str, str]:
    return {
        name: member.label.text for name, member in zip(_names(enum), enum.members, strict=True) if member.label.text
    }


def _stored(symbol: Variable | Attribute) -> dict[str, Any]:
    kind = types.maybe(symbol.type) if symbol.noun == "named piece" else symbol.type
    return {
        "name": symbol.name,
        "label": symbol.label.text,
        "type": kind.stored(),
        "initial": plain(symbol.initial),
        "secret": symbol.secret,
    }


def _vocabulary(model: Model) -> dict[str, Any]:
    kinds = model.enums["Kind"].members
    return {
        "notes": [
            {"role": note.role, "text": note.label.words.text, "ruling": note.label.ruling is not None}
            for module in model.modules
            for note in module.declarations(syntax.Note)
            if module is model.main or note.role == "credit"
        ],
        "enums": {name: _names(enum) for name, enum in model.enums.items()},
        "labels": {name: labels for name, enum in model.enums.items() if (labels := _labels(enum))},
        "colours": [player.details.get("colour") for player in model.players],
        "terrains": [
            {"role": terrain.role, "colour": None, "symbol": None, "sloping": False} | terrain.details
            for terrain in model.enums["Terrain"].members
        ],
        "families": [
            {
                "name": family.name,
                "label": family.label.text,
                "show": family.show,
                "fields": [_stored(entry) for entry in family.attributes if not entry.is_column],
            }
            for family in model.families
        ],
        "kinds": [
            {"family": kind.type.family and kind.type.family.index, "counters": None, "symbol": None} | kind.details
            for kind in kinds
        ],
        "columns": [
            {
                "name": column.name,
                "family": column.family.index,
                "type": column.type.stored(),
                "values": [
                    plain(column.values.get(kind.index, column.initial)) if kind.type.family is column.family else None
                    for kind in kinds
                ],
            }
            for column in model.columns
        ],
        "variables": [
            _stored(variable)
            | {
                "keys": [kind.stored() for _, kind in variable.keys],
                "role": variable.role if variable.role in ("variable", "option") else "internal",
                "ruling": variable.label.ruling,
                "range": variable.range and list(variable.range),
                "choices": variable.choices,
            }
            for variable in model.variables
        ],
        "endings": [
            {"name": ending.name, "label": ending.label.text, "ruling": ending.label.ruling, "result": ending.result}
            for ending in model.endings
        ],
        "has_secrets": model.has_secrets,
    }
