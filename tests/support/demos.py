"""Three small games that between them use all that a game's box can hold."""

import functools
from pathlib import Path

from scnc.compiler import compile_file
from scnc.runtime import Game

FOLDER = Path(__file__).parent / "games"


@functools.cache
def _program(name):
    return compile_file(FOLDER / f"{name}.scn")


def demo(name, *actions, **settings):
    """A game of "salient", "marches" or "hedgerows", after some actions by whoever is first to act."""
    game = Game(_program(name), 1, **settings)
    for action in actions:
        game.apply(game.to_act[0], action)
    return game
