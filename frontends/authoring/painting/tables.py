"""Reads and writes the rows of tables: of pieces, of places, and charts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import attrs

from scnc.compiler.tools.model import Model, Module, Symbol
from scnc.compiler.tools.types import FLAG, PLAYER, TEXT, Type
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Edit, display_width
from scnc.dsl.source import Source, Span
from scnc.dsl.tokens import symbol, tokenize
from scnc.frontends.authoring.painting import lines, strokes
from scnc.frontends.authoring.painting.canvas import Canvas, Refusal
from scnc.frontends.authoring.painting.links import end_of_the_maps
from scnc.frontends.authoring.writing import quoted
from scnc.runtime.records import Json

Cells = Mapping[str, str]  # As they are written, by heading.
_Block = syntax.Family | syntax.Places | syntax.Table | syntax.Extend


def words_in(cell: Iterable[syntax.Node]) -> str:
    return ", ".join(map(lines.words, cell))


@attrs.frozen
class Part:
    """A table's declaration, or one `extend` of it."""

    module: Module
    node: _Block

    @property
    def table(self) -> list[syntax.Row]:
        """With its heading."""
        return [member for member in self.node.members if isinstance(member, syntax.Row)]

    @property
    def headings(self) -> list[str]:
        return [words_in(cell) for heading in self.table[:1] for cell in heading.cells]

    def cells(self, row: syntax.Row) -> dict[str, tuple[syntax.Expr, ...]]:
        return dict(zip(self.headings, row.cells, strict=False))


def blocks_of(model: Model, table: Symbol) -> Iterator[Part]:
    for module in model.modules:
        for node in module.parsed.declarations:
            if isinstance(node, _Block) and module.visible.get(node.name.text) is table:
                yield Part(module, node)


def parts_of(model: Model, table: Symbol) -> list[Part]:
    """Those that have a heading, in the order in which they are read."""
    return [part for part in blocks_of(model, table) if part.table]


@attrs.frozen
class Field:
    """One cell of a row, as a designer is asked for it. Words are typed without their quotes."""

    name: str
    type: Type
    label: str = ""
    value: str = ""
    text: str = ""  # The value as it is written.

    def holding(self, cell: Sequence[syntax.Expr]) -> "Field":
        match cell:
            case [syntax.Text(text=words)] if self.type == TEXT:
                return attrs.evolve(self, value=words, text=words_in(cell))
        return attrs.evolve(self, value=words_in(cell), text=words_in(cell))

    def written(self, typed: str) -> str:
        typed = " ".join(typed.split())
        if typed and self.type == TEXT:
            return quoted(typed)
        code, comments = tokenize(Source("", typed))
        if comments or any(symbol(token) in ("|", "{", "}", ";") for token in code):
            raise Refusal(f"The {self.name} can't be {typed}", field=self.name)
        return typed

    def to_json(self, model: Model) -> Json:
        return {"name": self.name, "label": self.label, "value": self.value, "choices": self._choices(model)}

    def _choices(self, model: Model) -> list[str]:
        if self.type == FLAG:
            return ["yes", "no"]
        if self.type == PLAYER:
            return [player.name for player in model.players]
        enum = model.enums.get(self.type.name)
        return [member.name for member in enum.members] if enum and enum.node else []


def changed_cells(fields: Sequence[Field], typed: strokes.Cells) -> dict[str, str]:
    """Those that were typed otherwise than they were offered, as they are to be written."""
    by_name = {field.name: field for field in fields}
    for name, _ in typed:
        if name not in by_name:
            raise Refusal(f"The table has no column called {name}")
    return {name: by_name[name].written(words) for name, words in typed if words != by_name[name].value}


def _bars(row: syntax.Row) -> list[Span]:
    source, start = row.span.source, row.span.start
    tokens = tokenize(Source("", row.span.text)).code
    return [Span(source, start + token.start, start + token.end) for token in tokens if symbol(token) == "|"]


def _insides(row: syntax.Row) -> list[Span]:
    bars = _bars(row)
    return [Span(row.span.source, left.end, right.start) for left, right in zip(bars, bars[1:], strict=False)]


def _padded(words: str, width: int) -> str:
    return f" {words} " + " " * (width - display_width(words) - 2)


def _add_columns(canvas: Canvas, part: Part, cells: Cells, row: syntax.Row | None = None) -> list[str]:
    """For those cells that have none. They are filled in for `row`, and blank in the others."""
    added = [heading for heading, words in cells.items() if words and heading not in part.headings]
    heading, *rows = part.table
    for other in (heading, *rows) if added else ():
        texts = added if other is heading else [cells[name] if other is row else "" for name in added]
        text = "".join(f"{_padded(words, len(name) + 2)}|" for name, words in zip(added, texts, strict=True))
        end = _bars(other)[-1].end
        canvas.edit(Edit(Span(other.span.source, end, end), text))
    return added


def set_cells(canvas: Canvas, part: Part, row: syntax.Row, cells: Cells) -> None:
    for heading, inside in zip(part.headings, _insides(row), strict=False):
        if heading in cells:
            canvas.edit(Edit(inside, _padded(cells[heading], display_width(inside.text))))
    _add_columns(canvas, part, cells, row)


def add_row(canvas: Canvas, part: Part, cells: Cells, below: syntax.Row | None = None) -> None:
    """As the last, unless it is to be `below` another. It is as wide as the heading."""
    widths = dict(zip(part.headings, (display_width(inside.text) for inside in _insides(part.table[0])), strict=True))
    widths |= {name: len(name) + 2 for name in _add_columns(canvas, part, cells)}
    text = "".join(f"|{_padded(cells.get(heading, ''), width)}" for heading, width in widths.items())
    canvas.edit(lines.after(below or part.table[-1], f"{text}|"))


def add_table(canvas: Canvas, opening: str, cells: Cells, near: Sequence[Part] = (), first: Sequence[str] = ()) -> None:
    """A block with one row, below the last of the parts `near` that is in the scenario's own file."""
    main = canvas.model.main
    widths = [max(display_width(heading), display_width(words)) + 2 for heading, words in cells.items()]
    rows = [f"|{'|'.join(map(_padded, row, widths))}|" for row in (cells.keys(), cells.values())]
    inside = "".join(f"{lines.INDENT}{line}".rstrip() + "\n" for line in (*first, *rows))
    above = [end_of_the_maps(main), *(part.node for part in near if part.module is main)][-1]
    canvas.edit(lines.after(above, f"{opening} {{\n{inside}}}", apart=True))
