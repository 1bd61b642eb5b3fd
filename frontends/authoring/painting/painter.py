"""Turns a stroke into new texts."""

from collections.abc import Mapping
from pathlib import Path
from typing import assert_never

import attrs

from scnc.compiler.tools.building import Compilation, build
from scnc.compiler.tools.model import Model
from scnc.dsl.source import Span, decode
from scnc.frontends.authoring.painting import (
    boards,
    boxes,
    ground,
    hexsides,
    kinds,
    labels,
    links,
    pictures,
    pieces,
    places,
    regions,
    removal,
    resizing,
    strokes,
    texts,
)
from scnc.frontends.authoring.painting.canvas import Canvas, Check, Refusal, boards_by_name, file_of
from scnc.frontends.authoring.painting.sources import followers


@attrs.frozen
class Painted:
    """Spans are in the new texts. `followers` were not edited, but are worked out from a line that was.

    `outdated` are quoted words and comments that may still give a hex its old label.
    """

    texts: dict[Path, str]  # Of the files that changed.
    compilation: Compilation
    followers: list[Span] = attrs.Factory(list)
    outdated: list[Span] = attrs.Factory(list)


def _check(scenario: Path, unsaved: Mapping[Path, str]) -> Compilation:
    return build(scenario, unsaved=unsaved, with_tests=True, runnable=False)


def paint(
    scenario: Path,
    unsaved: Mapping[Path, str],
    stroke: strokes.Stroke,
    compilation: Compilation | None = None,
    check: Check = _check,
) -> Painted:
    """Nothing is saved. `unsaved` is as for `build`, and `compilation` is of those texts, if it is at hand.

    Raises Refusal, whose span is in the texts as they were.
    """
    canvas = Canvas(scenario, unsaved, compilation, check)
    before = canvas.compilation
    model = canvas.model
    try:
        _write(canvas, stroke)
        canvas.commit()
    except Refusal as refusal:
        raise Refusal(refusal.message, refusal.span and _same_line(model, refusal.span), refusal.field) from None
    changed = {}
    for path, text in canvas.changed.items():
        saved = unsaved[path] if path in unsaved else decode(path.read_bytes())
        if (new := texts.as_saved(saved, text)) != saved:
            changed[path] = new
    if not changed:
        return Painted({}, before)
    if isinstance(stroke, strokes.Resize):
        old = boards_by_name(model)[stroke.board].layer
        on_edges = resizing.on_moved_edges(canvas.model, old, stroke)
        if stroke.moves_hexes:
            return Painted(changed, canvas.compilation, on_edges, list(labels.labels_in_prose(canvas.model, old)))
        return Painted(changed, canvas.compilation, on_edges + followers(model, canvas.model))
    return Painted(changed, canvas.compilation, followers(model, canvas.model))


def _same_line(model: Model, span: Span) -> Span:
    """The start of the span's line, in another version of the scenario."""
    sources = (module.parsed.source for module in model.modules)
    source = next((source for source in sources if file_of(source) == file_of(span.source)), span.source)
    start = source.line_starts[texts.line_in(source, span) - 1]
    return span if source is span.source else Span(source, start, start)


def _write(canvas: Canvas, stroke: strokes.Stroke) -> None:
    match stroke:
        case strokes.NewBoard():
            boards.add_board(canvas, stroke)
        case strokes.NewFeature():
            boards.declare(canvas, stroke)
        case strokes.Resize():
            resizing.resize(canvas, stroke)
        case strokes.Terrain():
            ground.paint_terrain(canvas, stroke)
        case strokes.Remove():
            removal.remove(canvas, stroke)
        case strokes.Heights():
            ground.paint_heights(canvas, stroke)
        case strokes.Area():
            regions.paint_area(canvas, stroke)
        case strokes.NewArea():
            regions.start_area(canvas, stroke)
        case strokes.EraseAreas():
            regions.erase_areas(canvas, stroke)
        case strokes.Marks():
            ground.lay_marks(canvas, stroke)
        case strokes.EraseMarks():
            ground.erase_marks(canvas, stroke)
        case strokes.Sides() | strokes.Road():
            hexsides.lay_sides(canvas, stroke)
        case strokes.EraseSides():
            hexsides.erase_sides(canvas, stroke)
        case strokes.Link():
            links.make_link(canvas, stroke)
        case strokes.EraseLinks():
            links.erase_links(canvas, stroke)
        case strokes.NewBox() | strokes.NewOutline():
            boxes.add_box(canvas, stroke)
        case strokes.MoveBox():
            boxes.move_box(canvas, stroke)
        case strokes.Outline():
            boxes.paint_outline(canvas, stroke)
        case strokes.Place():
            places.set_place(canvas, stroke)
        case strokes.NewKind():
            kinds.add_kind(canvas, stroke)
        case strokes.Piece() | strokes.MovePiece() | strokes.ErasePiece():
            pieces.change_pieces(canvas, stroke)
        case strokes.Picture():
            pictures.set_picture(canvas, stroke)
        case strokes.ErasePicture():
            pictures.erase_picture(canvas, stroke)
        case _:
            assert_never(stroke)
