"""The rows of a Program that hold no code: what the scenario names."""

import re

from scnc.compiler import ir, types
from scnc.compiler.check.constants import plain
from scnc.compiler.model import Attribute, Ending, Enumeration, Family, Member, Model, Variable
from scnc.dsl import syntax
from scnc.runtime.stored import tables
from scnc.runtime.stored.values import Value, frozen


def _constant(code: ir.Expr) -> Value:
    return frozen(plain(code))


def notes(model: Model) -> tuple[tables.Note, ...]:
    """A note with a condition is only for the printed rules, which work out whether it holds."""
    return tuple(
        tables.Note(role=note.role, text=note.label.words.text, ruling=note.label.ruling is not None)
        for module in model.modules
        for note in module.declarations(syntax.Note)
        if (module is model.main or note.role == "credit") and not (note.condition.when or note.condition.unless)
    )


def _names(enum: Enumeration) -> tuple[str, ...]:
    """A member that a later file shadows keeps a name of its own, marked with its number."""
    last = {member.name: member for member in enum.members}
    return tuple(
        member.name if last[member.name] is member else f"{member.name}#{member.index}" for member in enum.members
    )


def enums(model: Model) -> dict[str, tuple[str, ...]]:
    return {name: _names(enum) for name, enum in model.enums.items()}


def labels(model: Model) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    for enum_name, enum in model.enums.items():
        for name, member in zip(_names(enum), enum.members, strict=True):
            if member.label.text:
                found.setdefault(enum_name, {})[name] = member.label.text
    return found


def colours(model: Model) -> tuple[str | None, ...]:
    return tuple(player.details.get("colour") for player in model.players)


def terrain(member: Member) -> tables.Terrain:
    details = member.details
    return tables.Terrain(
        role=member.role,
        colour=details.get("colour"),
        symbol=details.get("symbol"),
        sloping=details.get("sloping", False),
    )


def _attribute(attribute: Attribute) -> tables.Attribute:
    return tables.Attribute(
        name=attribute.name,
        label=attribute.label.text,
        type=attribute.type.stored(),
        initial=_constant(attribute.initial),
        secret=attribute.secret,
    )


def family(model: Model, family: Family) -> tables.Family:
    fields = tuple(_attribute(attribute) for attribute in family.attributes if not attribute.is_column)
    shown, spent = model.box.shown.get(family, {}), model.box.spent.get(family)
    return tables.Family(
        name=family.name,
        label=family.label.text,
        show=tuple(family.show),
        fields=fields,
        step_word=family.step_word if family.steps else None,
        shown=tuple(tables.Shown(name, model.values.index(value)) for name, value in shown.items()),
        spent=model.values.index(spent) if spent else None,
    )


def kind(member: Member) -> tables.Kind:
    assert member.type.family is not None
    details = member.details
    return tables.Kind(
        family=member.type.family.index,
        counters=details.get("counters"),
        symbol=details.get("symbol"),
        title=member.label.text or (_spaced(member.name) if member.type.family.is_deck else None),
        text=details.get("text"),
        steps=details.get("steps", 1),
        side=details.get("side"),
        picture=details.get("picture"),
    )


def _spaced(name: str) -> str:
    """ForcedMarch is printed as Forced March."""
    return re.sub("(?<=[a-z])(?=[A-Z])|_", " ", name)


def column(model: Model, column: Attribute) -> tables.Column:
    values = (
        _constant(column.values.get(kind.index, column.initial)) if kind.type.family is column.family else None
        for kind in model.enums["Kind"].members
    )
    return tables.Column(name=column.name, family=column.family.index, type=column.type.stored(), values=tuple(values))


def variable(variable: Variable, is_unseen: bool) -> tables.Variable:
    # A named piece is absent until it is placed, and a setting is written into the rules that read it.
    stored_type = types.maybe(variable.type) if variable.role in ("named piece", "setting") else variable.type
    return tables.Variable(
        name=variable.name,
        label=variable.label.text,
        type=stored_type.stored(),
        initial=None if variable.role == "setting" else _constant(variable.initial),
        secret=variable.secret or is_unseen,
        keys=tuple(key.stored() for _, key in variable.keys),
        role=variable.role if variable.role in ("variable", "option") else "internal",
        ruling=variable.label.ruling,
        range=variable.range,
        choices=None
        if variable.choices is None or variable.role == "setting"
        else tuple(map(frozen, variable.choices)),
    )


def ending(ending: Ending) -> tables.Ending:
    return tables.Ending(name=ending.name, label=ending.label.text, ruling=ending.label.ruling, result=ending.result)
