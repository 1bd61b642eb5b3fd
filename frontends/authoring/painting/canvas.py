"""A scenario while a stroke is being written into it."""

import itertools
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

import attrs

from scnc.compiler.tools.building import PRELUDE, Compilation, build
from scnc.compiler.tools.maps import program_of
from scnc.compiler.tools.model import Member, Model, Module, Symbol
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Edit
from scnc.dsl.parser import RESERVED
from scnc.dsl.source import Source, Span
from scnc.dsl.tokens import symbol, tokenize
from scnc.frontends.authoring.painting import lines, texts
from scnc.frontends.authoring.painting.strokes import Spot
from scnc.frontends.authoring.writing import capitalised, is_name, quoted
from scnc.frontends.drawing.svg import spaced
from scnc.runtime.engine.geometry import Layer

N = TypeVar("N", bound=syntax.Node)
Check = Callable[[Path, Mapping[Path, str]], Compilation]  # Of names and types, in a scenario and in its tests.


class Refusal(Exception):
    """Why a stroke cannot be written. `span` is the text that stands in its way.

    `field` is the answer at fault, if that is known: "words" for the name, or else the heading of a cell.
    """

    def __init__(self, message: str, span: Span | None = None, field: str | None = None) -> None:
        super().__init__(message)
        self.message, self.span, self.field = message, span, field


def file_of(source: Source) -> Path:
    return PRELUDE if source.name == PRELUDE.name else Path(os.path.realpath(source.name))


def is_shipped(module: Module) -> bool:
    return module.stored_name.startswith("rules/") or file_of(module.parsed.source) == PRELUDE


def _tests(model: Model) -> list[Span]:
    tests = [test.span for module in model.modules for test in module.declarations(syntax.Test)]
    if model.companion:
        source = model.companion.parsed.source
        tests.append(Span(source, 0, len(source.text) + 1))
    return tests


def errors(compilation: Compilation) -> list[Diagnostic]:
    """But for those in tests, which must follow the map, and not the map them."""
    tests = _tests(compilation.model) if compilation.model else []
    found = (problem for problem in compilation.diagnostics if problem.severity == "error")
    return [problem for problem in found if not any(starts_in(problem.span, test) for test in tests)]


def starts_in(inner: Span, outer: Span) -> bool:
    return outer.source is inner.source and outer.start <= inner.start < outer.end


def _heading_over(span: Span) -> str | None:
    """Of the cell of a table that it starts in. This goes by the text, since a faulty row may not have been parsed."""
    source = span.source
    upward = (source.line(number).strip() for number in range(span.line, 0, -1))
    rows = list(itertools.takewhile(lambda line: line.startswith("|"), upward))
    before = Source("", source.text[source.line_starts[span.line - 1] : span.start])
    bars = sum(symbol(token) == "|" for token in tokenize(before).code)
    headings = rows[-1].split("|") if rows else []
    return headings[bars].strip() if bars < len(headings) else None


def mistake_in_the_map(compilation: Compilation) -> Diagnostic | None:
    """An error that leaves the map in doubt. One in a rule does not."""
    model, found = compilation.model, errors(compilation)
    if model is None or not found:
        return next(iter(found), None)
    unread = [problem for module in model.modules for problem in module.parsed.diagnostics if problem in found]
    maps = [node.span for module in model.modules for node in module.declarations(syntax.Board, syntax.Link)]
    inside = [problem for problem in found if any(starts_in(problem.span, span) for span in maps)]
    is_partial = model.board_broken or model.incomplete or bool(model.board.not_laid_out)
    return next(iter(unread or inside), found[0] if is_partial else None)


def playable(scenario: Path, unsaved: Mapping[Path, str], checked: Compilation) -> Compilation:
    """With a Program, unless there are errors outside the tests."""
    if checked.program or checked.model is None or errors(checked):
        return checked
    if program := program_of(checked.model):
        return attrs.evolve(checked, program=program)
    return build(scenario, unsaved=unsaved, analyse=False, optimise=False)


@attrs.frozen
class Board:
    """One board, as it is written and as it was read."""

    node: syntax.Board
    module: Module
    layer: Layer

    @property
    def is_boxes(self) -> bool:
        return self.layer.shape == "boxes"

    def lines(self, sort: type[N]) -> list[N]:
        return [item for item in self.node.items if isinstance(item, sort)]

    def drawing(self, role: str) -> syntax.Drawing | None:
        return next((item for item in self.lines(syntax.Drawing) if item.role == role), None)


def boards_of(model: Model) -> list[Board]:
    members = model.enums["Region"].members
    read = zip((members[entry.region] for entry in model.board.layers), model.geometry.layers, strict=True)
    return [Board(one.node, one.module, layer) for one, layer in read if isinstance(one.node, syntax.Board)]


def boards_by_name(model: Model) -> dict[str, Board]:
    """A board hides one of the same name in a file that it uses."""
    return {board.layer.name: board for board in boards_of(model)}


def lines_of(model: Model, sort: type[N]) -> Iterator[tuple[Board | None, N]]:
    """The lines of all boards, and the links that stand outside any."""
    for board in boards_of(model):
        yield from ((board, line) for line in board.lines(sort))
    for module in model.modules:
        yield from ((None, link) for link in module.declarations(syntax.Link) if isinstance(link, sort))


class Canvas:
    """Edits gather until `commit`, which applies them and reads the scenario again. Older nodes are then stale."""

    def __init__(
        self, scenario: Path, unsaved: Mapping[Path, str], compilation: Compilation | None, check: Check
    ) -> None:
        self.scenario, self._unsaved, self._check = scenario, unsaved, check
        self.changed: dict[Path, str] = {}
        self._edits: list[Edit] = []
        self.compilation = compilation or self.compile()
        if mistake := mistake_in_the_map(self.compilation):
            raise Refusal(f"The map can't be painted until this is mended: {mistake.message}", mistake.span)

    @property
    def model(self) -> Model:
        assert self.compilation.model is not None
        return self.compilation.model

    @property
    def _texts(self) -> dict[Path, str]:
        return {**self._unsaved, **self.changed}

    def compile(self) -> Compilation:
        return self._check(self.scenario, self._texts)

    def make_playable(self) -> None:
        self.compilation = playable(self.scenario, self._texts, self.compilation)

    def read_tests(self) -> None:
        """For a stroke that must edit them too. A compilation that was made to be played may have left them out."""
        if self.compilation.program:
            self.compilation = self.compile()

    def edit(self, *edits: Edit) -> None:
        for edit in edits:
            module = next(module for module in self.model.modules if module.parsed.source is edit.span.source)
            if is_shipped(module):
                message = "This is written in a rule set from the shelf, which can't be changed"
                raise Refusal(f"{message}. To paint it, copy it into a file of your own.", edit.span)
        self._edits += edits

    def commit(self, runnable: bool = False, may_uncover_errors: bool = False) -> None:
        """The compiler has the last word: a stroke that would give the scenario a new error is refused."""
        if not self._edits:
            return
        for module in self.model.modules:
            if edits := [edit for edit in self._edits if edit.span.source is module.parsed.source]:
                self.changed[file_of(module.parsed.source)] = texts.edited(module.parsed, edits)
        self._edits = []
        known = Counter(problem.message for problem in errors(self.compilation))
        self.compilation = self.compile()
        if runnable:
            self.make_playable()
        new = Counter(problem.message for problem in errors(self.compilation)) - known
        found = (problem for problem in errors(self.compilation) if problem.message in new and not may_uncover_errors)
        if mistake := mistake_in_the_map(self.compilation) or next(found, None):
            raise Refusal(f"That would leave a mistake: {mistake.message}", mistake.span, _heading_over(mistake.span))

    def board(self, name: str) -> Board:
        found = boards_by_name(self.model).get(name)
        if found is None:
            raise Refusal(f"There is no board called {name}")
        return found

    def opened(self, name: str) -> Board:
        """A board that is ready for more lines."""
        board = self.board(name)
        if not is_shipped(board.module):
            self.edit(*lines.opened_out(board.node, board.node.items))
            self.commit()
        return self.board(name)

    def cells(self, board: Board, labels: Iterable[str]) -> list[int]:
        """The spaces with these labels, holes included."""
        layer = board.layer
        boxes = dict(zip(layer.boxes, layer.spaces, strict=False))
        found = {label: boxes.get(label) or layer.find(label) for label in labels}
        for label, space in found.items():
            if not space:
                raise Refusal(f"{layer.name} has no {'box' if board.is_boxes else 'hex'} {label}", board.node.name.span)
        return list(found.values())

    def spaces(self, board: Board, labels: Iterable[str]) -> set[int]:
        """The same without holes, which a brush passes over."""
        return {space for space in self.cells(board, labels) if self.model.board.terrain[space]}

    def space(self, spot: Spot) -> int:
        found = self.spaces(self.board(spot.board), [spot.space])
        if not found:
            raise Refusal(f"{spot.space} is a hole in the map")
        return found.pop()

    def feature(self, module: Module, name: str, role: str) -> Member:
        member = module.visible.get(name)
        if not isinstance(member, Member) or member.role != role:
            raise Refusal(f"{module.stored_name} knows no {role} called {name}")
        return member

    def new_name(self, words: str) -> str:
        name = capitalised(words)
        if not is_name(name) or name in RESERVED:
            raise Refusal("A name needs at least one letter", field="words")
        self.insist_free(name)
        return name

    def insist_free(self, name: str) -> None:
        if any(layer.find(name) for layer in self.model.geometry.layers):
            raise Refusal(f"{name} is the label of a hex. Choose another name.", field="words")
        if taken := self.model.main.visible.get(name):
            raise Refusal(f"The name {name} is taken by this {taken.noun}. Choose another.", taken.span, field="words")

    def insist_unused(self, symbol: Symbol, but_in: Iterable[Span]) -> None:
        """Of a region or a box that is about to go."""
        allowed = [*but_in, *_tests(self.model)]
        for span, named in self.model.references:
            if named is symbol and not any(starts_in(span, outer) for outer in allowed):
                raise Refusal(f"That would leave nothing of {symbol.name}, which is needed here", span)

    def add_line(self, board: Board, text: str, *kin: Iterable[syntax.Node]) -> None:
        """Below the last line of the first of `kin` that has any, or else apart, at the end of the board."""
        nearest = next(filter(None, map(list, kin)), None)
        self.edit(lines.after((nearest or board.node.items)[-1], text, apart=not nearest))


def with_title(name: str, words: str) -> str:
    """A name, and the words that it was made from unless the map would print just those."""
    words = " ".join(words.split())
    return name if words.casefold() in (name.casefold(), spaced(name).casefold()) else f"{name} {quoted(words)}"
