"""Answers a host's questions about a scenario's values, such as `attack_dice(Knight1, Archer2)`."""

from contextlib import suppress

from scnc.runtime.engine.actions import ActionRule
from scnc.runtime.engine.functions import Rule
from scnc.runtime.engine.machine import Machine
from scnc.runtime.engine.notation import Speller, look_up
from scnc.runtime.engine.reading import read_piece, read_word
from scnc.runtime.engine.state import State
from scnc.runtime.engine.tracing import Trace
from scnc.runtime.errors import MISFITS, Concealed, refused, trusts_rules, unreadable
from scnc.runtime.records import Explanation
from scnc.runtime.seats.decisions import Question
from scnc.runtime.seats.grounds import explanation
from scnc.runtime.stored.tables import NamedValue
from scnc.runtime.stored.values import KIND, Value, Values

Figures = dict[str, dict[str, int]]  # For each target, the numbers of its preview by name.


def _read(state: State, seat: int, question: str) -> tuple[NamedValue, list[Value]]:
    rules = state.rules
    name, *words = question.replace("(", " ").replace(")", " ").replace(",", " ").split() or [""]
    value = look_up(name, rules.values, "value")
    if len(words) != len(value.parameters):
        raise unreadable(f"Write: {value.name}({', '.join(parameter.name for parameter in value.parameters)})")
    arguments = []
    for word, parameter in zip(words, value.parameters, strict=True):
        argument = read_word(state, seat, parameter.type, word)
        if parameter.family is not None and _family_of(state, parameter.type, argument) != parameter.family:
            raise refused(f"{word} is not a {rules.tables.families[parameter.family].name}")
        arguments.append(argument)
    return value, arguments


def _family_of(state: State, kind: str, argument: Value) -> int | None:
    """The family of a piece, or of a kind of piece."""
    if not isinstance(argument, int):
        return None
    if kind.removeprefix("maybe ") == "piece":
        return state.rules.family_of[state.pieces[argument][KIND]]
    return state.rules.family_of[argument] if kind.removeprefix("maybe ") == "Kind" else None


def explain(machine: Machine, state: State, seat: int, question: str) -> Explanation:
    value, arguments = _read(state, seat, question)
    trace = Trace(state, seat)
    try:
        call = trace.call(machine.tracing.functions.required(value.function), *arguments)
    except Concealed:
        raise refused("That depends on something you cannot see") from None
    found = explanation(state, call)
    assert found is not None
    return found


def evaluate(machine: Machine, state: State, seat: int, question: str) -> object:
    if state.rules.tables.has_secrets:
        return explain(machine, state, seat, question).value
    value, arguments = _read(state, seat, question)
    function: Rule[Value] = machine.playing.functions.required(value.function)
    return state.rules.notation.plain(state.pieces, value.type, function(state, *arguments))


def preview(asked: Question, action: ActionRule, arguments: Values) -> tuple[Explanation, ...]:
    scope = asked.scope + arguments[: len(action.parameters)]
    found = []
    for rule in asked.machine.tracing.actions[action.index].previews.values():
        trace = Trace(asked.state, asked.seat)
        # The effects may use a number only in cases where it makes sense, or one that is secret.
        with suppress(Concealed, *MISFITS):
            found.append(explanation(asked.state, trace.call(rule, *scope).calls[-1]))
    return tuple(filter(None, found))


@trusts_rules
def outlook(asked: Question, subject: str) -> dict[str, Figures]:
    state = asked.state
    scope = (*asked.scope, read_piece(state, asked.seat, subject))
    found = {}
    for name, action in asked.offer.actions.items():
        if action.aims_a_piece and action.is_open(state, asked.scope):
            first, aim = action.parameters
            if first.accepts(state, *scope) and (targets := aim.options(state, *scope)):
                spell = asked.notation.speller(state.pieces, aim.type)
                if action.previews:
                    found[name] = _figures(asked, action, scope, targets, spell)
                else:
                    found[name] = {target: {} for target in map(spell, targets)}
    return found


def _figures(asked: Question, action: ActionRule, scope: Values, targets: Values, spell: Speller) -> Figures:
    state, previews = asked.state, action.previews
    if state.rules.tables.has_secrets:
        state = Trace(state, asked.seat).state
        previews = asked.machine.tracing.actions[action.index].previews
    found: Figures = {}
    for target in targets:
        figures = found[spell(target)] = {}
        for name, rule in previews.items():
            try:
                figures[name] = rule(state, *scope, target)
            except (Concealed, *MISFITS):
                continue  # As in a preview.
    return found
