"""Pieces that are set up in a box with no way out."""

from collections.abc import Iterator

from scnc.compiler.analysis.forecast.budget import Budget
from scnc.compiler.analysis.forecast.marches import Marches
from scnc.compiler.analysis.outlook import QUESTION_STEPS, Outlook
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Box
from scnc.dsl.diagnostics import Diagnostic, warning
from scnc.runtime import Game
from scnc.runtime.engine.geometry import NOWHERE
from scnc.runtime.position import PositionFacts
from scnc.runtime.stored.values import HOLDER, KIND, OWNER, SPACE


def stranded(seen: Outlook, tried: Game) -> Iterator[Diagnostic]:
    """`tried` is at the end of its set-up. A box that a rule of play names may be meant to hold pieces for good."""
    survey = seen.survey
    if seen.review is None or survey.makes_links:
        return
    pieces = [piece for piece in PositionFacts(tried).pieces if piece[HOLDER] is None]
    for box in _boxes_with_no_exit(survey, {piece[SPACE] for piece in pieces} - {NOWHERE}):
        if not survey.owns(survey.chart.span(box)) or _is_named_in_play(survey, box):
            continue
        inside = {(piece[KIND], piece[OWNER]) for piece in pieces if piece[SPACE] == box}
        classes = (piece for piece in sorted(seen.free.world.pieces()) if (piece.kind, piece.owner) in inside)
        with seen.questioning():
            marches = Marches(seen.review, Budget(QUESTION_STEPS))
            if walker := next(filter(marches.only_walks, classes), None):
                who, where = walker.name or seen.free.kinds[walker.kind].name, survey.chart.geometry.name(box)
                help = "Join it to the map with a `link`, or add a rule that brings its pieces on."
                message = f"{who} is set up in {where}, and nothing leads out of it"
                yield warning("island", message, survey.chart.span(box), help)


def _boxes_with_no_exit(survey: Survey, spaces: set[int]) -> list[int]:
    chart = survey.chart
    boxes = (space for space in sorted(spaces) if chart.geometry.layer_of[space].shape == "boxes")
    return [box for box in boxes if not chart.board.neighbours[box]]


def _is_named_in_play(survey: Survey, box: int) -> bool:
    model = survey.model
    set_up = [body.span for body in (*model.placements, *model.setups)]
    uses = (span for span, one in model.references if isinstance(one, Box) and one.space == box and span != one.span)
    return not all(any(part.contains(use) for part in set_up) for use in uses)
