"""The browser table follows the designer's file, or says that it does not."""

import shlex

import pytest

from scnc.compiler import compile_file
from scnc.frontends.playing.sitting.seating import HOST, SPECTATOR
from scnc.frontends.playing.web import reloading
from scnc.runtime import Game
from support import program, source
from support.web import PLOTTERS, Client, command, serving, until

TEXT = source(PLOTTERS)
NO_WALKING_SOUTH = 'forbid walk "The bog is too deep" if space == A3\n'


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setattr(reloading, "WATCH_PAUSE", 0.02)
    file = tmp_path / "plotters.scn"
    file.write_text(TEXT)
    return file


@pytest.fixture
def server(file):
    with serving(Game(compile_file(file), 1), file.parent, source=file) as server:
        yield server


@pytest.fixture
def red(server):
    return Client(server.link(HOST), "Red")


def prompt(client):
    return client.state()["decision"]["prompt"]


def troubles(client):
    return {trouble["topic"]: trouble for trouble in client.state()["troubles"]}


def actions(save):
    return [str(action) for _, action in Game.restore(save.read_bytes()).history]


def test_a_file_that_is_used_is_followed_too_and_a_broken_one_is_explained(file, tmp_path):
    extra = tmp_path / "extra.scn"
    text = TEXT.replace("players Red", "use extra\nplayers Red").replace("= reach", "= reach + bonus")
    file.write_text(text)
    extra.write_text('scn 1\nrules "Extra"\npublic bonus\nvalue bonus: number = 1\n')
    with serving(Game(compile_file(file), 1), tmp_path, source=file) as server:
        red = Client(server.link(HOST), "Red")
        assert red.act("walk Walker1 A2").status_code == red.act("walk Walker1 A4").status_code == 200
        file.write_text(text.replace("at F4", "at F44"))
        until(lambda: "F44" in troubles(red).get("file", {}).get("details", ""))
        assert "plotters.scn has errors" in troubles(red)["file"]["title"]
        red.post("dismiss", topic="file")
        assert "file" in troubles(red)
        file.write_text(text.replace("Walk about", "Stroll"))
        until(lambda: prompt(red) == "Stroll")
        assert "file" not in troubles(red)
        assert actions(tmp_path / "game.json") == ["walk Walker1 A2", "walk Walker1 A4"]
        extra.write_text('scn 1\nrules "Extra"\npublic bonus\nvalue bonus: number = 0\n')
        until(lambda: "rewind 1" in troubles(red))
        assert actions(tmp_path / "game.json") == ["walk Walker1 A2"]


@pytest.mark.parametrize("title", ["Plotters", "Schemers"])
def test_after_load_the_table_says_so_and_new_game_takes_the_files_rules(red, title):
    old = Game(program(PLOTTERS.replace("Plotters", title).replace("Walk about", "Old rules")))
    assert red.state()["rules"] == {"file": "plotters.scn", "current": True}
    red.post("load", content=old.save()).raise_for_status()
    assert (prompt(red), red.state()["rules"]["current"]) == ("Old rules", False)
    red.post("new").raise_for_status()
    assert (prompt(red), red.state()["rules"]["current"]) == ("Walk about", True)


def test_edits_are_followed_whatever_happens_to_the_title(red, file):
    first = red.post("save").content
    file.write_text(TEXT.replace("Plotters", "Schemers").replace("Walk about", "Stroll"))
    until(lambda: prompt(red) == "Stroll")
    red.post("load", content=first).raise_for_status()
    file.write_text(TEXT.replace("Plotters", "Cabal").replace("Walk about", "Amble"))
    until(lambda: prompt(red) == "Amble")


def test_options_that_the_file_rules_out_are_told_and_do_not_stop_a_new_game(red, file):
    red.post("load", content=Game(program(PLOTTERS), options={"reach": 9}).save()).raise_for_status()
    file.write_text(TEXT.replace("reach: number = 1", "reach: number = 1 in 1..3"))
    assert "reach" in until(lambda: troubles(red).get("reload"))["details"]
    red.post("new").raise_for_status()
    state = red.state()
    assert (state["view"]["options"], state["rules"]["current"]) == ({"reach": 1}, True)
    assert "usual options" in state["notice"]["text"] and "reload" not in troubles(red)


def test_a_rewind_names_the_action_and_the_rule_and_stays_until_dismissed(server, red, file, tmp_path):
    walk = ["walk Walker1 A2", "walk Walker1 A3", "walk Walker1 A4"]
    for action in walk:
        red.act(action)
    file.write_text(TEXT + NO_WALKING_SOUTH)
    details = until(lambda: troubles(red).get("rewind 1"))["details"]
    assert "Action 2 of 3, by Red: walk Walker1 A3\nNo: The bog is too deep (plotters.scn:" in details
    assert "kept in game.save.json" in details and actions(tmp_path / "game.save.json") == walk
    red.act("walk Walker1 B2")
    file.write_text(TEXT.replace("Walk about", "Stroll"))
    until(lambda: prompt(red) == "Stroll")
    spectator = Client(server.link(SPECTATOR))
    assert spectator.post("dismiss", topic="rewind 1").status_code == 403
    assert troubles(spectator)["rewind 1"]["details"] == "", "the action may have been a secret"
    red.post("dismiss", topic="rewind 1")
    assert "rewind 1" not in troubles(red)


def test_warnings_show_from_the_start_and_once_dismissed_come_back_only_with_a_new_one(file, tmp_path):
    never = TEXT + 'ending Never "Never" if reach > 5 and reach < 2: draw\n'
    file.write_text(never)
    with serving(Game(compile_file(file), 1), tmp_path, source=file) as server:
        red = Client(server.link(HOST), "Red")
        assert "Never" in troubles(red)["warnings"]["details"]
        assert troubles(Client(server.link(SPECTATOR))) == {}
        red.post("dismiss", topic="warnings")
        file.write_text(never.replace("Walk about", "Stroll"))
        until(lambda: prompt(red) == "Stroll")
        assert troubles(red) == {}
        file.write_text(never.replace("Never", "Hardly"))
        assert "Hardly" in until(lambda: troubles(red).get("warnings"))["details"]


@pytest.mark.slow
def test_the_printed_command_goes_on_following_the_file_and_a_bare_save_says_that_it_does_not(file, tmp_path):
    (tmp_path / "my rules").mkdir()
    (tmp_path / "my rules" / "extra.scn").write_text('scn 1\nrules "Extra"\n')
    text = TEXT.replace("players Red", "use extra\nplayers Red")
    file.write_text(text)
    with command(tmp_path, "play", "plotters.scn", "--port", "0", "--path", "my rules") as first:
        Client(first.links["Table"], "Red").act("walk Walker1 A2")
    file.write_text(text.replace("Walk about", "Stroll"))
    with command(tmp_path, "play", "plotters.save.json") as bare:
        red = Client(bare.links["Table"], "Red")
        assert (prompt(red), red.state()["rules"]["file"]) == ("Walk about", None)
    with command(tmp_path, *shlex.split(first.printed.partition("resume with: scnc")[2])) as resumed:
        red = Client(resumed.links["Table"], "Red")
        assert prompt(red) == "Stroll"
        file.write_text(text.replace("Walk about", "Amble"))
        until(lambda: prompt(red) == "Amble")
    assert actions(tmp_path / "plotters.save.json") == ["walk Walker1 A2"]
