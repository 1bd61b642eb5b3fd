"""Plays exported games as their page would. It runs under CPython, and as a script under Pyodide."""

import hashlib
import json
import random

from scnc.frontends.playing.web.exported import worker
from scnc.frontends.playing.web.exported.opening import Opening
from scnc.playtest.bots import BOT_NAMES, make_bot, random_action

ACTIONS = 40


def transcript(opening):
    """Each action of a random game with a digest of all that was told of it, and last the whole save."""
    game, chance, lines = opening.game(), random.Random(opening.seed), []
    while not game.over and len(game.history) < ACTIONS:
        seat = game.to_act[0]
        action = random_action(game, seat, chance)
        told = [event.to_json() for event in game.apply(seat, action)]
        lines.append(f"{seat}: {action} {digest(json.dumps(told))}")
    return [*lines, *(digest(json.dumps(game.view(seat))) for seat in game.players), digest(game.save())]


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:12]


async def call(name, body=b"{}"):
    status, text = await worker.answer(0, name, body)
    return status, json.loads(text)


async def main(openings):
    found = {}
    for name, text in openings.items():
        worker.start(text.encode(), None)
        statuses = [(await call(asked))[0] for asked in ("state", "map")]
        opening = Opening.loads(text)
        found[name] = {"statuses": statuses, "transcript": transcript(opening)}
    game = opening.game()
    seat = game.to_act[0]
    refusals = [game.why_not(seat, make_bot(name, 1).choose(game, seat)) for name in BOT_NAMES]
    deep = [await call("load", nest * 100_000) for nest in (b"[", b'{"a":')]
    return {"games": found, "bots refused": any(refusals), "deep": deep, "afterwards": (await call("state"))[0]}
