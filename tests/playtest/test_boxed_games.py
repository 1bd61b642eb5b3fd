"""Bots, `simulate` and `explore` on games of cards, blocks, named units and places."""

import json

import pytest

from scnc.playtest.simulation.games import Match, play
from support import scnc
from support.boxed_games import BLOCKS, BOXED, CARDS, SEALED, boxed


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def changed(path, old, new, folder):
    text = path.read_text("utf-8")
    assert old in text
    (folder / path.name).write_text(text.replace(old, new), "utf-8")
    return path.name


@pytest.mark.parametrize("bot", ["random", "greedy", pytest.param("search", marks=pytest.mark.slow)])
@pytest.mark.parametrize("path", BOXED, ids=lambda path: path.stem)
def test_each_bot_finishes_a_game(path, bot):
    played, _ = play(Match(boxed(path), (bot, "random")), 1)
    assert played.failure is None and played.outcome.ending == "Over"


def test_the_triggers_that_keep_holders_are_in_no_report():
    assert json.loads(scnc("simulate", BLOCKS, "--games", 1, "--format", "json").stdout)["triggers"] == []
    explored = scnc("explore", BLOCKS, "--work", 100, "--format", "json")
    assert json.loads(explored.stdout)["triggers"] == []


def test_a_failed_action_is_told_by_its_titles(tmp_path):
    file = changed(
        SEALED, "for unit in defenders { reduce unit }", "award 1 / (1 - 1 * count(defenders)) to actor", tmp_path
    )
    for command in (("simulate", file, "--games", 4, "--bots", "random"), ("explore", file, "--work", 2500)):
        output = scnc(*command).output
        assert "does 'assault [" in output and "3rdArmoured" not in output and "1stFoot" not in output


def test_pieces_left_standing_are_called_by_their_titles():
    output = scnc("simulate", CARDS, "--games", 1, "--max-decisions", 1).output
    assert "Panzer platoon at G1" in output and "Panzer4" not in output
