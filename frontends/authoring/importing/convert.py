"""Hands a file to its reader, and proves that what is written compiles."""

import textwrap
from pathlib import Path

import attrs

from scnc.compiler.tools.building import build
from scnc.dsl.formatter import format_source
from scnc.dsl.parser import LANGUAGE_VERSION
from scnc.dsl.source import Source, encoding_of, normalise
from scnc.frontends.authoring.importing import formats
from scnc.frontends.authoring.importing.boards import write_boards
from scnc.frontends.authoring.importing.job import Job, Unreadable, listed
from scnc.frontends.authoring.importing.pieces import write_pieces
from scnc.frontends.authoring.importing.sheets import Row, Sheet, csv_rows, find_table
from scnc.frontends.authoring.importing.spaces import lists_edges, lists_neighbours, sheets_of_json, write_boxes
from scnc.frontends.authoring.importing.text_mapper import read_text_mapper
from scnc.frontends.authoring.importing.tiled import read_tiled
from scnc.frontends.authoring.importing.tiled_files import read_document
from scnc.frontends.authoring.importing.tiled_layers import LayerChoice
from scnc.frontends.authoring.importing.workbooks import read_workbook
from scnc.frontends.authoring.writing import folded, quoted, rule_sets


@attrs.frozen(kw_only=True)
class Wishes:
    """The options of `scnc import`. What is None is told from the file."""

    form: str | None = None
    result: str | None = None
    name: str | None = None
    uses: tuple[str, ...] = ()
    encoding: str | None = None
    sheet: str | None = None
    edges: Path | None = None
    layers: LayerChoice = LayerChoice()


@attrs.frozen
class Imported:
    """`block` is for pasting into a scenario, and `file` for a scenario to `use`. Both repeat the `notes`."""

    block: str
    file: str
    notes: list[str]


def import_file(path: Path, target: Path, wishes: Wishes) -> Imported:
    """Convert a file for a scenario at `target`. Raises Unreadable or CompileError."""
    use_lines, model = rule_sets(wishes.uses, target)
    job = Job(model)
    block = import_block(path, wishes, job)
    heading = [f"scn {LANGUAGE_VERSION}", f"rules {quoted(f'Imported from {path.name}')}", *use_lines]
    heading += [f"public {shared}" for shared in job.shared]
    file = "\n".join(heading) + "\n\n" + block
    build(target, file, analyse=False).require_program()
    return Imported(block, file, job.report())


def import_block(path: Path, wishes: Wishes, job: Job) -> str:
    """The declarations, under the job's notes as comments. Raises Unreadable."""
    body = _Import(path, wishes, job).body()
    lines = (line for note in job.report() for line in textwrap.wrap(note, 116, subsequent_indent="  "))
    return format_source(Source(path.name, "".join(f"# {line}\n" for line in lines) + body))


class _Import:
    def __init__(self, path: Path, wishes: Wishes, job: Job) -> None:
        self.path, self.wishes, self.job = path, wishes, job
        self.board_name = wishes.name or path.stem

    def body(self) -> str:
        path, wishes, job = self.path, self.wishes, self.job
        data = job.disk.read(path)
        if formats.is_workbook(data, path):
            return self._from_sheets(self._chosen(read_workbook(data, job)))
        text = self._text(data)
        form = wishes.form or formats.form_of(text, path)
        if form == "json" and "orientation" not in (document := read_document(text)):
            if sheets := sheets_of_json(document):
                return self._from_sheets(sheets)
            raise Unreadable("it is JSON, but neither a Tiled map nor lists of spaces and edges")
        if form in ("tiled", "json"):
            return write_boards([read_tiled(text, path.parent, self.board_name, wishes.layers, job)], job)
        if form == "text-mapper":
            return write_boards(read_text_mapper(text, self.board_name, job), job)
        rows = csv_rows(text)
        if not (wishes.form or wishes.result or wishes.edges):
            formats.refuse_a_grid(rows)
            formats.refuse_unless_a_list(rows, path)
        return self._from_sheets([find_table(rows, job)])

    def _text(self, data: bytes) -> str:
        named = self.wishes.encoding
        encoding = named or encoding_of(data)
        try:
            text = normalise(data.decode(encoding, "strict" if named else "replace"))
        except LookupError:
            raise Unreadable(f"{named} is not an encoding. Some are utf-8, cp1250, cp1251 and shift_jis") from None
        except UnicodeError as error:
            line = f"line {data.count(10, 0, error.start) + 1}: " if isinstance(error, UnicodeDecodeError) else ""
            raise Unreadable(f"{line}it is not in the encoding {named}") from None
        if not text.strip():
            raise Unreadable("the file is empty")
        if encoding == "cp1252" and not named:
            self.job.notes.append(
                "The file is not UTF-8, so it was read as Windows-1252. If its letters are wrong, name its encoding:"
                " --encoding cp1250 (Central European), cp1251 (Cyrillic), shift_jis (Japanese) or another"
            )
        elif not text.isascii():
            self.job.notes.append(f"The file was read as {encoding.upper()}")
        return text

    def _chosen(self, book: dict[str, list[Row]]) -> list[Sheet]:
        """The sheet that was asked for, or else the first. A sheet of edges comes with it."""
        wanted = self.wishes.sheet
        first = next((name for name in book if wanted is None or folded(name) == folded(wanted)), None)
        if first is None:
            raise Unreadable(f"it has no sheet called {wanted}. It has: {listed(book)}")
        edges = [name for name, rows in book.items() if any(lists_edges(Sheet(row, [])) for row in rows[:5])]
        others = [name for name in book if name not in edges]
        is_map = self.wishes.result == "board" or (len(edges), len(others), wanted) == (1, 1, None)
        names = ([first] if first in others else others[:1]) + edges[:1] if is_map else [first]
        self.job.notes.append(f"Read from the workbook: {listed(names)}")
        if rest := [name for name in book if name not in names]:
            self.job.leave_out("other sheets, which --sheet can name", *rest)
        if not self.wishes.result:
            formats.refuse_a_grid(book[first])
        return [find_table(book[name], self.job) for name in names]

    def _is_board(self, sheets: list[Sheet]) -> bool:
        if self.wishes.result:
            return self.wishes.result == "board"
        return bool(self.wishes.edges) or any(lists_edges(sheet) or lists_neighbours(sheet) for sheet in sheets)

    def _from_sheets(self, sheets: list[Sheet]) -> str:
        wishes, job = self.wishes, self.job
        if not self._is_board(sheets):
            as_units = None if wishes.result is None else wishes.result == "units"
            return write_pieces(sheets[0], wishes.name or "Unit", as_units, job)
        spaces = next((sheet for sheet in sheets if not lists_edges(sheet)), None)
        edges = self._edges(wishes.edges) if wishes.edges else next(filter(lists_edges, sheets), None)
        return write_boxes(spaces, edges, self.board_name, job)

    def _edges(self, path: Path) -> Sheet:
        try:
            data = self.job.disk.read(path)
            if formats.is_workbook(data, path):
                return find_table(next(iter(read_workbook(data, self.job).values())), self.job)
            return find_table(csv_rows(self._text(data)), self.job)
        except Unreadable as problem:
            raise Unreadable(f"in {path}, {problem}") from None
