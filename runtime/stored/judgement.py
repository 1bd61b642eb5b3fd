"""What the compiler and the bots agree on: the terms of a bot's judgement, and the values that a Program has for it."""

import enum
from typing import NamedTuple

USUAL = 100  # Each weight is a percentage.


class Term(NamedTuple):
    """One consideration, which an `advice` line can make count for more or less."""

    name: str
    meaning: str

    def line(self, weight: int, condition: str = "") -> str:
        """The advice that gives it this weight."""
        return f'advice {self.name} by {weight - USUAL:+} "{self.meaning}"' + (f" if {condition}" if condition else "")


TERMS = (
    Term("scoring", "Gain whatever the endings count"),
    Term("capturing", "Take the places that the endings name"),
    Term("guarding", "Keep a unit in each such place that is held"),
    Term("own_units", "Keep your units and their steps"),
    Term("enemy_units", "Destroy the enemy's units and steps"),
    Term("key_units", "Value a piece that an ending names above the others"),
    Term("cards", "Keep cards in hand"),
    Term("advancing", "Move toward the goal"),
    Term("pursuing", "Go after enemies, and not after places"),
    Term("massing", "Bring several units against one"),
    Term("good_odds", "Wait for good odds before closing with the enemy"),
    Term("shooting", "Stand off where the enemy is within range"),
    Term("cover", "Stand on ground that the rules of fighting name"),
    Term("caution", "Keep away from stronger enemies"),
    Term("haste", "Take more risks when behind and time is short"),
    Term("errands", "Follow the chain of deeds that leads to an ending"),
    Term("written_advice", "Follow the advice that is written for an action"),
)


class Gauge(enum.StrEnum):
    """The name of each value. The # keeps it from scenarios and hosts."""

    IN_USE = "judged#"  # Whether `greedy` goes by judgement, and not by written advice alone.
    LEAD = "lead#"  # Of a player, in whatever the endings count.
    ERRANDS = "errands#"  # Whether winning takes deeds that only the heading sees.
    OBJECTIVES = "objectives#"  # The spaces that matter to the lead.
    STAKE = "stake#"  # Of one of those, beside the others.
    KEEPER = "keeper#"  # Who holds one of those, even when no piece is there.
    COVER = "cover#"  # How much the rules of fighting make of a space's ground.
    RECRUITING = "recruiting#"  # The names of the actions that make new pieces.
    MAP_CHANGES = "map_changes#"  # Whether any rule changes the map.
    STRENGTH = "strength#"  # Of a kind. It is 0 for one that takes no part in fights.
    CONDITION = "condition#"  # Of a piece, from 100 when it is whole to 0.
    IS_KEY = "is_key#"  # Whether an ending names the piece.
    IS_SPARED = "is_spared#"  # Whether everyone would lose if the piece were lost now.
    ELAPSED = "elapsed#"  # The percentage of the game's time that has gone, or 0 if there is no limit.


def weight_name(term: str) -> str:
    """The value that gives a player's weight for a term."""
    return f"{term}#weight#"
