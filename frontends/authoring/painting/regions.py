"""Paints regions and zones: as lists of hexes, or in the grid of letters once a list would grow long."""

from collections import Counter
from collections.abc import Set

from scnc.compiler.tools.maps import HOLE
from scnc.dsl import syntax
from scnc.frontends.authoring.painting import lines, strokes
from scnc.frontends.authoring.painting.areas import Areas, Foreseen
from scnc.frontends.authoring.painting.canvas import Board, Canvas, Refusal, lines_of, with_title
from scnc.frontends.authoring.painting.grids import BLANK, Grid, unused_symbol
from scnc.frontends.authoring.writing import capitalised

_LONGEST_LIST = 8


class _Letters:
    """A board's grid of regions. A letter is redrawn only for the one line that reads it, so nothing else moves."""

    def __init__(self, canvas: Canvas, board: Board, foreseen: Foreseen) -> None:
        self.board, self.foreseen, self.grid = board, foreseen, Grid(canvas, board, "regions")
        patches = (part for part in canvas.model.board.covered if isinstance(part, syntax.Text))
        in_rules = (part for part in canvas.model.type_of if isinstance(part, syntax.Text))
        self._readers = Counter(part.text for part in (*patches, *in_rules))
        self._blank = HOLE if self._readers[BLANK] else BLANK
        self._cells: dict[str, set[int]] = {}
        for space in canvas.model.geometry.spaces(board.layer):
            self._cells.setdefault(self.grid[space], set()).add(space)

    def own(self, area: syntax.Area) -> list[str]:
        return [part.text for part in area.patches if isinstance(part, syntax.Text) and self._readers[part.text] == 1]

    def free(self, spaces: Set[int]) -> set[int]:
        return self._cells.get(self._blank, set()) & set(spaces)

    def new_letter(self, name: str) -> str:
        return unused_symbol([*self._cells, *self._readers, BLANK], name.lower())

    def draw(self, letter: str, spaces: Set[int]) -> None:
        for space in spaces:
            self._redrawn(self.grid[space]).remove(space)
            self._redrawn(letter).add(space)
            self.grid[space] = letter

    def rub_out(self, letter: str, spaces: Set[int]) -> None:
        self.draw(self._blank, self._cells[letter] & spaces)

    def _redrawn(self, letter: str) -> set[int]:
        cells = self.foreseen[self.board.layer.name, letter] = self._cells.setdefault(letter, set())
        return cells


class _Painting:
    """One stroke's changes to any number of regions, each of which may be worked out from those above it."""

    def __init__(self, canvas: Canvas) -> None:
        self.canvas, self.model = canvas, canvas.model
        self.lines = [(board, line) for board, line in lines_of(self.model, syntax.Region) if board]
        self._foreseen: Foreseen = {}
        self._letters: dict[str, _Letters] = {}

    def areas(self, board: Board) -> Areas:
        return Areas(self.model, board, foreseen=self._foreseen)

    def letters(self, board: Board) -> _Letters:
        if board.layer.name not in self._letters:
            self._letters[board.layer.name] = _Letters(self.canvas, board, self._foreseen)
        return self._letters[board.layer.name]

    def _own_letters(self, board: Board, line: syntax.Region) -> list[str]:
        has_letters = any(isinstance(patch, syntax.Text) for patch in line.area.patches)
        return self.letters(board).own(line.area) if has_letters else []

    def take(self, spaces: Set[int], losers: Set[syntax.Region], winner: syntax.Region | None = None) -> None:
        for board, line in self.lines:
            present = self.areas(board).spaces(line.area)
            if line is winner:
                present |= spaces
            elif line in losers and present & spaces:
                self._shrink(board, line, present & spaces, is_emptied=present <= spaces)
                present -= spaces
            self._foreseen[line.name.text] = present

    def _shrink(self, board: Board, line: syntax.Region, spaces: Set[int], is_emptied: bool) -> None:
        for letter in self._own_letters(board, line):
            self.letters(board).rub_out(letter, spaces)
        if is_emptied:
            remove_region(self.canvas, board, line)
        else:
            self._reword(line, self.areas(board).changed(line.area, remove=spaces))

    def grow(self, board: Board, line: syntax.Region, spaces: Set[int]) -> None:
        areas = self.areas(board)
        if not (spaces := spaces - areas.spaces(line.area)):
            return
        own = self._own_letters(board, line)
        if own:
            letters = self.letters(board)
            letters.draw(own[0], letters.free(spaces))
        elif areas.is_plain(line.area) and (
            drawn := self.lettered(board, line.role, line.name.text, areas.spaces(line.area) | spaces)
        ):
            self._reword(line, drawn)
            return
        self._reword(line, areas.changed(line.area, add=spaces))

    def lettered(self, board: Board, role: str, name: str, spaces: Set[int]) -> str | None:
        """A region as a new letter, if its list would be long and its cells are free. Zones would crowd them out."""
        if board.is_boxes or role == "zone" or len(self.areas(board).listing(spaces)) <= _LONGEST_LIST:
            return None
        letters = self.letters(board)
        if letters.free(spaces) != spaces:
            return None
        letter = letters.new_letter(name)
        letters.draw(letter, spaces)
        return f'"{letter}"'

    def _reword(self, line: syntax.Region, area: str) -> None:
        if area != lines.words(line.area):
            self.canvas.edit(*lines.reworded(line, line.area.span, area))

    def write_letters(self) -> None:
        for letters in self._letters.values():
            letters.grid.write()

    def regions(self) -> set[syntax.Region]:
        return {line for _, line in self.lines if line.role == "region"}


def remove_region(canvas: Canvas, board: Board, line: syntax.Region) -> None:
    canvas.insist_unused(board.module.declared[line], but_in=[line.span])
    canvas.edit(*lines.rewritten(line, []))


def paint_area(canvas: Canvas, stroke: strokes.Area) -> None:
    spaces, painting = canvas.spaces(canvas.opened(stroke.board), stroke.spaces), _Painting(canvas)
    found = [entry for entry in painting.lines if entry[1].name.text == stroke.name]
    found = found or [entry for entry in painting.lines if entry[1].name.text == capitalised(stroke.name)]
    if not found:
        raise Refusal(f"There is no region or zone called {stroke.name}")
    board, line = found[-1]
    if line.role == "region":
        painting.take(spaces, painting.regions(), winner=line)
    painting.grow(board, line, spaces)
    painting.write_letters()


def start_area(canvas: Canvas, stroke: strokes.NewArea) -> None:
    board, name = canvas.opened(stroke.board), canvas.new_name(stroke.words)
    spaces, painting = canvas.spaces(board, stroke.spaces), _Painting(canvas)
    if not spaces:
        return
    if stroke.role == "region":
        painting.take(spaces, painting.regions())
    area = painting.lettered(board, stroke.role, name, spaces) or painting.areas(board).written(spaces)
    painting.write_letters()
    terrain = f": {canvas.feature(board.module, stroke.terrain, 'terrain').name}" if stroke.terrain else ""
    others = board.lines(syntax.Region)
    alike = (line for line in others if line.role == stroke.role)
    canvas.add_line(board, f"{stroke.role} {with_title(name, stroke.words)}{terrain} = {area}", alike, others)


def erase_areas(canvas: Canvas, stroke: strokes.EraseAreas) -> None:
    spaces, painting = canvas.spaces(canvas.board(stroke.board), stroke.spaces), _Painting(canvas)
    painting.take(spaces, {line for _, line in painting.lines if line.name.text in stroke.names})
    painting.write_letters()
