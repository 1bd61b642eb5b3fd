"""Limits on use, duties and variables that run out, with the counts that they keep."""

from __future__ import annotations

from typing import Literal, TypeAlias

import attrs

from scnc.compiler import ir
from scnc.compiler.model.components import Attribute, Family, Variable
from scnc.compiler.model.play import Action, Routine
from scnc.compiler.model.rules import Clause, Value
from scnc.compiler.types import Type

# "phase" is the innermost one that is running.
Period: TypeAlias = Routine | Literal["phase", "game"]


@attrs.frozen
class Role:
    """The part that something has in an action: it is the actor, an argument, or a member of one that is a set."""

    action: Action
    slot: int

    @property
    def in_set(self) -> bool:
        _, kind = self.action.signature[self.slot]
        return kind.name == "set"

    @property
    def type(self) -> Type:
        _, kind = self.action.signature[self.slot]
        return kind.inner if self.in_set else kind

    @property
    def subject(self) -> ir.Local:
        """Where the action's code holds it. A member has the slot after the route's."""
        return ir.Local(len(self.action.signature) + 1 if self.in_set else self.slot)


@attrs.define(eq=False, repr=False)
class Tally:
    """How often each subject has had a part in some actions. `uses` has each part, and when it counts.

    The keys of `variable` are the actor if it is secret, the subject, and the depth of phases if it counts by phase.
    """

    variable: Variable
    period: Period
    uses: dict[Role, ir.Expr]


@attrs.define(eq=False, repr=False)
class Quota:
    """A limit on use, which several actions may share. `subject` is the name after `for each`, or else "actor".

    `clause` and `times` are in terms of the clause's own parameters. Each action gets a copy in terms of its own.
    """

    clause: Clause
    subject: str
    roles: list[Role]
    times: ir.Expr
    period: Period
    tally: Tally = attrs.field(init=False)  # Made once it is known which actions are secret.


@attrs.define(eq=False, repr=False)
class Duty:
    """`oblige ... for each`. The parameters of `clause` are the actor and the subject."""

    clause: Clause
    subject: str
    role: Role
    tally: Tally = attrs.field(init=False)


@attrs.frozen
class Lasting:
    """`var ... until ... ends`. For `until phase ends`, `changed` marks the depths of phases at which it was set."""

    stored: Variable | Attribute
    period: Period
    changed: Variable | None = None


@attrs.frozen
class DidQuestion:
    roles: tuple[Role, ...]
    period: Period


@attrs.frozen
class SpentQuestion:
    family: Family | None


@attrs.define(eq=False, repr=False)
class Usage:
    quotas: list[Quota] = attrs.Factory(list)
    duties: list[Duty] = attrs.Factory(list)
    lasting: list[Lasting] = attrs.Factory(list)
    tallies: list[Tally] = attrs.Factory(list)
    depth: Variable | None = None  # How many phases are running. Kept only if something counts by phase.
    # What each `did` and `is spent` calls. These values get their bases when every offer is known.
    questions: dict[DidQuestion | SpentQuestion, Value] = attrs.Factory(dict)
    is_settled: bool = False
