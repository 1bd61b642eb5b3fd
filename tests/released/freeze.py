"""Freezes what this release stores, for every later release to open. It never replaces a file.

    python tests/released/freeze.py [PREFIX]

Run it again, with a PREFIX such as `2-`, whenever a format's number goes up or a release adds public names.
"""

import json
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from surface import surface

from scnc.compiler import compile_file
from scnc.frontends.campaigns import CampaignRecord
from scnc.playtest.bots import make_bot, random_action
from scnc.runtime import Game
from scnc.scenarios import SCENARIOS

HERE = Path(__file__).parent
PREFIX = "".join(sys.argv[1:])
DECISIONS = 40


def write(name, content):
    with (HERE / f"{PREFIX}{name}").open("x", encoding="utf-8", newline="\n") as file:
        file.write(content if isinstance(content, str) else json.dumps(content, indent=1, ensure_ascii=False) + "\n")


def sequel(game):
    """How a game looks now, how it goes on in random play, and how it looks then."""

    def looks():
        return {
            "views": {seat: game.view(seat) for seat in game.players[:2]},
            "events seen": {seat: len(game.events(seat)) for seat in game.players},
            "can undo": [seat for seat in game.players if game.can_undo(seat)],
        }

    chance, before, steps = random.Random(0), looks(), []
    while not game.over and len(steps) < DECISIONS:
        seat = chance.choice(game.to_act)
        step = {"to_act": game.to_act, "seat": seat, "prompt": game.decision(seat).prompt}
        action = random_action(game, seat, chance)
        steps.append(step | {"action": action, "events": [event.to_json() for event in game.apply(seat, action)]})
    return json.dumps({"before": before, "steps": steps, "after": looks()}, ensure_ascii=False) + "\n"


def played_until(program, moment, **settings):
    for seed in range(100):
        game, bot = Game(program, seed, **settings), make_bot("greedy", seed)
        while not game.over and not moment(game):
            game.apply(game.to_act[0], bot.choose(game, game.to_act[0]))
        if moment(game):
            return game
    raise SystemExit(f"No game of {program.title} came to the moment")


def offers(word):
    return lambda game: not game.over and word in game.choices(game.to_act[0])


def in_the_guards_turn(game):
    actor = game.history[-1:] and game.history[-1][1].words[1:2]
    guards = {(piece["name"],) for piece in game.view(None)["pieces"] if piece["owner"] is None}
    return game.view(None)["phase"] == "Maneuver" and actor in guards


def has_sealed_orders(game):
    return game.view(None)["phase"] == "Plot" and sum(bool(game.view(seat)["orders"]) for seat in game.players) == 2


def freeze_games():
    names = ("two_towers", "colossus", "ran", "relics", "river_crossing")
    programs = {name: compile_file(SCENARIOS / f"{name}.scn") for name in names}
    programs["ambush"] = compile_file(HERE / "ambush.scn")
    for name in ("ambush", "two_towers", "river_crossing"):
        write(f"{name}.program.json", programs[name].dumps() + "\n")
        write(f"{name}.program.sequel.json", sequel(Game(programs[name], seed=1)))
    games = {
        "mid-trigger": played_until(programs["ambush"], offers("spring")),
        "mid-roll": played_until(programs["ambush"], offers("roll"), dice="host"),
        "finished": played_until(programs["ambush"], lambda game: game.over and game.view(None)["changes"]),
        "guards-turn": played_until(programs["colossus"], in_the_guards_turn),
        "sealed-orders": played_until(programs["ran"], has_sealed_orders),
        "mid-battle": played_until(programs["ran"], offers("fight"), options={"battles": "field"}),
        "hidden-legions": played_until(programs["relics"], offers("strike")),
    }
    for name, game in games.items():
        write(f"{name}.save.json", game.save())
        write(f"{name}.save.sequel.json", sequel(game))


def freeze_campaign():
    with tempfile.TemporaryDirectory() as folder:
        record = CampaignRecord.start(SCENARIOS / "cloak_and_crown.scn", Path(folder, "club.json"))
        record.record("Towers", "TitanSlain", winners=["Blue"], points={"Blue": 2})
        record.buy("Blue", "Veterans")
        write("club.campaign.json", record.path.read_text("utf-8"))


def freeze_exchange():
    """One call of every method, and the errors that a host can meet."""
    red, run = {"game": "game2", "player": "Red"}, {"action": "run Fox D1"}
    question = red | {"question": "speed(Fox)"}
    calls = [
        ("version", {}),
        ("load", {"path": f"{PREFIX}ambush.program.json"}),
        ("new_game", {"program": "program1", "seed": 7, "options": {"pace": 4}, "dice": "seed"}),
        ("apply", red | {"action": "whisper 2"}),
        ("apply", ["game2", "Blue", "pass"]),
        *((method, {"game": "game2"}) for method in ("status", "history")),
        *((method, red) for method in ("view", "decision", "advice", "heading", "can_undo")),
        ("events", red | {"since": 0}),
        ("choices", red | {"begun": "run Fox"}),
        ("legal_actions", red | {"limit": 3}),
        ("advised", red | {"begun": "run Hare", "limit": 2}),
        ("why_not", red | {"action": "run Fox F2"}),
        *((method, red | run) for method in ("route", "preview")),
        ("outlook", red | {"piece": "Hare"}),
        *((method, question) for method in ("explain", "value")),
        ("apply", red | {"action": "run Hare B2"}),
        ("undo", red),
        ("apply", red | run),
        ("apply", red | run),
        ("bot", ["game2", "Blue", "random", 1]),
        ("apply", ["game2", "Blue", "spring"]),
        *((method, {"game": "game2"}) for method in ("clone", "restarted", "save")),
        ("sample", red | {"seed": 1}),
        ("restore", {"text": (HERE / f"{PREFIX}mid-trigger.save.json").read_text("utf-8")}),
        ("restore", {"text": "{}"}),
        *((method, {"program": "program1"}) for method in ("describe", "dump")),
        ("compile", {"path": "ambush.scn", "paths": []}),
        ("compile", {"text": "scn 1\nplay { end Nowhere }\n"}),
        ("close", {"handle": "game2"}),
        ("status", {"game": "game2"}),
        ("no_such_method", {}),
    ]
    requests = [
        {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
        for number, (method, params) in enumerate(calls, 1)
    ]
    command = [Path(sys.executable).with_name("scnc"), "serve"]
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    answers = subprocess.run(command, input=lines, cwd=HERE, capture_output=True, text=True, check=True).stdout
    pairs = zip(requests, map(json.loads, answers.splitlines()), strict=True)
    write("exchange.jsonl", "".join(json.dumps({"request": sent, "response": got}) + "\n" for sent, got in pairs))


def freeze_sources():
    folder = HERE / f"{PREFIX}scn"
    shutil.copytree(SCENARIOS, folder / "shipped", ignore=shutil.ignore_patterns("*.py*", "py.typed", "__pycache__"))
    shutil.copytree(HERE.parent / "language", folder / "language", ignore=shutil.ignore_patterns("*.py", "__pycache__"))


if __name__ == "__main__":
    write("surface.json", surface())
    freeze_sources()
    freeze_games()
    freeze_campaign()
    freeze_exchange()
