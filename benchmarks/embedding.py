"""Measures what a front end pays for news, menus and maps, against the plain calls that they build on.

    python benchmarks/embedding.py [news] [menus] [maps]

Times are processor time.
"""

import functools
import random

import fronts
from calibration import ratio
from targets import Figure, report

from scnc.compiler.pipeline import build
from scnc.frontends.maps import Maps
from scnc.playtest.bots import random_action
from scnc.runtime import Game

SIZES = (60, 600)
ACTIONS = 10
MOST_FOR_NEWS = 2


@functools.cache
def front(units):
    return Game(build(None, fronts.classic(units), analyse=False).require_program(), seed=1)


def news():
    for units in SIZES:
        game, chance = front(units).clone(), random.Random(1)
        player = game.to_act[0]
        for _ in range(ACTIONS):
            game.apply(game.to_act[0], random_action(game, game.to_act[0], chance))

        def replay(with_news, units=units, player=player, history=game.history):
            again, cursor = front(units).clone(), None
            for seat, action in history:
                again.apply(seat, action)
                cursor = again.news(player, cursor)["cursor"] if with_news else again.view(player)
            return ACTIONS

        times = ratio(functools.partial(replay, True), functools.partial(replay, False))
        what = f"An action and its news, {units} units"
        yield Figure(what, f"{times:.1f} times an action and a view", f"{MOST_FOR_NEWS} times", times <= MOST_FOR_NEWS)


def repeated(method, *arguments, times=20):
    def work():
        for _ in range(times):
            method(*arguments)
        return times

    return work


def menus():
    for units in SIZES:
        game = front(units)
        player = game.to_act[0]
        verb = game.choices(player)[0]
        times = ratio(repeated(game.menu, player, verb), repeated(game.choices, player, verb))
        yield Figure(f"A menu of pieces, {units} units", f"{times:.1f} times their choices")


def maps():
    for units in SIZES:
        game = front(units)
        drawn, view = Maps(game.program), game.view(None)
        layer = drawn.layers[0]
        point = drawn.board(layer, view)["stacks"][0]["centre"]
        board = ratio(repeated(drawn.board, layer, view, times=1))
        hit = ratio(repeated(drawn.hit, layer, *point, view))
        yield Figure(f"A board; a hit, {units} units", f"{board:,.0f} C; {hit:.0f} C")


if __name__ == "__main__":
    report(news, menus, maps)
