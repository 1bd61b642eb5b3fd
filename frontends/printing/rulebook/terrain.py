"""The terrain chart: for each terrain in use, what tables give for it and the rules that name it."""

from collections.abc import Iterator

import attrs

from scnc.compiler.tools import types
from scnc.compiler.tools.constants import figure_of
from scnc.compiler.tools.model import Member, Symbol, Value
from scnc.dsl import syntax
from scnc.frontends.drawing import svg
from scnc.frontends.drawing.features import Features
from scnc.frontends.drawing.sheet import Drawing
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import page, words
from scnc.frontends.printing.rulebook.cases import Case, Cases
from scnc.frontends.printing.rulebook.labels import is_retort, label_of
from scnc.frontends.printing.rulebook.page import Item, markup
from scnc.frontends.printing.rulebook.voice import Book
from scnc.runtime.records import Json

_SEE = "see the rules"
_QUOTED = (syntax.Forbid, syntax.Modify, syntax.Trigger, syntax.Require, syntax.Part, syntax.Waive, syntax.WaiveByLabel)


def chart(cases: Cases, drawing: Drawing, numbers: page.Numbers) -> list[Case]:
    book, description = cases.book, drawing.description
    tables = [value for value in book.model.values if value.rows and value in cases.reach.symbols]
    key = drawing.key(drawing.plans.values(), Features(description))
    samples = {entry.words: svg.document(svg.at((17, 17), entry.sample), 34, 34, entry.words) for entry in key}
    naming = _rules_by_terrain(cases)
    rows, harmless, is_only_an_index = list[list[str]](), [], True
    for member in book.model.enums["Terrain"].members[1:]:
        if book.settings.is_absent(member):
            continue
        if said := _effects(member, tables, naming.get(member, []), cases):
            is_only_an_index &= said[0].text == _SEE
            name = page.tag("b", markup(spaced(member.name)))
            if member.role != "terrain":
                name += page.tag("small", member.role)
            effects = page.listing(said, numbers) + _listed_by(member, description)
            sample = samples.get(spaced(member.name), "")
            if not sample and rows and rows[-1][1] == effects:
                rows[-1][0] += f", {name}"
            else:
                rows.append([sample + name, effects])
        elif member.node is not None:
            harmless.append(spaced(member.name))
    rest = f"no rule singles out {words.listed(harmless, 'or')}" if harmless else ""
    table = page.table(["terrain", "effects"], rows, style="terrain")
    return [] if is_only_an_index else [Case(Item(rest, title="terrain effects", chart=table), chart="terrain")]


def _effects(member: Member, tables: list[Value], rules: list[syntax.Node], cases: Cases) -> list[Item]:
    """A rule of one line is quoted, and a longer one is cited."""
    found, cited = [], list[syntax.Node | None]()
    for table, figure in _looked_up(member, tables, cases.book):
        if figure:
            found.append(Item(f"{words.common(table.name)}: {figure}", see=[table.node]))
        else:
            cited.append(table.node)
    for rule in rules:
        if rule in cases.said and isinstance(rule, _QUOTED) and not is_retort(label_of(rule)):
            changes = isinstance(rule, syntax.Modify) and cases.book.type(rule.change.amount) != types.FLAG
            title = words.common(rule.target.name.text) if isinstance(rule, syntax.Modify) and changes else ""
            found.append(attrs.evolve(cases.said[rule], title=title, see=[rule]))
        else:
            cited.append(rule)
    return [*found, Item("see also" if found else _SEE, see=cited)] if cited else found


def _rules_by_terrain(cases: Cases) -> dict[Symbol, list[syntax.Node]]:
    """A rule names what it mentions itself, and what its helpers without words do."""
    found: dict[Symbol, list[syntax.Node]] = {}
    for rule in dict.fromkeys([*cases.said, *cases.notes.on]):
        if not isinstance(rule, syntax.Main):
            for symbol in dict.fromkeys(map(cases.book.symbol, cases.audit.terms(rule)[0])):
                if isinstance(symbol, Member):
                    found.setdefault(symbol, []).append(rule)
    for note in cases.notes.subjects:
        for name in note.subjects or ():
            if isinstance(symbol := cases.book.symbol(name), Member):
                found.setdefault(symbol, []).append(note)
    return found


def _looked_up(member: Member, tables: list[Value], book: Book) -> Iterator[tuple[Value, str]]:
    """Each table that is keyed by this terrain, with its figure if it gives just one."""
    alike = {other.index for other in book.model.enums["Terrain"].members if other.role == member.role}
    for table in tables:
        rows = table.rows or []
        for place in (place for place, (_, kind) in enumerate(table.parameters) if kind == types.TERRAIN):
            listed = {low for row in rows for low, _ in row.keys[place] or ()}
            fitting = (row for row in rows if (keys := row.keys[place]) is None or (member.index,) * 2 in keys)
            row = next(fitting, None)
            is_figure = len(table.parameters) == 1 and table.type in (types.NUMBER, types.FLAG)
            result = figure_of(row) if row and is_figure else None
            # A row for `any` is about hexes if the others are, and then says nothing of a hexside.
            if result is not None and listed & alike:
                yield table, ("yes" if result else "no") if table.type == types.FLAG else str(result).replace("-", "−")
            elif member.index in listed:
                yield table, ""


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
