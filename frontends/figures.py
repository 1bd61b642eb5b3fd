"""The running totals that a scenario works out, such as victory points."""

from contextlib import suppress

from scnc.runtime import Game, IllegalAction, RuleError
from scnc.runtime.records import Json


def figures(game: Game, seat: str | None, description: Json) -> dict[str, int]:
    """Each number value of the rules that has a label and takes no arguments, as this seat may know it."""
    found = {}
    for value in description["values"]:
        if value["type"] == "number" and value["label"] and value["in_rules"] and not value["parameters"]:
            # It may rest on a secret, or make no sense at this point of the game.
            with suppress(IllegalAction, RuleError):
                found[value["name"]] = game.value(seat, value["name"])
    return found
