"""Plays compiled scenarios. Needs only attrs and the standard library."""

from scnc.runtime.errors import FormatError, IllegalAction, RuleError
from scnc.runtime.game import Game
from scnc.runtime.limits import Limits
from scnc.runtime.program import Program
from scnc.runtime.records import Action, Decision, Event, Explanation, Outcome, Reason

__all__ = [
    "Action",
    "Decision",
    "Event",
    "Explanation",
    "FormatError",
    "Game",
    "IllegalAction",
    "Limits",
    "Outcome",
    "Program",
    "Reason",
    "RuleError",
]
