"""What a game remembers about its past makes no difference to what it says of it."""

import random

from scnc.runtime import Game
from support import program

WHISPERS = """
    scenario "Whispers"
    players Red, Blue
    action speak(word: number in [1, 2, 3]) { }
    action whisper(word: number in [4, 5]) { }
    play {
      repeat {
        allow Red to speak
        allow Blue to choose one of whisper in secret
      }
    }
"""


def test_saves_and_events_equal_those_of_a_game_that_was_never_asked_before():
    chance = random.Random(1)
    games = [Game(program(WHISPERS), 1)]
    for _ in range(1500):
        game = chance.choice(games)
        seat = game.to_act[0]
        if game.can_undo(seat) and chance.random() < 0.3:
            game.undo(seat)
        else:
            game.apply(seat, chance.choice(list(game.legal_actions(seat))))
        if len(games) < 3 and chance.random() < 0.003:
            games.append(game.clone())
        if chance.random() < 0.2:
            game.save()
            game.events(chance.choice([None, "Red", "Blue"]), 10**9)
    assert len(games) == 3
    for game in games:
        fresh = game.restarted()
        for actor, action in game.history:
            fresh.apply(actor, action)
        assert len(game.history) > 200
        assert Game.restore(game.save()).history == game.history
        for seat in (None, "Red", "Blue"):
            whole = fresh.events(seat)
            assert Game.restore(game.save()).events(seat) == whole
            for since in (-1, 0, 1, len(whole) // 2, len(whole) - 1, len(whole), len(whole) + 1):
                assert game.events(seat, since) == whole[max(0, since) :]
        assert len(game.events("Blue")) > len(game.events("Red"))
