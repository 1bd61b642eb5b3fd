"""The numbers that say how a game stands, such as the turn and the victory points."""

from contextlib import suppress

from scnc.runtime import Game, IllegalAction, RuleError, guidance
from scnc.runtime.records import Json

_MOST_TRACKS = 6


def figures(game: Game, seat: str | None, description: Json) -> dict[str, int]:
    """Each number value of the rules that has a label and takes no arguments, as this seat may know it."""
    found = {}
    for value in description["values"]:
        if value["type"] == "number" and value["label"] and value["in_rules"] and not value["parameters"]:
            # It may rest on a secret, or make no sense at this point of the game.
            with suppress(IllegalAction, RuleError):
                found[value["name"]] = game.value(seat, value["name"])
    return found


def tracks(game: Game, view: Json, description: Json) -> dict[str, int]:
    """The plain number variables that have left 0, such as the turn: what a board game keeps on a track."""
    resting = guidance.resting(game)
    known = {name: value for name, value in view["variables"].items() if name not in resting}
    numbers = [entry["name"] for entry in description["variables"] if entry["type"] == "number" and not entry["keys"]]
    return dict([(name, known[name]) for name in numbers if known.get(name)][:_MOST_TRACKS])
