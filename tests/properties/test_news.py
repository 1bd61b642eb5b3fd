"""A host that only reads the news has each seat's view and log, whenever it asks and whatever is undone."""

import collections
import contextlib
import json
import random

import pytest

from scnc.playtest.bots import random_action
from scnc.runtime import Game, RuleError, forms, patched
from support import PLAYABLE, program, shipped, slow_except
from support.generated.card_games import GAMES
from support.generated.dealt import program_of
from support.generated.observing import built
from support.generated.scenarios import scenario
from support.generated.word_scenarios import WORD_ROUND, word_scenario
from support.small_games import LEDGER


class Host:
    """It has never seen a view, and shares no object with the game."""

    def __init__(self, seat):
        self.seat, self.cursor, self.view, self.log = seat, None, None, []
        self.kinds = collections.Counter()

    def read(self, game):
        news = json.loads(json.dumps(game.news(self.seat, self.cursor)))
        assert news["continues"] == (self.cursor is not None)
        for change in news["changes"]:
            if "was" in change:
                assert found_at(self.view, change["path"]) == change["was"]
            self.view = patched(self.view, [change])
            self.kinds[change["kind"]] += 1
        self.kinds["undone"] += news["undone"]
        self.log = self.log[: len(self.log) - news["undone"]] + news["events"]
        self.cursor = news["cursor"]
        assert self.view == game.view(self.seat)
        assert self.kinds["view"] == 1


def found_at(view, path):
    for step in path.split("/")[1:]:
        view = view[int(step) if isinstance(view, list) else step]
    return view


def follow(built_program, seed, turns):
    """Returns how many changes there were of each kind."""
    chance = random.Random(seed)
    game = Game(built_program, seed=seed, dice=chance.choice(["seed", "seed", "host"]))
    hosts = [Host(seat) for seat in (*game.players, None)]
    for _ in range(turns):
        for host in hosts:
            if chance.random() < 0.6:
                host.read(game)
        undoers = [seat for seat in game.players if game.can_undo(seat)]
        if undoers and chance.random() < 0.3:
            game.undo(undoers[0])
        elif not game.over:
            with contextlib.suppress(RuleError):
                seat = chance.choice(game.to_act)
                game.apply(seat, random_action(game, seat, chance))
    for host in hosts:
        host.read(game)
        assert host.log == [event.to_json() for event in game.events(host.seat)]
    return sum((host.kinds for host in hosts), collections.Counter())


@pytest.mark.parametrize("seed", slow_except(range(8), 0, 1))
def test_on_generated_scenarios(seed):
    follow(built(scenario(seed), analyse=False).require_program(), seed, 40)


@pytest.mark.parametrize("seed", slow_except(range(WORD_ROUND), 1))
def test_with_the_words_for_components_and_turns(seed):
    follow(built(word_scenario(seed), analyse=False).require_program(), seed, 40)


@pytest.mark.parametrize("name", GAMES)
def test_with_cards_and_blocks(name):
    follow(program_of(name), 1, 30)


@pytest.mark.parametrize("path", slow_except(PLAYABLE, "two_towers"), ids=lambda path: path.stem)
def test_on_shipped_scenarios(path):
    follow(shipped(path.stem), 1, 60)


def test_every_kind_of_change_is_met():
    """Or the tests above could pass on games in which nothing happens."""
    kinds = follow(program(LEDGER), 3, 80) + follow(program_of("hands"), 1, 30)
    declared = {change.__orig_bases__[0].__args__[0].__args__[0] for change in forms.Change.__args__}
    assert set(kinds) == declared | {"undone"}
