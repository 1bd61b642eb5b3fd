"""The words of the log."""

import itertools
from collections.abc import Iterable, Sequence

from scnc.frontends.playing.sitting.seats import OFFICIALS
from scnc.runtime import Action, Event


def log_lines(events: Sequence[Event], deciding: Sequence[str] = ()) -> list[str]:
    """A line for each event. A move or placing that an action has just named joins its line, and has none itself.

    `deciding` are the seats that the game waits for after the last of them.
    """
    lines = [heading(events, at, deciding) if event.kind == "phase" else event.text for at, event in enumerate(events)]
    for index, (before, event) in enumerate(itertools.pairwise(events)):
        if before.kind == "action" and (addition := _addition(Action(before.data["action"]), event)) is not None:
            lines[index : index + 2] = before.text + addition, ""
    return lines


def heading(events: Sequence[Event], place: int, deciding: Sequence[str]) -> str:
    """A phase's event names the player whose turn it is. If only others act in it, as in a strikeback, it is theirs."""
    phase = events[place]
    named, others = phase.data["player"], dict[str, None]()
    if not phase.text.endswith(f" ({named})"):
        return phase.text
    for actor in _actors(events, place, deciding):
        if actor == named:
            return phase.text
        if actor not in OFFICIALS:
            others[actor] = None
    return f"{phase.text.removesuffix(f' ({named})')} ({', '.join(others)})" if others else phase.text


def _actors(events: Sequence[Event], place: int, deciding: Sequence[str]) -> Iterable[str]:
    for event in (events[later] for later in range(place + 1, len(events))):
        if event.kind == "phase":
            return
        if event.kind == "action":
            yield event.data["player"]
    yield from deciding


def _addition(action: Action, event: Event) -> str | None:
    """What an event adds to the action before it, or None if it deserves its own line."""
    named = [event.data.get(part) in action.words for part in ("piece", "space")]
    if event.kind == "move" and all(named):
        return " (from {origin})".format_map(event.data)
    # A piece with a title is called by it only in the event's own text.
    if event.kind == "move" and any(named) and event.text.startswith(f"{event.data['piece']} "):
        return " ({piece} from {origin} to {space})".format_map(event.data)
    return "" if event.kind == "place" and all(named) else None
