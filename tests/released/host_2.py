"""A host written against release 1.1. It uses every public name that is new there, and runs in an empty folder."""

from pathlib import Path

import pytest

from scnc.compiler import compile_file, compile_text
from scnc.frontends.campaigns import CampaignRecord
from scnc.frontends.maps import Maps
from scnc.runtime import FaultCode, Game, InternalError, Limits, Program, RuleError, patched

OWN = Path(__file__).with_name("own_2")

# Figures in words, and pictures

assert Limits(picture_bytes=10**6).picture_bytes == 10**6
program = compile_file(OWN / "harbour.scn", limits=Limits(picture_bytes=10**6))
note = "Each captain has {turns} turns in which to take the quay."
assert program.fill(label=note, options={"turns": 3}) == note.format(turns=3)
assert "3 turns" in str(program.describe(options={"turns": 3})["notes"])

[picture] = program.pictures.values()
assert picture.startswith(b"<") and Program.loads(program.dumps()).pictures == program.pictures
assert not Program.loads(program.dumps(pictures=False)).pictures
game = Game(program, seed=1)
program.keep_pictures(folder="kept")
for pictures in ("kept", program.pictures):
    assert Game.restore(game.save(), pictures=pictures).program.pictures == program.pictures

# Menus

menu = game.menu(player="Red", begun="sail")
[choice] = menu["choices"]
assert (menu["state"], menu["layer"], menu["parameter"]["name"]) == ("unfinished", "Bay", "ship")
assert (choice["kind"], choice["title"], choice["spaces"], choice["whole"]) == ("piece", "Sea Lark", ["0101"], False)
assert game.menu("Red", choice["text"] + " 0201")["state"] == "whole"
assert game.menu("Blue")["state"] == "wrong"

# News, across an undo

news = game.news("Red")
view = patched(None, news["changes"])
assert (view, news["continues"]) == (game.view("Red"), False)
game.apply("Red", "sail SeaLark 0201")
news = game.news(player="Red", cursor=news["cursor"])
assert [event["kind"] for event in news["events"]] == ["action", "move", "capture"]
assert {"counter", "holder"} == {change["kind"] for change in news["changes"]}
assert patched(view=view, changes=news["changes"]) == game.view("Red")
game.undo("Red")
news = game.news("Red", news["cursor"])
assert (news["continues"], news["undone"], news["events"]) == (True, 3, [])

# Maps

maps = Maps(program=program, options={"turns": 3})
assert maps.layers == ("Bay", "Shore")
assert [maps.board(layer)["shape"] for layer in maps.layers] == ["flat", "areas"]
[stack] = [stack for stack in maps.board(layer="Bay", view=view)["stacks"] if stack["space"] == "0101"]
x, y = stack["centre"]
hit = maps.hit(layer="Bay", x=x, y=y, view=view)
assert (hit["space"], hit["pieces"]) == ("0101", ["SeaLark"])
assert maps.looks()["terrains"]["Reef"]["colour"].startswith("#")
[lark] = [piece for piece in view["pieces"] if piece["name"] == "SeaLark"]
assert all("<svg" in drawn for drawn in (maps.svg(), maps.svg(layer="Bay", view=view), maps.counter(piece=lark)))

# Endings and faults

while not game.over:
    game.apply(game.to_act[0], "done")
assert game.outcome.endings == {"Dusk": "Whoever holds the quay wins"}

faulty = (OWN / "toss.scn").read_text("utf-8").replace("award die", "award die / bonus")
with pytest.raises(RuleError) as fault:
    Game(compile_text(faulty)).apply("Red", "toss")
assert (fault.value.code, fault.value.details) == (FaultCode.ZERO_DIVISION, {})
assert fault.value.code == "zero-division"
assert issubclass(InternalError, Exception)

# A campaign

record = CampaignRecord.start(OWN / "voyage.scn", "club.json")
assert record.record("Out", "Dusk", winners=["Red"]).earned["Red"] == 2
assert record.undo().earned["Red"] == 0
record.game("Out", seed=1)
assert record.game("Out").program.pictures == program.pictures
