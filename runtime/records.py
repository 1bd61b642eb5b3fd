"""The plain values that a host gets back from a game. Each has a JSON form that only ever grows."""

from __future__ import annotations

import unicodedata
from typing import Any

import attrs

from scnc.runtime import forms

# For JSON that is built or passed on whole. `forms` has the types of what a host gets.
Json = dict[str, Any]


def words_of(text: str) -> list[str]:
    """Split an action's text. Brackets are words of their own, and commas are only decoration."""
    if "[" not in text and "," not in text and "]" not in text:
        return text.split()
    return text.replace(",", " ").replace("[", " [ ").replace("]", " ] ").split()


def folded(word: str) -> str:
    """The form in which typed names are compared."""
    return unicodedata.normalize("NFC", word).casefold()


class _Record:
    __slots__ = ()

    def to_json(self) -> Json:
        return {field.name: _plain(getattr(self, field.name)) for field in attrs.fields(type(self))}  # type: ignore[arg-type]


def _plain(value: object) -> object:
    if isinstance(value, _Record):
        return value.to_json()
    return [_plain(item) for item in value] if isinstance(value, tuple) else value


class Action(str):
    """Something a player can do. It is its own stable text form."""

    __slots__ = ()

    @property
    def text(self) -> str:
        return str(self)

    @property
    def name(self) -> str:
        return self.text.partition(" ")[0]

    @property
    def words(self) -> tuple[str, ...]:
        """The choices that spell this action, in order."""
        return tuple(words_of(self.text))

    def to_json(self) -> Json:
        return {"text": self.text, "name": self.name, "words": list(self.words)}

    def __repr__(self) -> str:
        return f"Action({self.text!r})"


@attrs.frozen
class Reason(_Record):
    """Why something is refused. `file` is None when no line of the scenario is involved."""

    label: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    ruling: bool = False

    def __str__(self) -> str:
        marks = []
        if self.ruling:
            marks.append("ruling")
        if self.file is not None:
            marks.append(f"{self.file}:{self.line}")
        return f"{self.label} ({', '.join(marks)})" if marks else self.label


@attrs.frozen
class Event(_Record):
    """Something that happened, in the scenario's words and as data."""

    kind: str
    text: str
    data: Json

    def __str__(self) -> str:
        return self.text


@attrs.frozen
class Decision(_Record):
    """What a seat is asked. Each of `actions` has a `name`, a `label` and `parameters`."""

    player: str
    prompt: str
    actions: tuple[forms.Usage, ...]
    sealed: bool = False
    secret: bool = False

    def __str__(self) -> str:
        return self.prompt


@attrs.frozen
class Outcome(_Record):
    """How a game ended. `result` is "victory", "draw" or "defeat" (everyone loses).

    `ending` names the result. `endings` has the label of each that held, by name, with that one first.
    """

    ending: str
    label: str
    result: str
    winners: tuple[str, ...]
    points: dict[str, int]
    endings: dict[str, str] = attrs.field(factory=dict, eq=False)


@attrs.frozen
class Step(_Record):
    """A line that shaped a value, with the values that the line itself drew on."""

    effect: str
    amount: Any
    reason: Reason
    parts: tuple[Explanation, ...] = ()


_EFFECT_TEXT = {
    "base": "{}",
    "set": "= {}",
    "times": "x {}",
    "add": "{}",
    "at least": "at least {}",
    "at most": "at most {}",
    "forbid": "no",
    "waive": "waived",
}


def spoken(value: object) -> str:
    """A JSON-ready value as a rulebook would print it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(spoken, value)) or "none"
    return "none" if value is None else str(value)


@attrs.frozen
class Explanation(_Record):
    """A value, and each line that made it."""

    question: str
    value: Any
    steps: tuple[Step, ...]

    def __str__(self) -> str:
        lines = [f"{self.question} = {spoken(self.value)}"]
        for step in self.steps:
            signed = step.effect == "add" and isinstance(step.amount, int)
            amount = f"{step.amount:+}" if signed else spoken(step.amount)
            lines.append(f"  {_EFFECT_TEXT[step.effect].format(amount)}: {step.reason}")
            lines += [f"    {line}" for part in step.parts for line in str(part).split("\n")]
        return "\n".join(lines)
