import pytest

from scnc.compiler.pipeline import build
from support import source

GAME = """
players Red, Blue
var score: number in 0..4
var rival: number
value top: number = sum(part for part in [1, 3])
action gain { add 1 to score }
action hinder { add 1 to rival }
phase Turn { allow Red to choose one of gain, hinder }
phase Reckoning { say "Time is up" }
play { repeat 5 times { run Turn }; run Reckoning }
"""


def problems(*tests, more=""):
    endings = (f'ending Level{n} "Level" when Reckoning ends if {test}: draw\n' for n, test in enumerate(tests))
    found = build(None, source(GAME + "".join(endings) + more), optimise=False).diagnostics
    return [(problem.severity, problem.message) for problem in found if problem.code == "no-ending-left"]


@pytest.mark.parametrize(
    ("tests", "missing"),
    [(("score > 2", "score < 2"), 2), (("score == top", "score in 2..top - 1", "score == 0"), 1), (("score != 0",), 0)],
)
def test_a_score_that_no_level_of_victory_covers_is_named(tests, missing):
    message = f"What happens if score is {missing} at the close of play? No ending covers it"
    assert problems(*tests) == [("warning", message)]


def test_a_tie_that_is_left_out_is_only_a_doubt():
    message = "Can score equal rival at the close of play? No ending covers it"
    assert problems("score > rival", "score < rival") == [("note", message)]


def test_levels_that_cover_every_score_are_not_reported():
    assert not problems("score == top", "score in 1..top - 1", "score == 0")
    assert not problems("score > rival", "score <= rival")
    assert not problems("score > 2", "score < 2", more='ending Early "Early" if score == 2: Red wins')
    assert not problems("score > 2", "score < 2", more='ending Rest "Rest": draw\nwhen Reckoning ends { end Rest }')
