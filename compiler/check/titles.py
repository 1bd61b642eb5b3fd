"""The lines of a family that bring in kinds, and the names of those that are known by a title in quotes."""

import re

from scnc.compiler.model import Family, Member, Model
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake


def check_member(family: Family, member: syntax.Node) -> None:
    if isinstance(member, syntax.HeldBy | syntax.HeldByLast):
        raise Mistake("misplaced", "`held by` belongs in a table of `places`", member.span)
    if isinstance(member, syntax.Card | syntax.WhenEmpty | syntax.Reshuffle) and not family.is_deck:
        help = f"Declare it as `deck {family.name}`, or put its pieces in a `bag`."
        raise Mistake("misplaced", f"This belongs in a deck, and {family.name} is not one", member.span, help)


def lists_units(header: syntax.Row) -> bool:
    """Whether a table is an order of battle, with a row for each piece."""
    return [entry.text for entry in header.cells[0] if isinstance(entry, syntax.Name)] == ["unit"]


def first_cell(row: syntax.Row) -> syntax.Name | syntax.Text | syntax.Titled:
    match row.cells[0]:
        case [syntax.Name() | syntax.Text() | syntax.Titled(key=syntax.Name()) as written]:
            return written
    help = 'Put a title in quotes, as in "3rd Armoured".'
    raise Mistake("table-shape", "The first cell of this row must be the name of one kind", row.span, help)


def name_for(title: syntax.Text, family: Family, kinds: list[Member]) -> str:
    """The title as one word, which a player can type: "3rd Armoured" is 3rdArmoured, and "1/7" is Unit1_7."""
    words = re.findall(r"\w+", title.text.replace("'", "").replace("’", ""))
    if not words:
        raise Mistake("table-shape", "A title needs a letter or a figure in it", title.span)
    name = ""
    for word in words:
        name += "_" if name[-1:].isdigit() and word[0].isdigit() else ""
        name += word[0].upper() + word[1:]
    if not any(map(str.isalpha, name)) or name.rstrip("0123456789") == "Hidden":
        name = family.name + name
    taken = {kind.name for kind in kinds}
    while name in taken:
        name += "_"
    return name


def by_title(model: Model) -> dict[str, list[Member]]:
    """The named units and the cards, which a rule can name by their titles."""
    titled: dict[str, list[Member]] = {}
    for family in model.families:
        for kind in family.kinds:
            if kind.label.text and (kind.is_named_unit or family.is_deck):
                titled.setdefault(kind.label.text, []).append(kind)
    return titled
