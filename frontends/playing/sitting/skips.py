"""Keeps the reasons why people's phases were skipped or ended by themselves, until play has moved on."""

from collections.abc import Collection

from scnc.frontends.drawing.svg import spaced
from scnc.runtime import Game, guidance
from scnc.runtime.guidance import Idle

_MOST_KEPT = 6


class Skips:
    def __init__(self) -> None:
        self._kept: list[Idle] = []
        self._last_seen_to_act: str | None = None

    def played(self, before: Game, after: Game, seat: str, action: str, people: Collection[str]) -> None:
        """An action that others did not see changes nothing that they are told."""
        public = guidance.latest_events(after)
        if public and seat in after.players:
            self._last_seen_to_act = seat
        if seat in people:
            self._kept = [] if public else [idle for idle in self._kept if idle.player != seat]
        if people and any(event.kind == "phase" for event in public):
            self._kept += (idle for idle in guidance.idle_phases(before, seat, action) if idle.player in people)

    def may_surprise(self, idle: Idle, seat: str | None) -> bool:
        """Whether this seat has gone straight on into another phase, and may think itself still in that one."""
        return idle.had_begun and idle.player == seat == self._last_seen_to_act

    def clear(self) -> None:
        self._kept = []

    def told_to(self, game: Game, seat: str | None, at_hand: Collection[str]) -> list[Idle]:
        """A reason can tell a secret, so it is only in a game with none that those at one screen see each other's."""
        readers = [seat] if guidance.has_secrets(game) else at_hand
        return [idle for idle in self._kept if idle.player in readers][-_MOST_KEPT:]


def headline(idle: Idle, seat: str | None) -> str:
    whose = "" if idle.player == seat else f"{spaced(idle.player)}'s "
    what = "has ended by itself" if idle.had_begun else "was skipped"
    return f"{whose}{spaced(idle.phase)} {what}"
