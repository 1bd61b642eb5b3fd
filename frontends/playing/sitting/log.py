"""The words of the log."""

import itertools
from collections.abc import Sequence

from scnc.runtime import Action, Event


def log_lines(events: Sequence[Event]) -> list[str]:
    """A line for each event. A move or placing that an action has just named joins its line, and has none itself."""
    lines = [event.text for event in events]
    for index, (before, event) in enumerate(itertools.pairwise(events)):
        if before.kind == "action" and (addition := _addition(Action(before.data["action"]), event)) is not None:
            lines[index : index + 2] = before.text + addition, ""
    return lines


def _addition(action: Action, event: Event) -> str | None:
    """What an event adds to the action before it, or None if it deserves its own line."""
    named = [event.data.get(part) in action.words for part in ("piece", "space")]
    if event.kind == "move" and all(named):
        return " (from {origin})".format_map(event.data)
    # A piece with a title is called by it only in the event's own text.
    if event.kind == "move" and any(named) and event.text.startswith(f"{event.data['piece']} "):
        return " ({piece} from {origin} to {space})".format_map(event.data)
    return "" if event.kind == "place" and all(named) else None
