"""The browser table's server, over real HTTP."""

import asyncio
import json
import os
import random
import re
import shutil
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from starlette.responses import PlainTextResponse

from scnc.frontends.campaigns import CampaignRecord
from scnc.frontends.playing.sitting.log import log_lines
from scnc.frontends.playing.sitting.saving import SaveFile
from scnc.frontends.playing.sitting.seating import HOST, SPECTATOR, Seating
from scnc.frontends.playing.sitting.seats import bot_for
from scnc.frontends.playing.web.guard import Guard
from scnc.frontends.playing.web.logs import SeatLog
from scnc.frontends.playing.web.timeline import Timeline
from scnc.playtest.bots import make_bot
from scnc.runtime import Game
from support import program, scnc, shipped, source
from support.web import PLOTTERS, Client, command, serving, until


@pytest.fixture(scope="module")
def plotters():
    return program(PLOTTERS)


@pytest.fixture
def server(plotters, tmp_path):
    with serving(Game(plotters, 1), tmp_path, private=True) as server:
        yield server


def seated(server, *holders):
    return [Client(server.link(holder), None if holder in (HOST, SPECTATOR) else holder) for holder in holders]


def saved(server):
    return [str(action) for _, action in Game.restore(server.table.saves.path.read_bytes()).history]


def test_figures_and_a_pieces_numbers_leave_out_secrets_and_what_only_advises_bots(tmp_path):
    values = """
    value lead: number "The lead" = 7
    value cipher: number "Blue's code" = code[Blue]
    value hunch: number "A bot's hunch" = 5
    value pace(unit: Pawn): number = 2
    value urge(unit: Pawn): number = hunch
    forbid walk "Too slow" if pace(unit) > lead
    advice walk by urge(unit)
    """
    with serving(Game(program(PLOTTERS + values), 1), tmp_path, private=True) as server:
        (red,) = seated(server, "Red")
        assert red.state()["figures"] == {"lead": 7}
        numbers = json.dumps(red.post("pieces", names=["Walker1"]).json()["pieces"][0]["numbers"])
    assert "pace" in numbers
    assert "urge" not in numbers


def test_two_seats_that_submit_at_once_both_get_through(server):
    red, blue = seated(server, "Red", "Blue")
    red.act("done")
    stamps, together = {client: client.state()["stamp"] for client in (red, blue)}, threading.Barrier(2)

    def submit(client, action):
        together.wait()
        return client.act(action, stamps[client]).status_code

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(submit, (red, blue), ("plot 70001", "plot 70002"))) == [200, 200]
    assert sorted(saved(server)) == ["done", "plot 70001", "plot 70002"]


def test_a_repeated_or_stale_submission_is_refused_and_changes_nothing(server):
    red, blue, green = seated(server, "Red", "Blue", "Green")
    first = red.state()["stamp"]
    assert red.act("walk Walker1 A2", first).status_code == 200
    assert red.post("undo", stamp=red.state()["stamp"]).status_code == 200
    # The position is the same again, but the old request must not be taken for a new one.
    assert red.act("walk Walker1 A2", first).status_code == 409
    red.act("done")
    stamp = green.state()["stamp"]
    for client in (red, blue, green):
        assert client.act("pass").status_code == 200
    before = server.table.saves.path.read_bytes()
    assert green.state()["decision"], "the same question is being asked again"
    assert green.act("pass", stamp).status_code == 409
    assert green.post("undo", stamp=stamp).status_code == 409
    assert server.table.saves.path.read_bytes() == before == server.table.game.save().encode()


def test_no_answer_holds_another_seats_secrets(server):
    red, blue, green, host, spectator = seated(server, "Red", "Blue", "Green", HOST, SPECTATOR)
    red.act("done")

    def everything(client):
        names = [piece["name"] for piece in client.state()["view"]["pieces"]] + ["Poisoner1"]
        answers = [client.post("state"), client.post("pieces", names=names)]
        answers += [client.post("position", at=at) for at in (0, 1, 2, 3, 999)]
        return [answer.raise_for_status().text for answer in answers]

    before = [everything(client) for client in (green, host, spectator)]
    blue.act("plot 70002")
    assert [everything(client) for client in (green, host, spectator)] == before, "even that Blue has acted is secret"
    red.act("pass")
    green.act("pass")
    for client in (red, green, host, spectator):
        assert not re.search("70002|Poisoner", "".join(everything(client)))
    assert {"70002", "Poisoner"} == set(re.findall("70002|Poisoner", "".join(everything(blue))))
    assert server.table.seating.key("Blue") not in "".join(everything(red))


@pytest.mark.parametrize("call", ["state", "map", "position", "steps", "previews", "pieces", "act", "undo"])
def test_a_link_speaks_only_for_its_own_seat(server, call):
    fields = {"seat": "Red", "begun": ["walk"], "actions": ["done"], "names": [], "action": "done"}
    fields["stamp"] = seated(server, "Red")[0].state()["stamp"]
    for client in seated(server, "Blue", HOST, SPECTATOR):
        assert client.post(call, **fields).status_code == 403
    assert Client(f"{server.origin}/#{'x' * 22}").post(call, **fields).status_code == 401
    assert saved(server) == []


def test_only_the_host_saves_loads_and_seats_bots(server):
    for client in seated(server, "Red", SPECTATOR):
        assert {client.post(call).status_code for call in ("save", "load", "new", "bot")} == {403}
    (host,) = seated(server, HOST)
    assert host.post("bot", player="Red", bot="os:getcwd").status_code == 400


def test_it_listens_on_loopback_and_checks_host_and_origin(server):
    (red,) = seated(server, "Red")
    assert server.listener.getsockname()[0] == "127.0.0.1"
    assert red.post("state", headers={"Origin": red.origin}).status_code == 200
    assert red.post("state", headers={"Host": "localhost:9000"}).status_code == 200
    for headers in ({"Host": "other.example"}, {"Origin": "http://other.example"}, {"Origin": "null"}):
        assert red.post("act", headers=headers, action="done", stamp=red.state()["stamp"]).status_code == 403
    assert saved(server) == []
    with httpx.Client(base_url=red.origin, trust_env=False) as browser:
        assert "default-src 'self'" in browser.get("/").headers["content-security-policy"]
        assert browser.get("/game.json").status_code == browser.get("/..%2Fapp.py").status_code == 404


@pytest.mark.parametrize(
    ("host", "status"), [("192.0.2.7:8765", 200), ("[2001:db8::1]", 200), ("Club:80", 200), ("other.example", 403)]
)
def test_a_table_open_to_others_answers_to_addresses_and_its_own_name(host, status):
    guard = Guard(PlainTextResponse("in"), ["club"], any_address=True)

    async def visit():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(guard)) as client:
            return await client.get("http://localhost/", headers={"Host": host})

    assert asyncio.run(visit()).status_code == status


def test_a_bot_that_fails_stops_until_the_host_takes_its_seat(plotters, tmp_path, monkeypatch):
    (tmp_path / "broken_bot.py").write_text("class Bot:\n    def choose(self, game, player): return 1 / 0\n")
    monkeypatch.syspath_prepend(tmp_path)
    with serving(Game(plotters), tmp_path, bots={"Red": "broken_bot:Bot"}) as server:
        host, spectator = seated(server, HOST, SPECTATOR)
        assert "division" in until(lambda: host.state()["troubles"])[0]["details"]
        (trouble,) = spectator.state()["troubles"]
        assert (trouble["title"], trouble["details"]) == ("The bot playing Red has stopped", "")
        host.post("bot", player="Red", bot=None)
        assert Client(server.link(HOST), "Red").act("done").json()["troubles"] == []


def test_bad_requests_get_a_reason_and_the_game_goes_on(server):
    (red,) = seated(server, "Red")
    for content in (b"", b"[1]", b"\xff", b"[" * 60_000, b'{"seat": 3}', b'{"seat": "Red"}', b'{"seat": "\\ud800"}'):
        answer = red.post("act", content=content)
        assert (answer.status_code, "request" in answer.json()["error"]) == (400, True)
    assert red.post("act", content=b" " * 70_000).status_code == 413
    assert red.post("act", content=iter([b" " * 40_000] * 2)).status_code == 413
    assert red.post("steps", begun=["walk"] * 500).status_code == 400
    assert "too far" in red.act("walk Walker1 E1").json()["reasons"][0]["label"]
    assert red.act("done").status_code == 200


def test_a_waiting_request_hears_of_a_move_and_gets_only_new_events(server):
    red, blue = seated(server, "Red", "Blue")
    old = blue.state()
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(blue.post, "state", version=old["version"], log=old["log"]["mark"])
        red.act("walk Walker1 A2")
        log = waiting.result().json()["log"]
    assert log["from"] == len(old["log"]["events"]) > 0
    assert [event["line"] for event in log["events"]] == ["Red: walk Walker1 A2 (from A1)", ""]
    red.post("undo", stamp=red.state()["stamp"])
    red.act("walk Walker1 B1")
    after_undo = blue.post("state", log=log["mark"]).json()["log"]
    assert after_undo["from"] == log["from"]
    assert [event["line"] for event in after_undo["events"]] == ["Red: walk Walker1 B1 (from A1)", ""]
    assert blue.post("state", log="3-of-some-other-game").json()["log"]["from"] == 0


@pytest.mark.parametrize("name", ["two_towers", "river_crossing", "plotters"])
def test_a_log_that_is_kept_up_by_patches_equals_one_made_afresh(name, plotters):
    game, chance = Game(plotters if name == "plotters" else shipped(name), 1), random.Random(1)
    logs = {seat: SeatLog(game, seat) for seat in (None, *game.players)}
    pages = dict.fromkeys(logs, ([], ""))
    for _ in range(80):
        if game.over:
            break
        seat = game.to_act[0]
        if game.can_undo(seat) and chance.random() < 0.4:
            game.undo(seat)
        else:
            game.apply(seat, make_bot("random", chance.randrange(999)).choose(game, seat))
        for viewer, log in logs.items():
            log.update()
            if chance.random() < 0.5:
                lines, mark = pages[viewer]
                patch = log.since(mark)
                lines = lines[: patch["from"]] + [event["line"] for event in patch["events"]]
                assert lines == log_lines(game.events(viewer))
                pages[viewer] = lines, patch["mark"]


def test_loading_or_starting_again_keeps_the_game_that_was_on_the_table(server, tmp_path):
    red, host = seated(server, "Red", HOST)
    start = host.post("save").content
    red.act("walk Walker1 A2")
    assert "cannot be loaded" in host.post("load", content=start[:-9]).json()["error"]
    assert saved(server) == ["walk Walker1 A2"]
    assert host.post("load", content=start).status_code == 200
    red.act("walk Walker1 B1")
    assert host.post("new").status_code == 200
    assert saved(server) == []
    kept = [Game.restore((tmp_path / f"game{number}.save.json").read_bytes()).history[0][1] for number in ("", "-2")]
    assert kept == ["walk Walker1 A2", "walk Walker1 B1"]


def test_a_save_that_fails_is_reported_until_it_works_again(plotters, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "saves"
    folder.mkdir()
    with serving(Game(plotters), folder) as server:
        red = Client(server.link(HOST), "Red")
        shutil.rmtree(folder)
        assert "kept in game.save.json" in red.act("walk Walker1 A2").json()["troubles"][0]["details"]
        assert len(Game.restore((tmp_path / "game.save.json").read_bytes()).history) == 1
        folder.mkdir()
        assert red.act("done").json()["troubles"] == []
        assert saved(server) == ["walk Walker1 A2", "done"]
        assert "is being played at the browser table" in scnc("play", folder / "game.json").output
    assert (os.listdir(), sorted(os.listdir(folder))) == (["saves"], ["game.json", "game.json.seats"])


def test_the_host_rolls_real_dice(tmp_path):
    dicing = program('scenario "Dice"\nplayers Red\nplay { roll 1d6 as die; end Over }\nending Over "It is over": draw')
    with serving(Game(dicing, dice="host"), tmp_path, private=True) as server:
        assert Client(server.link("Red"), "chance").post("state").status_code == 403
        host = Client(server.link(HOST), "chance")
        assert host.act("roll 4").json()["view"]["outcome"]["ending"] == "Over"
        host.post("new")
        assert host.state()["decision"]["prompt"] == "Roll 1d6"


def test_a_bot_that_enters_real_dice_rolls_them_fairly():
    text = """
    scenario "Dice"
    players Red
    var total: number
    play { repeat 30 times { roll 1d6 as die; add die to total }; end Over }
    advice position by total
    ending Over "Over": draw
    """
    game = Game(program(text), 1, dice="host")
    bot = bot_for(game, "chance", "greedy")
    while not game.over:
        game.apply("chance", bot.choose(game, "chance"))
    assert len(set(game.history)) == 6


def test_a_bot_can_be_the_referee(tmp_path):
    text = (
        'scenario "Umpired"\nplayers Red\nplay { ask referee to rule "Well?" { end Over } }\nending Over "Over": draw'
    )
    with serving(Game(program(text)), tmp_path, bots={"referee": "random"}) as server:
        assert until(lambda: Client(server.link(HOST)).state()["view"]["outcome"])["ending"] == "Over"


def test_the_timeline_follows_a_game_that_is_undone_and_played_otherwise(plotters):
    game = Game(plotters)
    timeline, seen = Timeline(game), []

    def walk(spaces):
        for space in spaces:
            game.apply("Red", f"walk Walker1 {space}")
            timeline.played("Red", f"walk Walker1 {space}")
            seen.append((len(game.events("Red")), game.view("Red")))
        assert [timeline.seen("Red", events).view("Red") for events, _ in seen] == [view for _, view in seen]

    walk(["A2", "A1"] * 20)
    for _ in range(30):
        game.undo("Red")
        timeline.undone()
        seen.pop()
    walk(["B1", "A1"] * 20)


@pytest.mark.parametrize(
    "content", ["", "[]", '{"keys": {"(host)": ""}}', '{"port": 99999}', '{"bots": {"Red": "os:getcwd"}}', "[" * 99_999]
)
def test_a_damaged_seating_file_is_passed_over(content, tmp_path):
    (tmp_path / "game.json.seats").write_text(content)
    assert Seating.read(tmp_path / "game.json") == Seating()


def test_old_keys_do_not_open_a_new_game_or_one_that_has_gone_private(plotters, tmp_path):
    game, save, shared = Game(plotters), tmp_path / "game.json", Seating()
    key = shared.key(HOST)
    shared.store(save)
    with SaveFile(game, tmp_path / "game.scn", save) as saves:
        assert saves.seating.key(HOST) != key
    save.write_text(game.save())
    with SaveFile(game, save) as saves:
        assert saves.seating.key(HOST) == key
        saves.seating.make_private()
        assert saves.seating.key(HOST) != key


def test_resuming_with_one_bot_keeps_the_others(tmp_path):
    (tmp_path / "plotters.scn").write_text(source(PLOTTERS))
    with command(tmp_path, "play", "plotters.scn", "--port", "0", "--bot", "Blue=random"):
        pass
    with command(tmp_path, "play", "plotters.save.json", "--port", "0", "--bot", "Green") as table:
        assert Client(table.links["Table"]).state()["bots"] == {"Blue": "random", "Green": "greedy"}


def test_a_table_that_cannot_open_says_why(tmp_path, tmp_path_factory):
    (file := tmp_path_factory.mktemp("source") / "plotters.scn").write_text(source(PLOTTERS))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for save, port, words in (("game", taken.getsockname()[1], "already in use"), ("no/game", 0, "Cannot save")):
            result = scnc("play", file, "--web", "--no-open", "--save", tmp_path / save, "--port", port)
            assert (result.exit_code, words in result.output) == (2, True)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name != "posix", reason="it sends Ctrl-C as a signal")
def test_a_killed_server_resumes_with_its_game_and_its_links(tmp_path):
    (tmp_path / "plotters.scn").write_text(source(PLOTTERS))
    with command(tmp_path, "play", "plotters.scn", "--private", "--port", "0", "--save", "ours.json") as first:
        red = Client(first.links["Red"], "Red")
        red.act("done")
        assert red.act("plot 70003").status_code == 200
    assert (tmp_path / "ours.json.seats").stat().st_mode & 0o077 == 0
    assert json.loads((tmp_path / "ours.json.seats").read_text())["private"]
    with command(tmp_path, "play", "ours.json") as resumed:
        assert resumed.links == first.links
        assert red.state()["view"]["orders"] == ["plot 70003"]
        resumed.process.send_signal(signal.SIGINT)
        assert (resumed.process.stdout.read(), resumed.process.wait()) == ("", 0)


def test_a_chapter_that_ends_in_the_browser_is_recorded_at_once_and_stays_ended(tmp_path):
    duel = 'scenario "Duel"\nplayers Red\nplay { ask Red to win { end Won } }\nending Won "Won": Red wins'
    (tmp_path / "duel.scn").write_text(source(duel))
    (tmp_path / "war.scn").write_text(source('campaign "War"\nplayers Red\nchapter One plays duel {}'))
    record = CampaignRecord.start(tmp_path / "war.scn", tmp_path / "club.json")
    with command(tmp_path, "campaign", "play", "club.json", "--port", "0") as table:
        red = Client(table.links["Table"], "Red")
        assert red.post("new").status_code == red.post("load", content=red.post("save").content).status_code == 409
        assert "<h1>Duel</h1>" in red.post("rulebook").json()["rules"]
        state = red.act("win").json()
        assert "is recorded" in state["notice"]["text"] and list(record.progress.results) == ["One"]
        assert state["undo"] is None and red.post("undo", stamp=state["stamp"]).status_code == 409
