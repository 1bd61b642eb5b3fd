"""What a rule set reads from a scenario that the scenario does not yet say, and the edits that make room to say it.

Nothing here knows a rule set. Columns and tables are found from its declarations, and the rest from the code that
its `warn` and `reject` lines quote.
"""

import re
from collections.abc import Iterator

import attrs

from scnc.compiler.tools.model import Family, Model, Module, Value
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Edit
from scnc.dsl.formatter import format_source, on_one_line
from scnc.dsl.source import Source, Span
from scnc.frontends.authoring import uses
from scnc.frontends.authoring.writing import quoted

_Block = syntax.Family | syntax.Deck | syntax.Extend


@attrs.frozen
class Need:
    """`name` is that of a column, a family, a value or a rule set."""

    name: str
    label: str
    title: str  # What the edits do.
    edits: tuple[Edit, ...]


def of_rule_set(model: Model, module: Module) -> Iterator[Need]:
    """A table for each family with no kinds that it brings, and each of its own columns that no kind fills in."""
    for family in model.families:
        if model.main.visible.get(family.name) is not family:
            continue
        if family.kinds:
            for column in (column for block in _blocks(module, family) for column in _columns(block)):
                yield from _column(model, family, column)
        elif family.module in (module, *module.uses):
            yield _table(model, family)


def asked_for(model: Model, problem: Diagnostic) -> Iterator[Need]:
    """Those that a rule set's `warn` or `reject` names between backticks."""
    if problem.code not in ("rules-warn", "rules-reject") or problem.span.source is not model.main.parsed.source:
        return
    for code in re.findall("`([^`]+)`", problem.message):
        match code.split():
            case [name] | ["extend", name]:
                needs = (need for module in model.main.uses for need in of_rule_set(model, module))
                yield from dict.fromkeys(need for need in needs if need.name == name)
            case ["replace", name, "..."] if isinstance(value := model.main.visible.get(name), Value):
                yield from _replacement(model, value)
            case ["use", name]:
                if edits := uses.adding(model.main.parsed.source, name):
                    yield Need(name, "", f"Add the rule set {name}", tuple(edits))


def _blocks(module: Module, family: Family) -> list[_Block]:
    blocks = module.declarations(syntax.Family, syntax.Deck, syntax.Extend)
    return [block for block in blocks if module.visible.get(block.name.text) is family]


def _columns(block: _Block) -> list[syntax.Column]:
    return [member for member in block.members if isinstance(member, syntax.Column)]


def _rows(block: _Block) -> list[syntax.Row]:
    return [member for member in block.members if isinstance(member, syntax.Row)]


def _label(node: syntax.Column | syntax.Value | syntax.Family | syntax.Deck) -> str:
    return node.label.words.text if node.label else ""


def _is_number(column: syntax.Column) -> bool:
    return column.type.span.text == "number"


def _cell(column: syntax.Column) -> str:
    """The usual value, which a blank cell has too."""
    return column.default.span.text if isinstance(column.default, syntax.Number | syntax.Name) else ""


def _column(model: Model, family: Family, column: syntax.Column) -> Iterator[Need]:
    """A number also goes on the counters, if the scenario says what they show."""
    name, blocks = column.name.text, _blocks(model.main, family)
    attribute = next((one for one in family.attributes if one.node is column), None)
    shows = [member for block in blocks for member in block.members if isinstance(member, syntax.Show)]
    is_unshown = _is_number(column) and name not in family.show
    additions = [(show.span.end, f", {name}") for show in shows[-1:] if is_unshown]
    tables = [rows for rows in map(_rows, blocks) if rows]
    headings = {part.span.text for rows in tables for cell in rows[0].cells for part in cell}
    if attribute and tables and not attribute.values and name not in headings:
        title = f"Give the {'cards' if family.is_deck else 'pieces'} a column for {name}"
        for header, *rows in tables:
            additions += [(header.span.end, f" {name} |"), *((row.span.end, f" {_cell(column)} |") for row in rows)]
    elif additions and attribute and (attribute.values or name in headings):
        title = f"Print {name} on the counters"
    else:
        return
    edits = (_with_additions(block.span, additions) for block in blocks)
    yield Need(name, _label(column), title, tuple(edit for edit in edits if edit))


def _with_additions(span: Span, additions: list[tuple[int, str]]) -> Edit | None:
    """The block is laid out afresh, so that its columns line up."""
    inside = sorted((offset - span.start, words) for offset, words in additions if span.start < offset < span.end)
    text = span.text
    for offset, words in reversed(inside):
        text = text[:offset] + words + text[offset:]
    return Edit(span, _tidy(text)) if inside else None


def _table(model: Model, family: Family) -> Need:
    """With one row, for the designer to rename and copy."""
    columns = _columns(family.node)
    header = ["card" if family.is_deck else "kind", *(column.name.text for column in columns)]
    numbers = [column for column in columns if _is_number(column)]
    row = [f"First{family.name}", *(_cell(column) or ("1" if column in numbers else "") for column in columns)]
    lines = "".join(f"| {' | '.join(cells)} |\n" for cells in (header, row))
    if numbers and not family.show and not family.is_deck:
        lines = f"show {', '.join(column.name.text for column in numbers)}\n\n{lines}"
    edit = _appended(model, f"extend {family.name} {{\n{lines}}}")
    label = _label(family.node) or f"The kinds of {family.name}"
    return Need(family.name, label, f"Start a table for {family.name}", (edit,))


def _replacement(model: Model, value: Value) -> Iterator[Need]:
    """It says what the rule set does, for each player apart if it is about one."""
    node = value.node
    replaced = (other.name.text for other in model.main.declarations(syntax.ReplaceValue))
    if not isinstance(node, syntax.Value) or value.name in replaced:
        return
    usual, cases = on_one_line(node.base), ""
    if [one.type.span.text for one in node.parameters if isinstance(one, syntax.Parameter) and one.type] == ["Player"]:
        subject = node.parameters[0].name.text
        cases = "".join(f"if {subject} == {player.name} then {usual} else " for player in model.players[:-1])
    edit = _appended(model, f"replace {value.name} {quoted(_label(node) or value.name)} =\n  {cases}{usual}")
    yield Need(value.name, _label(node), f"Start a rule for {value.name}, to fill in", (edit,))


def _appended(model: Model, declaration: str) -> Edit:
    """After all but the tests."""
    last = [node for node in model.main.parsed.declarations if not isinstance(node, syntax.Test)][-1]
    end = uses.end_of_line(last.span)
    return Edit(Span(last.span.source, end, end), f"\n\n{_tidy(declaration)}")


def _tidy(text: str) -> str:
    return format_source(Source("", text)).rstrip("\n")
