"""`why_not` and `explain` answer in a shipped scenario's own words, and point at the lines that hold them."""

import functools

import pytest

from scnc.runtime import Game
from support import ROOT, program

POSITIONS = {
    "colossus": """
        place Warlock as Mage for Red at Halls.J2
        place Ogre as Beyond for Blue at Halls.J4
        place Ogre as Climber for Red at Halls.F8
        place Gorgon as Sentry at Halls.F9 with dormant
        place Centaur as Scout for Red at Halls.E3
        place Centaur as Quick for Red at Surface.W6
        place Ranger as Diver for Red at Surface.X6
        place Minotaur as Below for Blue at Halls.N5
        run wake(Gate, Blue)
        run wake(SouthGallery, Blue)
        run GuardsTurn for Blue
    """,
    "dragon_island": """
        place TheDragon at K9
        run rouse(TheDragon, Red)
        place Ogre as Foe for Blue at K8
        place Ogre as Own for Red at K7
        run Strike for Red
    """,
}


@functools.cache
def position(name):
    """The scenario, set up in the first way offered, and then with its position added."""
    text = f'scenario "A position"\nuse {name}\nplay {{{POSITIONS[name]}}}\n'
    game = Game(program(text, paths=[ROOT / "scenarios"]), seed=1)
    while game.choices(game.to_act[0])[0] in ("pick", "deploy"):
        game.apply(game.to_act[0], next(game.legal_actions(game.to_act[0])))
    return game


def assert_stands_in(reason, file):
    """The reason's words are in the declaration at its line."""
    assert reason.file.endswith(file)
    lines = next((ROOT / "scenarios").rglob(file)).read_text("utf-8").splitlines()
    assert f'"{reason.label}"' in " ".join(lines[reason.line - 1 : reason.line + 1])


@pytest.mark.parametrize(
    ("name", "player", "action", "words"),
    [
        ("colossus", "Blue", "move Gargoyle1 Halls.E4", "A guard never leaves its region"),
        ("colossus", "Blue", "move Gargoyle1 Halls.B5", "A guard must move to attack if it can"),
        ("colossus", "Blue", "done", "A guard must move to attack if it can"),
        ("dragon_island", "Red", "strike TheDragon Foe", "Your other characters must attack before the Dragon"),
    ],
)
def test_a_refusal_quotes_the_scenario(name, player, action, words):
    (reason,) = [reason for reason in position(name).why_not(player, action) if words in reason.label]
    assert_stands_in(reason, f"{name}.scn")


def reasons_in(explanation):
    for step in explanation.steps:
        yield step.reason
        for part in step.parts:
            yield from reasons_in(part)


@pytest.mark.parametrize(
    ("question", "value", "words", "file", "ruling"),
    [
        ("strike_need(Climber, Sentry)", 6, "A foreigner striking up a ledge", "caves.scn", False),
        ("strike_need(Sentry, Climber)", 2, "A native striking down a ledge", "caves.scn", False),
        ("rangestrike_need(Diver, Below)", 5, "The target is three hexes away", "titan.scn", False),
        ("range(Surface.X6, Halls.N5)", 3, "up or down the pit is as at three hexes", "caves.scn", True),
        ("may_rangestrike(Mage, Halls.J2, Beyond)", False, "stop even a magic missile", "caves.scn", True),
        ("contact(Below, Behemoth1)", False, "A dormant creature gives no contact", "neutrals.scn", True),
        ("fall_need(Quick)", 5, "The fall strikes with skill 3", "caves.scn", False),
    ],
)
def test_an_explanation_quotes_the_rules(question, value, words, file, ruling):
    explanation = position("colossus").explain("Red", question)
    assert explanation.value == value
    reason = next(reason for reason in reasons_in(explanation) if words in reason.label)
    assert_stands_in(reason, file)
    assert reason.ruling == ruling


def test_every_prompt_of_the_guards_turn_says_that_it_is_theirs():
    game, prompts = position("colossus").clone(), set()
    while len(prompts) < 3:
        player = game.to_act[0]
        prompts.add(game.decision(player).prompt)
        game.apply(player, next(game.legal_actions(player)))
    assert len(prompts) == 3 and all(prompt.startswith("The guards' turn: ") for prompt in prompts)
