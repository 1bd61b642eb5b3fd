"""Plays the games of `card_games.py`, and has the properties that look behind their screens."""

import functools
from collections import Counter

from scnc.runtime import Game
from scnc.runtime.stored.values import CONTROLLER, KIND, NAME, OWNER
from support.generated.card_games import GAMES
from support.generated.observing import built, legal_actions, require_same
from support.generated.samples import asked, positions


@functools.cache
def program_of(name):
    return built(GAMES[name], analyse=False).require_program()


def pieces_in(game):
    """The name, kind, owner and controller of every piece but those that shuffles did away with."""
    rules = game.program._rules
    kinds, seats = rules.members["Kind"], rules.seat_names
    pieces = (fields for fields in game._state.pieces if fields[CONTROLLER] != rules.chance)
    return [(one[NAME], kinds[one[KIND]], seats[one[OWNER]], seats[one[CONTROLLER]]) for one in pieces]


def played(name, seed, *actions):
    game = Game(program_of(name), seed=seed)
    for action in actions:
        seat = game.to_act[0]
        game.apply(seat, next(text for text in legal_actions(game, seat) if text.startswith(action)))
    return game


def check_deals_are_alike(name, *actions):
    """Of the games of many seeds, those that have told Red the same must answer Red alike."""
    by_log = {}
    for seed in range(60):
        game = played(name, seed, *actions)
        by_log.setdefault(repr((game.events("Red"), game.view("Red"))), []).append(game)
    alike = max(by_log.values(), key=len)
    assert len({repr(pieces_in(game)) for game in alike}) > 1
    for twin in alike[1:6]:
        require_same(asked(alike[0], "Red"), asked(twin, "Red"), "two deals")


def check_samples_have_the_right_pieces(name):
    def census(game):
        has_sides = name in ("named units", "two sides in a bag")
        return Counter((kind, has_sides and owner) for _, kind, owner, _ in pieces_in(game))

    for seed in range(3):
        for game in positions(program_of(name), seed, 24):
            for seat in game.players:
                assert census(game.sample(seat, seed)) == census(game)


def check_steps_are_not_told():
    """Blue draws a block, reduces it and restores it."""
    logs = set()
    for seed in range(8):
        game = played("blocks", seed, "pass", "pass", "muster", "station", "starve", "pass", "pass", "feed")
        assert "restore" in [event.kind for event in game.events("Blue")]
        logs |= {event.kind for event in game.events("Red")}
    assert logs.isdisjoint({"reduce", "restore"}), "Red can count the steps"
