"""What a scenario's endings say of winners and points before anyone plays, to judge a result from a table by."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import attrs

from scnc.compiler import ir
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.campaigns.plan import FromOption, Verdict
from scnc.compiler.model import Ending, Model, Value, Variable
from scnc.dsl import syntax


def verdicts_of(scenario: Model) -> dict[str, Verdict]:
    reached_aside = _reached_aside(scenario)
    return {ending.name: _verdict(ending, ending in reached_aside, scenario) for ending in scenario.endings}


def awards_in_play(scenario: Model) -> tuple[int | None, ...]:
    """What each rule that is not an ending adds to a player's points, or None where play decides."""
    amounts: list[int | None] = []
    for body in scenario.bodies:
        parts = list(ir.walk(body.code))
        if not any(isinstance(part, ir.Conclude) for part in parts):
            amounts += _amounts(parts, scenario.built_in.points)
    return tuple(amounts)


def _amounts(parts: Sequence[ir.Node], points: Variable) -> Iterator[int | None]:
    for part in parts:
        if isinstance(part, ir.SetEntry) and part.variable is points:
            match part.value:
                case ir.Add((ir.Entry(), ir.Number(amount))):
                    yield amount
                case _:
                    yield None


def _reached_aside(scenario: Model) -> set[Ending]:
    """Those with an `end` that may run while another ending waits to take effect, as a trigger's may."""
    survey = Survey(scenario)
    direct = [scenario.play, *(action.done.body for action in scenario.actions if action.done)]
    if any(offer.sealed for offer in scenario.offers):
        direct = []  # Sealed orders are carried out one after another.
    aside = (body for body in survey.model.bodies if body not in direct)
    return {part.ending for body in aside for part in ir.walk(body.code) if isinstance(part, ir.End)}


def _verdict(ending: Ending, is_reached_aside: bool, scenario: Model) -> Verdict:
    node = ending.node
    repeats = bool(node.query or node.happening or is_reached_aside)
    stops_play = not repeats and ending.cases is None
    if isinstance(node.outcome, syntax.SharedOutcome):
        return Verdict(node.outcome.result, repeats, stops_play)
    assert ending.subject is not None
    return Verdict(
        node.outcome.fate,
        repeats,
        stops_play,
        players=_players(ending.subject, scenario),
        names_one=isinstance(ending.subject, ir.ListOf) and len(ending.subject.items) == 1,
        points=0 if ending.scoring is None else _number(ending.scoring),
    )


def _written_out(code: ir.Expr) -> ir.Expr:
    """Look through values that only give a name to an expression."""
    match code:
        case ir.At(inner=inner):
            return _written_out(inner)
        case ir.Call(Value(base=base, clauses=[]), ()) if base is not None:
            return _written_out(base.amount)
    return code


def _number(code: ir.Expr) -> int | FromOption | None:
    match _written_out(code):
        case ir.Number(value) | ir.Neg(ir.Number(value)) as number:
            return -value if isinstance(number, ir.Neg) else value
        case ir.Var(Variable(role="option", name=name)):
            return FromOption(name)
    return None


def _players(code: ir.Expr, scenario: Model) -> tuple[str | FromOption, ...] | None:
    code = _written_out(code)
    found = [_player(item, scenario) for item in (code.items if isinstance(code, ir.ListOf) else [code])]
    return None if None in found else tuple(filter(None, found))


def _player(code: ir.Expr, scenario: Model) -> str | FromOption | None:
    match _written_out(code):
        case ir.Named(member):
            return member.name
        case ir.Var(Variable(role="option", name=name)):
            return FromOption(name)
        case ir.Item(ir.ListOf(entries), ir.Add((seat, ir.Number(1)))):  # As `opponent` is written.
            names = [entry.member.name for entry in entries if isinstance(entry, ir.Named)]
            if len(names) == len(entries):
                by_player = dict(zip((player.name for player in scenario.players), names, strict=False))
                return _looked_up(_player(seat, scenario), by_player)
    return None


def _looked_up(key: str | FromOption | None, by_player: dict[str, str]) -> str | FromOption | None:
    if isinstance(key, FromOption):
        return attrs.evolve(key, lookups=(*key.lookups, by_player))
    return None if key is None else by_player.get(key)
