"""The words for what an action would do."""

from collections.abc import Collection

from scnc.frontends.drawing.svg import spaced
from scnc.runtime.guidance import Chance, Foresight

_WHY_FINAL = {"dice": "dice are rolled", "secret": "something hidden comes into play"}


def percentage(chance: Chance) -> str:
    """Only what is certain is 100%."""
    if 0.995 <= chance.probability < 1 - 1e-9:
        return ">99%"
    return "<1%" if chance.probability < 0.005 else f"{chance.probability:.0%}"


def result(chance: Chance) -> tuple[str, ...]:
    return chance.result or ("No effect",)


def sequel(foresight: Foresight, seat: str) -> str:
    """What comes next, if it is not more of the same."""
    if foresight.ends_game:
        return "The game ends."
    others = [] if seat in foresight.next_players else [spaced(player) for player in foresight.next_players]
    if foresight.next_phase:
        phase = spaced(foresight.next_phase)
        return f"Next: {phase}, for {' and '.join(others)}." if others else f"Next: {phase}."
    return f"{' and '.join(others)} to play next." if others else ""


def warning(foresight: Foresight, at_hand: Collection[str], is_counted: bool = False) -> str:
    """Why it could not be undone. Those `at_hand` share the screen, and can wait. A counted ending stands."""
    others = [spaced(player) for player in foresight.next_players if player not in at_hand]
    if foresight.final in _WHY_FINAL:
        return f"This cannot be undone: {_WHY_FINAL[foresight.final]}."
    if others:
        return f"This cannot be undone once {' or '.join(others)} has acted."
    return "This cannot be undone: the result counts." if foresight.ends_game and is_counted else ""
