"""What the runtime raises."""

from typing import Literal

from scnc.runtime.records import Reason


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


class RuleError(Exception):
    """The scenario's own rules failed at this place in a `.scn` file. The game is as it was."""

    def __init__(self, message: str, file: str, line: int, column: int) -> None:
        super().__init__(message, file, line, column)
        self.message = message
        self.file = file
        self.line = line
        self.column = column

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.message}"


class FormatError(ValueError):
    """A Program or a save is damaged, too large, or from a newer release."""


class Fault(Exception):
    """A rule failed. It becomes a RuleError once its place is read from the traceback."""


class Concealed(Exception):
    """An explanation needs something that the player who asked may not know."""


# What a rule can raise when it is tried on something that it was not meant for.
MISFITS = (Fault, ArithmeticError, LookupError, TypeError)
# All that generated code can raise, even in a Program that no compiler wrote.
FAILURES = (*MISFITS, ValueError, NameError, AttributeError, RecursionError)


def refused(label: str) -> IllegalAction:
    return IllegalAction((Reason(label),))


def unreadable(label: str) -> IllegalAction:
    return IllegalAction((Reason(label),), "unreadable")
