"""Freezes what release 1.1 adds, as the files and folders `2-*`.

    python tests/released/freeze_2.py [--replace]

`--replace` writes them afresh. It is only for use before that release is out.
"""

import contextlib
import json
import random
import re
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from freeze import offers, played_until, sequel
from released.measures_2 import json_outputs, position

from scnc.compiler import compile_file
from scnc.frontends.authoring.shelf import shelf
from scnc.frontends.campaigns import CampaignRecord
from scnc.frontends.playing.sitting.seating import Seating
from scnc.playtest.bots import make_bot, random_action
from scnc.runtime import Game
from scnc.scenarios import RULE_SETS, SCENARIOS
from support import ROOT, promised, scnc

HERE = Path(__file__).parent
OWN = HERE / "own_2"
SHELF_GAMES = ("winter_road", "border_lords", "hedgerows")
DECISIONS = 120
EXAMPLE = re.compile(r"^(?:<!-- file: (\S+) -->\n)?```scn\n(.*?)^```$", re.DOTALL | re.MULTILINE)
KEY = "this-key-opens-nothing"


def write(name, content):
    path = HERE / f"2-{name}"
    path.parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(content, str | bytes):
        content = json.dumps(content, indent=1, ensure_ascii=False) + "\n"
    with path.open("xb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
    return path


def write_lines(name, records):
    write(name, "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records))


def harbour(*actions):
    game = Game(compile_file(OWN / "harbour.scn"), seed=1)
    for action in actions:
        game.apply("Red", action)
    return game


def freeze_names():
    for part, find in promised.PARTS.items():
        write(f"names/{part.replace(' ', '_')}.json", find())
    with tempfile.TemporaryDirectory() as folder:
        write("outputs.json", json_outputs(Path(folder)))


def freeze_language():
    """The tests of each new word, and the examples in its page of the manual."""
    tests = ROOT / "tests" / "language"
    for path in sorted(tests.rglob("*.scn")):
        name = path.relative_to(tests)
        if not (HERE / "scn" / "language" / name).exists():
            write(f"sources/language/{name}", path.read_bytes())
    for page in sorted((ROOT / "docs" / "language").glob("*.md")):
        files = {}
        for name, text in EXAMPLE.findall(page.read_text("utf-8")):
            if text.startswith("scn 1"):
                file = name or f"{page.stem}{len(files) or ''}.scn"
            files[file] = files.get(file, "") + text + "\n"
        for file, text in files.items():
            write(f"sources/manual/{file}", text.rstrip() + "\n")


def freeze_tuned_advice():
    text = (OWN / "toss.scn").read_text("utf-8")
    path = write("sources/tuned/toss.scn", text)
    with contextlib.chdir(path.parent):  # The file that it writes quotes the command.
        tuning = scnc("tune", path.name, "--games", 2, "--proof-games", 0, "--jobs", 1)
    assert tuning.exit_code == 0, tuning.output
    path.write_text(text.replace("\nplayers", "\nuse toss_tuned\nplayers"), "utf-8")


def as_a_users_scenario(name):
    """A rule set's own tests, less those of its advice to bots, in a file that can see only its public names."""
    text = (RULE_SETS / f"{name}.test.scn").read_text("utf-8")
    use = "" if re.search(rf"^use {name}\b", text, re.MULTILINE) else f"use {name}\n"
    text = text.replace("scn 1\n", f'scn 1\nscenario "With {name}"\n{use}', 1)
    text = re.sub(r"(?m)^(replace \w+) (?=[={])", r'\1 "As this game has it" ', text)
    return re.sub(r'(?ms)^test "[^"\n]*\bbot\b.*?^}\n+', "", text).rstrip() + "\n"


def freeze_uses_of_the_shelf():
    for rules in shelf():
        if rules.name != "classic":  # Release 1.0 froze its users.
            write(f"shelf/with_{rules.name}.scn", as_a_users_scenario(rules.name))
    for name in SHELF_GAMES:
        path = write(f"games/{name}.scn", (SCENARIOS / f"{name}.scn").read_bytes())
        game, bot, chance, steps = Game(compile_file(path), seed=1), make_bot("greedy", 1), random.Random(1), []
        while not game.over and len(steps) < DECISIONS:
            seat = game.to_act[0]
            action = str(bot.choose(game, seat) if chance.random() < 0.9 else random_action(game, seat, chance))
            game.apply(seat, action)
            steps.append({"seat": seat, "action": action, "then": position(game)})
        write_lines(f"games/{name}.jsonl", steps)


def freeze_programs_and_saves():
    def frozen(name):
        return compile_file(HERE / f"2-{name}.scn")

    programs = {
        "harbour": harbour().program,
        "cards": frozen("sources/manual/cards"),
        "duties": frozen("sources/manual/limits"),
        "moves": frozen("sources/manual/moves"),
        "orders": frozen("sources/manual/orders"),
    }
    for name, program in programs.items():
        assert json.loads(program.dumps())["format"] == 2, name
        write(f"{name}.program.json", program.dumps() + "\n")
        write(f"{name}.program.sequel.json", sequel(Game(program, seed=1)))

    def has_orders(game):
        return not game.over and bool(game.view("French")["orders"])

    games = {
        "mid-card": harbour("sail SeaLark 0201", "try Plunder"),
        "mid-faced-roll": played_until(programs["harbour"], offers("roll"), dice="host"),
        "mid-orders": played_until(programs["orders"], has_orders),
        "mid-activation": played_until(programs["orders"], offers("activate")),
        "mid-combat": played_until(frozen("games/winter_road"), offers("retreat")),
        "mid-block-battle": played_until(frozen("games/border_lords"), offers("strike")),
    }
    for name, game in games.items():
        write(f"{name}.save.json", game.save())
        write(f"{name}.save.sequel.json", sequel(game))


def freeze_campaign():
    """One chapter is over. The next is at the browser table, with its pictures and its links beside it."""
    folder = HERE / "2-campaign"
    for name in ("voyage.scn", "harbour.scn", "harbour.svg"):
        write(f"campaign/{name}", (OWN / name).read_bytes())
    record = CampaignRecord.start(folder / "voyage.scn", folder / "club.json")
    record.record("Out", "Dusk", winners=["Blue"])
    record.game("Home", seed=1)
    save = record.game_path("Home")
    played = scnc("play", save, input="sail SeaLark 0201\nquit\n")
    assert played.exit_code == 0, played.output
    Seating(private=True, port=8765, bots={"Blue": "random"}, keys={"Red": KEY}).store(save)
    Path(f"{save}.seats").rename(folder / "seats.json")  # Git ignores the other name.
    for lock in folder.glob(".*.lock"):
        lock.unlink()


def freeze_calls():
    """One call of each new method, and the new parameters of the old ones."""
    red, seen = {"game": "game2", "player": "Red"}, {"handle": "game2", "player": "Red"}
    save = (HERE / "2-mid-card.save.json").read_text("utf-8")
    calls = [
        ("load", {"path": "2-harbour.program.json"}),
        ("new_game", {"program": "program1", "seed": 1}),
        ("describe", {"program": "program1", "options": {"turns": 3}}),
        ("pictures", {"program": "program1"}),
        *(("menu", red | {"begun": begun}) for begun in ("", "try", "sail SeaLark", "sail SeaLark 0201", "sail Town")),
        *(("apply", red | {"action": action}) for action in ("sail SeaLark 0201", "fire SeaLark GreyGoose")),
        ("news", red),
        ("layers", {"handle": "program1"}),
        ("looks", {"handle": "program1"}),
        ("board", seen | {"layer": "Bay"}),
        ("board", ["program1", "Shore"]),
        ("hit", seen | {"layer": "Bay", "x": -1000, "y": -1000.5}),
        ("svg", seen | {"layer": "Bay"}),
        ("counter", seen | {"piece": "SeaLark"}),
        ("restore", {"text": save, "program": "program1"}),
        ("restore", {"text": save, "pictures": "2-campaign/scnc-pictures"}),
        ("pictures", {"program": "game4"}),
        ("compile", {"text": (OWN / "toss.scn").read_text("utf-8").replace("award die", "award die / bonus")}),
        ("new_game", {"program": "program5"}),
        ("apply", ["game6", "Red", "toss"]),
    ]
    requests = [
        {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
        for number, (method, params) in enumerate(calls, 1)
    ]
    with contextlib.chdir(HERE):
        pairs = list(zip(requests, promised.answers(requests), strict=True))
    assert [got["id"] for _, got in pairs if "error" in got] == [len(pairs)], [
        got for _, got in pairs if "error" in got
    ]
    write_lines("calls.jsonl", ({"request": sent, "response": got} for sent, got in pairs))


def freeze_studio_project(folder):
    """It has a game on the table, an earlier one, a file that was put aside, and a text that no longer compiles."""
    for name in ("harbour.scn", "harbour.svg", "toss.scn"):
        shutil.copy(OWN / name, folder)
    with promised.studio(folder, "harbour.scn") as studio:
        for seed, action in enumerate(["sail SeaLark 0102", "sail SeaLark 0201"]):
            studio.begin(seed)
            studio.act("Red", action)
        studio.put_aside("toss.scn")
        write("project.zip", studio.download())
    with (folder / "harbour.scn").open("a", encoding="utf-8") as file:
        file.write("action half_written(\n")
    (folder / ".scnc-studio" / "link").write_text(f"23456 {KEY}\n")
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    write("project.json", {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths})


def freeze_browser(folder):
    page = folder / "harbour.html"
    assert scnc("export", OWN / "harbour.scn", "-o", page).exit_code == 0
    with promised.browser(folder) as browser:
        write("downloaded.json", browser.game(page, HERE / "2-mid-card.save.json"))
        browser.write_in_the_studio([OWN / "harbour.scn", OWN / "harbour.svg"], "# Not saved yet\n")
        write("browser.json", json.loads(browser.read_storage()))


if __name__ == "__main__":
    if sys.argv[1:] == ["--replace"]:
        for old in HERE.glob("2-*"):
            shutil.rmtree(old) if old.is_dir() else old.unlink()
    freeze_names()
    freeze_language()
    freeze_tuned_advice()
    freeze_uses_of_the_shelf()
    freeze_programs_and_saves()
    freeze_campaign()
    freeze_calls()
    for freeze in (freeze_studio_project, freeze_browser):
        with tempfile.TemporaryDirectory() as scratch:
            freeze(Path(scratch))
