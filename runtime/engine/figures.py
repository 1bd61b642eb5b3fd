"""Fills in the figures of labels, such as "A hex holds {limit} units", for the options of one game."""

import copy
from collections.abc import Mapping
from contextlib import suppress
from typing import TypeVar, cast

import attrs

from scnc.runtime.engine.functions import Rule
from scnc.runtime.engine.machine import Machine
from scnc.runtime.engine.rules import Rules
from scnc.runtime.engine.state import State
from scnc.runtime.errors import FAILURES
from scnc.runtime.stored.values import Values

T = TypeVar("T")
Filled = tuple[tuple[str, str], ...]  # Each label as it is written, and as it is shown.
_WITHOUT_LABELS = ("positions", "functions", "procedures")  # The longest tables.


def filled_labels(machine: Machine, state: State) -> Filled:
    """A label whose figures cannot be worked out, as when one divides by zero, is left as it is written."""
    rules, found = machine.rules, []
    scratch = State(rules, 0, host_dice=False)
    for index, variable in enumerate(rules.tables.variables):
        if variable.role == "option":
            scratch.variables[index] = state.variables[index]
    for written, message, function in rules.tables.wordings:
        values: Rule[Values] = machine.playing.functions.required(function)
        with suppress(*FAILURES):
            found.append((written, rules.event_writers[message]((), values(scratch)).text))
    return tuple(found)


def reworded(rules: Rules, filled: Filled) -> Rules:
    """The same rules in other words. They share their board, and so all that is remembered with it."""
    twin = copy.copy(rules)
    fields = attrs.asdict(rules.tables, recurse=False, filter=lambda field, _: field.name not in _WITHOUT_LABELS)
    twin.take_words_from(attrs.evolve(rules.tables, **_replaced(fields, dict(filled))))
    return twin


def _replaced(part: T, labels: Mapping[str, str]) -> T:
    """A copy of some of a Program's tables. Code is held in lists, which are left alone."""
    if part is None or isinstance(part, int):  # Most parts are.
        return part
    changed: object = part
    if isinstance(part, str):
        changed = labels.get(part, part)
    elif isinstance(part, dict):
        changed = {key: _replaced(value, labels) for key, value in part.items()}
    elif isinstance(part, tuple):
        items = [_replaced(item, labels) for item in part]
        changed = tuple(items) if type(part) is tuple else type(part)(*items)
    elif attrs.has(type(part)):
        fields = attrs.asdict(cast("attrs.AttrsInstance", part), recurse=False)
        changed = type(part)(**_replaced(fields, labels))
    return cast("T", changed)
