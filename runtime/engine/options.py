"""Reads the options that a host gives a game."""

from collections.abc import Mapping

from scnc.runtime.engine.notation import look_up
from scnc.runtime.engine.reading import read_word
from scnc.runtime.engine.rules import Rules
from scnc.runtime.engine.state import State
from scnc.runtime.errors import IllegalAction, WrongArgument
from scnc.runtime.records import spoken, words_of
from scnc.runtime.stored.tables import Variable
from scnc.runtime.stored.values import Plain, Value, in_order

_FLAG_WORDS = {"true": "yes", "false": "no", "on": "yes", "off": "no"}


class WrongOption(WrongArgument):
    """There is no such option, or it cannot have that value."""


def set_options(state: State, options: Mapping[str, object]) -> None:
    """Each value may be given as it appears in a view, or as text."""
    variables = state.rules.tables.variables
    known = {variable.name: index for index, variable in enumerate(variables) if variable.role == "option"}
    for name, given in options.items():
        try:
            index = look_up(str(name), known, "option")
        except IllegalAction as error:
            problem = f"{error} (the options are: {', '.join(known) or 'none'})"
            if any(variable.name == name for variable in variables):
                problem += f". To let a player choose {name}, the scenario must take it from an `option`"
            raise WrongOption(problem) from None
        state.variables[index] = _value(state, variables[index], name, spoken(given).strip())


def option_choices(rules: Rules, option: Variable) -> Plain:
    """The list that an option is limited to, as a view names things, or None."""
    return rules.notation.plain((), "list of " + option.type.removeprefix("list of "), option.choices)


def _value(state: State, option: Variable, name: str, text: str) -> Value:
    rules = state.rules
    if option.type == "flag":
        text = _FLAG_WORDS.get(text.lower(), text)
    try:
        value = _read(state, option.type, text)
    except IllegalAction as error:
        members = option_choices(rules, option) or list(rules.members.get(option.type, ()))
        hint = f" (it may be {spoken(members)})" if members else ""
        raise WrongOption(f"option {name}: {error}{hint}") from None
    if option.range is not None:
        low, high = option.range
        if not (isinstance(value, int) and low <= value <= high):
            raise WrongOption(f"option {name} must be from {low} to {high}")
    chosen = value if isinstance(value, tuple) else (value,)
    if option.choices is not None and not set(chosen) <= set(option.choices):
        raise WrongOption(f"option {name} must be among these: {spoken(option_choices(rules, option))}")
    return value


def _read(state: State, kind: str, text: str) -> Value:
    seat = state.rules.nobody
    if not kind.startswith("list of "):
        return read_word(state, seat, kind, text)
    words = set(words_of(text.replace("+", " "))) - {"none", "[", "]"}
    return in_order({read_word(state, seat, kind.removeprefix("list of "), word) for word in sorted(words)})
