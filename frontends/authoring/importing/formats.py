"""Tells what sort of file it is. One that cannot be imported is named for what it is, with what to do."""

import io
import re
import zipfile
from collections import Counter
from pathlib import Path

from scnc.frontends.authoring.importing.cells import number
from scnc.frontends.authoring.importing.job import Unreadable
from scnc.frontends.authoring.importing.sheets import KIND_HEADINGS, Row, Sheet
from scnc.frontends.authoring.importing.spaces import lists_edges, lists_neighbours
from scnc.frontends.authoring.importing.text_mapper import looks_like_text_mapper

_SHEET_SUFFIXES = (".csv", ".tsv", ".tab")
_LAY_IT = "lay a board over that picture, as the manual's page on maps shows"
_EXPORT = f"Export the map as a picture, and {_LAY_IT}"
_PICTURE = "a picture, which holds no grid to read. Save it as PNG, JPEG or SVG if it is not, and " + _LAY_IT
_VASSAL = (
    "a VASSAL module, which has pictures but no terrain or values to read. Unzip the module to find its map among the"
    f" images, and {_LAY_IT}"
)
_WORLDOGRAPHER = f"a Worldographer or Hexographer map. {_EXPORT}"
_AS_XLSX = "Open it, and save it as .xlsx or CSV"
_DOCUMENT = "Copy its table into a spreadsheet, and save that as .xlsx or CSV"
_ACCEPTED = "scnc imports hexagonal Tiled maps, Text Mapper files, and lists of units or of spaces and edges"

_BY_SUFFIX = {
    ".wxx": _WORLDOGRAPHER,
    ".hxm": _WORLDOGRAPHER,
    ".vsav": "a game saved by VASSAL, which has no map of its own. " + _ACCEPTED,
    ".vlog": "a game logged by VASSAL, which has no map of its own. " + _ACCEPTED,
    ".gbx": f"a CyberBoard game box. {_EXPORT}",
    ".ztb": f"a ZunTzu game box. Unzip it to find its map, and {_LAY_IT}",
    ".numbers": f"a Numbers spreadsheet. {_AS_XLSX}",
    ".scn": "a scenario already. To build on it, write a `use` line",
}
_BY_SIGNATURE = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*|BM....\x00\x00\x00\x00|8BPS|gimp xcf": _PICTURE,
    rb"%PDF": f"a PDF. If it is a map, save the page as a picture and {_LAY_IT}. If it is a list: {_DOCUMENT}",
    rb"\xd0\xcf\x11\xe0": f"an older Office file, such as .xls. {_AS_XLSX}",
    rb"\{\\rtf": f"a word processor's document. {_DOCUMENT}",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!": "a compressed file. Unpack it, and import what it holds",
}
_BY_PART = {
    "buildFile": _VASSAL,
    "buildFile.xml": _VASSAL,
    "word/document.xml": f"a Word document. {_DOCUMENT}",
    "content.xml": f"an OpenDocument file. {_AS_XLSX}",
}
_BY_ROOT = {
    "VASSAL.build.GameModule": _VASSAL,
    "VASSAL.launch.BasicModule": _VASSAL,
    "svg": "an SVG drawing. A board can lie over it, or take areas from its shapes: see the manual's page on maps",
    "html": f"a web page. {_DOCUMENT}",
    "tileset": "a Tiled tileset. Import a map that uses it",
    "game": f"a TripleA game. List its connections under the headings from and to, and import that. {_ACCEPTED}",
}
_ROOT = re.compile(r"(?:\s*(?:<\?.*?\?>|<!--.*?-->|<![^>]*>)){0,20}\s*<([\w.:-]+)", re.DOTALL)
_MEGAMEK = re.compile(r"^size \d+ \d+\s*$.*^hex \d{4} ", re.MULTILINE | re.DOTALL)
_WESNOTH_HEX = re.compile(r"(\S+ )?[A-Z_][A-Za-z/|\\_]{1,3}(\^[A-Za-z/|\\_]{1,4})?")


def _refusal(what: str) -> Unreadable:
    return Unreadable(f"this is {what}")


def is_workbook(data: bytes, path: Path) -> bool:
    """Raises Unreadable for any other file that is known not to be importable text."""
    if what := _BY_SUFFIX.get(path.suffix.lower()):
        raise _refusal(what)
    for signature, what in _BY_SIGNATURE.items():
        if re.match(signature, data, re.DOTALL):
            raise _refusal(what)
    if not data.startswith(b"PK\x03\x04"):
        return False
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise _refusal("a workbook or an archive, but damaged. In the spreadsheet, choose Save As again") from None
    if "xl/workbook.xml" in parts:
        return True
    archive = "a zip archive. Unpack it, and import what it holds"
    raise _refusal(next((_BY_PART[part] for part in parts if part in _BY_PART), archive))


def form_of(text: str, path: Path) -> str:
    """`tiled`, `json`, `text-mapper` or `csv`."""
    if "\0" in text:
        raise _refusal(f"not a text file. {_ACCEPTED}")
    if path.suffix.lower() in (".tmx", ".tmj"):
        return "tiled"
    if path.suffix.lower() in _SHEET_SUFFIXES:
        return "csv"
    if root := _ROOT.match(text[:10_000]):
        if root[1] == "map":
            return "tiled"
        raise _refusal(_BY_ROOT.get(root[1], f"XML that starts with <{root[1]}>. {_ACCEPTED}"))
    if path.suffix.lower() == ".json" or text.lstrip().startswith("{"):
        return "json"
    if _MEGAMEK.search(text[:10_000]):
        raise _refusal(f"a MegaMek board. {_EXPORT}")
    return "text-mapper" if looks_like_text_mapper(text) else "csv"


def refuse_a_grid(rows: list[Row]) -> None:
    """A map that has a cell for each hex would pass for a table, with its top row as the heading."""
    grid = [row.filled for row in rows if len(row.filled) > 1]
    cells = Counter(cell for row in grid for cell in row)
    is_alike = len(grid) > 1 and sum(cells[cell] > 1 for cell in grid[0]) * 2 > len(grid[0])
    is_worded = not any(map(number, cells))
    if is_alike and all(map(_WESNOTH_HEX.fullmatch, cells)):
        raise _refusal(f"a Battle for Wesnoth map. {_EXPORT}")
    if is_alike and is_worded and len(set(grid[0])) < len(grid[0]):
        raise _refusal("a map with a cell for each hex. Paste its rows into a board's `map`, with spaces between cells")


def refuse_unless_a_list(rows: list[Row], path: Path) -> None:
    """Any text can be split at its commas, so a file that is not named as a spreadsheet must look like one."""
    sheets = [Sheet(row, []) for row in rows[:10]]
    is_headed = any(
        sheet.place_of(KIND_HEADINGS) is not None or lists_edges(sheet) or lists_neighbours(sheet) for sheet in sheets
    )
    [(width, alike)] = Counter(len(row.cells) for row in rows).most_common(1)
    is_regular = width > 1 and alike * 5 >= len(rows) * 4 and any(number(cell) for row in rows for cell in row.cells)
    if path.suffix.lower() not in _SHEET_SUFFIXES and not is_headed and not is_regular:
        raise _refusal(f"no format that scnc knows. {_ACCEPTED}. If it is a list of units, add --from csv")
