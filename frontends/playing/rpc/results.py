"""The types of the results and errors that only the protocol has."""

from typing import Literal, TypedDict

from scnc.runtime import forms


class Version(TypedDict):
    protocol: int
    scnc: str
    methods: list[str]


class Remark(TypedDict):
    message: str
    file: str
    line: int
    column: int


class Diagnostic(Remark):
    severity: Literal["error", "warning", "note"]
    code: str
    help: str | None
    related: list[Remark]


class Loaded(TypedDict):
    program: str
    title: str
    players: tuple[str, ...]


class Compiled(Loaded):
    diagnostics: list[Diagnostic]


class Status(TypedDict):
    """For the host only, since `to_act` can reveal who has a secret choice."""

    players: tuple[str, ...]
    to_act: tuple[str, ...]
    over: bool
    outcome: forms.Outcome | None


class Opened(Status):
    game: str


class Applied(Status):
    events: list[forms.Event]


class History(TypedDict):
    seed: int | None
    dice: Literal["seed", "host"]
    actions: list[forms.Acted]
    fired: list[int]


class Actions(TypedDict):
    actions: list[forms.Action]
    more: bool


class ScoredAction(TypedDict):
    action: str
    advice: int | None


class ScoredActions(TypedDict):
    actions: list[ScoredAction]
    more: bool


class Refusal(TypedDict):
    kind: Literal["unreadable", "ambiguous", "refused"]
    reasons: list[forms.Reason]


class RuleFailure(Remark):
    code: str
    details: dict[str, forms.Value]


class Diagnostics(TypedDict):
    diagnostics: list[Diagnostic]
