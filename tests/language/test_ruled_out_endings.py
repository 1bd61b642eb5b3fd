"""An ending that a game's settings rule out is left out of the game."""

import pytest

from scnc.compiler.pipeline import build
from scnc.runtime import Game
from support import diagnostics, program, scnc, source

RULES = """
    setting limit: number = 0 in 0..9 "The score that wins"
    setting judge: Player = nobody "Who wins at dusk"
    setting goals: list of Space = [] "Where to go"
    players Red, Blue
    board Map hex flat { fill Open 2 by 2 }
    action score { only 9 times per game; award 1 to actor }
    phase Day { allow Red to score }
    play { run Day; end Dusk }
"""
DUSK = 'ending Dusk "Night falls": draw\n'


def game(ending, rules=RULES):
    lines = [line.strip() for line in rules.splitlines()]
    return "\n".join(['scenario "A day"', *lines, f'ending Early "It ends early" {ending}', DUSK])


def endings(compiled):
    return [ending["name"] for ending in compiled.describe()["endings"]]


@pytest.mark.parametrize(
    "ending",
    [
        "if limit > 0: Red wins",
        "if points[Red] >= limit and limit != 0: Red wins",
        "if points[Red] > 1 unless limit == 0: Red wins",
        "if limit > 0 or judge == Red: Red wins",
        "if any(goals): Red wins",
        "if any(player == Red and limit > 0 for player in players): Red wins",
        "for player in players where points[player] >= limit and limit > 0: player wins",
        "for goal in goals: Red wins",
        "when Day ends if judge != nobody: judge wins",
        "when Day ends for player in players where limit > 0: player wins",
    ],
)
def test_it_is_left_out_and_the_next_takes_its_place(ending):
    compilation = build(None, source(game(ending)))
    assert [str(problem) for problem in compilation.diagnostics] == []
    compiled = compilation.require_program()
    assert endings(compiled) == ["Dusk"]
    played = Game(compiled, seed=1)
    played.apply("Red", "done")
    assert played.outcome.ending == "Dusk"


@pytest.mark.parametrize(
    "ending",
    [
        "if limit == 0 and points[Red] > 1: Red wins",
        "if limit > 0 or points[Red] > 1: Red wins",
        "if no(goals) and points[Red] > 1: Red wins",
        "when Day ends if judge == nobody: Red wins",
    ],
)
def test_one_that_play_decides_stays(ending):
    assert endings(program(game(ending))) == ["Early", "Dusk"]


def test_one_that_an_option_decides_stays():
    assert "Early" in endings(program(game("if limit > 0: Red wins", RULES.replace("setting limit", "option limit"))))


def test_one_that_an_end_line_leads_to_stays():
    assert "Early" in endings(program(game("if limit > 0: Red wins") + "when score is done { end Early }"))


def test_one_that_is_false_with_no_setting_to_blame_is_still_warned_of():
    assert "dead-ending" in [problem.code for problem in build(None, source(game("if 1 > 2: Red wins"))).diagnostics]


def test_its_mistakes_are_still_found():
    assert [problem.code for problem in diagnostics(game("if limit > 0: Green wins"))] == ["unknown-name"]


def test_the_tools_say_nothing_of_it(tmp_path):
    path, book = tmp_path / "game.scn", tmp_path / "book.html"
    lines = ['scenario "A day"', "use victory with turns = 1, ties_go_to = Blue", "players Red, Blue"]
    lines += ["board Map hex flat { fill Open 2 by 2 }", 'waive "a decisive victory" if turn == 1']
    path.write_text(source("\n".join(lines)), "utf-8")
    explored = scnc("explore", path)
    assert scnc("rulebook", path, "-o", book).exit_code == explored.exit_code == 0
    assert "OnPoints" in explored.output and "the player who is ahead wins" in book.read_text("utf-8")
    for words in ("SuddenDeath", "Decisive", "Marginal", "Tied", "is ahead with a score", "marginal victory"):
        assert words not in explored.output + book.read_text("utf-8")
