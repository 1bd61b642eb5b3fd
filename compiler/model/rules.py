"""Values, tables and movements, and the clauses that make and amend rules."""

from __future__ import annotations

import enum
from typing import TypeAlias

import attrs

from scnc.compiler import ir, types
from scnc.compiler.ir import Expr
from scnc.compiler.model.symbols import Module, Signature, Symbol
from scnc.compiler.types import Type
from scnc.dsl import syntax
from scnc.dsl.source import Span


class Effect(enum.StrEnum):
    """What a clause does where it applies."""

    UNCHECKED = ""  # It has a name, but its line has not been checked, or has a mistake.
    BASE = "base"
    SET = "set"
    TIMES = "times"
    ADD = "add"
    AT_LEAST = "at least"
    AT_MOST = "at most"
    FORBID = "forbid"
    REQUIRE = "require"
    LIMIT = "limit"
    OBLIGE = "oblige"
    DUTY = "duty"
    ADVICE = "advice"
    WAIVE = "waive"


ClauseNode: TypeAlias = (
    syntax.Value | syntax.Table | syntax.ReplaceValue | syntax.Require | syntax.Prefer
    | syntax.Forbid | syntax.Oblige | syntax.Modify | syntax.Waive | syntax.Advice | syntax.Trigger | syntax.Ending
    | syntax.Duty | syntax.Quota | syntax.WaiveByLabel
)  # fmt: skip


@attrs.define(eq=False, repr=False)
class Clause(Symbol):
    """A labelled line about a value or an action. It applies when `condition` holds and no waiver does."""

    effect: Effect
    parameters: Signature
    condition: Expr = ir.YES
    amount: Expr = ir.NONE  # For an obligation, its goal.
    waivers: list[Clause] = attrs.Factory(list)
    node: ClauseNode | None = attrs.field(default=None, kw_only=True)

    @property
    def noun(self) -> str:
        return "rule"


@attrs.frozen
class Row:
    """For each key, the (low, high) ranges that it matches, or None for any. An open end is None."""

    keys: tuple[tuple[tuple[int | None, int | None], ...] | None, ...]
    result: Expr
    span: Span
    condition: Expr  # Whether the table's parameters match the keys.


@attrs.define(eq=False, repr=False)
class Value(Symbol):
    """A value or a table. Its parameters are in slots 0, 1, ..., as they are in all code."""

    parameters: Signature = attrs.Factory(list)
    type: Type = types.UNKNOWN
    base: Clause | None = None
    rows: list[Row] | None = None
    clauses: list[Clause] = attrs.Factory(list)
    node: syntax.Value | syntax.Table | None = attrs.field(default=None, kw_only=True)


@attrs.frozen
class Alarm:
    """A rule set's own check. `cases` lists what it holds for, and each of `holes` lists a figure for each case."""

    node: syntax.Alarm
    module: Module
    text: list[str | int]
    cases: Value
    holes: list[Value]


@attrs.define(eq=False, repr=False)
class Movement(Symbol):
    parameters: Signature = attrs.Factory(list)
    parts: dict[str, Expr] = attrs.Factory(dict)
    point: int = 1  # What one movement point is in `parts`: 2 if some step costs 1/2.
    node: syntax.Movement = attrs.field(kw_only=True)
