"""The types of generated code, as the rest of the engine calls it."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar, cast

from scnc.runtime.engine.frames import Frame
from scnc.runtime.engine.state import State
from scnc.runtime.stored.values import Value, Values

T = TypeVar("T")
Result = TypeVar("Result", covariant=True)
# Given a resume point, locals and the frame to return to, it gives the next frame, or None to stop.
Procedure = Callable[[State, int, Values, Frame | None], Frame | None]


class Rule(Protocol[Result]):
    """One of a Program's functions."""

    def __call__(self, state: State, /, *arguments: Value) -> Result: ...


class Functions:
    """Finds a function by its number. Where a Program names one, that place says what it returns."""

    def __init__(self, functions: Sequence[Rule[Value]]) -> None:
        self._functions = functions

    def required(self, index: int) -> Rule[T]:
        return cast("Rule[T]", self._functions[index])

    def optional(self, index: int | None) -> Rule[T] | None:
        return None if index is None else self.required(index)
