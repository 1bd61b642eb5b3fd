"""Plays the set-up once, with the default options and the first choice at every step."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from scnc.compiler import ir
from scnc.compiler.analysis.barriers import refusing_rule
from scnc.compiler.analysis.forecast.guesses import one
from scnc.compiler.analysis.forecast.world import GaveUp
from scnc.compiler.analysis.outlook import glance
from scnc.compiler.analysis.survey import Survey, through, through_values
from scnc.compiler.model import Action, Body
from scnc.dsl.diagnostics import Diagnostic, Related, either
from scnc.dsl.source import Span
from scnc.runtime import Game, IllegalAction, Program, RuleError
from scnc.runtime.engine import state

_MOST_DECISIONS = 100
_MOST_WORDS = 200
# What the runtime's faults mean before play has begun.
_ADVICE = {
    "may not stand": "The ground does not suit it, or another piece is there already. Choose another space.",
    "no room here": "Place fewer pieces there, or name a larger area.",
    "counter is left": "Place fewer of them, or raise the number in the `counters` column.",
    "no possible answer": "No choice meets all of its requirements. Loosen one, such as a budget, or offer more.",
    "steps without": "Look for a trigger that sets itself off, or a loop in which nobody has anything to do.",
    "ran out without": "Let a player act in it with `allow`, and finish it with `end`.",
}


def trial(survey: Survey, program: Program) -> Diagnostic | None:
    model, taken = survey.model, list[tuple[str, str]]()
    started = model.variables.index(model.built_in["started"])
    deployments = {action.name: action for action in _deployments(survey)}
    openings: dict[tuple[str, str], Game] = {}
    try:
        game = Game(program, seed=0)
        while not game.over and not game._state.variables[started]:
            seat = game.to_act[0]
            if len(taken) >= _MOST_DECISIONS or not (action := _first_action(game, seat)):
                return None
            if action.split()[0] in deployments and (seat, action.split()[0]) not in openings:
                openings[seat, action.split()[0]] = game.clone()
            taken.append((seat, action))
            game.apply(seat, action)
        for action_name, deployment in deployments.items():
            for player in model.players:
                opening = openings.get((player.name, action_name))
                moves = [text.split() for seat, text in taken if seat == player.name]
                if opening and (fault := _left_over(survey, deployment, player.name, opening, game, moves)):
                    return fault
    except RuleError as error:
        return _failure(survey, error, taken)
    except IllegalAction:
        pass  # An answer that only a person can make up, such as a referee's.
    return None


def _first_action(game: Game, seat: str) -> str | None:
    words: list[str] = []
    while choices := game.choices(seat, " ".join(words)):
        words.append(choices[0])
        if len(words) > _MOST_WORDS:
            return None
    return " ".join(words)


def _lines(code: ir.Code) -> Iterator[tuple[Span, ir.Code]]:
    """Each statement of a block, with its instructions."""
    starts = [place for place, statement in enumerate(code) if statement[0] == "line"]
    for start, end in zip(starts, [*starts[1:], len(code)], strict=False):
        yield code[start][1], code[start + 1 : end]


def _bodies_after(part: ir.Expr) -> Iterator[Body | None]:
    """All that an instruction runs, raises or offers."""
    if part[0] in ("call_routine", "raise"):
        yield part[1].body
    if part[0] == "raise":
        yield from (trigger.body for trigger in part[1].triggers)
    if part[0] == "question":
        yield from (action.done.body for action in part[1].actions if action.done)


def _own_line(survey: Survey, place: Span, allows: Action | None = None) -> Span | None:
    """The scenario's own statement that leads to a place in a rule set, or to an offer of an action."""
    for body in (*survey.model.placements, *survey.model.setups):
        for line, code in _lines(body.code) if survey.owns(body.span) else ():
            later = through(code, _bodies_after, lambda body: body.code)
            for part in through_values(tuple(part for part in later if part[0] in ("line", "call", "question"))):
                span = part[1] if part[0] == "line" else part[1].span if part[0] == "call" else None
                if span and (span.source, span.line) == (place.source, place.line):
                    return line
                if part[0] == "question" and allows in part[1].actions:
                    return line
    return None


def _failure(survey: Survey, error: RuleError, taken: list[tuple[str, str]]) -> Diagnostic:
    model = survey.model
    source = next(module for module in reversed(model.modules) if module.stored_name == error.file).parsed.source
    line = min(error.line, len(source.line_starts))
    start = source.line_starts[line - 1] + error.column - 1
    span = Span(source, start, start + len(source.line(line)[error.column - 1 :].removesuffix("{").rstrip()))
    related = list(_where_it_stands(survey, error.message))
    if not survey.owns(span) and (own := _own_line(survey, span)):
        span, related = own, [Related("it fails here, in the rule set", span), *related]
    help = next((advice for words, advice in _ADVICE.items() if words in error.message), None)
    if taken:
        moves = "; ".join(f"{seat}: {action}" for seat, action in taken[-4:])
        help = f"{help or ''}\nIt happens after {'... ' * (len(taken) > 4)}{moves}".strip()
    cause = re.split(r"\. (?=[A-Z])", error.message)[0]
    cause = cause.replace("There is", "there is")
    endless = "steps without" in cause
    message = f"{'The set-up can fail' if taken else 'The game cannot start'}: {cause}"
    return Diagnostic("error", "runaway" if endless else "setup-fails", message, span, help, tuple(related))


def _where_it_stands(survey: Survey, message: str) -> Iterator[Related]:
    named = re.match(r"(\S+) may not stand at (\S+?)\.?(?: |$)", message)
    geometry = survey.model.geometry
    space = named and next((space for space in geometry.spaces() if geometry.name(space) == named[2]), None)
    if not named or not space:
        return
    terrain = survey.model.enums["Terrain"].members[geometry.terrain[space]].name
    if terrain != "Open" or space in survey.model.cells:
        yield Related(f"{named[2]} is {terrain}", survey.chart.span(space))
    if seen := glance(survey):
        free, stem = seen.free, named[1].rstrip("0123456789")
        sorts = frozenset(s for s in free.world.pieces() if s.name == named[1] or free.kinds[s.kind].name == stem)
        with suppress(GaveUp):
            if rule := refusing_rule(free, survey.may_stand, {0: sorts, 1: one(space)}):
                yield Related("this rule keeps it out", rule.span)


def _deployments(survey: Survey) -> Iterator[Action]:
    """Actions by which a player must put each piece in reserve on a space."""
    for action in survey.model.actions:
        kinds = [parameter.type.name for parameter in action.parameters]
        if action.done and kinds == ["piece", "space"] and ir.is_op(domain := action.parameters[0].domain, "roster"):
            duties = [clause for clause in action.clauses if clause.effect == "oblige"]
            if domain[2:] == (ir.local(0), state.RESERVE) and any(
                d.condition is True and not d.waivers for d in duties
            ):
                yield action


def _left_over(
    survey: Survey, action: Action, seat: str, opening: Game, end: Game, moves: list[list[str]]
) -> Diagnostic | None:
    """Pieces that stayed in reserve are a fault only if no other order of setting up would have fitted them in."""
    family, player = action.parameters[0].domain[1], end.players.index(seat)
    left = {end._state.pieces[piece][state.NAME] for piece in end._state.roster(family, player, state.RESERVE)}
    if not left:
        return None
    pieces = opening.choices(seat, action.name)
    options = {piece: opening.choices(seat, f"{action.name} {piece}") for piece in pieces}
    placed = [words[1:] for words in moves if words[0] == action.name]
    if not left & set(pieces) or any(space not in options.get(piece, ()) for piece, space in placed):
        return None
    import networkx

    room = max(Counter(space for _, space in placed).values())
    graph = networkx.Graph((piece, (space, n)) for piece in pieces for space in options[piece] for n in range(room))
    fitting = len(networkx.bipartite.hopcroft_karp_matching(graph, top_nodes=pieces)) // 2
    if fitting == len(pieces):
        return None
    spaces = sorted({space for choices in options.values() for space in choices})
    duty = next(clause for clause in action.clauses if clause.effect == "oblige")
    own = _own_line(survey, action.span, action)
    return Diagnostic(
        "error",
        "setup-fails",
        f"{seat} must set up {len(pieces)} pieces, but there is room for only {fitting}",
        own or duty.span,
        f"The spaces on offer are {either(spaces[:12] + ['others'] * (len(spaces) > 12), 'and')}."
        "\nGive fewer pieces, or a larger area.",
        (Related("this demands it", duty.span),) if own else (),
    )
