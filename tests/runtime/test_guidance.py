"""What a player is told before an action, and after one that skips a phase."""

import math

import pytest

from scnc.compiler.pipeline import build
from scnc.runtime import Game, guidance
from support import diagnostics, program, source
from support.fords import BRAWL, ford

ATTACK = "attack C2 [Guard1 Guard2]"
TRY = """
    players Red, Blue
    board Field hex flat {{ fill Open 2 by 1 }}
    secret var luck[player: Player]: number
    var score: number
    var tries: number
    action prepare(amount in 0..5) {{ set luck[actor] = amount }}
    action try {{ add 1 to tries; {} }}
    play {{ make Blue choose one of prepare in secret; allow Red to try; end Over }}
    ending Over "It is over": draw
"""


def before_the_attack(settings="", seed=1, more=""):
    game = Game(ford(settings, more).program, seed)
    for action in ("march Guard1 B1", "done"):
        game.apply("Red", action)
    return game


def tried(effects, luck=0, seed=1):
    game = Game(program(TRY.format(effects)), seed)
    game.apply("Blue", f"prepare {luck}")
    return guidance.foresee(game, "Red", "try")


def odds(foresight):
    return {chance.result[0] if chance.result else "": chance.probability for chance in foresight.chances}


@pytest.mark.parametrize("settings", ["", "declared_first"])
def test_an_attack_is_summed_up_with_the_chance_of_each_result(settings):
    game = before_the_attack(settings)
    saved, seen = game.save(), guidance.foresee(game, "Red", ATTACK)
    assert seen.summary == "14 against 4, 3:1, shifted to 2:1"
    assert seen.exact
    assert odds(seen) == pytest.approx(
        {
            "The attackers retreat": 1 / 6,
            "No result": 1 / 6,
            "The defenders retreat": 2 / 6,
            "Each side loses a step, and the defenders retreat": 1 / 6,
            "The defenders lose a step, and retreat": 1 / 6,
        }
    )
    assert seen.final == (None if settings else "dice")
    assert game.save() == saved
    assert not [event for event in game.apply("Red", ATTACK) if event.kind == "preview"]
    if settings:
        assert guidance.foresee(game, "Red", "fight C2").summary == seen.summary


@pytest.mark.parametrize(
    ("settings", "more", "summary"),
    [
        (
            "differential",
            'modify die_modifier by -1 "Rain"',
            "14 against 4, a difference of 10, shifted to 6, with -1 on the die",
        ),
        ("", 'modify strength_against by +22 "Guns"\n    modify shift by +1 "Air"', "36 against 4, 9:1, fought at 6:1"),
    ],
)
def test_the_summary_follows_the_settings_and_the_edge_of_the_table(settings, more, summary):
    assert guidance.foresee(before_the_attack(settings, more=more), "Red", ATTACK).summary == summary


def test_two_rolls_in_a_row_are_counted_together_and_silent_changes_are_told():
    seen = tried("roll 1d6 as mine; roll 1d6 as yours; if mine > yours { add 1 to score }")
    assert seen.exact
    assert odds(seen) == pytest.approx({"": 21 / 36, "score 1": 15 / 36})


def test_a_handful_of_dice_gets_its_binomial_chances():
    seen = tried('roll 12 dice as faces; say "{count(5..6 in faces)} hits"')
    expected = {f"{hits} hits": math.comb(12, hits) * 2 ** (12 - hits) / 3**12 for hits in range(13)}
    assert odds(seen) == pytest.approx(expected)
    assert list(odds(seen)) == list(expected)


def test_a_handful_whose_order_matters_is_estimated():
    seen = tried('roll 8 dice as faces; if faces[1] > faces[8] { say "Won" } else { say "Lost" }')
    assert not seen.exact
    assert odds(seen)["Won"] == pytest.approx(15 / 36, abs=0.08)


def test_a_first_line_that_is_always_said_is_not_taken_for_the_result():
    seen = tried('roll 3d6 as total; say "The dice fall"; if total == 18 { say "A miracle" }')
    assert {chance.result: chance.probability for chance in seen.chances} == pytest.approx(
        {("The dice fall",): 215 / 216, ("The dice fall", "A miracle"): 1 / 216}
    )


@pytest.mark.parametrize(
    "effects",
    [
        'roll 1d6 as die; if die + luck[Blue] > 5 { say "Won" } else { say "Lost" }',
        'if luck[Blue] > 2 { roll 1d6 as die; say "{die}" }',
        'roll 1 + luck[Blue] dice as faces; say "{sum(faces)}"',
        'preview "{luck[Blue]}"',
        "if luck[Blue] > 2 { end Over }",
        'roll 1d6 as die seen by Blue; tell Blue "{die}"',
    ],
)
def test_neither_a_secret_nor_the_coming_roll_shows(effects):
    seen = tried(effects, luck=0, seed=1)
    assert seen == tried(effects, luck=5, seed=2)
    assert not seen.chances
    assert not seen.summary


def test_a_players_own_secret_counts():
    assert odds(tried('roll 1d6 as die; if die + luck[Red] > 5 { say "Won" }')) == pytest.approx(
        {"": 5 / 6, "Won": 1 / 6}
    )


def test_a_throw_that_makes_a_rule_fail_gives_no_chances_and_no_error():
    seen = tried("roll 1d6 as die; set score = 6 / (die - 3)")
    assert (seen.final, seen.roll, seen.chances) == ("dice", "1d6", ())


def test_done_says_which_phase_it_ends_and_what_follows():
    game = Game(ford().program, 1)
    done = guidance.foresee(game, "Red", "done")
    assert (done.ends_phase, done.next_phase, done.next_players, done.final) == ("Movement", "Combat", ("Red",), None)
    assert guidance.foresee(game, "Red", "march Guard1 B1").ends_phase is None


def test_a_done_that_leaves_more_of_its_phase_does_not_claim_to_end_it():
    game = Game(program(BRAWL.replace("allow active to punch", "allow active to punch; allow active to wait")))
    assert guidance.foresee(game, "Red", "done").ends_phase is None


def test_a_phase_that_ends_by_itself_or_is_skipped_has_its_reason():
    game = Game(ford().program, 1)
    game.apply("Red", "march Guard1 A1")
    found = guidance.idle_phases(game, "Red", "march Guard2 A2")
    assert [(idle.player, idle.phase, idle.had_begun, idle.reasons[0].label) for idle in found] == [
        ("Red", "Movement", True, "A unit moves only once a turn"),
        ("Red", "Combat", False, "No attackers to choose: “An attacker must be your unit, next to the hex”"),
    ]
    assert guidance.idle_phases(game, "Red", "done") == []


def test_a_question_names_its_subject():
    game = Game(ford().program, dice="host")
    for seat, action in (("Red", "march Guard1 B1"), ("Red", "done"), ("Red", ATTACK), ("chance", "roll 3")):
        game.apply(seat, action)
    assert guidance.subjects(game, "Blue") == (["Guard3"], [])
    assert guidance.subjects(game, "Red") == ([], [])


def test_a_preview_gets_no_warning_for_never_running_in_play():
    effects = 'preview { if tries > 2 { preview "Again" } }; roll 1d6 as die; add die to score'
    text = source(TRY.format(effects))
    with_it, without = (
        build(None, one).diagnostics for one in (text, text.replace(effects.partition("; roll")[0] + ";", ""))
    )
    assert [one.code for one in with_it] == [one.code for one in without]


def test_only_a_plain_number_can_be_shown_during_something():
    (problem,) = diagnostics(BRAWL.replace("round: number shown", "round: number\n    var mood: flag shown"))
    assert problem.code == "misplaced"
