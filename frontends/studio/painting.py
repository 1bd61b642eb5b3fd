"""The calls of the map panel."""

import difflib
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from scnc.compiler.tools.building import Compilation, companion_file
from scnc.compiler.tools.model import Model
from scnc.dsl.source import Span, normalise
from scnc.frontends.authoring import painting
from scnc.frontends.authoring.painting import strokes
from scnc.frontends.authoring.painting.canvas import (
    Board,
    boards_by_name,
    file_of,
    is_shipped,
    mistake_in_the_map,
    playable,
)
from scnc.frontends.authoring.painting.charts import chart_forms
from scnc.frontends.authoring.painting.kinds import kind_form
from scnc.frontends.authoring.painting.places import place_form
from scnc.frontends.authoring.painting.scene import Dressing, Scene, dressing_of, samples
from scnc.frontends.authoring.painting.set_up import SetUp
from scnc.frontends.authoring.painting.sources import written_at
from scnc.frontends.authoring.writing import capitalised
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.studio.calls import Call, Handler, Refusal
from scnc.runtime.records import Json
from scnc.runtime.stored.codec import read_checked
from scnc.runtime.stored.schema import Damage

_LONGEST_EXCERPT = 60
_STROKES: dict[str, type[strokes.Stroke]] = {sort.__name__: sort for sort in get_args(strokes.Stroke)}


class _Easel:
    """What was last worked out for the scenario that is shown."""

    def __init__(self) -> None:
        self.clear(None)

    def clear(self, scenario: Path | None) -> None:
        self.scenario = scenario
        self.good: Model | None = None  # The last whose map was free of mistakes.
        self.playable: Compilation | None = None  # The last that had a Program.
        self.scene: Scene | None = None  # The last that was drawn.
        self._dressing: tuple[Compilation | None, Dressing] = None, Dressing()

    @property
    def dressing(self) -> Dressing:
        if self.playable and self._dressing[0] is not self.playable:
            self._dressing = self.playable, dressing_of(self.playable)
        return self._dressing[1]

    def now(self, call: Call) -> Compilation:
        """With a Program if one is at hand, or else as the editor has checked it."""
        if self.playable and self.playable.model and _is_current(call, self.playable.model):
            return self.playable
        return call.project.analysis(call.scenario).compilation

    def lower(self, call: Call) -> None:
        """Makes a Program of the scenario as it stands. If it has errors, an earlier one must serve."""
        compilation = playable(call.scenario, call.project.open, self.now(call))
        call.project.note_if_good(call.scenario, compilation)
        self.playable = compilation if compilation.program else self.playable or call.last_good()

    def drawable(self, call: Call) -> Model | None:
        """The scenario as it stands, or else as it last stood with a good map."""
        now = self.now(call)
        if mistake_in_the_map(now) is None:
            self.good = now.model
        elif self.good is None and (earlier := call.last_good()):
            self.good, self.playable = earlier.model, earlier
        return self.good

    def set_up(self, call: Call) -> SetUp | None:
        return self.dressing.set_up if self.now(call) is self.playable else None


def _is_current(call: Call, model: Model) -> bool:
    own = (module.parsed.source for module in model.modules if not is_shipped(module))
    return all(source.text == normalise(call.project.text_of(file_of(source))) for source in own)


def _easel(call: Call) -> _Easel:
    easel = call.state(_Easel)
    if easel.scenario != call.scenario:
        easel.clear(call.scenario)
    return easel


def _board(call: Call, model: Model) -> Board | None:
    """The one that is asked for, or else the first that the designer can paint."""
    boards = sorted(boards_by_name(model).values(), key=lambda board: is_shipped(board.module))
    return next((board for board in boards if board.layer.name == call.fields.get("board")), next(iter(boards), None))


def _said(call: Call, words: str, span: Span | None) -> Json:
    return {"words": words, "place": span and call.project.place(span)}


def _map(call: Call) -> Json:
    easel = _easel(call)
    if call.flag("in_full"):
        easel.lower(call)
    model, mistake = easel.drawable(call), mistake_in_the_map(easel.now(call))
    answer: Json = {"mistake": mistake and _said(call, mistake.message, mistake.span), "boards": [], "board": None}
    if model is None or (board := _board(call, model)) is None:
        return answer | {"is_campaign": bool(model and model.is_campaign)}
    set_up = easel.set_up(call)
    easel.scene = Scene(model, board, easel.dressing, earlier=None if call.flag("in_full") else easel.scene)
    return answer | {
        "boards": [{"name": name, "title": spaced(name)} for name in boards_by_name(model)],
        "board": easel.scene.to_json(),
        "shelved": call.project.place(board.node.name.span) if is_shipped(board.module) else None,
        "pictures": list(model.art.data),
        "folder": call.project.name(file_of(board.module.parsed.source)).rpartition("/")[0],
        "set_up": set_up and set_up.failure and set_up.failure.message,
    }


def _drawable(call: Call) -> Model:
    if (model := _easel(call).drawable(call)) is None:
        raise Refusal("There is no map yet")
    return model


def _scene(call: Call) -> Scene:
    model = _drawable(call)
    if (board := _board(call, model)) is None:
        raise Refusal("There is no map yet")
    return Scene(model, board, _easel(call).dressing)


def _kinds(call: Call) -> Json:
    if _easel(call).playable is None:
        _easel(call).lower(call)
    return _scene(call).kinds()


def _kind_form(call: Call) -> Json:
    return kind_form(_drawable(call), call.text("like"))


def _chart_forms(call: Call) -> Json:
    return {"charts": chart_forms(_drawable(call), call.text("like"))}


def _place_form(call: Call) -> Json:
    model = _drawable(call)
    board = _board(call, model)
    if not (space := board and _space(board, call.text("space"))):
        raise Refusal("There is no such space")
    return place_form(model, space)


def _space(board: Board, label: str) -> int | None:
    return next((space for space in board.layer.spaces if board.layer.label(space) == label), None)


def _pictures(call: Call) -> Json:
    return {"markup": _scene(call).drawing.pictures.definitions()}


def _samples(call: Call) -> Json:
    if not re.fullmatch("#[0-9a-f]{6}", colour := call.text("colour")):
        raise Refusal("The request's 'colour' must be a colour")
    return {"samples": samples(call.text("role"), colour)}


def _lines(call: Call) -> Json:
    """Where the things on a space are written."""
    easel = _easel(call)
    if easel.dressing.pieces and easel.set_up(call) is None:
        easel.lower(call)
    now = easel.now(call)
    if mistake := mistake_in_the_map(now):
        return {"lines": [_said(call, mistake.message, mistake.span)]}
    if now.model is None or (board := _board(call, now.model)) is None:
        return {"lines": []}
    space, beside = _space(board, call.text("space")), _space(board, str(call.fields.get("beside")))
    found = written_at(now.model, board, space, beside, easel.set_up(call)) if space else []
    return {"lines": [_said(call, entry.words, entry.span) for entry in found]}


def _stroke(call: Call) -> Json:
    """It changes no file. The page makes the edits, if its texts are still those that it sent."""
    if (sort := _STROKES.get(call.text("sort"))) is None:
        raise Refusal("There is no such stroke")
    try:
        stroke = read_checked(sort, call.fields.get("stroke"), {})
    except Damage as damage:
        raise Refusal(f"The request's stroke is wrong: {damage}") from None
    easel, project = _easel(call), call.project
    try:
        if isinstance(stroke, strokes.Resize) and stroke.moves_hexes:
            _insist_unshared(call, stroke.board)
        painted = painting.paint(call.scenario, project.open, stroke, easel.now(call), project.foresee)
    except painting.Refusal as refusal:
        return {"refusal": _said(call, refusal.message, refusal.span) | {"field": refusal.field}}
    if painted.compilation.program:
        easel.playable = painted.compilation
    edits = [
        {"file": project.name(path), **edit}
        for path, text in painted.texts.items()
        for edit in _changed_lines(project.text_of(path), text)
    ]
    followers, outdated = (
        [{"file": project.name(file_of(span.source)), "line": span.line, "text": _excerpt(span)} for span in spans]
        for spans in (painted.followers, painted.outdated)
    )
    name = capitalised(getattr(stroke, "words", ""))
    return {"edits": edits, "followers": followers, "outdated": outdated, "name": name}


def _excerpt(span: Span) -> str:
    return textwrap.shorten(span.text, _LONGEST_EXCERPT, placeholder=" …")


def _insist_unshared(call: Call, board_name: str) -> None:
    """A stroke edits one scenario, so another on the same map would be left with the old labels."""
    model, project = _drawable(call), call.project
    board = boards_by_name(model).get(board_name)
    if board is None or board.is_boxes or is_shipped(board.module):
        return
    file = file_of(board.module.parsed.source)
    own = {companion_file(call.scenario), *(file_of(module.parsed.source) for module in model.modules)}
    for other in project.mentioning(file.stem, file):
        if other not in own and file in {path.resolve() for path in project.analysis(other).compilation.files}:
            message = f"{project.name(other)} uses this map too, and would be left with the old labels of its hexes"
            raise painting.Refusal(f"{message}. The map can still change at the right and the bottom.")


def _changed_lines(old: str, new: str) -> Iterator[Json]:
    """Lines that stay are left alone, so that the cursor and the marks on them keep their places."""
    before, after = (
        text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n") for text in (old, new)
    )
    *whole, last = before
    before, after = ([f"{line}\n" for line in lines[:-1]] + lines[-1:] for lines in (before, after))
    end_of_text = {"line": len(whole), "character": len(last.encode("utf-16-le", "surrogatepass")) // 2}
    for change, start, end, first, stop in difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if change != "equal":
            start_at, end_at = (
                {"line": line, "character": 0} if line < len(before) else end_of_text for line in (start, end)
            )
            yield {"start": start_at, "end": end_at, "text": "".join(after[first:stop])}


CALLS: dict[str, Handler] = {
    "chart_forms": _chart_forms,
    "kind_form": _kind_form,
    "kinds": _kinds,
    "lines": _lines,
    "map": _map,
    "pictures": _pictures,
    "place_form": _place_form,
    "samples": _samples,
    "stroke": _stroke,
}
