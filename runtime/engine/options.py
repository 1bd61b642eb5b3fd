"""Reads the options that a host gives a game."""

from collections.abc import Mapping
from typing import Any

from scnc.runtime.engine.notation import look_up
from scnc.runtime.engine.rules import Rules
from scnc.runtime.engine.state import State
from scnc.runtime.errors import IllegalAction
from scnc.runtime.records import Json, spoken, words_of

_FLAG_WORDS = {"true": "yes", "false": "no", "on": "yes", "off": "no"}


def set_options(state: State, options: Mapping[str, object]) -> None:
    """Each value may be given as it appears in a view, or as text. Raises ValueError for a wrong one."""
    rules = state.rules
    known = {entry["name"]: index for index, entry in enumerate(rules.data["variables"]) if entry["role"] == "option"}
    for name, given in options.items():
        try:
            index = look_up(str(name), known, "option")
        except IllegalAction as error:
            raise ValueError(f"{error} (the options are: {', '.join(known) or 'none'})") from None
        entry, word = rules.data["variables"][index], spoken(given).strip()
        if entry["type"] == "flag":
            word = _FLAG_WORDS.get(word.lower(), word)
        try:
            value = _read(state, entry["type"], word)
        except IllegalAction as error:
            members = option_choices(rules, entry) or rules.members.get(entry["type"])
            hint = f" (it may be {spoken(members)})" if members else ""
            raise ValueError(f"option {name}: {error}{hint}") from None
        if entry["range"] and not entry["range"][0] <= value <= entry["range"][1]:
            raise ValueError("option {} must be from {} to {}".format(name, *entry["range"]))
        chosen = value if isinstance(value, tuple) else (value,)
        if entry["choices"] is not None and not set(chosen) <= set(entry["choices"]):
            raise ValueError(f"option {name} must be among these: {spoken(option_choices(rules, entry))}")
        state.variables[index] = value


def option_choices(rules: Rules, option: Json) -> Any:
    """The list that an option is limited to, as a view names things, or None."""
    return rules.notation.plain(None, "list of " + option["type"].removeprefix("list of "), option["choices"])


def _read(state: State, kind: str, text: str) -> Any:
    read, seat = state.rules.notation.read, state.rules.nobody
    if not kind.startswith("list of "):
        return read(state, seat, kind, text)
    words = set(words_of(text.replace("+", " "))) - {"none", "[", "]"}
    return tuple(sorted({read(state, seat, kind.removeprefix("list of "), word) for word in sorted(words)}))
