"""Leaves out of a game whatever it can do without."""

from collections.abc import Callable

from scnc.playtest.bots.base import DECLINING
from scnc.playtest.exploration.findings import Findings, Line
from scnc.playtest.replaying import Step
from scnc.runtime import IllegalAction


def shortened(findings: Findings, line: Line, has_arrived: Callable[[Line], bool]) -> Line:
    """It works back from the end. `findings` notes each shorter game, so none is lost if the effort runs out."""
    lines = line.from_the_start()
    for place in reversed(range(line.length)):
        steps = [later.step for later in lines[place + 1 :] if later.step]
        if not steps:
            continue  # A shorter game has ended before this.
        (player, action), *rest = steps
        if player == "chance" or action in DECLINING:
            continue
        if shorter := _arriving(findings, lines[place], rest, has_arrived):
            lines = shorter.from_the_start()
    return lines[-1]


def _arriving(findings: Findings, line: Line, steps: list[Step], has_arrived: Callable[[Line], bool]) -> Line | None:
    """The game that these steps lead to, as far as it needs to go. None if they do not get there."""
    for player, action in steps:
        try:
            later = findings.after(line, player, action)
        except IllegalAction:
            return None
        if later is None or has_arrived(later):
            return later
        line = later
    return None
