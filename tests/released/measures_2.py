"""What freeze_2.py records and test_released_2.py compares, without what later releases are free to change."""

import contextlib
import json
import shutil
from pathlib import Path

from support import scnc

OWN = Path(__file__).with_name("own_2")
_FEW_GAMES = "--games 4 --jobs 1"
COMMANDS = (
    "check faulty.scn",
    "test faulty_test.scn",
    f"simulate toss.scn {_FEW_GAMES} --check-bots --stronger greedy --check-rules --check-games 2",
    f"simulate toss.scn {_FEW_GAMES} --set bonus=0..1",
    f"simulate toss.scn {_FEW_GAMES} --against toss.scn",
    f"simulate toss.scn {_FEW_GAMES} --even bonus",
    f"simulate toss.scn {_FEW_GAMES} --within 25 --random-openings",
    "explore toss.scn --work 100",
    f"tune toss.scn {_FEW_GAMES} --proof-games 2",
    "campaign status club.json",
)


def position(game):
    """Nothing here is named or worded by a rule set, except by its public names."""
    view = game.view(game.players[0])
    pieces = [piece for piece in view["pieces"] if piece["space"]]
    return {
        "to act": list(game.to_act),
        "pieces": " ".join(sorted(f"{one['owner']}:{one['space']}:{one.get('steps_left', '')}" for one in pieces)),
        "points": view["points"],
        "ending": game.outcome and game.outcome.ending,
    }


def fields(value):
    """Only the names in some JSON. Those in all the items of a list go together."""
    if isinstance(value, dict):
        return {name: fields(part) for name, part in value.items()}
    merged = {}
    for item in value if isinstance(value, list) else ():
        merged |= {name: merged.get(name, {}) | inner for name, inner in fields(item).items()}
    return merged


def json_outputs(folder):
    """Each command's exit status and fields. The game has no choices, so a change in the bots makes no difference."""
    shutil.copytree(OWN, folder, dirs_exist_ok=True)
    toss = (folder / "toss.scn").read_text("utf-8")
    (folder / "faulty.scn").write_text(toss.replace("end Over", "end Ovr"), "utf-8")
    (folder / "faulty_test.scn").write_text(toss + 'test "Fails" { expect bonus == 1 }\n', "utf-8")
    found = {}
    with contextlib.chdir(folder):
        scnc("campaign", "start", "voyage.scn", "club.json")
        scnc("campaign", "record", "club.json", "Out", "Dusk", "--winner", "Red")
        for command in COMMANDS:
            result = scnc(*command.split(), "--format", "json")
            found[command] = {"status": result.exit_code, "fields": fields(json.loads(result.stdout))}
    return found
