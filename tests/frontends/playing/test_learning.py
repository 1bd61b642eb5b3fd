"""What the table and the terminal tell a newcomer."""

import asyncio
import json

from scnc.compiler.pipeline import build
from scnc.frontends.playing.sitting.seating import HOST, SPECTATOR
from scnc.frontends.playing.web.keeping import MemoryKeeper
from scnc.frontends.playing.web.reloading import Reloader
from scnc.frontends.playing.web.service import TableService
from scnc.frontends.playing.web.table import BrowserTable
from scnc.frontends.printing.rulebook.screen import rules_on_screen
from scnc.runtime import Game
from support import program, scnc, source
from support.fords import BRAWL, ford
from support.web import PLOTTERS


class Table:
    """With no server. Each player has a link unless the screen is `shared`."""

    def __init__(self, game, shared=False):
        keeper = MemoryKeeper(game, "game.json")
        if not shared:
            keeper.seating.make_private()
        self.table, self.shared = BrowserTable(keeper), shared

    def call(self, name, seat, **fields):
        key = self.table.seating.key(HOST if self.shared else seat or SPECTATOR)
        answer = asyncio.run(TableService(self.table).answer(name, key, json.dumps({"seat": seat} | fields).encode()))
        assert answer.status == 200, answer.text
        return json.loads(answer.text)

    def act(self, seat, action):
        return self.call("act", seat, action=action, stamp=self.table.stamp(seat))

    def preview(self, seat, action):
        return self.call("previews", seat, actions=[action])["previews"][0]


def test_the_rules_follow_the_file_keep_a_briefing_secret_and_leave_with_their_game(tmp_path):
    file = tmp_path / "plotters.scn"
    file.write_text(source(PLOTTERS) + 'note "Mind the <b>bog</b>"\nsetup { tell Blue "The password is swordfish" }\n')
    table = Table(Game(build(file).require_program()))
    assert table.call("rulebook", None) == {}
    Reloader(table.table, file, (), rules_on_screen)
    for seat in (None, "Red"):
        book = json.dumps(table.call("rulebook", seat))
        assert "Mind the &lt;b&gt;bog" in book
        assert "swordfish" not in book
    table.table.take(Game(program(BRAWL)), "Another game")
    assert table.call("rulebook", None) == {}


def test_the_charts_have_the_combat_results_table_and_the_rules_no_word_of_previews():
    book = rules_on_screen(ford())
    assert "<th>3:1</th>" in book["charts"]
    assert "weigh" not in book["rules"].lower()
    assert "Appendix" not in book["rules"]


def test_handing_the_turn_over_is_final_unless_the_next_player_shares_the_screen():
    game = Game(program(BRAWL))
    assert Table(game).preview("Red", "punch")["warning"] == "This cannot be undone once Blue has acted."
    shared = Table(game, shared=True)
    assert shared.preview("Red", "punch")["warning"] == ""
    assert shared.preview("Red", "punch")["sequel"] == "Next: Strikeback, for Blue."
    shared.table.seat_bot("Blue", "random")
    assert shared.preview("Red", "punch")["warning"]


def test_a_phase_that_ended_by_itself_is_told_until_its_player_goes_on():
    table = Table(Game(ford().program, 1))
    table.act("Red", "march Guard1 B1")
    (skip,) = table.act("Red", "march Guard2 B3")["skips"][:1]
    assert (skip["words"], skip["may_surprise"]) == ("Movement has ended by itself", True)
    assert (skip["reasons"][0]["file"], skip["reasons"][0]["label"]) == (
        "rules/hex_movement.scn",
        "A unit moves only once a turn",
    )
    assert table.call("state", "Blue")["skips"] == []
    assert table.call("undo", "Red", stamp=table.table.stamp("Red"))["skips"] == []


def test_a_strikeback_is_logged_under_whoever_makes_it_and_a_count_goes_with_its_battle():
    table = Table(Game(program(BRAWL)))

    def headings():
        return [event["line"] for event in table.call("state", None)["log"]["events"] if event["kind"] == "phase"]

    assert table.act("Red", "punch")["tracks"] == {"round": 30}
    assert headings() == ["Strike (Red)", "Strikeback (Blue)"]
    after = table.act("Blue", "punch")
    assert headings() == ["Strike (Red)", "Strikeback (Blue)", "Rest (Red)"]
    assert (after["tracks"], after["view"]["variables"]["round"]) == ({}, 30)
    assert table.call("position", "Blue", at=2)["tracks"] == {"round": 30}


def test_a_heading_is_put_right_if_its_own_player_acts_after_all():
    table = Table(
        Game(program(BRAWL.replace("opponent(active) to punch", "opponent(active) to punch; allow active to wait")))
    )
    held = table.act("Red", "punch")["log"]
    table.act("Blue", "punch")
    news = table.call("state", "Red", log=held["mark"])["log"]
    assert held["events"][news["from"]]["line"] == "Strikeback (Blue)"
    assert news["events"][0]["line"] == "Strikeback (Red)"


def test_who_has_yet_to_hand_in_is_shown_unless_it_is_a_secret():
    def awaited(scenario):
        table = Table(Game(program(scenario)))
        table.act("Red", "done")
        table.act("Blue", "pass")
        return table.call("state", None)["yet_to_hand_in"]

    in_the_open = PLOTTERS.replace(" in secret }", " }")
    assert awaited(in_the_open) == ["Red", "Green"]
    assert awaited(in_the_open.replace("each player", "(one in players where code[one] == 0)")) is None
    assert awaited(PLOTTERS) is None
    assert awaited(in_the_open.replace("{ set code", "{ require code[actor] == 0; set code")) is None


def test_the_terminal_gives_the_same_help(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ford.json").write_text(ford().program.dumps())
    lines = ["march Guard1 B1", "march Guard2 C3", "preview attack C2 [Guard1 Guard2]"]
    shown = scnc("play", "ford.json", input="\n".join(lines) + "\n").output
    for words in (
        "done (ends Movement)",
        "Movement has ended by itself: A unit moves only once a turn",
        "done (ends Combat)",
        "14 against 4, 3:1, shifted to 2:1",
        "33% The defenders retreat",
        "This cannot be undone: dice are rolled.",
    ):
        assert words in shown


def test_a_block_that_is_turned_up_bears_its_kind_and_not_its_hidden_name():
    table = Table(Game(program(PLOTTERS.replace("allow Red to walk", "reveal Agent; allow Red to walk"))))
    (stack,) = (one for one in table.call("state", "Red")["stacks"] if one["pieces"] == ["Hidden1"])
    assert ">Poisoner<" in stack["markup"]
    assert "Hidden" not in stack["markup"]
