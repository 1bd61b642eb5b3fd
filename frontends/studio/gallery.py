"""What a designer can start from: the starters of `scnc new`, and copies of the shipped games."""

import re
from pathlib import Path
from typing import NamedTuple

from scnc.compiler.tools.building import TEST_SUFFIX, CompileError, companion_file
from scnc.dsl import syntax
from scnc.dsl.parser import LANGUAGE_VERSION
from scnc.frontends.authoring.lsp import rule_sets
from scnc.frontends.authoring.lsp.figures import defaults_in, with_defaults
from scnc.frontends.authoring.starter.boards import Plan
from scnc.frontends.authoring.starter.kinds import KINDS, LARGEST, SMALLEST, USUAL_SIZE
from scnc.frontends.authoring.starter.scenario import draws_a_map, starter
from scnc.frontends.authoring.writing import quoted, words_of
from scnc.frontends.studio.calls import Call, Handler, Refusal, encoded
from scnc.frontends.studio.folder import flaw_in, numbered
from scnc.runtime.records import Json
from scnc.scenarios import RULE_SETS, SCENARIOS

PREVIEWS = Path(__file__).with_name("previews")  # docs/images/previews.py draws them.
_LONGEST_STEM = 60
_TUTORIAL = {
    "name": "tutorial",
    "title": "New here? Take the tutorial",
    "summary": "Build a small game from nothing, step by step. It takes about half an hour.",
}

_WHOLE_RULE_SETS = {
    "classic": "A 1970s board wargame, ready made: zones of control, odds, supply and reinforcements.",
    "dbr": "Pike and shot on hexes. A die limits your orders, and troops fight it out in pairs.",
    "masterboard": "Hidden legions roam a great board, recruit monsters, and battle where they meet.",
    "tactical_titan": "Titan on one map: move, fight, and muster creatures from the land that they stand on.",
    "titan": "One battle between fantasy creatures, with handfuls of dice and hazards in the ground.",
}


class Starter(NamedTuple):
    """With no `board`, it is an empty page."""

    title: str
    summary: str
    board: str | None = "hex"
    kind: str | None = None
    uses: tuple[str, ...] = ()
    has_fixed_map: bool = False

    def text(self, path: Path, title: str, columns: int, rows: int) -> str:
        if self.board is None:
            return f"scn {LANGUAGE_VERSION}\nscenario {quoted(title)}\n\nplayers Red, Blue\n"
        return starter(path, Plan(self.board == "box", columns, rows), self.uses, title, self.kind, in_terminal=False)


def _of_kind(title: str, kind: str) -> Starter:
    return Starter(title, f"{KINDS[kind].summary}.", KINDS[kind].board, kind)


def _of_rule_set(name: str, summary: str) -> Starter:
    opening = rule_sets.opening_of((RULE_SETS / f"{name}.scn").read_text("utf-8"))
    return Starter(rule_sets.title_in(opening), summary, uses=(name,), has_fixed_map=not draws_a_map(name))


STARTERS = {
    "hexes": _of_kind("Hex and counter", "hexes"),
    "blocks": _of_kind("Blocks and areas", "blocks"),
    "dice": _of_kind("Cards and dice", "dice"),
    "own": Starter("Rules of your own", "A small, whole game with nothing from the shelf, for you to rewrite."),
    **{name: _of_rule_set(name, summary) for name, summary in _WHOLE_RULE_SETS.items()},
    "empty": Starter("An empty page", "A title, two players, and nothing else.", None),
}


def games() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SCENARIOS.glob("*.scn")) if not path.name.endswith(TEST_SUFFIX)}


def listing() -> Json:
    return {
        "tutorial": _TUTORIAL | {"preview": _preview("tutorial")},
        "starters": [_starter_card(name, one) for name, one in STARTERS.items()],
        "games": [_game_card(name, path) for name, path in games().items()],
    }


def _starter_card(name: str, one: Starter) -> Json:
    card: Json = {"name": name, "title": one.title, "summary": one.summary, "preview": _preview(name), "size": None}
    if one.board and not one.has_fixed_map:
        columns, rows = USUAL_SIZE[one.board]
        card["size"] = {"columns": columns, "rows": rows, "least": SMALLEST, "most": LARGEST[one.board]}
    return card


def _game_card(name: str, path: Path) -> Json:
    opening = rule_sets.opening_of(path.read_text("utf-8"))
    notes = (node.label.words.text for node in opening if isinstance(node, syntax.Note) and node.role == "note")
    note = with_defaults(next(notes, ""), defaults_in(opening))
    summary = re.sub(r"\[[^]]*\]", "a few", note)  # Only compiling would give these figures.
    return {"name": name, "title": rule_sets.title_in(opening), "summary": summary, "preview": _preview(name)}


def _preview(name: str) -> str | None:
    path = PREVIEWS / f"{name}.webp"
    return f"data:image/webp;base64,{encoded(path.read_bytes())}" if path.is_file() else None


def _free_stem(call: Call, stem: str) -> str:
    """A file with a rule set's name would stand in for it in every other scenario of the folder."""
    if (RULE_SETS / f"{stem}.scn").exists() or flaw_in(stem):
        stem += "_game"
    root = call.project.folder.root
    return next(
        one for one in numbered(stem) if not any((root / f"{one}{end}").exists() for end in (".scn", TEST_SUFFIX))
    )


def _size(call: Call, one: Starter) -> tuple[int, int]:
    if one.board is None or one.has_fixed_map:
        return SMALLEST, SMALLEST
    size = call.number("columns"), call.number("rows")
    if not all(SMALLEST <= count <= LARGEST[one.board] for count in size):
        raise Refusal(f"Give this map from {SMALLEST} to {LARGEST[one.board]} columns, and as many rows")
    return size


def _start(call: Call) -> Json:
    one = STARTERS.get(call.text("name"))
    if one is None:
        raise Refusal("There is no such starter")
    title = call.text("title").strip() or "Untitled"
    columns, rows = _size(call, one)
    folder = call.project.folder
    name = _free_stem(call, "_".join(words_of(title)).lower()[:_LONGEST_STEM] or "untitled") + ".scn"
    try:
        text = one.text(folder.path(name), title, columns, rows)
    except CompileError as error:
        if shadow := next((problem for problem in error.diagnostics if problem.code == "use-shadow"), None):
            file = f"{shadow.span.text}.scn"
            raise Refusal(f"Your {file} has the name of a rule set that this game needs. Rename it first") from None
        problem = next(problem for problem in error.diagnostics if problem.severity == "error")
        raise Refusal(f"That game cannot be made: {problem.message}") from None
    return {"name": folder.create(name, text.encode())}


def _copy(call: Call) -> Json:
    """A shipped game, with its tests."""
    path = games().get(call.text("name"))
    if path is None:
        raise Refusal("There is no such game")
    folder, stem = call.project.folder, _free_stem(call, path.stem)
    if companion_file(path).exists():
        folder.create(stem + TEST_SUFFIX, companion_file(path).read_bytes())
    return {"name": folder.create(f"{stem}.scn", path.read_bytes())}


CALLS: dict[str, Handler] = {"list": lambda _: listing(), "start": _start, "copy": _copy}
