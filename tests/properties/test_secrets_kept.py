"""Two games that differ only in a secret are alike to the other seats, unless the checker warns that they are not."""

import functools

import pytest

from scnc.compiler import compile_text
from support.generated.observing import legal_actions
from support.generated.secrecy import check_secret_is_kept, twin_games
from support.generated.secret_forms import CONSULTATIONS, MAKINGS, RELAYS
from support.generated.secret_scenarios import PAIRS, Ways, secret_scenario, ways_of

# Each way beside the plainest of the others, so that a failure names its cause.
ONE_BY_ONE = [
    *(Ways(making, "effect") for making in MAKINGS),
    *(Ways("variable", "effect", relay) for relay in RELAYS),
    *(Ways("variable", consultation) for consultation in CONSULTATIONS if consultation != "effect"),
]
MIXED = [ways_of(seed) for seed in range(PAIRS)]
SOME_MIXED = MIXED[::11]


@functools.cache
def is_warned_of(ways):
    return check_secret_is_kept(secret_scenario(ways))


@pytest.mark.parametrize("ways", list(dict.fromkeys(ONE_BY_ONE + SOME_MIXED)), ids=str)
def test_a_secret_is_kept(ways):
    is_warned_of(ways)


@pytest.mark.slow
@pytest.mark.parametrize("ways", [ways for ways in MIXED if ways not in SOME_MIXED], ids=str)
def test_a_secret_is_kept_however_it_is_made_and_consulted(ways):
    is_warned_of(ways)


@pytest.mark.slow
def test_most_scenarios_have_no_warning():
    """A checker that warned of everything would pass the tests above."""
    warned = [str(ways) for ways in SOME_MIXED if is_warned_of(ways)]
    assert len(warned) < len(SOME_MIXED) / 2, warned


def secret_of(game):
    while not game.over:
        game.apply(game.to_act[0], legal_actions(game, game.to_act[0])[0])
    return game.view(None)["variables"]["tally"]


@pytest.mark.parametrize("ways", [ways for ways in ONE_BY_ONE if ways.consultation == "effect"], ids=str)
def test_the_two_games_do_differ_in_the_secret(ways):
    program = compile_text(secret_scenario(ways._replace(consultation="open variable")))
    assert [secret_of(game) for game in twin_games(program)] == [1, 2]
