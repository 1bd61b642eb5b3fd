"""Plays one numbered game of a match, and notes what happened in it."""

import hashlib
import itertools
import random
from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence

import attrs

from scnc.playtest.bots import BotError, make_bot, random_action
from scnc.playtest.bots.base import DECLINING
from scnc.playtest.replaying import Step, action_in_words, place_of, steps_of
from scnc.playtest.simulation.sketches import Sketch, Sketcher, has_choice
from scnc.runtime import Event, Game, IllegalAction, Outcome, Program, RuleError

MAX_DECISIONS = 5000
_LAST_STRETCH = 200


def seated(bots: Sequence[str], players: Sequence[str]) -> dict[str, str]:
    """Each player's bot, from a name for each or one for all."""
    if len(bots) not in (1, len(players)):
        raise BotError(f"Name one bot for all, or one each for {', '.join(players)}; not {len(bots)}")
    return dict(zip(players, itertools.cycle(bots)))


@attrs.frozen
class Match:
    """Everything that decides how game number N goes."""

    program: Program
    bots: tuple[str, ...] = ("greedy",)
    seed: int = 1
    options: Mapping[str, object] = attrs.Factory(dict)
    max_decisions: int = MAX_DECISIONS
    random_openings: bool = False  # Whether chance makes each player's first real choice.

    @property
    def seats(self) -> dict[str, str]:
        return seated(self.bots, self.program.players)

    def seed_for(self, number: int, purpose: str) -> int:
        digest = hashlib.sha256(f"{self.seed} {number} {purpose}".encode()).digest()
        return int.from_bytes(digest[:6], "big")

    def start(self, number: int) -> Game:
        return Game(self.program, self.seed_for(number, "the dice"), self.options)

    def check_options(self) -> None:
        """Raises ValueError for a wrong option, before any work is sent out."""
        try:
            self.start(1)
        except RuleError:
            return  # The games will meet it too, and report it.


@attrs.frozen
class Failure:
    """A RuleError. `history` leads up to it (None in set-up), and then `action` raises it, or else looking does."""

    message: str
    place: str
    history: list[Step] | None
    player: str | None
    action: str | None
    in_words: str | None


@attrs.define
class Played:
    """One game in brief. With neither `outcome` nor `failure` it is unfinished."""

    number: int
    outcome: Outcome | None = None
    failure: Failure | None = None
    first: str | None = None
    decisions: int = 0
    actions: Counter[str] = attrs.Factory(Counter)
    triggers: tuple[int, ...] = ()
    moves: Counter[str] = attrs.Factory(Counter)
    losses: Counter[str] = attrs.Factory(Counter)
    # Only if it is unfinished: what was still being done, and the kind and space of each piece that was left.
    last_actions: tuple[str, ...] = ()
    last_phase: str | None = None
    left: tuple[tuple[str, str], ...] = ()
    turn_starts: tuple[int, ...] = ()  # How many decisions came before each game turn.
    sketch: Sketch | None = None

    @property
    def turns(self) -> int:
        return len(self.turn_starts)


class _Notes:
    def __init__(self, played: Played, players: tuple[str, ...]) -> None:
        self.played, self.players = played, players
        self.phases: dict[tuple[str, str], list[int]] = {}  # By name and player, the decisions at which each began.
        self.idle = self.simultaneous = 0
        self.recent: deque[str] = deque(maxlen=_LAST_STRETCH)

    def hear(self, events: Iterable[Event]) -> None:
        played = self.played
        for event in events:
            if event.kind == "move":
                played.moves[event.data["space"]] += 1
            elif event.kind == "move_stack":
                played.moves[event.data["space"]] += len(event.data["pieces"])
            elif event.kind == "remove" and event.data["space"] not in (None, "nowhere"):
                played.losses[event.data["space"]] += 1
            elif event.kind == "phase":
                self.phases.setdefault((event.data["phase"], event.data["player"]), []).append(played.decisions)

    def first_player(self) -> str | None:
        return next((player for _, player in self.phases if player in self.players), None)

    def turn_starts(self) -> list[int]:
        """The earliest phase that comes round again opens a turn. It is counted for whoever stayed in longest."""
        opening = next((phase for (phase, _), starts in self.phases.items() if len(starts) > 1), None)
        return max(
            (starts for (phase, _), starts in self.phases.items() if opening in (phase, None)), key=len, default=[]
        )

    def did(self, action: str, alone: bool) -> None:
        name = action.partition(" ")[0]
        self.idle = self.idle + 1 if name in DECLINING else 0
        if not alone:
            self.simultaneous += 1
        self.played.decisions += 1
        self.played.actions[name] += 1
        self.recent.append(name)

    def cut_off(self, game: Game) -> None:
        view, played = game.view(None), self.played
        played.last_actions = tuple(sorted(set(self.recent).difference(DECLINING)))
        played.last_phase = view["phase"]
        on_board = ((piece, piece["space"]) for piece in view["pieces"] if piece["space"] and not piece["holder"])
        played.left = tuple(sorted({(piece["kind"] or piece["family"], space) for piece, space in on_board}))


def play(match: Match, number: int, sketched: bool = False, questioned: bool = False) -> tuple[Played, Game | None]:
    """The notes, and the game as it ended, was cut off, or stood before a rule failed. None if set-up failed.

    In a game that is `questioned` as well as `sketched`, one decision of each bot is put to it again.
    """
    names = match.seats | {"referee": "random"}
    bots = {seat: make_bot(name, match.seed_for(number, seat)) for seat, name in names.items()}
    played = Played(number)
    notes = _Notes(played, match.program.players)
    game = player = action = opener = sketcher = None
    unopened = set(match.program.players if match.random_openings else ())
    patience = max(_LAST_STRETCH, match.max_decisions // 25)  # How long everyone may do nothing at all.
    try:
        game = match.start(number)
        notes.hear(game.events(None))
        sketcher = Sketcher(game, match.seed_for(number, "the sketch")) if sketched else None
        while (waiting := game.to_act) and played.decisions < match.max_decisions and notes.idle < patience:
            player, action = waiting[0], None
            if not played.decisions and len(waiting) == 1 and player != "referee":
                opener = player
            if player in unopened and has_choice(game, player):
                unopened.remove(player)
                action = random_action(game, player, random.Random(match.seed_for(number, f"{player}'s opening")))
            else:
                action = bots[player].choose(game, player)
            before = game.clone() if sketcher else game
            events = game.apply(player, action)
            notes.did(action, len(waiting) == 1)
            notes.hear(events)
            if sketcher:
                sketcher.step(before, player, action, events, game)
        played.outcome = game.outcome
        if not game.over:
            notes.cut_off(game)
    except RuleError as error:
        history, in_words = steps_of(game) if game else None, action_in_words(game, player, action)
        played.failure = Failure(error.message, place_of(error), history, player, action, in_words)
    except (BotError, IllegalAction) as error:
        problem = error if isinstance(error, BotError) else f"{names[str(player)]} chose '{action}': {error}"
        raise BotError(f"In game {number}, {problem}") from None
    if notes.simultaneous <= played.decisions / 4:  # Where orders are often given at once, nobody goes first.
        played.first = notes.first_player() or opener
    played.turn_starts = tuple(notes.turn_starts())
    if game and sketcher:
        played.sketch = sketcher.finish(game, match.seats if questioned else {})
    played.triggers = tuple(sorted(game.fired)) if game else ()
    return played, game
