"""The dice: SplitMix64, so that one seed gives one game everywhere. This is part of the save format."""

from collections.abc import Sequence
from typing import TypeVar

MASK = 2**64 - 1
T = TypeVar("T")


def next_word(state: int) -> tuple[int, int]:
    """The generator's next state, and 64 random bits."""
    state = (state + 0x9E3779B97F4A7C15) & MASK
    word = ((state ^ (state >> 30)) * 0xBF58476D1CE4E5B9) & MASK
    word = ((word ^ (word >> 27)) * 0x94D049BB133111EB) & MASK
    return state, word ^ (word >> 31)


def roll_die(state: int, sides: int) -> tuple[int, int]:
    """The next state, and a face from 1 to `sides`. Words that would favour low faces are thrown away."""
    fair = 2**64 - 2**64 % sides
    while True:
        state, word = next_word(state)
        if word < fair:
            return state, word % sides + 1


def roll_dice(state: int, count: int, sides: int) -> tuple[int, tuple[int, ...]]:
    faces = []
    for _ in range(count):
        state, face = roll_die(state, sides)
        faces.append(face)
    return state, tuple(faces)


def shuffle(state: int, items: Sequence[T]) -> tuple[int, tuple[T, ...]]:
    """The next state, and the items after a Fisher-Yates shuffle from the last place down."""
    deck = list(items)
    for place in range(len(deck) - 1, 0, -1):
        state, face = roll_die(state, place + 1)
        deck[place], deck[face - 1] = deck[face - 1], deck[place]
    return state, tuple(deck)
