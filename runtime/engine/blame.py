"""Says whose fault a failure is: the scenario's, or a bug of ours.

Nothing checks types in play, so a rule that misuses a value shows up as a TypeError or the like, as a bug does. The
traceback tells them apart, at no cost until something fails. Such an error is the scenario's only if it arose

- in generated code,
- in a helper that generated code gave a value of the wrong type,
- under something that `trusts_rules`, or
- while the game held a value of the wrong type.
"""

import inspect
import re
import traceback
from collections.abc import Sequence
from types import FrameType
from typing import get_args

from scnc.runtime.engine import codegen
from scnc.runtime.engine.saves import Shapes, is_well_typed
from scnc.runtime.engine.state import State
from scnc.runtime.errors import TRUSTING, Fault, FaultCode, InternalError, RuleError, internal_error
from scnc.runtime.stored.schema import anything, fits

_WRONG_TYPE = "this rule met something absent, or of the wrong type"


def blame(state: State, failure: BaseException) -> RuleError | InternalError:
    """A RuleError at the innermost line of the scenario that was running, or an InternalError."""
    position, in_rules = 0, False
    ours: list[FrameType] = []  # The frames since that line.
    for frame, line in traceback.walk_tb(failure.__traceback__):
        if frame.f_code.co_filename == codegen.FILENAME:
            position, in_rules, ours = line - 1, True, []
        else:
            ours.append(frame)
    fault = _as_fault(failure, state, ours, in_rules)
    if fault is None:
        return internal_error(failure)
    return RuleError(str(fault), *state.rules.place(position), fault.code, fault.details, fault.message_number)


def _as_fault(failure: BaseException, state: State, ours: Sequence[FrameType], in_rules: bool) -> Fault | None:
    if isinstance(failure, Fault):
        return failure
    if isinstance(failure, RecursionError):
        return Fault(FaultCode.TOO_DEEP, "these values draw on each other too deeply")
    if not ours:
        if isinstance(failure, ZeroDivisionError):
            return Fault(FaultCode.ZERO_DIVISION, "this divides by zero")
        is_misuse = _reads_an_empty_slot(failure) or _can_come_of_a_value(failure)
    else:
        is_misuse = _can_come_of_a_value(failure) and _met_a_wrong_value(_latest_state(ours, state), ours, in_rules)
    return Fault(FaultCode.WRONG_TYPE, _WRONG_TYPE) if is_misuse else None


def _reads_an_empty_slot(failure: BaseException) -> bool:
    """Only a hand-made Program can. If no code at all fills the slot, Python takes its name for a global's."""
    is_never_filled = isinstance(failure, NameError) and re.fullmatch("v[0-9]+", failure.name or "") is not None
    return is_never_filled or isinstance(failure, UnboundLocalError)


def _can_come_of_a_value(failure: BaseException) -> bool:
    if isinstance(failure, AttributeError):
        return failure.name is not None and isinstance(failure.obj, int | str | tuple | None)
    return isinstance(failure, TypeError | LookupError | ValueError | ArithmeticError)


def _met_a_wrong_value(state: State, ours: Sequence[FrameType], in_rules: bool) -> bool:
    if any(map(_trusts_rules, ours)):
        return True
    if in_rules and not _helper_had_right_arguments(state, ours):
        return True
    return not is_well_typed(state)


def _latest_state(frames: Sequence[FrameType], state: State) -> State:
    """The State that was being worked on, which may be a copy of the game's."""
    for frame in reversed(frames):
        for local in frame.f_locals.values():
            if isinstance(local, State):
                return local
    return state


def _trusts_rules(frame: FrameType) -> bool:
    module, path = frame.f_globals.get("__name__"), frame.f_code.co_qualname.split(".")
    return any((module, ".".join(path[:length])) in TRUSTING for length in range(1, len(path) + 1))


def _helper_had_right_arguments(state: State, frames: Sequence[FrameType]) -> bool:
    """The helper is the first function that declares any of the scenario's types. A cache may stand before it."""
    shapes = Shapes(state.rules, len(state.pieces))
    for frame in frames:
        if declared := _declared_types(frame):
            return all(
                fits(frame.f_locals[name], [anything] if kind == "list" else shapes.of(kind))
                for name, kind in declared.items()
            )
    return True


def _declared_types(frame: FrameType) -> dict[str, str]:
    """The parameters of the running function that are annotated with a type of the scenario's."""
    outermost, *inner = frame.f_code.co_qualname.split(".")
    function = frame.f_globals.get(outermost)
    for name in inner:
        function = getattr(function, name, None)
    if not inspect.isfunction(function):
        return {}
    annotations = inspect.get_annotations(function, eval_str=True)
    return {
        name: get_args(annotation)[1]
        for name, annotation in annotations.items()
        if hasattr(annotation, "__metadata__") and name in frame.f_locals
    }
