"""What must hold of any game, tried by seeded random play on every shipped scenario."""

import hashlib
import itertools
import json
import os
import random
import subprocess
import sys

import pytest

from scnc.playtest.bots import random_action
from scnc.runtime import Game, IllegalAction, Program
from support import PLAYABLE, ROOT, shipped, slow_except

NAMES = [path.stem for path in PLAYABLE]
DECISIONS = 120


def walk(program, seed, decisions=DECISIONS, dice="seed"):
    """Each decision of a random game, with the seat and the action about to be taken."""
    game, chance = Game(program, seed=seed, dice=dice), random.Random(seed)
    for _ in range(decisions):
        if game.over:
            return
        seat = chance.choice(game.to_act)
        action = random_action(game, seat, chance)
        yield game, seat, action
        game.apply(seat, action)


def fingerprint(program, seed):
    digest = hashlib.sha256()
    for game, seat, action in walk(program, seed):
        digest.update(json.dumps([seat, action, game.choices(seat), game.view(seat)]).encode())
    return digest.hexdigest() + hashlib.sha256(game.save().encode()).hexdigest()


@pytest.mark.parametrize("name", slow_except(NAMES, "two_towers", "hedgerows"))
def test_every_offered_action_applies(name):
    chance = random.Random(0)
    for game, seat, action in walk(shipped(name), 1, 300):
        offered = list(itertools.islice(game.legal_actions(seat), 400))
        assert len(set(offered)) == len(offered) > 0
        assert [entry["name"] for entry in game.decision(seat).actions] == list(game.choices(seat))
        assert game.why_not(seat, action) == ()
        for listed in chance.sample(offered, min(4, len(offered))):
            twin = game.clone()
            twin.apply(seat, listed)
            assert twin.history[-1] == (seat, listed)
            place = chance.randrange(len(listed.words))
            assert listed.words[place] in game.choices(seat, " ".join(listed.words[:place]))


@pytest.mark.parametrize("name", slow_except(NAMES, "two_towers", "hedgerows"))
def test_a_refused_action_changes_nothing(name):
    chance, earlier, refusals = random.Random(0), ["done"], 0
    for game, seat, action in walk(shipped(name), 2):
        before = game.save()
        words = action.split()
        words[chance.randrange(len(words))] = chance.choice(chance.choice(earlier).split())
        for player, attempt in (
            (seat, " ".join(words)),
            (seat, chance.choice(earlier)),
            (chance.choice(game.players), action),
        ):
            if reasons := game.why_not(player, attempt):
                with pytest.raises(IllegalAction) as refusal:
                    game.apply(player, attempt)
                assert refusal.value.reasons == reasons
                refusals += 1
        assert game.save() == before
        earlier.append(action)
    assert refusals > 20


@pytest.mark.parametrize("dice", ["seed", "host"])
@pytest.mark.parametrize("name", slow_except(NAMES, "two_towers"))
def test_clones_and_restored_saves_continue_identically(name, dice):
    restored = clone = None
    for number, (game, seat, action) in enumerate(walk(shipped(name), 3, 80, dice)):
        text = game.save()
        if number:
            assert clone.save() == text
            assert restored.save() == text
            assert (restored.view(seat), restored.can_undo(seat)) == (game.view(seat), game.can_undo(seat))
        restored, clone = Game.restore(text), game.clone()
        assert restored.apply(seat, action) == clone.apply(seat, action)
        assert game.save() == text


@pytest.mark.parametrize("name", slow_except(NAMES, "two_towers", "hedgerows"))
def test_a_game_replays_from_its_history(name):
    *_, (game, _, _) = walk(shipped(name), 4)
    again = game.restarted()
    for seat, action in game.history:
        again.apply(seat, action)
    assert again.save() == game.save()


@pytest.mark.parametrize("name", slow_except(NAMES, "two_towers"))
def test_a_program_behaves_the_same_after_json(name):
    program = shipped(name)
    reloaded = Program.loads(program.dumps())
    assert reloaded.describe() == json.loads(json.dumps(program.describe()))
    assert fingerprint(reloaded, 5) == fingerprint(program, 5)


@pytest.mark.parametrize("name", slow_except(NAMES, "two_towers"))
def test_the_fast_rules_agree_with_the_explained_ones(name):
    stored = json.loads(shipped(name).dumps())
    assert any(function["fast"] for function in stored["functions"])
    for function in stored["functions"]:
        function["fast"] = None
    for movement in stored["movements"]:
        movement |= {"profile": None, "free_steps": True}
    for parameter in (parameter for action in stored["actions"] for parameter in action["parameters"]):
        parameter["search"] = None
    plain = Game(Program.loads(json.dumps(stored)), seed=6)
    for game, seat, action in walk(shipped(name), 6, 250):
        assert list(itertools.islice(plain.legal_actions(seat), 300)) == list(
            itertools.islice(game.legal_actions(seat), 300)
        )
        assert plain.apply(seat, action) == game.clone().apply(seat, action)


@pytest.mark.slow
def test_another_hash_seed_gives_the_same_programs_and_games():
    script = "import scenarios.test_every_scenario as t; print([t.fingerprint(t.shipped(name), 7) for name in t.NAMES])"
    other = "1" if os.environ.get("PYTHONHASHSEED") != "1" else "2"
    environment = os.environ | {"PYTHONHASHSEED": other}
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT / "tests", env=environment, capture_output=True, text=True
    )
    assert run.stdout.strip() == str([fingerprint(shipped(name), 7) for name in NAMES]), run.stderr
