"""Writes the game as one page, as `scnc export` does.

An exported studio has no store of packages. But it carries Pyodide, so its page puts those files into the game's.
"""

import json

import attrs

from scnc.frontends.browser import python
from scnc.frontends.browser.licences import Licence
from scnc.frontends.browser.packages import Store, Unavailable
from scnc.frontends.playing.web.exported import packing
from scnc.frontends.playing.web.exported.opening import Opening
from scnc.frontends.printing.rulebook.screen import rules_on_screen
from scnc.frontends.studio.calls import Call, Refusal
from scnc.frontends.studio.jobs.work import compiled_game, file_name
from scnc.frontends.studio.offers import check_playable, chosen_options, words_by_name
from scnc.runtime.records import Json


def carried(store: Store) -> dict[str, bytes]:
    """What an exported studio must pack, besides its own Python, to export a game. Raises Unavailable."""
    archive = packing.table_python()
    interpreter = python.interpreter(store, archive)
    rest = {
        "site": {path: code.decode() for path, code in interpreter.site.items()},
        "licences": [attrs.asdict(licence) for licence in interpreter.licences],
    }
    return {"game/packages.zip": archive.zip, "game/interpreter.json": json.dumps(rest).encode()}


def work(call: Call) -> Json:
    compilation = compiled_game(call)
    check_playable(compilation)
    opening = Opening(
        program=compilation.require_program(),
        rules=rules_on_screen(compilation),
        name=file_name(call, ".save.json"),
        options=chosen_options(call),
    )
    try:
        opening = opening.with_bots(f"{seat}={bot}" for seat, bot in words_by_name(call, "bots").items())
    except ValueError as error:
        raise Refusal(str(error)) from None
    call.tell({"words": "Packing the game"})
    return {"html": packing.game_page(opening, _interpreter(call)), "name": file_name(call, ".html")}


def _interpreter(call: Call) -> python.Interpreter:
    if "interpreter" in call.fields:
        rest = json.loads(call.text("interpreter"))
        site = {path: code.encode() for path, code in rest["site"].items()}
        return python.Interpreter(site, {}, [Licence(**licence) for licence in rest["licences"]])
    store = Store(call.host.packages, lambda words: call.tell({"words": words}))
    try:
        return python.interpreter(store, packing.table_python())
    except Unavailable as error:
        raise Refusal(str(error)) from None
