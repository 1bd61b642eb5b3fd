"""Plays compiled scenarios. Needs only attrs and the standard library."""

from scnc.runtime.changes import patched
from scnc.runtime.errors import FaultCode, FormatError, IllegalAction, InternalError, RuleError
from scnc.runtime.game import Game
from scnc.runtime.limits import Limits
from scnc.runtime.program import Program
from scnc.runtime.records import Action, Decision, Event, Explanation, Outcome, Reason

__all__ = [
    "Action",
    "Decision",
    "Event",
    "Explanation",
    "FaultCode",
    "FormatError",
    "Game",
    "IllegalAction",
    "InternalError",
    "Limits",
    "Outcome",
    "Program",
    "Reason",
    "RuleError",
    "patched",
]
