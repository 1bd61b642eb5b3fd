"""Reads a trace: the lines that made a rule say no or yes, and the steps of an explanation."""

from scnc.runtime.engine.rules import Rules
from scnc.runtime.engine.state import State
from scnc.runtime.engine.tracing import Call, Note
from scnc.runtime.records import Explanation, Reason, Step, spoken
from scnc.runtime.stored.values import Plain


def grounds_against(rules: Rules, call: Call) -> list[Reason]:
    """The lines that made a yes-or-no rule say no, each followed by the lines behind it."""
    if not call.notes:
        return _against_the_last(rules, call.calls)
    reasons = []
    for note in call.notes:
        if note.amount is not False:
            continue
        if _effect(rules, note) in ("forbid", "set"):
            reasons.append(rules.reason(note.clause))
        if _effect(rules, note) in ("forbid", "base"):
            reasons += _against_the_last(rules, note.calls)
    return reasons


def _against_the_last(rules: Rules, calls: list[Call]) -> list[Reason]:
    """What a line tried last is what made it say no."""
    return grounds_against(rules, calls[-1]) if calls and calls[-1].result is False else []


def grounds_for(rules: Rules, call: Call) -> list[Reason]:
    """The lines that made a yes-or-no rule say yes."""
    if not call.notes and call.calls and call.calls[-1].result is True:
        return grounds_for(rules, call.calls[-1])
    setting = (note for note in call.notes if note.amount is True and _effect(rules, note) == "set")
    return [rules.reason(note.clause) for note in setting]


def explanation(state: State, call: Call) -> Explanation | None:
    """None if the function that was called is no value of the scenario's."""
    value = next((value for value in state.rules.tables.values if value.function == call.function), None)
    if value is None:
        return None
    plain = state.rules.notation.plain
    words = []
    for parameter, argument in zip(value.parameters, call.arguments, strict=True):
        shown = plain(state.pieces, parameter.type, argument)
        words.append(f"[{spoken(shown)}]" if isinstance(shown, list) else spoken(shown))
    steps = tuple(_step(state, note, value.type) for note in call.notes)
    return Explanation(f"{value.name}({', '.join(words)})", plain(state.pieces, value.type, call.result), steps)


def _effect(rules: Rules, note: Note) -> str:
    effect = rules.tables.clauses[note.clause].effect
    return "forbid" if effect == "require" else effect


def _amount(state: State, note: Note, kind: str) -> Plain:
    effect = _effect(state.rules, note)
    if effect in ("forbid", "waive"):
        return None
    if effect == "times" and isinstance(note.amount, tuple):  # A numerator and a denominator.
        return "/".join(map(str, note.amount)).removesuffix("/1")
    return state.rules.notation.plain(state.pieces, kind, note.amount)


def _step(state: State, note: Note, kind: str) -> Step:
    # Conditions would drown the numbers, and so would values that only pass a figure on without a word.
    deciding = note.calls[-1] if note.calls and kind == "flag" else None
    parts = {}
    for call in note.calls:
        if isinstance(call.result, bool) and call is not deciding:
            continue
        part = explanation(state, call)
        if part and _is_telling(state.rules, part):
            parts[part.question] = part
    effect, reason = _effect(state.rules, note), state.rules.reason(note.clause)
    return Step(effect, _amount(state, note, kind), reason, tuple(parts.values()))


def _is_telling(rules: Rules, shown: Explanation) -> bool:
    name, _, _ = shown.question.partition("(")
    if type(shown.value) is int and rules.values[name].label:
        return True
    return any(step.effect != "base" or step.parts for step in shown.steps)
