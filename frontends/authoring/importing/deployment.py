"""Finds, among a unit list's columns, whose each unit is and where and when it starts."""

from scnc.frontends.authoring.importing.cells import number
from scnc.frontends.authoring.importing.columns import Column, take
from scnc.frontends.authoring.importing.job import Job
from scnc.frontends.authoring.writing import folded
from scnc.runtime.stored.values import FIXED_SEATS

_SIDE_HEADINGS = ("side", "player", "owner", "faction", "team", "nation", "nationality", "country", "army")
_PLACE_HEADINGS = ("starts", "start", "setup", "hex", "starthex", "startinghex", "setuphex", "location", "position")
_TURN_HEADINGS = ("turn", "arrives", "arrival", "arrivalturn", "entryturn", "turnofentry", "reinforcementturn")
_MOST_SIDES = 8


def take_sides(columns: list[Column], lines: list[int], job: Job) -> dict[int, str]:
    """Each line's player, or nothing if no column gives them."""
    for title in _SIDE_HEADINGS:
        column = next((column for column in columns if folded(column.title) == title), None)
        if column is None or not _gives_sides(column, lines):
            continue
        take(columns, (title,))
        job.notes.append(f"This is an order of battle, with its sides from the column {column.title}")
        spellings: dict[str, str] = {}
        sides = {line: spellings.setdefault(folded(cell), cell) for line, cell in _filled_down(column, lines).items()}
        return {line: job.name("player", words) for line, words in sides.items() if folded(words) not in FIXED_SEATS}
    return {}


def _gives_sides(column: Column, lines: list[int]) -> bool:
    sides = set(map(folded, column.values.values()))
    is_full = len(column.values) == len(lines)
    return "" not in sides and len(sides) <= _MOST_SIDES and (is_full or len(sides) > 1)


def _filled_down(column: Column, lines: list[int]) -> dict[int, str]:
    """Where each side is written once, as in a merged cell, it stands for the rows under it."""
    cells = column.values
    if lines[0] not in cells or len(set(cells.values())) < len(cells):
        return cells
    filled, side = {}, ""
    for line in lines:
        side = filled[line] = cells.get(line, side)
    return filled


def take_starts(columns: list[Column], lines: list[int], job: Job) -> dict[int, str]:
    """Each line's `starts` cell. Places stay a plain column unless the map has them all."""
    parts: dict[int, list[str]] = {}
    turns = take(list(columns), _TURN_HEADINGS)
    if turns and all(map(number, turns.values.values())):
        take(columns, _TURN_HEADINGS)
        due = {line: int(number(cell) or 0) for line, cell in turns.values.items()}
        # If every unit has a turn, those of the first are there from the start.
        opening = 1 if len(due) == len(lines) and 0 not in due.values() else 0
        parts = {line: [f"turn {turn}"] for line, turn in due.items() if turn > opening}
    if places := take(list(columns), _PLACE_HEADINGS):
        spaces = {line: _space(cell, job) for line, cell in places.values.items()}
        if unknown := [line for line, space in spaces.items() if space is None]:
            job.notes.append(
                f"The column {places.title} sets up no units, since {places.fronts[unknown[0]]} in line {unknown[0]} is"
                " on no map. Name the file that has the map with --use"
            )
        else:
            take(columns, _PLACE_HEADINGS)
            for line, space in spaces.items():
                parts.setdefault(line, []).append(str(space))
    return {line: ", ".join(cell) for line, cell in parts.items()}


def _space(words: str, job: Job) -> str | None:
    if folded(words) == "reserve":
        return "reserve"
    if named := job.existing(words, "box", "region", "zone"):
        return named.name
    layers = [layer for layer in job.model.geometry.layers if layer.shape != "boxes"]
    for layer in layers:
        # A spreadsheet drops the first 0 of 0304.
        if space := layer.find(words.zfill(2 * layer.digits) if layer.numbered else words):
            return layer.label(space) if len(layers) == 1 else f"{layer.name}.{layer.label(space)}"
    return None
