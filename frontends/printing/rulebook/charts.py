"""The tables: kinds of pieces, the terrain chart, and the designer's own."""

from collections.abc import Iterator

from scnc.compiler.tools import types
from scnc.compiler.tools.constants import figure_of
from scnc.compiler.tools.model import Member, Symbol, Value
from scnc.dsl import syntax
from scnc.frontends.drawing import svg
from scnc.frontends.drawing.features import Features
from scnc.frontends.drawing.sheet import Drawing
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import grids, page, rules, words
from scnc.frontends.printing.rulebook.labels import is_retort, is_ruling, worded
from scnc.frontends.printing.rulebook.page import Item, markup
from scnc.frontends.printing.rulebook.reach import Reach, put_down
from scnc.frontends.printing.rulebook.voice import Book, Voice
from scnc.runtime.records import Json

_Chart = tuple[list[str], list[list[str]]]  # A heading, and the markup of each row.
_REDUCING = "a piece loses a {0} when it is reduced, and regains one when restored. Losing its last removes it"


def shown(value: object) -> str:
    """A value as `Program.describe()` gives it."""
    if isinstance(value, list):
        return ", ".join(map(shown, value))
    if isinstance(value, bool) or value is None:
        return "yes" if value else ""
    return words.quoted(spaced(value)) if isinstance(value, str) else str(value)


def title(kind: Json) -> str:
    return words.quoted(kind["title"] or spaced(kind["name"]))


def _by_step(kind: Json, column: str) -> str:
    values = [shown(step[column]) for step in kind["steps"] if column in step]
    return " / ".join(value or "–" for value in values) if len(set(values)) > 1 else shown(kind["attributes"][column])


def pieces(reach: Reach, description: Json) -> str:
    book, found = reach.book, []
    for family in book.model.families:
        if not family.kinds or family.is_deck:
            continue
        kinds = [kind for kind in description["kinds"] if kind["family"] == family.name]
        attributes = [entry for entry in family.declared_attributes if reach.has_use_for(entry)]
        columns = [column for column in attributes if column.is_column]
        are_named = all(kind.is_named_unit for kind in family.kinds)
        heading = ["unit" if are_named else "kind", *(words.common(column.name) for column in columns)]
        rows = [[title(kind), *(_by_step(kind, column.name) for column in columns)] for kind in kinds]
        if family.steps:
            heading.append(words.plural(family.step_word))
            for row, kind in zip(rows, kinds, strict=True):
                row.append(str(len(kind["steps"]) or 1))
        if any(kind["counters"] is not None for kind in kinds) and not are_named:
            heading.append("counters")
            for row, kind in zip(rows, kinds, strict=True):
                row.append(shown(kind["counters"]))
        caption = (
            page.tag("b", markup(words.plural(spaced(family.name)))) + " " + markup(book.filled(family.label.text))
        )
        if len(heading) > 1:
            found.append(page.table(heading, ([markup(cell) for cell in row] for row in rows), caption))
        else:
            found.append(page.tag("p", caption, markup(f"({words.listed(row[0] for row in rows)})")))
        printed = [words.common(column.name) for name in family.show for column in columns if column.name == name]
        notes = [Item(f"the foot of a counter shows its {words.listed(printed)}")] if printed else []
        notes += [
            Item(book.filled(entry.label.text), title=words.common(entry.name), ruling=entry.label.ruling)
            for entry in attributes
            if entry.label.text
        ]
        if family.steps:
            notes.append(Item(_REDUCING.format(family.step_word)))
        if any(column.later for column in columns):
            notes.append(Item(f"values such as 8 / 4 are for each {family.step_word} in turn, from full strength down"))
        found.append(page.listing(notes))
    return "".join(found)


def _as_written(table: Value, voice: Voice) -> list[_Chart]:
    """With the rows that other files add. Those under another heading stand apart."""
    parts: list[_Chart] = []
    for top, *rows in grids.parts_of(table, voice.book):
        heading = [_cell(cell, voice, "").removeprefix("the ") for cell in top.cells]
        if not parts or parts[-1][0] != heading:
            parts.append((heading, []))
        parts[-1][1].extend([markup(_cell(cell, voice, "–")) for cell in row.cells] for row in rows)
    last = parts[-1][1][-1] if parts[-1][1] else []
    if last[:1] == ["any"] and len(table.parameters) == 1:
        last[0] = "any other"
    return parts


def _as_merged(grid: grids.Grid, top: syntax.Row, across: bool, voice: Voice) -> _Chart:
    heading = [_cell(cell, voice, "") for cell in top.cells]
    if across:
        heading[1:] = (_headed(keys, voice) for keys in grid.columns)
    rows = [
        [_headed(keys, voice), *(_cell(cell.entries, voice, "–") if cell else "" for cell in cells)]
        for keys, cells in zip(grid.rows, grid.cells, strict=True)
    ]
    return [cell.removeprefix("the ") for cell in heading], [[markup(cell) for cell in row] for row in rows]


def _headed(keys: list[grids.Key], voice: Voice) -> str:
    return ", ".join(_entry(key.written, voice) if key.written else _stretch(*key.stretch) for key in keys)


def _stretch(low: int | None, high: int | None) -> str:
    if low is None:
        return "any other" if high is None else f"{high} or less".replace("-", "−")
    return (f"{low} or more" if high is None else str(low) if low == high else f"{low} to {high}").replace("-", "−")


def lookup(table: Value, voice: Voice, reach: Reach) -> str:
    top = grids.parts_of(table, voice.book)[-1][0]
    across = grids.keys_down(table, top) < len(table.parameters)
    grid = grids.merged(table, voice.book, reach.can_occur)
    parts = [_as_merged(grid, top, across, voice)] if grid else _as_written(table, voice)
    caption = page.tag("b", markup(words.sentence(spaced(table.name))), id=voice.book.anchor(table)) + " "
    if table.label.ruling:
        caption += page.RULING
    caption += markup(words.sentence(voice.book.filled(table.label.text)))
    if any(cell == "any" for _, rows in parts for row in rows[:-1] for cell in row):
        caption += " Use the first row that fits."
    if across and table.parameters[-1][0] != "column":
        caption += markup(f" Across the top: {voice.local(table.parameters[-1][0])}.")
    return "".join(
        page.table(heading, rows, caption if place == 0 else "", "lookup")
        for place, (heading, rows) in enumerate(parts)
    )


def _entry(node: syntax.Expr, voice: Voice) -> str:
    """A value that names a figure, such as `barred`, stands in a cell as one word."""
    named = voice.symbol(node)
    return voice.book.term(named) if isinstance(named, Value) else voice.noun(node)


def _cell(entries: tuple[syntax.Expr, ...], voice: Voice, blank: str) -> str:
    said = ("any" if entry.span.text == "any" else _entry(entry, voice) for entry in entries)
    return ", ".join(said) or blank


def terrain(reach: Reach, drawing: Drawing) -> str:
    """For each terrain in use, the kinds whose tables list it and every rule that names it."""
    book, in_force = reach.book, reach.symbols
    voice, description = Voice(book), drawing.description
    effects = _effects(voice, reach)
    tables = [value for value in book.model.values if value.rows and value in in_force]
    present = {space["terrain"] for layer in description["layers"] for space in layer["spaces"]}
    present |= {mark for layer in description["layers"] for space in layer["spaces"] for mark in space["marks"]}
    present |= {entry["terrain"] for entry in (*description["sides"], *description["links"])}
    present |= {symbol.name for symbol in put_down(book)}
    key = drawing.key(drawing.plans.values(), Features(description))
    samples = {entry.words: svg.document(svg.at((17, 17), entry.sample), 34, 34, entry.words) for entry in key}
    drawn = syntax.Board | syntax.Link | syntax.Roster
    ruling = (node for node in book.declarations if node in reach.rules or not book.settings.is_shipped(node.span))
    in_rules = {symbol for node in ruling if not isinstance(node, drawn) for symbol in book.mentions(node)}
    rows, harmless = [], []
    for member in book.model.enums["Terrain"].members[1:]:
        said = [*_notes_on(member, voice), *_looked_up(member, tables, voice), *effects.get(member, {}).values()]
        if said and (member.name in present or not drawing.layers):
            name = page.tag("b", markup(spaced(member.name)))
            if member.role != "terrain":
                name += page.tag("small", member.role)
            rows.append(
                [samples.get(spaced(member.name), "") + name, page.listing(said) + _listed_by(member, description)]
            )
        elif member.name in present and member.node is not None and member not in in_rules:
            harmless.append(spaced(member.name))
    rest = page.paragraph(f"No rule singles out {words.listed(harmless, 'or')}.") if harmless else ""
    return page.table(["terrain", "effects"], rows, style="terrain") + rest if rows else ""


def _effects(voice: Voice, reach: Reach) -> dict[Symbol, dict[str, Item]]:
    """The rules that name each thing, by their text."""
    book, in_force = voice.book, reach.symbols
    live = [node for node in book.declarations if node in reach.rules or not book.settings.is_shipped(node.span)]
    asked = [part for node in live for part in book.live_parts(node) if isinstance(part, syntax.Require)]
    said = {node: item for node in (*live, *asked) if (item := _effect(node, voice, in_force))}
    for movement in (movement for movement in book.model.movements if movement in in_force):
        for part in movement.node.parts:
            # What a movement reads through a value is charted under that value's own words.
            if part.label or any(isinstance(symbol, Member) for symbol in book.mentions(part)):
                for item in rules.movement_part(part, voice):
                    said[part] = Item(f"{book.term(movement)}: {item.text}", ruling=item.ruling)
    named = {node: _named(node, book) for node in said}
    # The rule that asks about the ground says what follows from it, which the question's own label does not.
    spoken_for = {
        symbol.node
        for node, found in named.items()
        for symbol in found
        if _is_about_ground(symbol) and symbol.node is not node
    }
    effects: dict[Symbol, dict[str, Item]] = {}
    for node, item in said.items():
        if node not in spoken_for:
            for symbol in named[node]:
                effects.setdefault(symbol, {})[item.text] = item
    return effects


def _looked_up(member: Member, tables: list[Value], voice: Voice) -> Iterator[Item]:
    """What each table that is keyed by terrain gives for this one."""
    terrains = voice.book.model.enums["Terrain"].members
    alike = {other.index for other in terrains if other.role == member.role}
    for table in tables:
        rows, name = table.rows or [], voice.book.term(table)
        for place in (place for place, (_, kind) in enumerate(table.parameters) if kind == types.TERRAIN):
            listed = {low for row in rows for low, _ in row.keys[place] or ()}
            fitting = (row for row in rows if (keys := row.keys[place]) is None or (member.index,) * 2 in keys)
            row = next(fitting, None)
            is_figure = len(table.parameters) == 1 and table.type in (types.NUMBER, types.FLAG)
            result = figure_of(row) if row and is_figure else None
            # A row for `any` is about hexes if the others are, and then says nothing of a hexside.
            if result is not None and listed & alike:
                figure = str(result).replace("-", "−")
                if table.type == types.FLAG:
                    figure = "yes" if result else "no"
                yield Item(f"{name}: {figure}", ruling=table.label.ruling)
            elif member.index in listed:
                yield Item(f"see the table {name}")


def _notes_on(member: Member, voice: Voice) -> Iterator[Item]:
    """The notes of a section that is named after a terrain."""
    section = ""
    for note in member.module.declarations(syntax.Note):
        section = worded(note.label, voice.book) if note.role == "section" else section
        if note.role == "note" and section.casefold() == words.common(member.name):
            yield Item(worded(note.label, voice.book), ruling=is_ruling(note.label))


def _listed_by(member: Member, description: Json) -> str:
    columns: dict[str, list[str]] = {}
    for kind in description["kinds"]:
        for name, value in kind["attributes"].items():
            if isinstance(value, list) and member.name in value:
                columns.setdefault(name, []).append(spaced(kind["name"]))
    return "".join(
        page.paragraph(f"{words.capital(words.common(name))}: {', '.join(kinds)}.", "aside")
        for name, kinds in columns.items()
    )


def _effect(node: syntax.Node, voice: Voice, in_force: set[Symbol]) -> Item | None:
    if isinstance(node, rules.Amendment):
        if voice.symbol(node.target.name) not in in_force:
            return None
        return Item(rules.amendment(node, voice).text, ruling=is_ruling(node.label))
    match node:
        case syntax.Trigger() | syntax.Ending() | syntax.Require():
            label = node.label
        case syntax.Value() if node.type.span.text == "flag" and voice.symbol(node.name) in in_force:
            label = node.label
        case syntax.Routine(role="procedure"):
            label = node.label
        case _:
            return None
    return Item(worded(label, voice.book), ruling=is_ruling(label)) if label and not is_retort(label) else None


def _is_about_ground(symbol: Symbol) -> bool:
    """Whether this is a yes-or-no value that only describes spaces, such as an unbridged river."""
    if not isinstance(symbol, Value) or not isinstance(symbol.node, syntax.Value) or symbol.clauses:
        return False
    return symbol.type == types.FLAG and {kind for _, kind in symbol.parameters} == {types.SPACE}


def _named(node: syntax.Node, book: Book) -> set[Symbol]:
    """What a rule names, itself or through helpers that have no words of their own or only describe the ground."""
    pending, seen = [node], set[Symbol]()
    while pending:
        for symbol in set(book.mentions(pending.pop())) - seen:
            seen.add(symbol)
            if isinstance(symbol.node, syntax.Value) and (book.is_helper(symbol) or _is_about_ground(symbol)):
                pending.append(symbol.node.base)
    return seen
