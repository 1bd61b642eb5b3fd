"""Enters dice for a game that waits for its host to roll them."""

from collections.abc import Iterable

from scnc.runtime import Decision


def face_of(asked: Decision, side: int) -> str:
    """What is on a side of the dice, counting from 1."""
    faces: list[str] | None = asked.actions[0].get("faces")
    return faces[side - 1] if faces else str(side)


def roll_of(asked: Decision, sides: Iterable[int]) -> str:
    return " ".join(("roll", *(face_of(asked, side) for side in sides)))
