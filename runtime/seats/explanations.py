"""Answers a host's questions about a scenario's values, such as `attack_dice(Knight1, Archer2)`."""

from contextlib import suppress
from typing import Any

from scnc.runtime.engine.actions import ActionRule
from scnc.runtime.engine.notation import Speller, look_up
from scnc.runtime.engine.state import KIND, State, Values
from scnc.runtime.errors import MISFITS, Concealed, refused, unreadable
from scnc.runtime.records import Explanation, Json
from scnc.runtime.seats.decisions import Question
from scnc.runtime.seats.trace import Trace

Figures = dict[str, dict[str, int]]  # For each target, the numbers of its preview by name.


def _read(state: State, seat: int, question: str) -> tuple[Json, list[Any]]:
    rules = state.rules
    name, *words = question.replace("(", " ").replace(")", " ").replace(",", " ").split() or [""]
    value: Json = rules.values.get(name) or look_up(name, rules.values, "value")
    parameters = value["parameters"]
    if len(words) != len(parameters):
        raise unreadable(f"Write: {value['name']}({', '.join(parameter[0] for parameter in parameters)})")
    arguments = []
    for place, (_, kind, family) in enumerate(parameters):
        argument = rules.notation.read(state, seat, kind, words[place])
        its_kind = state.pieces[argument][KIND] if kind == "piece" else argument
        if family is not None and rules.family_of[its_kind] != family:
            raise refused(f"{words[place]} is not a {rules.data['families'][family]['name']}")
        arguments.append(argument)
    return value, arguments


def explain(state: State, seat: int, question: str) -> Explanation:
    value, arguments = _read(state, seat, question)
    trace = Trace(state, seat)
    try:
        call = trace.call(state.rules.tracing.function(value["function"]), *arguments)
    except Concealed:
        raise refused("That depends on something you cannot see") from None
    explanation = trace.explanation(call)
    assert explanation is not None
    return explanation


def evaluate(state: State, seat: int, question: str) -> Any:
    if state.rules.data["has_secrets"]:
        return explain(state, seat, question).value
    value, arguments = _read(state, seat, question)
    result = state.rules.playing.functions[value["function"]](state, *arguments)
    return state.rules.notation.plain(state, value["type"], result)


def preview(state: State, seat: int, action: int, scope: Values) -> tuple[Explanation, ...]:
    found = []
    for rule in state.rules.tracing.actions[action].previews.values():
        trace = Trace(state, seat)
        # The effects may use a number only in cases where it makes sense, or one that is secret.
        with suppress(Concealed, *MISFITS):
            found.append(trace.explanation(trace.call(rule, *scope).calls[-1]))
    return tuple(filter(None, found))


def outlook(state: State, asked: Question, subject: str) -> dict[str, Figures]:
    scope = (*asked.scope, asked.notation.read(state, asked.seat, "piece", subject))
    found = {}
    for name, action in asked.offer.actions.items():
        if action.aims_a_piece and action.is_open(state, asked.scope):
            first, aim = action.parameters
            if first.accepts(state, *scope) and (targets := aim.options(state, *scope)):
                spell = asked.notation.speller(state, aim.type)
                if action.previews:
                    found[name] = _figures(asked, action, scope, targets, spell)
                else:
                    found[name] = {target: {} for target in map(spell, targets)}
    return found


def _figures(asked: Question, action: ActionRule, scope: Values, targets: Values, spell: Speller) -> Figures:
    state, previews = asked.state, action.previews
    if state.rules.data["has_secrets"]:
        state, previews = Trace(state, asked.seat).state, state.rules.tracing.actions[action.index].previews
    found: Figures = {}
    for target in targets:
        figures = found[spell(target)] = {}
        for name, rule in previews.items():
            try:
                figures[name] = rule(state, *scope, target)
            except (Concealed, *MISFITS):
                continue  # As in a preview.
    return found
