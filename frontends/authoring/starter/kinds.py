"""The kinds of game that have a starter on the shelf."""

from typing import NamedTuple

# Columns and rows, for each sort of board.
USUAL_SIZE = {"hex": (9, 7), "box": (4, 3)}
SMALLEST, LARGEST = 3, {"hex": 250, "box": 50}


class Kind(NamedTuple):
    """`uses` are its `use` lines, and `marks` are the rule sets that call for this starter."""

    summary: str
    board: str
    uses: tuple[str, ...]
    marks: tuple[str, ...]


# In the order in which they are offered.
KINDS = {
    "hexes": Kind(
        "Counters on a hex map. Add up strengths, and roll on a table of odds",
        "hex",
        (
            "hex_movement",
            "stacking with limit = 2",
            "zones_of_control",
            "odds_combat",
            "victory with turns = $turns, points_for_a_unit = 1",
        ),
        ("odds_combat", "units", "turns"),
    ),
    "blocks": Kind(
        "Hidden blocks on a map of areas, moved by playing cards",
        "box",
        (
            "area_movement",
            "blocks",
            "block_battles",
            "command_cards with at_once, whole_stack, cards_in_hand = 3",
            "victory with turns = $turns, points_for_a_unit = 1",
        ),
        ("area_movement", "blocks"),
    ),
    "dice": Kind(
        "Figures on a hex map. Cards give the orders, and handfuls of dice decide the fighting",
        "hex",
        (
            "hex_movement",
            "stacking with limit = 1",
            "command_cards with cards_in_hand = 3",
            "dice_combat with dice_show = faces",
            "line_of_sight",
            "victory with turns = $turns, points_for_a_unit = 1",
        ),
        ("dice_combat", "line_of_sight", "command_cards"),
    ),
}


def kind_for(rule_sets: set[str]) -> str | None:
    """The kind that suits some shipped rule sets. None if they are not from the shelf."""
    return next((name for name in ("blocks", "dice", "hexes") if rule_sets.intersection(KINDS[name].marks)), None)
