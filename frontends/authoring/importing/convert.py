"""Tells the formats apart, and proves that what is written compiles."""

import textwrap
from pathlib import Path

import attrs

from scnc.compiler.tools.building import build
from scnc.dsl.formatter import format_source
from scnc.dsl.parser import LANGUAGE_VERSION
from scnc.dsl.source import Source, decode, normalise
from scnc.frontends.authoring.importing.boards import write_boards
from scnc.frontends.authoring.importing.job import Job, Unreadable, read_bytes
from scnc.frontends.authoring.importing.pieces import write_pieces
from scnc.frontends.authoring.importing.text_mapper import looks_like_text_mapper, read_text_mapper
from scnc.frontends.authoring.importing.tiled import read_tiled
from scnc.frontends.authoring.writing import quoted, rule_set

_SUFFIXES = {".tmx": "tiled", ".tmj": "tiled", ".json": "tiled", ".csv": "csv", ".tsv": "csv"}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@attrs.frozen
class Imported:
    """`block` is for pasting into a scenario, and `file` for a scenario to `use`. Both repeat the `notes`."""

    block: str
    file: str
    notes: list[str]


def import_file(
    path: Path, target: Path, *, form: str | None = None, name: str | None = None, use: str | None = None
) -> Imported:
    """Convert a file for a scenario at `target`, which may `use` a rule set. Raises Unreadable or CompileError."""
    data = read_bytes(path)
    if data.startswith(_WORKBOOKS):
        raise Unreadable("this is a workbook. In the spreadsheet, choose Save As and then CSV")
    text = normalise(decode(data))
    if not text.strip():
        raise Unreadable("the file is empty")
    use_line, model = rule_set(use, target)
    job = Job(model.main.visible)
    match form or _SUFFIXES.get(path.suffix.lower()) or _guess_form(text):
        case "tiled":
            body = write_boards([read_tiled(text, path.parent, name or path.stem, job)], job)
        case "text-mapper":
            body = write_boards(read_text_mapper(text, name or path.stem, job), job)
        case _:
            body = write_pieces(text, name or "Unit", job)
    notes = job.report()
    remarks = "".join(f"# {line}\n" for note in notes for line in textwrap.wrap(note, 116, subsequent_indent="  "))
    heading = [f"scn {LANGUAGE_VERSION}", f"rules {quoted(f'Imported from {path.name}')}", use_line]
    heading += [f"public {shared}" for shared in job.shared]
    block = format_source(Source(str(target), remarks + body))
    file = "\n".join(filter(None, heading)) + "\n\n" + block
    build(target, file, analyse=False).require_program()
    return Imported(block, file, notes)


def _guess_form(text: str) -> str:
    if text.lstrip().startswith(("<?xml", "<map", "{")):
        return "tiled"
    return "text-mapper" if looks_like_text_mapper(text) else "csv"
