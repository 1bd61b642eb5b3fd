"""Plays the set-up once, with the default options and the first choice at every step."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from scnc.compiler import ir
from scnc.compiler.analysis.barriers import refusing_rule
from scnc.compiler.analysis.forecast.budget import GaveUp
from scnc.compiler.analysis.forecast.domain import one
from scnc.compiler.analysis.inspection import code_in, through, through_values, values_called
from scnc.compiler.analysis.outlook import Outlook, glance
from scnc.compiler.analysis.survey import Survey, abridged
from scnc.compiler.blame import use_line_of
from scnc.compiler.model import Action, Body, Effect, Family
from scnc.dsl.diagnostics import Diagnostic, Related, either, warning
from scnc.dsl.source import Span
from scnc.runtime import Game, IllegalAction, Program, RuleError, inspection
from scnc.runtime.errors import FaultCode
from scnc.runtime.stored.values import ANY_FAMILY

_MOST_DECISIONS = 100
_MOST_WORDS = 200
_DECISIONS_SHOWN = 4
# What the runtime's faults mean before play has begun.
_ADVICE: dict[str, str] = {
    FaultCode.MAY_NOT_STAND: "The ground does not suit it, or another piece is there already. Choose another space.",
    FaultCode.NO_ROOM: "Place fewer pieces there, or name a larger area.",
    FaultCode.NO_COUNTER_LEFT: "Place fewer of them, or raise the number in the `counters` column.",
    FaultCode.NO_ANSWER: "No choice meets all of its requirements. Loosen one, such as a budget, or offer more.",
    FaultCode.OUT_OF_STEPS: "Look for a trigger that sets itself off, or a loop in which nobody has anything to do.",
    FaultCode.EMPTY_PILE: "Deal fewer, or say what happens then: `reshuffle when empty`, or `when empty { }`.",
    FaultCode.NO_ENDING: "Let a player act in it with `allow`, and finish it with `end`.",
}


class Failure(NamedTuple):
    diagnostic: Diagnostic
    code: str


class _Decision(NamedTuple):
    seat: str
    text: str

    @property
    def verb(self) -> str:
        return self.text.split()[0]


class _Deployment(NamedTuple):
    """An action by which a player must put each piece of a family that is in reserve on a space."""

    action: Action
    family: Family | None


def trial(survey: Survey, program: Program) -> Failure | Game:
    """What went wrong, or else the game as far as its set-up could be played."""
    deployments = {deployment.action.name: deployment for deployment in _deployments(survey)}
    taken: list[_Decision] = []
    openings: dict[tuple[str, str], Game] = {}  # For a seat and a deployment, the game just before the first one.
    started = survey.model.variables.index(survey.model.built_in.started)
    try:
        game = Game(program, seed=0)
        while not game.over and not inspection.variable(game, started):
            seat = game.to_act[0]
            if len(taken) >= _MOST_DECISIONS or not (text := _first_action(game, seat)):
                return game
            decision = _Decision(seat, text)
            if decision.verb in deployments and (seat, decision.verb) not in openings:
                openings[seat, decision.verb] = game.clone()
            taken.append(decision)
            game.apply(seat, text)
        for (verb, deployment), player in itertools.product(deployments.items(), survey.model.players):
            opening = openings.get((player.name, verb))
            if opening and (problem := _left_over(survey, deployment, player.name, opening, game, taken)):
                return Failure(problem, FaultCode.NO_ROOM)
    except RuleError as error:
        return _failure(survey, error, taken)
    except IllegalAction:
        pass  # An answer that only a person can make up, such as a referee's.
    return game


def over_at_once(seen: Outlook, game: Game) -> Diagnostic | None:
    """The trial stops at the first decision of play, so a game that is over never came to one."""
    survey = seen.survey
    if game.outcome is None or not seen.free.record.offered:
        return None
    ending = next(ending for ending in survey.model.endings if ending.name == game.outcome.ending)
    triggers = (trigger for trigger in survey.model.triggers if survey.owns(trigger.span))
    if ending.cases is None and not any(ending in survey.endings_in(trigger.body) for trigger in triggers):
        return None  # The turns ran out with nothing to do in them, which has a cause of its own.
    message = f"The game is over before anyone has played: {ending.name} comes about at once"
    help = "Its condition holds from the start. Change the set-up, or test for it only later, as in `turn > 1`."
    help += "\nA piece in reserve is not on the map, and so is not counted."
    span = ending.span if survey.owns(ending.span) else use_line_of(survey.model, ending.module) or ending.span
    return warning("over-at-once", message, span, help)


def _first_action(game: Game, seat: str) -> str | None:
    words: list[str] = []
    while choices := game.choices(seat, " ".join(words)):
        words.append(choices[0])
        if len(words) > _MOST_WORDS:
            return None
    return " ".join(words)


def _lines(code: ir.Code) -> list[tuple[Span, list[ir.Statement]]]:
    """Each written statement of a block, with its instructions."""
    lines: list[tuple[Span, list[ir.Statement]]] = []
    instructions: list[ir.Statement] = []
    for statement in code:
        if isinstance(statement, ir.Line):
            instructions = []
            lines.append((statement.span, instructions))
        else:
            instructions.append(statement)
    return lines


def _bodies_after(node: ir.Node) -> list[Body | None]:
    """All that an instruction runs, raises or offers."""
    match node:
        case ir.RunRoutine():
            return [node.routine.body]
        case ir.Raise():
            return [node.event.body, *(trigger.body for trigger in node.event.triggers)]
        case ir.Question():
            return [action.done.body for action in node.offer.actions if action.done]
        case _:
            return []


def _leads_to(code: list[ir.Statement], place: Span, action: Action | None) -> bool:
    nodes = list(through(code, _bodies_after, code_in))
    if any(isinstance(node, ir.Question) and action in node.offer.actions for node in nodes):
        return True
    calls = [node for node in nodes if isinstance(node, ir.Call)]
    spans = [node.span for node in nodes if isinstance(node, ir.Line)]
    spans += [value.span for value in values_called(through_values(calls))]
    return any(span.source is place.source and span.line == place.line for span in spans)


def _own_line(survey: Survey, place: Span, allows: Action | None = None) -> Span | None:
    """The scenario's own statement that leads to a place in a rule set, or to an offer of an action."""
    for body in (*survey.model.placements, *survey.model.setups):
        if survey.owns(body.span):
            for line, code in _lines(body.code):
                if _leads_to(code, place, allows):
                    return line
    return None


def _span_of(survey: Survey, error: RuleError) -> Span:
    """From where the fault is to the end of that line."""
    module = next(module for module in reversed(survey.model.modules) if module.stored_name == error.file)
    source = module.parsed.source
    line = min(error.line, len(source.line_starts))
    start = source.line_starts[line - 1] + error.column - 1
    text = source.line(line)[error.column - 1 :].removesuffix("{").rstrip()
    return Span(source, start, start + len(text))


def _failure(survey: Survey, error: RuleError, taken: list[_Decision]) -> Failure:
    span, related = _span_of(survey, error), []
    if error.code == FaultCode.MAY_NOT_STAND:
        related = list(_where_it_stands(survey, error.details["piece"], error.details["space"]))
    if not survey.owns(span) and (own := _own_line(survey, span)):
        related.insert(0, Related("it fails here, in the rule set", span))
        span = own
    heading, help = "The game cannot start", _ADVICE.get(error.code)
    if taken:
        moves = "; ".join(f"{decision.seat}: {decision.text}" for decision in taken[-_DECISIONS_SHOWN:])
        if len(taken) > _DECISIONS_SHOWN:
            moves = f"... {moves}"
        heading, help = "The set-up can fail", f"{help or ''}\nIt happens after {moves}".strip()
    problem = Diagnostic("error", "setup-fails", f"{heading}: {_summary(error)}", span, help, tuple(related))
    if error.code == FaultCode.OUT_OF_STEPS:
        problem = Diagnostic("error", "runaway", problem.message, span, help, problem.related)
    return Failure(problem, error.code)


def _summary(error: RuleError) -> str:
    """The first sentence, to follow a colon. The rest is advice about play, and ours is about the set-up."""
    first_sentence, *_ = re.split(r"\. (?=[A-Z])", error.message)
    if error.code == FaultCode.NO_ROOM:  # The others start with a name, or in lower case.
        return first_sentence[0].lower() + first_sentence[1:]
    return first_sentence


def _where_it_stands(survey: Survey, piece_name: str, space_name: str) -> Iterator[Related]:
    geometry = survey.model.geometry
    space = next((space for space in geometry.spaces() if geometry.name(space) == space_name), None)
    if space is None:
        return
    terrain = survey.model.enums["Terrain"].members[geometry.terrain[space]].name
    if terrain != "Open" or space in survey.model.cells:
        yield Related(f"{space_name} is {terrain}", survey.chart.span(space))
    if seen := glance(survey):
        free = seen.free
        kinds = [kind.index for kind in free.kinds if re.fullmatch(rf"{re.escape(kind.name)}\W?\d*", piece_name)]
        pieces = [each for each in free.world.pieces() if each.name == piece_name or each.kind in kinds]
        with suppress(GaveUp):
            if rule := refusing_rule(free, survey.may_stand, {0: frozenset(pieces), 1: one(space)}):
                yield Related("this rule keeps it out", rule.span)


def _deployments(survey: Survey) -> Iterator[_Deployment]:
    for action in survey.model.actions:
        if action.done is None or [parameter.type.name for parameter in action.parameters] != ["piece", "space"]:
            continue
        duties = [clause for clause in action.clauses if clause.effect is Effect.OBLIGE]
        is_always_due = any(duty.condition == ir.YES and not duty.waivers for duty in duties)
        pieces = action.parameters[0].domain
        if not is_always_due or not isinstance(pieces, ir.Roster):
            continue
        if pieces.controller == ir.Local(action.actor) and pieces.status is ir.Status.RESERVE:
            yield _Deployment(action, pieces.family)


def _most_that_fit(options: dict[str, list[str]], room: int) -> int:
    """A maximum matching of pieces to the spaces that each may have, with `room` places on every space."""
    import networkx

    edges = ((piece, (space, place)) for piece, spaces in options.items() for space in spaces for place in range(room))
    matching = networkx.bipartite.hopcroft_karp_matching(networkx.Graph(edges), top_nodes=options)
    return len(matching) // 2  # It lists each pair both ways round.


def _left_over(
    survey: Survey, deployment: _Deployment, seat: str, opening: Game, end: Game, taken: list[_Decision]
) -> Diagnostic | None:
    """Pieces that stayed in reserve are a fault only if no other order of setting up would have fitted them in."""
    action = deployment.action
    left = set(inspection.in_reserve(end, deployment.family.index if deployment.family else ANY_FAMILY, seat))
    if not left:
        return None
    pieces = opening.choices(seat, action.name)
    options = {piece: list(opening.choices(seat, f"{action.name} {piece}")) for piece in pieces}
    placed = [decision.text.split() for decision in taken if decision.seat == seat and decision.verb == action.name]
    if left.isdisjoint(pieces) or any(space not in options.get(piece, ()) for _, piece, space in placed):
        return None
    fitting = _most_that_fit(options, room=max(Counter(space for _, _, space in placed).values()))
    if fitting == len(pieces):
        return None
    spaces = sorted({space for choices in options.values() for space in choices})
    duty = next(clause for clause in action.clauses if clause.effect is Effect.OBLIGE)
    own = _own_line(survey, action.span, action)
    return Diagnostic(
        "error",
        "setup-fails",
        f"{seat} must set up {len(pieces)} pieces, but there is room for only {fitting}",
        own or duty.span,
        f"The spaces on offer are {either(abridged(spaces, 12), 'and')}.\nGive fewer pieces, or a larger area.",
        (Related("this demands it", duty.span),) if own else (),
    )
