"""Any stretch of any game becomes a test that passes, loses none of its expectations, and can fail."""

import functools
import random
import re

import pytest

from scnc.compiler.tools.building import build
from scnc.dsl.formatter import format_source
from scnc.dsl.source import Source
from scnc.playtest.bots import random_action
from scnc.playtest.recording.blocks import Unrecordable, recorded
from scnc.playtest.recording.script import Attempt, script
from scnc.playtest.scenario_tests import run_tests
from scnc.runtime import Game
from support import PLAYABLE, ROOT, diagnostics, slow_except
from support.duel import DUEL
from support.generated.card_games import GAMES
from support.generated.scenarios import scenario
from support.generated.secret_scenarios import secret_scenario, ways_of
from support.generated.word_scenarios import word_scenario

GENERATED = {
    **GAMES,
    "every instruction": scenario(0),
    **{f"words {seed}": word_scenario(seed) for seed in range(3)},
    **{f"secrets {seed}": secret_scenario(ways_of(seed)) for seed in range(0, 60, 15)},
}


def trial(path, changes):
    on_disk = tuple(file.read_bytes() for file in path.parent.glob(f"{path.stem}.*"))
    return _compiled(path, tuple(changes.items()), on_disk)


@functools.lru_cache(maxsize=1)
def _compiled(path, changes, _on_disk):
    return build(path, paths=[ROOT / "tests/support/generated"], with_tests=True, analyse=False, unsaved=dict(changes))


def written(folder, text=DUEL):
    path = folder / "game.scn"
    path.write_text(text if text.startswith("scn") else f"scn 1\n{text}")
    return path


def played(path, actions, **how):
    game = Game(build(path, analyse=False).require_program(), **how)
    for seat, action in actions:
        game.apply(seat, action)
    return game


def record(path, game, since=0, attempts=()):
    model = build(path, paths=[ROOT / "tests/support/generated"], with_tests=True, runnable=False).model
    return recorded(game, since, model, functools.partial(trial, path), attempts)


def verdict(path, test, change=lambda text: text):
    """Of the test as it is handed over, by the runner of `scnc test`."""
    compilation = trial(path, {test.file: test.file.read_text("utf-8") + change(test.addition)})
    [result] = (one for one in run_tests(compilation, test.title) if one.name == test.title)
    return result


def check_a_random_stretch(path, seed, decisions):
    compilation = build(path, paths=[ROOT / "tests/support/generated"], analyse=False)
    chance = random.Random(seed)
    game = Game(compilation.require_program(), chance.randrange(2**48))
    while not game.over and len(game.history) < decisions:
        seat = chance.choice(game.to_act)
        game.apply(seat, random_action(game, seat, chance))
    since = chance.choice([0, chance.randrange(len(game.history))])
    test = record(path, game, since)
    assert verdict(path, test).failure is None
    guesses = [line.text for line in script(game, compilation.model, since) if line.is_guess]
    assert [guess for guess in guesses if f"  {guess}\n" not in test.addition] == []
    block = f"scn 1\n\n{test.addition.lstrip()}"
    assert format_source(Source("", block)) == block
    return test


@pytest.mark.parametrize("name", slow_except(list(GENERATED), "hands", "sealed cards", "blocks", "secrets 0"))
def test_a_stretch_of_a_generated_game_passes(name, tmp_path):
    check_a_random_stretch(written(tmp_path, GENERATED[name]), name, 30)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["border_lords", "winter_road"])
def test_a_stretch_of_a_shipped_game_passes(name):
    [path] = (path for path in PLAYABLE if path.stem == name)
    test = check_a_random_stretch(path, name, 50)
    assert test.file.name == f"{name}.test.scn"
    assert test.addition.count("expect") > 3


def test_it_reads_like_one_that_a_designer_wrote(tmp_path):
    path = written(tmp_path)
    actions = [("Red", "step Fencer1 B1"), ("Blue", "lunge Fencer1")]
    test = record(path, played(path, actions, seed=3, options={"reach": 2}))
    assert (test.file, test.title) == (path, "Play up to Blue's lunge Fencer1")
    assert test.addition == """
test "Play up to Blue's lunge Fencer1" {
  option reach = 2
  # Red: Bout
  do Red: step Fencer1 B1
  expect Fencer1 == B1

  # Blue: Bout
  dice 4
  do Blue: lunge Fencer1
  expect Fencer1.wounds == 4
  expect blows[Blue] == 1
  expect waiting for Red
}
"""  # fmt: skip
    assert "Fencer1.wounds is 5" in verdict(path, test, lambda text: text.replace("dice 4", "dice 5")).failure.help


def test_nothing_is_expected_of_the_play_before_the_stretch(tmp_path):
    path = written(tmp_path)
    game = played(path, [], seed=1)
    while not game.over:
        game.apply(game.to_act[0], "lunge Fencer2" if game.to_act == ("Red",) else "lunge Fencer1")
    before, stretch = record(path, game, len(game.history) - 1).addition.split("# From there")
    assert "dice" in before and "expect" not in before
    assert re.search(r"expect Fencer\d is gone\n.*expect ending Felled\n  expect winners", stretch, re.DOTALL)


def test_dice_that_the_host_rolled_stay_the_hosts(tmp_path):
    path = written(tmp_path)
    test = record(path, played(path, [("Red", "lunge Fencer2"), ("chance", "roll 6")], dice="host"))
    assert "do Red: lunge Fencer2\n  do chance: roll 6\n" in test.addition
    assert verdict(path, test).passed


def test_the_seed_is_what_deals_the_same_cards(tmp_path):
    path = written(tmp_path, GAMES["cards that give orders"])
    test = check_a_random_stretch(path, 1, 20)
    assert not verdict(path, test, lambda text: re.sub(r"seed \d+", "seed 1", text)).passed


def test_a_seed_comes_before_play():
    [problem] = diagnostics('players Red\ntest "Late" {\n  expect 1 == 1\n  seed 4\n}\n')
    assert problem.code == "misplaced"


def test_a_companion_file_takes_it_under_a_title_of_its_own(tmp_path):
    path = written(tmp_path)
    companion = tmp_path / "game.test.scn"
    companion.write_text("scn 1")
    game = played(path, [("Red", "step Fencer1 B1")])
    first = record(path, game)
    companion.write_text("scn 1" + first.addition)
    second = record(path, game)
    assert (first.file, second.file, second.title) == (companion, companion, f"{first.title} (2)")
    assert verdict(path, second).passed


def test_a_companion_that_changes_the_rules_is_named_as_the_cause(tmp_path):
    path = written(tmp_path)
    (tmp_path / "game.test.scn").write_text('scn 1\nforbid step "Nobody steps" if yes\n')
    with pytest.raises(Unrecordable, match="Nobody steps"):
        record(path, played(path, [("Red", "step Fencer1 B1")]))


def test_there_must_be_some_play(tmp_path):
    path = written(tmp_path)
    with pytest.raises(Unrecordable, match="Play an action"):
        record(path, played(path, []))


def test_a_refusal_is_expected_where_it_was_met(tmp_path):
    rule = 'forbid step "Nobody \\"retires\\"" if space == A1\n'
    path = written(tmp_path, DUEL + rule)
    game = played(path, [("Red", "step Fencer1 B1"), ("Blue", "lunge Fencer1")], seed=3)
    back, allowed, typed = (Attempt(2, "Red", one) for one in ("step Fencer1 A1", "lunge Fencer2", 'step "} # x'))
    early = Attempt(0, "Red", "lunge Fencer1")
    test = record(path, game, attempts=[early, back, back, allowed, typed])
    steps = re.findall(r"(?m)^  ((?:do|refuse) \w+: [\w ]+?)(?: because.*)?$", test.addition)
    assert [step.partition(" ")[0] for step in steps] == ["refuse", "do", "do", "refuse"]
    assert 'refuse Red: step Fencer1 A1 because "Nobody \\"retires\\""' in test.addition
    assert test.title == "Red may not step Fencer1 A1" and verdict(path, test).passed

    alone = record(path, game, since=2, attempts=[early, back])
    assert (alone.title, alone.addition.count("refuse")) == (test.title, 1)
    path.write_text(DUEL)
    assert "should have been refused" in verdict(path, alone).failure.message
