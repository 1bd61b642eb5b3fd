"""What the runtime raises."""

import enum
from typing import Literal, TypeVar

from scnc.runtime.records import Json, Reason

T = TypeVar("T")


class IllegalAction(Exception):
    """A request was refused, and the game is as it was.

    `kind` is "unreadable" when the text names no action, "ambiguous" when it could name several,
    and "refused" when the rules say no.
    """

    def __init__(
        self, reasons: tuple[Reason, ...], kind: Literal["unreadable", "ambiguous", "refused"] = "refused"
    ) -> None:
        super().__init__(reasons, kind)
        self.reasons = reasons
        self.kind = kind

    def __str__(self) -> str:
        return "; ".join(map(str, self.reasons))


class FaultCode(enum.StrEnum):
    """Why a rule failed."""

    FAULT = "fault"  # A `fail` instruction whose message has no kind of its own.
    OUT_OF_STEPS = "out-of-steps"
    TOO_DEEP = "too-deep"
    WRONG_TYPE = "wrong-type"
    OVERFLOW = "overflow"
    ZERO_DIVISION = "zero-division"
    NO_SUCH_ITEM = "no-such-item"
    NO_SUCH_PIECE = "no-such-piece"
    TOO_MANY_PIECES = "too-many-pieces"
    NO_COUNTER_LEFT = "no-counter-left"
    PIECE_GONE = "piece-gone"
    HOLDS_ITSELF = "holds-itself"
    BAD_MAP_CHANGE = "bad-map-change"
    NEGATIVE_COST = "negative-cost"
    NOTHING_TO_ROLL = "nothing-to-roll"
    TOO_MANY_DICE = "too-many-dice"
    NOT_A_PLAYER = "not-a-player"
    NO_ENDING = "no-ending"
    # The compiler gives these to its `fail` instructions.
    MAY_NOT_STAND = "may-not-stand"
    NO_ROOM = "no-room"
    NO_ANSWER = "no-answer"
    NO_ROW = "no-row"
    TWO_RULES_SET = "two-rules-set"
    EMPTY_PILE = "empty-pile"
    NO_SUCH_STEP = "no-such-step"
    NOT_ENOUGH = "not-enough"


class RuleError(Exception):
    """The scenario's own rules failed at this place in a `.scn` file. The game is as it was.

    `code` is a FaultCode, and `details` has what the message mentions, by name. For a `fail` instruction, they are the
    kind and the fields of the Program's message, and `message_number` says which that is.
    """

    def __init__(
        self,
        message: str,
        file: str,
        line: int,
        column: int,
        code: str = FaultCode.FAULT,
        details: Json | None = None,
        message_number: int | None = None,
    ) -> None:
        super().__init__(message, file, line, column)
        self.message = message
        self.file = file
        self.line = line
        self.column = column
        self.code = code
        self.details = details or {}
        self.message_number = message_number

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.message}"


class FormatError(ValueError):
    """A Program or a save is damaged, too large, or from a newer release."""


class WrongArgument(ValueError):
    """A caller's mistake, such as an option that the scenario lacks. Any other ValueError may be a bug of ours."""


class InternalError(RuntimeError):
    """A bug in scnc itself, which is this error's `__cause__`. The game is as it was."""


class Fault(Exception):
    """A rule failed. It becomes a RuleError once its place is read from the traceback."""

    def __init__(self, code: str, message: str, details: Json | None = None, message_number: int | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.details = details
        self.message_number = message_number


class Concealed(Exception):
    """An explanation needs something that the player who asked may not know."""


# What a rule can raise when it is tried on something that it was not meant for.
MISFITS = (Fault, ArithmeticError, LookupError, TypeError)
# What is traced to its source, which is the scenario or a bug of ours.
FAILURES = (*MISFITS, ValueError, NameError, AttributeError, AssertionError, RecursionError)
# The module and qualified name of everything that `trusts_rules`.
TRUSTING: set[tuple[str, str]] = set()


def trusts_rules(definition: T) -> T:
    """Marks a function or a class that uses what rules give it, for speed, without checking its type.

    A TypeError or the like in there is put down to the scenario, since nothing is left to tell whose it was.
    """
    TRUSTING.add((definition.__module__, definition.__qualname__))  # type: ignore[attr-defined]
    return definition


def internal_error(bug: BaseException) -> InternalError:
    return InternalError(f"this is a bug in scnc, not in the scenario or the save: {type(bug).__name__}: {bug}")


def refused(label: str) -> IllegalAction:
    return IllegalAction((Reason(label),))


def unreadable(label: str) -> IllegalAction:
    return IllegalAction((Reason(label),), "unreadable")
