"""All that trying a set-up knows of the runtime's insides: what its faults mean, and two facts about its state."""

import enum
import re

import attrs

from scnc.compiler.model import Family, Model
from scnc.runtime import Game, RuleError, inspection
from scnc.runtime.stored.values import ANY_FAMILY


class Cause(enum.Enum):
    MAY_NOT_STAND = enum.auto()
    NO_ROOM = enum.auto()
    NO_COUNTER = enum.auto()
    NO_ANSWER = enum.auto()
    RUNAWAY = enum.auto()
    PLAY_RAN_OUT = enum.auto()
    NO_ROW = enum.auto()
    OTHER = enum.auto()


@attrs.frozen
class Fault:
    """`summary` is worded to follow a colon. A piece and a space are given by name."""

    cause: Cause
    summary: str
    piece: str | None = None
    space: str | None = None


def read_fault(error: RuleError) -> Fault:
    wordings = {
        "may not stand": Cause.MAY_NOT_STAND,
        "no room here": Cause.NO_ROOM,
        "counter is left": Cause.NO_COUNTER,
        "no possible answer": Cause.NO_ANSWER,
        "steps without": Cause.RUNAWAY,
        "ran out without": Cause.PLAY_RAN_OUT,
        "has no row": Cause.NO_ROW,
    }
    cause = next((cause for words, cause in wordings.items() if words in error.message), Cause.OTHER)
    first_sentence = re.split(r"\. (?=[A-Z])", error.message)[0]
    summary = first_sentence.replace("There is", "there is")
    if named := re.match(r"(?P<piece>\S+) may not stand at (?P<space>\S+?)\.?(?: |$)", error.message):
        return Fault(cause, summary, named["piece"], named["space"])
    return Fault(cause, summary)


def has_started(game: Game, model: Model) -> bool:
    """Whether the set-up is over."""
    return bool(inspection.variable(game, model.variables.index(model.built_in.started)))


def names_in_reserve(game: Game, seat: str, family: Family | None) -> set[str]:
    return set(inspection.in_reserve(game, family.index if family else ANY_FAMILY, seat))
