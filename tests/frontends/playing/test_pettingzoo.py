"""The PettingZoo environment."""

import random
from pathlib import Path

import pytest

pytest.importorskip("pettingzoo", reason="the rl extra is not installed")

import numpy as np
from pettingzoo.test import api_test, seed_test

from scnc.compiler.pipeline import build
from scnc.frontends.pettingzoo import env
from scnc.runtime import Game
from support import PLAYABLE, program, shipped, slow_except
from support.boxed_games import BLOCKS, BOXED, CARDS, SEALED, boxed
from support.small_games import PLOTS, SKIRMISH

# PettingZoo's advice to number the agents, and to keep the mask out of the observation unless it knows the game.
pytestmark = pytest.mark.filterwarnings("ignore:We recommend agents", "ignore:Observation (is not a|space for each)")


def started(text, **settings):
    table = env(program(text), **settings)
    table.reset(seed=1)
    return table


def say(table, text):
    for word in text.split():
        table.step(np.int32({word: token for token, word in table.unwrapped.offered.items()}[word]))


@pytest.mark.parametrize("path", slow_except(PLAYABLE, "two_towers"), ids=lambda path: path.stem)
def test_shipped_scenarios_pass_pettingzoos_own_tests(path):
    api_test(env(shipped(path.stem)), num_cycles=150)
    seed_test(lambda: env(shipped(path.stem)), num_cycles=60)


@pytest.mark.parametrize("settings", [{}, {"max_decisions": 3}], ids=["ended", "cut off"])
def test_pettingzoos_own_tests_pass_through_the_end_of_a_game(settings):
    api_test(env(program(PLOTS), **settings), num_cycles=50)
    seed_test(lambda: env(program(PLOTS)))


@pytest.mark.parametrize("path", slow_except(PLAYABLE, "two_towers"), ids=lambda path: path.stem)
def test_the_mask_is_exactly_the_games_choices(path):
    table, chance, begun = env(shipped(path.stem)), random.Random(2), []
    table.reset(seed=2)
    inner = table.unwrapped
    for agent in table.agent_iter(200):
        observation, _, ended, _, info = table.last()
        if ended:
            break
        legal = np.flatnonzero(observation["action_mask"])
        assert sorted(inner.offered[token] for token in legal) == sorted(inner.game.choices(agent, " ".join(begun)))
        assert not info["overflow"]
        token, before = chance.choice(legal), len(inner.game.history)
        begun.append(inner.offered[token])
        table.step(token)
        begun = begun if len(inner.game.history) == before else []


def test_a_win_is_rewarded_and_the_game_is_that_of_the_seed():
    table, twin = started(SKIRMISH), Game(program(SKIRMISH), seed=1)
    while not twin.over:
        twin.apply("Red", "shoot Grendel")
        say(table, "shoot Grendel")
    assert table.rewards == {"Red": 1, "Blue": -1} and all(table.terminations.values())
    assert table.unwrapped.game.events(None) == twin.events(None)


def test_a_game_that_is_cut_off_has_no_reward():
    table = started(SKIRMISH, max_decisions=1)
    say(table, "tame")
    assert all(table.truncations.values()) and not any(table.terminations.values()) and not any(table.rewards.values())


def test_the_observation_holds_the_pieces_and_the_words_so_far():
    table = started(SKIRMISH)
    encoding = table.unwrapped.encoding
    say(table, "drain walk Knight1")
    parts = encoding.parts(table.observe("Red")["observation"])
    knight = dict(zip(encoding.piece_columns, parts["pieces"][0].astype(int), strict=True))
    words = [encoding.tokens[knight[column]] for column in ("token", "kind", "controller", "space", "facing")]
    assert words == ["piece#0", "Knight", "Red", "Top.A1", "SE"] and knight["chosen"] == knight["holds"] == 1
    assert [encoding.tokens[int(token)] for token in parts["prefix"][:3]] == ["walk", "piece#0", ""]
    assert ["#put", "Wood", "Top.A3"] in [[encoding.tokens[int(cell)] for cell in row[:3]] for row in parts["facts"]]


def test_another_players_secret_changes_nothing_in_an_observation():
    def observations(poison, agent):
        table, seen = started(PLOTS), []
        for word in ("brew", poison, "pass", "toast"):
            say(table, word)
            seen.append(np.concatenate(list(table.observe(agent).values())))
        return np.array(seen)

    assert np.array_equal(observations("Arsenic", "Bob"), observations("Hemlock", "Bob"))
    assert not np.array_equal(observations("Arsenic", "Ann"), observations("Hemlock", "Ann"))


def test_words_beyond_the_vocabulary_take_spare_tokens():
    table = started(SKIRMISH, max_pieces=1, max_number=0)
    assert table.infos["Red"]["overflow"]
    say(table, "divide 1 shoot Grendel")
    assert [str(action) for _, action in table.unwrapped.game.history] == ["divide 1", "shoot Grendel"]


def test_a_masked_token_is_refused_and_changes_nothing():
    table = started(SKIRMISH, render_mode="ansi")
    before = table.unwrapped.offered
    with pytest.raises(ValueError, match="action_mask"):
        table.step(0)
    assert table.unwrapped.offered == before and "Knight1 A1" in table.render()


@pytest.mark.parametrize("name", ["several_sets", "one_order_each", "turn_order"])
def test_agents_finish_games_of_sets_sealed_orders_and_activations(name):
    table = env(build(Path(__file__).parents[2] / "language" / f"{name}.scn", analyse=False).require_program())
    table.reset(seed=1)
    chance = random.Random(1)
    while offered := table.unwrapped.offered:
        table.step(chance.choice(list(offered)))
    assert table.unwrapped.game.over


@pytest.mark.parametrize("path", BOXED, ids=lambda path: path.stem)
def test_games_of_cards_blocks_and_named_units_pass_pettingzoos_own_tests(path):
    api_test(env(boxed(path)), num_cycles=100)
    seed_test(lambda: env(boxed(path)), num_cycles=40)


def seen(path, agent, said=""):
    """The encoding, the parts of an observation, and each piece's row by its kind."""
    table = env(boxed(path))
    table.reset(seed=1)
    say(table, said)
    encoding = table.unwrapped.encoding
    parts = encoding.parts(table.observe(agent)["observation"])
    rows = [dict(zip(encoding.piece_columns, row.astype(int), strict=True)) for row in parts["pieces"] if row[0]]
    return encoding, parts, {encoding.tokens[row["kind"]]: row for row in rows}


def test_the_observation_holds_ones_own_cards_and_the_sizes_of_piles():
    encoding, parts, rows = seen(CARDS, "Allies", "lead Hidden2")
    cards = {kind: row["heap"] for kind, row in rows.items() if row["heap"]}
    assert cards == {"ForcedMarch": 4, "GeneralAdvance": 4, "Probe": 2}
    assert parts["piles"].tolist() == [[4, 1, 0, 2, 3]] and parts["tracks"].tolist() == [[1, 6, 1, 0], [0, 4, 0, 0]]
    assert {"Soldier", "Flag"} <= set(encoding.tokens)


def test_the_observation_holds_steps_figures_and_what_is_spent():
    army = seen(SEALED, "West")[2]["16thArmy"]
    assert [army[column] for column in ("steps", "steps_left", "attack")] == [2, 1, 4]
    assert seen(SEALED, "West")[2]["3rdArmoured"]["attack"] == 12
    squad = seen(CARDS, "Allies", "pass go Rifles2 B2 fire Rifles2 Panzer4_1")[2]["Rifles"]
    assert squad["spent"] == 1
    assert seen(SEALED, "West", "done done withdraw 1stFoot")[2]["1stFoot"]["layer"] == -1


def test_the_observation_holds_holders_and_nothing_of_an_enemy_block():
    encoding, parts, rows = seen(BLOCKS, "English")
    holders = [[encoding.tokens[int(cell)] for cell in row] for row in parts["holders"]]
    assert holders == [["Annan", ""], ["Stirling", "Scots"]]
    assert (rows["Edward"]["fire"], rows[""]["fire"], rows[""]["steps_left"]) == (4, 0, 0)


def test_a_scenario_without_steps_or_piles_keeps_its_columns():
    encoding = started(SKIRMISH).unwrapped.encoding
    assert not {"steps", "steps_left", "spent", "heap"} & set(encoding.piece_columns)
    assert [encoding.shapes[part][0] for part in ("piles", "holders", "tracks")] == [0, 0, 0]


def test_pieces_that_shuffles_remake_never_outgrow_the_spaces():
    cards = build(Path(__file__).parents[2] / "language" / "cards.scn", analyse=False).require_program()
    table, names = env(cards, max_pieces=8), set()
    table.reset(seed=1)
    for _ in range(60):
        say(table, "bury")
        token, name = next(iter(table.unwrapped.offered.items()))
        assert table.unwrapped.encoding.tokens[token].startswith("piece#")
        names.add(name)
        table.step(token)
        say(table, "refill 1")
        assert table.observation_space("Red").contains(table.observe("Red")) and not table.infos["Red"]["overflow"]
    assert len(names) > 30
