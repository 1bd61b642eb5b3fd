"""A game built from random rule sets and settings is refused in clear words, or checks clean and plays to its end."""

import random

import pytest

from scnc.compiler.pipeline import build
from scnc.frontends.authoring.shelf import shelf
from scnc.playtest.bots import random_action
from scnc.runtime import Game

MOST_DECISIONS = 3000
MOVEMENT, COMBAT = ["hex_movement"] * 3 + ["area_movement"], ["odds_combat", "odds_combat", "dice_combat"]
# A game's length and its hands are kept small, so that it ends soon and the deck below is enough.
FIXED = {"turns": "3", "cards_in_hand": "2", "exit_area": "Rear"}

HEXES = """
board Map hex flat numbered {
  fill Clear 6 by 5
  terrain Woods at 0302, 0404
  terrain Town at 0303
  terrain Lake at 0305
  terrain Marsh at 0401
  side River between 0301..0305 and 0401..0405
  side Road along 0103, 0203, 0303, 0403, 0503, 0603
  side Bridge along 0303, 0403
  RAILWAY
  zone Front = 0201..0204
  zone Line = 0501..0504
  zone Rear = 0601..0605
  zone Base = 0101..0105
  region Prize = 0303
}
"""
AREAS = """
board Map boxes {
  box A1x at 0, 0; box A2x at 1, 0; box A3x at 1, 1; box A4x at 1, 2; box A5x at 2, 1
  box A6x at 3, 0; box A7x at 3, 1; box A8x at 3, 2; box A9x at 4, 0
  link Border: A1x <-> A2x, A3x, A4x <-> A5x <-> A6x, A7x, A8x <-> A9x
  link Rough: A2x <-> A6x
  zone Front = A2x, A3x, A4x
  zone Line = A6x, A7x, A8x
  zone Rear = A9x
  zone Base = A1x
  region Prize = A5x
}
"""
# What a scenario gives each rule set that asks for something.
NEEDS = {
    "victory": "extend Objectives {\n | place | points |\n | Prize | 2 |\n}",
    "weather": "extend calendar {\n | turn | weather |\n | 2 | Mud |\n | 3 | Night |\n}",
    "command_cards": 'extend Card {\n card Advance x4 "Three" with orders = 3\n card Probe x4 "One" with orders = 1\n}',
    "chit_pull": "extend Chit {\n | kind |\n | Left |\n | Right |\n}",
}


def setting_line(rules, chance):
    chosen = []
    for setting in rules.settings:
        low, dots, high = setting.allowed.partition("..")
        if setting.name in FIXED:
            chosen.append(f"{setting.name} = {FIXED[setting.name]}")
        elif chance.random() < 0.5:
            continue
        elif dots:
            near = range(max(int(low), int(setting.default) - 2), min(int(high), int(setting.default) + 2) + 1)
            chosen.append(f"{setting.name} = {chance.choice(near)}")
        else:
            values = ["Red", "Blue", "nobody"] if setting.allowed == "Player" else setting.allowed.split(", ")
            chosen.append(f"{setting.name} = {chance.choice(values)}")
    return f"use {rules.name} with {', '.join(chosen)}" if chosen else f"use {rules.name}"


def with_what_they_bring(names, by_name):
    return set(names).union(*(with_what_they_bring(by_name[name].uses, by_name) for name in names))


def forces(in_use):
    extra = {"range": ("1", "2"), "formation": ("Left", "Right")}
    given = {name for rules in shelf() if rules.name in in_use for name, _ in rules.attributes}
    extra = {name: values for name, values in extra.items() if name in given}
    rows = [["unit", "side", "attack", "movement", *extra, "starts"]]
    for side, area in (("Red", "Front"), ("Blue", "Line")):
        late = ["turn 2"] if "reinforcements" in in_use else []
        for number, start in enumerate([area, area, f"{area}, reduced", *late]):
            cells = (values[number % 2] for values in extra.values())
            rows.append([f'"{side} {number + 1}"', side, f"{4 + number} then 2", "3", *cells, start])
    return "extend Unit {\n" + "".join(f"  | {' | '.join(row)} |\n" for row in rows) + "}"


def scenario(seed):
    chance, by_name = random.Random(seed), {rules.name: rules for rules in shelf() if rules.name != "classic"}
    names = [chance.choice(MOVEMENT), "victory"]
    names.append("block_battles" if names[0] == "area_movement" and chance.random() < 0.6 else chance.choice(COMBAT))
    names += chance.sample(sorted(by_name), chance.randint(1, 5))
    in_use = with_what_they_bring(names, by_name)
    railway = "side Railway along 0102, 0202, 0302, 0402, 0502, 0602" if "railways" in in_use else ""
    board = AREAS if "area_movement" in in_use else HEXES.replace("RAILWAY", railway)
    lines = ["scn 1", 'scenario "Any choice"', *(setting_line(by_name[name], chance) for name in sorted(in_use))]
    lines += ["players Red, Blue", board, forces(in_use), *(text for name, text in NEEDS.items() if name in in_use)]
    lines.append('replace home "Each side has its own edge" = if player == Red then Base else Rear')
    return "\n".join(lines) + "\n"


def play_out(program, seed):
    game, chance = Game(program, seed), random.Random(seed)
    for _ in range(MOST_DECISIONS):
        if game.over:
            return
        seat = chance.choice(game.to_act)
        action = random_action(game, seat, chance)
        if chance.random() < 0.6:  # The shelf's advice brings the sides together, and is itself put to the test.
            action, _ = max(game.advised(seat), key=lambda pair: pair[1] or 0)
        game.view(seat)
        game.apply(seat, action)
    raise AssertionError("the game did not end")


def verdict(seed):
    text = scenario(seed)
    compilation = build(None, text)
    codes = {problem.code for problem in compilation.diagnostics}
    is_at_a_use_line = all(
        problem.span.source.line(problem.line).startswith("use ") for problem in compilation.diagnostics
    )
    if compilation.program is None and is_at_a_use_line and codes <= {"rules-reject", "rules-warn", "secret-leak"}:
        return "refused"
    assert not codes - {"rules-warn"}, "\n".join([text, *map(str, compilation.diagnostics)])
    play_out(compilation.program, seed)
    return "warned" if codes else "played"


@pytest.mark.parametrize("first", [0, *(pytest.param(first, marks=pytest.mark.slow) for first in range(6, 72, 6))])
def test_a_choice_is_refused_clearly_or_plays(first):
    assert "played" in [verdict(seed) for seed in range(first, first + 6)]
