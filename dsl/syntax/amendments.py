"""Amendments, triggers and endings."""

from __future__ import annotations

from scnc.dsl.syntax.nodes import Expr, Node, node
from scnc.dsl.syntax.signatures import Parameters
from scnc.dsl.syntax.statements import Block, Condition, Each, Quota
from scnc.dsl.syntax.words import Label, Name, Text


@node
class Target(Node):
    name: Name
    parameters: tuple[Name, ...] | None


@node
class Change(Node):
    effect: str
    amount: Expr


@node
class Forbid(Node):
    target: Target
    name: Name | None
    label: Label
    condition: Condition


@node
class Oblige(Node):
    target: Target
    name: Name | None
    label: Label
    condition: Condition
    goal: Expr | None


@node
class Duty(Node):
    target: Target
    each: Each
    name: Name | None
    label: Label
    condition: Condition


@node
class Limit(Node):
    actions: tuple[Name, ...]
    quota: Quota


@node
class WaiveByLabel(Node):
    words: Text
    label: Label | None
    condition: Condition


@node
class Modify(Node):
    target: Target
    change: Change
    name: Name | None
    label: Label
    condition: Condition


@node
class Waive(Node):
    target: Target
    label: Label
    condition: Condition


@node
class ReplaceValue(Node):
    name: Name
    label: Label | None
    base: Expr


@node
class ReplaceBlock(Node):
    name: Name
    label: Label | None
    body: Block


@node
class Happening(Node):
    subject: tuple[Name, ...]
    verb: str | None
    object: Expr | None


@node
class Trigger(Node):
    once: str | None
    instead: str | None
    happening: Happening
    name: Name | None
    label: Label | None
    condition: Condition
    body: Block


@node
class SharedOutcome(Node):
    result: str


@node
class PlayerOutcome(Node):
    players: Expr
    fate: str
    points: Expr | None


@node
class Ending(Node):
    name: Name
    parameters: Parameters
    label: Label
    happening: Happening | None
    query: Expr | None
    condition: Condition
    outcome: SharedOutcome | PlayerOutcome


@node
class Advice(Node):
    target: Target
    score: Expr
    label: Label | None
    condition: Condition


@node
class Alarm(Node):
    """A rule set's own check: `warn` or `reject`."""

    verb: str
    label: Label
    query: Expr | None
    condition: Condition
