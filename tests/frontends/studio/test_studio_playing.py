"""The table in the studio follows the text, survives a restart, and turns play into tests."""

import asyncio
import base64
import json

import pytest

from scnc.compiler.tools.building import build
from scnc.frontends.studio.calls import Refusal
from scnc.frontends.studio.service import Service
from scnc.runtime import Game
from support import assert_tests_pass
from support.duel import DUEL
from support.studio import edited
from support.web import until

LAME = DUEL.replace("allowance = reach", "allowance = 0")


class Player:
    """A page with the duel open. Its service lives on one event loop, as the table's bots need."""

    def __init__(self, folder, runner):
        self.folder, self.runner, self.text = folder, runner, DUEL
        (folder / "duel.scn").write_text(DUEL)
        self.restart()

    def restart(self):
        self.service = Service(self.folder)

    def __call__(self, call, /, **fields):
        context = {"scenario": "duel.scn", "texts": {"duel.scn": self.text}}
        return json.loads(
            json.dumps(self.runner.run(self.service.call(call, json.loads(json.dumps(context | fields)))))
        )

    def follow(self, text=None):
        self.text = text or self.text
        return self("play.follow")

    def table(self, name, body=None, /, **fields):
        answer = self("play.table", name=name, body=base64.b64encode(body or json.dumps(fields).encode()).decode())
        assert answer["status"] == 200, answer
        return json.loads(answer["text"])

    def act(self, seat, action):
        self.table("act", seat=seat, stamp=self.table("state", seat=seat)["stamp"], action=action)

    def waits_for_the_bot(self):
        until(lambda: self.table("state")["view"]["waiting_for"] == ["Red"])

    @property
    def spaces(self):
        return [piece["space"] for piece in self.table("state")["view"]["pieces"]]


@pytest.fixture
def player(tmp_path):
    with asyncio.Runner() as runner:
        yield Player(tmp_path, runner)


@pytest.fixture
def stepped(player):
    player.follow()
    player.act("Red", "lunge Fencer2")
    player.act("Blue", "step Fencer2 B1")
    return player


def test_the_game_is_played_again_under_each_edit(stepped):
    followed = stepped.follow(DUEL.replace("add face to", "add face + 100 to").replace("> 9", "> 900"))
    assert followed["standing"]["actions"] == 2
    assert stepped.table("state")["view"]["pieces"][1]["attributes"]["wounds"] > 100


def test_the_rules_at_the_table_follow_too(stepped):
    stepped.follow(DUEL.replace("Night falls", "The sun sets"))
    assert "The sun sets" in stepped.table("rulebook")["rules"]


def test_a_broken_text_plays_on_with_the_last_good_rules_even_after_a_restart(stepped):
    stepped.restart()
    followed = stepped.follow(DUEL + "piece {")
    assert (followed["is_current"], followed["standing"]["actions"]) == (False, 2)
    stepped.act("Red", "lunge Fencer2")


def test_refused_play_returns_when_the_rules_allow_it_again(stepped):
    standing = stepped.follow(LAME)["standing"]
    assert (standing["actions"], stepped.spaces) == (1, ["A1", "C1"])
    assert "step Fencer2 B1" in standing["refusal"]
    stepped.restart()
    assert stepped.follow()["standing"] == standing
    assert stepped.follow(DUEL)["standing"] == standing | {"actions": 2, "refusal": None}
    assert stepped.spaces == ["A1", "B1"]


def test_playing_on_sets_the_refused_play_aside(stepped):
    stepped.follow(LAME)
    stepped.act("Blue", "lunge Fencer1")
    assert stepped.follow(DUEL)["standing"]["refusal"] is None
    [game] = stepped("play.earlier")["games"]
    stepped("play.resume", game=game)
    assert stepped.spaces == ["A1", "B1"]
    [other] = stepped("play.earlier")["games"]
    assert other["steps"][-1] == ["Blue", "lunge Fencer1"]


def test_a_new_game_keeps_the_old_one_and_its_options(stepped):
    [reach] = stepped("play.offer")["options"]
    assert (reach["default"], reach["range"]) == ("1", [1, 3])
    with pytest.raises(Refusal, match="from 1 to 3"):
        stepped("play.begin", options={"reach": "4"})
    stepped("play.begin", options={"reach": "2"})
    stepped.act("Red", "step Fencer1 B1")
    stepped.table("new")
    assert stepped.table("state")["view"]["options"] == {"reach": 2}
    assert [len(game["steps"]) for game in stepped("play.earlier")["games"]] == [1, 2]
    stepped.follow(DUEL.replace("1..3", "1..1"))
    assert stepped.table("state")["view"]["options"] == {"reach": 1}


def test_a_loaded_save_takes_the_rules_of_the_text(stepped):
    game = Game(build(None, DUEL).require_program(), 5)
    game.apply("Red", "step Fencer1 B1")
    stepped.follow(DUEL.replace("Blue at C1", "Blue at A1"))
    stepped.table("load?name=old.json", game.save().encode())
    assert stepped.spaces == ["B1", "A1"]


def test_a_bot_answers_and_keeps_its_seat(player):
    player.follow()
    player.table("bot", player="Blue", bot="random")
    player.restart()
    player.follow()
    player.act("Red", "lunge Fencer2")
    player.waits_for_the_bot()
    assert player.follow()["standing"]["actions"] == 2


def test_a_bot_that_plays_on_from_a_refusal_leaves_the_reason(stepped):
    stepped.table("bot", player="Blue", bot="random")
    stepped.follow(LAME)
    stepped.waits_for_the_bot()
    [trouble] = stepped.table("state")["troubles"]
    assert "step Fencer2 B1" in trouble["details"] and stepped.follow()["standing"]["earlier"] == 1


def test_rules_that_cannot_set_up_leave_the_table_as_it_was(stepped):
    followed = stepped.follow(DUEL.replace("setup {", "setup {\n  add 1 / blows[Red] to blows[Blue]"))
    assert "duel.scn:" in followed["cause"] and followed["files"]["duel.scn"] == "duel.scn"
    assert stepped.spaces == ["A1", "B1"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("scn 1\npiece {", "no mistakes"),
        ('scn 1\nrules "Mine"', "by themselves"),
        ("scn 1\nplayers Red", "Add Victory"),
    ],
)
def test_what_cannot_be_played_says_why(player, text, cause):
    followed = player.follow(text)
    assert followed["standing"] is None and cause in followed["cause"]


@pytest.mark.parametrize(
    "damage", [b"", b"[]", b'{"now": {"seed": "x"}}', b'{"now": {"seed": 1}, "bots": {"Red": "a:B"}, "earlier": []}']
)
def test_a_damaged_record_gives_a_new_game(stepped, damage):
    [record] = (stepped.folder / ".scnc-studio/games").iterdir()
    record.write_bytes(damage)
    stepped.restart()
    assert stepped.follow()["standing"]["actions"] == 0
    assert stepped.table("state")["bots"] == {}


def test_play_becomes_a_test_at_the_end_of_the_text(stepped):
    made = stepped("play.record", since=0)
    text = edited(stepped.text, [made["edit"]])
    assert assert_tests_pass(build(None, text, with_tests=True)) == 1
    assert 'test "Named" {' in edited(text, [made["title"] | {"text": "Named"}])


def test_it_goes_to_a_companion_that_is_not_open(stepped):
    (stepped.folder / "duel.test.scn").write_bytes(b"scn 1\r\n# Mine")
    made = stepped("play.record", since=1)
    assert made["edit"]["file"] == made["title"]["file"] == "duel.test.scn"
    assert edited("scn 1\n# Mine", [made["edit"]]).startswith('scn 1\n# Mine\n\ntest "Play up to Blue')


def test_no_test_is_made_of_a_broken_text(stepped):
    stepped.text += "piece {"
    with pytest.raises(Refusal, match="Mend those first"):
        stepped("play.record", since=0)


def test_games_follow_a_renamed_scenario(player):
    player.follow()
    player("play.resume", game={"seed": "123456"})
    for verb in ("rename", "renamed"):
        player(f"files.{verb}", name="duel.scn", to="feud.scn")
    assert player("play.follow", scenario="feud.scn")["standing"]["seed"] == "123456"
    assert player.follow()["standing"]["seed"] != "123456"
