"""Answers a host's questions about a scenario's values, such as `attack_dice(Knight1, Archer2)`."""

import functools
import re
from contextlib import suppress
from typing import Any

from scnc.runtime.errors import Concealed, Fault, refused, unreadable
from scnc.runtime.notation import look_up
from scnc.runtime.primitives import bounded
from scnc.runtime.records import Explanation, Json, words_of
from scnc.runtime.state import KIND, State, Values
from scnc.runtime.trace import Trace


@functools.lru_cache(maxsize=4096)
def _split(question: str) -> tuple[str, tuple[str, ...]]:
    words = words_of(re.sub(r"[()]", " ", question))
    if not words:
        raise unreadable("Name a value, followed by what it is about in brackets")
    return words[0], tuple(words[1:])


def _read(state: State, seat: int, question: str) -> tuple[Json, Values]:
    name, words = _split(question)
    rules = state.rules
    value: Json = look_up(name, rules.values, "value")
    parameters = value["parameters"]
    if len(words) != len(parameters):
        raise unreadable(f"Write: {value['name']}({', '.join(parameter[0] for parameter in parameters)})")
    arguments = []
    for (_, kind, family), word in zip(parameters, words, strict=True):
        argument = rules.notation.read(state, seat, kind, word)
        if (
            family is not None
            and rules.family_of[state.pieces[argument][KIND] if kind == "piece" else argument] != family
        ):
            raise refused(f"{word} is not a {rules.data['families'][family]['name']}")
        arguments.append(argument)
    return value, tuple(arguments)


def explain(state: State, seat: int, question: str) -> Explanation:
    value, arguments = _read(state, seat, question)
    trace = Trace(state, seat)
    try:
        call = trace.call(state.rules.tracing.function(value["function"]), *arguments)
    except Concealed:
        raise refused("That depends on something you cannot see") from None
    if value["type"] == "number":
        bounded(call.result)
    explanation = trace.explanation(call)
    assert explanation is not None
    return explanation


def evaluate(state: State, seat: int, question: str) -> Any:
    if state.rules.data["has_secrets"]:
        return explain(state, seat, question).value
    value, arguments = _read(state, seat, question)
    result = state.rules.playing.function(value["function"])(state, *arguments)
    return bounded(result) if value["type"] == "number" else state.rules.notation.plain(state, value["type"], result)


def preview(state: State, seat: int, action: int, scope: Values) -> tuple[Explanation, ...]:
    found = []
    for rule in state.rules.tracing.actions[action].previews:
        trace = Trace(state, seat)
        # The effects may use a number only in cases where it makes sense, or one that is secret.
        with suppress(Concealed, Fault, ArithmeticError, LookupError, TypeError):
            found.append(trace.explanation(trace.call(rule, *scope).calls[-1]))
    return tuple(filter(None, found))
