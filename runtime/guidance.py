"""What our own front ends tell a player who is learning a game. None of it is a public interface."""

from contextlib import suppress
from typing import cast

from scnc.runtime.engine import secrecy
from scnc.runtime.engine.functions import Rule
from scnc.runtime.errors import IllegalAction, RuleError
from scnc.runtime.game import Game
from scnc.runtime.history import as_events, seen_by
from scnc.runtime.records import Event, words_of
from scnc.runtime.seats import foresight, idleness, views
from scnc.runtime.seats.chances import Chance as Chance
from scnc.runtime.seats.foresight import Foresight as Foresight
from scnc.runtime.seats.idleness import Idle as Idle
from scnc.runtime.stored.values import NAME, OUTER_PHASE, SHOWN_SUFFIX, Value


def foresee(game: Game, player: str, action: str) -> Foresight:
    """What this player may know of a legal action before taking it. A rule that would fail is left for play to meet."""
    with suppress(IllegalAction, RuleError):
        return game._guarded(foresight.foresee, game._machine, game._state, game._seat(player), words_of(action))
    return Foresight()


def idle_phases(before: Game, player: str, action: str) -> list[Idle]:
    """The phases that ended or were skipped, for want of anything to do, when this action was taken in that position.

    If the game has secrets, each is only for its own player's eyes.
    """
    with suppress(RuleError):
        seat = before._seat(player)
        return before._guarded(idleness.idle_phases, before._machine, before._state, seat, words_of(action))
    return []


def subjects(game: Game, player: str) -> tuple[list[str], list[str]]:
    """The pieces and the spaces that the question to this player names, as in "Where does {unit} retreat?"."""
    state, seat = game._state, game._seat(player)
    if seat not in state.waiting or state.offer is None:
        return [], []
    offer = state.rules.tables.offers[state.offer]
    fields = zip(state.rules.tables.messages[offer.prompt].fields, state.context[len(offer.context) :], strict=False)
    named: dict[str, list[int]] = {"piece": [], "space": []}
    for field, value in fields:
        if (found := named.get(field.type.rpartition(" ")[2])) is not None:
            found += _members(value)
    return (
        [state.pieces[piece][NAME] for piece in named["piece"] if secrecy.sees_piece(state, seat, piece)],
        [state.rules.notation.space_names[space] for space in named["space"] if space],
    )


def _members(value: Value) -> list[int]:
    if isinstance(value, tuple):
        return [member for item in value for member in _members(item)]
    return [] if value is None else [cast("int", value)]


def has_secrets(game: Game) -> bool:
    return game._state.rules.tables.has_secrets or game._state.rules.has_secret_locals


def latest_events(game: Game) -> tuple[Event, ...]:
    """What everyone saw of the last action."""
    return as_events(game._state, seen_by(game._state.rules.nobody, game._past.entries))


def seen_to_decide(game: Game) -> list[str]:
    """The seats that anyone can see the game is waiting for."""
    return views.waiting_for(game._state, game._state.rules.nobody)


def yet_to_hand_in(game: Game) -> tuple[str, ...] | None:
    """The players whose sealed orders are awaited. None if there are no such orders, or that could tell a secret."""
    state, tables = game._state, game._state.rules.tables
    if state.offer is None or state.frame is None:
        return None
    offer, asker = tables.offers[state.offer], tables.procedures[state.frame[0]]
    if not offer.sealed or offer.secret or offer.skips_by_secrets:
        return None
    # Only a procedure that handles secrets has `resumes`, and it may have chosen by them whom to ask.
    # A Program of release 1.0 records neither that nor who can be skipped.
    is_of_first_release = all(variable.name != OUTER_PHASE for variable in tables.variables)
    return None if asker.resumes or is_of_first_release else game.to_act


def resting(game: Game) -> set[str]:
    """The variables that are `shown during` a part of the game which is not being played."""
    found = set()
    for value in game._state.rules.tables.values:
        if value.name.endswith(SHOWN_SUFFIX):
            is_shown: Rule[bool] = game._machine.playing.functions.required(value.function)
            if not game._guarded(is_shown, game._state):
                found.add(value.name.removesuffix(SHOWN_SUFFIX))
    return found
