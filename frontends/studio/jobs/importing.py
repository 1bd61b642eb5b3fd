"""Turns a map or a list of units into text for the scenario, as `scnc import` does."""

import base64
import re
from pathlib import Path

from scnc.compiler.tools.building import CompileError, build
from scnc.compiler.tools.model import Model
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Edit
from scnc.dsl.parser import parse
from scnc.dsl.source import Source, Span
from scnc.frontends.authoring.importing.convert import Wishes, import_block
from scnc.frontends.authoring.importing.job import Job, Picked, Unreadable
from scnc.frontends.authoring.importing.tiled_layers import LayerChoice
from scnc.frontends.studio.calls import Call, Refusal
from scnc.frontends.studio.jobs.work import mistakes
from scnc.frontends.studio.offers import words_by_name
from scnc.runtime.records import Json

# The importer's messages name the command's options. These are the panel's words for them.
_FIELDS = {
    "--as": "“It holds”",
    "--encoding": "“Encoding”",
    "add --from csv": "save it as a .csv file",
    "--hidden": "“Hidden layers too”",
    "--layer": "“Layer”",
    "--sheet": "“Sheet”",
    "Name the file that has the map with --use": "Give the scenario its map first",
}
_OPTION = re.compile("|".join(rf"{option}\b" for option in _FIELDS))
_TILESET_SUFFIXES = (".tsx", ".tsj")


class _Job(Job):
    def report(self) -> list[str]:
        return [_without_options(note) for note in super().report()]


def work(call: Call) -> Json:
    """The `block`, and the `ways` to put it into the scenario: beside what is there, or in place of a board."""
    call.tell({"words": "Reading the file"})
    source = Source(str(call.scenario), call.project.text_of(call.scenario))
    block, notes = _imported(call, _model_with(call, source.text), None)
    end = Span(source, len(source.text.rstrip("\n")), len(source.text))
    declarations = parse(Source("", block)).declarations
    is_map = any(isinstance(node, syntax.Board) for node in declarations)
    ways = []
    for board in (node for node in parse(source).declarations if is_map and isinstance(node, syntax.Board)):
        without = _model_with(call, _edited(Edit(board.span, "")))
        in_place, its_notes = _imported(call, without, board.name.text)
        ways.append(_way(call, board.name.text, Edit(board.span, in_place.rstrip("\n")), its_notes))
    ways.append(_way(call, None, Edit(end, f"\n\n{block}"), notes))
    return {"is_map": is_map, "ways": ways}


def _way(call: Call, replaced: str | None, edit: Edit, notes: list[str]) -> Json:
    """Its `mistakes` are those that the scenario would then have."""
    after = build(call.scenario, _edited(edit), runnable=False, unsaved=call.project.open)
    return {
        "replaces": replaced,
        "edits": call.project.edits([edit]),
        "notes": notes,
        "mistakes": [mistake["message"] for mistake in mistakes(call, after.diagnostics)],
    }


def _edited(edit: Edit) -> str:
    text = edit.span.source.text
    return text[: edit.span.start] + edit.text + text[edit.span.end :]


def _model_with(call: Call, text: str) -> Model:
    """Even with mistakes, it has the names that are taken."""
    compilation = build(call.scenario, text, runnable=False, unsaved=call.project.open)
    if compilation.model is None:
        raise CompileError(compilation.diagnostics)
    return compilation.model


def _imported(call: Call, model: Model, name: str | None) -> tuple[str, list[str]]:
    files = {file: base64.b64decode(data) for file, data in words_by_name(call, "files").items()}
    main, edges = _roles(list(files))
    given = {field: words.strip() or None for field, words in words_by_name(call, "wishes").items()}
    wishes = Wishes(
        result=given.get("result"),
        name=name or given.get("name"),
        encoding=given.get("encoding"),
        sheet=given.get("sheet"),
        edges=edges,
        layers=LayerChoice(given.get("layer"), bool(given.get("hidden"))),
    )
    job = _Job(model, Picked(files))
    try:
        block = import_block(main, wishes, job)
    except Unreadable as problem:
        raise Refusal(f"{main.name}: {_without_options(str(problem))}") from None
    return block, job.report()


def _roles(names: list[str]) -> tuple[Path, Path | None]:
    """The file to import, and a list of edges that goes with it. A Tiled map finds its own tilesets."""
    paths = [Path(name) for name in names]
    if maps := [path for path in paths if path.suffix.lower() in (".tmx", ".tmj")]:
        paths = maps
    paths = [path for path in paths if path.suffix.lower() not in _TILESET_SUFFIXES] or paths
    if len(paths) == 1:
        return paths[0], None
    lists = sorted(paths, key=lambda path: bool(re.search("edge|link|border|connect", path.stem, re.IGNORECASE)))
    if len(lists) != 2 or maps:
        raise Refusal("Choose one file, or a Tiled map with its tilesets, or a list of spaces with a list of edges")
    return lists[0], lists[1]


def _without_options(words: str) -> str:
    return _OPTION.sub(lambda option: _FIELDS[option[0]], words)
