"""Follows one game for what the findings need: which pieces were used, how it opened, who led, and signs of dither."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

import attrs

from scnc.playtest.bots import BOT_NAMES, make_bot, random_action
from scnc.playtest.bots.base import DECLINING
from scnc.runtime import Event, Game, RuleError, inspection

Identity = tuple[str, str | None]  # A piece's kind and owner.
SCORE = "score"  # A scenario's value of this name, if it takes a player, says who leads better than its points do.
MEASURES = (SCORE, "points", "places", "losses")  # Of who is ahead.

_PIECE_FIELDS = ("piece", "card", "unit", "target")
_LIST_FIELDS = ("pieces", "drawn")
_MOVES = frozenset({"move", "move_stack"})
_UNEVENTFUL = _MOVES | {"action", "phase", "halt"}
_NO_USE = frozenset({"action", "phase", "place", "deal", "shuffle", "discard"})  # To be dealt is not to be used.
_STEPS_LOST = {"reduce": 1, "remove": 1, "restore": -1}
_MOMENTS_KEPT = 4
_RANDOM_PAIRS = 8


@attrs.frozen
class Lead:
    """Who was ahead alone at the end, and since which decision."""

    leader: str | None
    since: int
    moved_early: bool  # Whether anyone led before the last decision.


@attrs.frozen
class SecondThoughts:
    """One decision, put twice to the player's bot, and many times to chance."""

    player: str
    agreed: bool
    by_chance: float


@attrs.define
class Sketch:
    present: set[Identity] = attrs.Factory(set)
    used: set[Identity] = attrs.Factory(set)
    engaged: set[Identity] = attrs.Factory(set)  # Used in something more than a move.
    cards_played: set[str] = attrs.Factory(set)
    openings: dict[str, tuple[str, ...]] = attrs.Factory(dict)  # The words of each player's first real choice.
    leads: dict[str, Lead] = attrs.Factory(dict)  # By measure.
    standings: dict[str, dict[str, int]] = attrs.Factory(dict)  # By measure and player, at the end. More is better.
    moves: Counter[str] = attrs.Factory(Counter)
    moves_back: Counter[str] = attrs.Factory(Counter)
    active: set[str] = attrs.Factory(set)  # The players who did something but decline.
    second_thoughts: list[SecondThoughts] = attrs.Factory(list)


def has_choice(game: Game, player: str) -> bool:
    """Whether there is more than one legal action."""
    begun = ""
    while len(words := game.choices(player, begun)) == 1:
        begun += f" {words[0]}"
    return bool(words)


class Sketcher:
    def __init__(self, game: Game, seed: int) -> None:
        self.sketch, self.chance = Sketch(), random.Random(seed)
        self.players, self.decisions = game.players, 0
        self.has_score = inspection.is_number_of_a_player(game, SCORE)
        self.holders: dict[str, str] = {}
        self.losses: Counter[str | None] = Counter()
        self.came_from: dict[str, str] = {}
        self.turns_taken: Counter[str] = Counter()
        self.moments: dict[str, list[Game]] = {}
        self._follow(game, game, game.events(None))

    def step(self, before: Game, player: str, action: str, events: Sequence[Event], after: Game) -> None:
        self.decisions += 1
        named = self._follow(before, after, events)
        if player not in self.players:
            return
        sketch, words = self.sketch, action.split()
        pieces = [inspection.identify(before, word) for word in words]
        named.update(filter(None, pieces))
        sketch.used |= named
        kinds = {event.kind for event in events}
        # An attack that is only declared has no events yet, but it has a target.
        if kinds - _UNEVENTFUL or (len(words) > 2 and kinds.isdisjoint(_MOVES)):
            sketch.engaged |= named
        if words[0] not in DECLINING:
            sketch.active.add(player)
        if player not in sketch.openings and has_choice(before, player):
            sketch.openings[player] = tuple(_lasting_names(words, pieces))
        for event in events:
            if event.kind == "move":
                self._moved(player, event)
        self._keep_moment(before, player)

    def finish(self, game: Game, bots: Mapping[str, str]) -> Sketch:
        """`bots` are those that are to be asked again."""
        sketch = self.sketch
        sketch.present = {*inspection.count_pieces(game, lately_gone=True), *sketch.used}
        for player, moments in self.moments.items():
            if bots.get(player, "").partition(":")[0] in BOT_NAMES:
                with suppress(RuleError):
                    self._ask_again(bots[player], player, moments)
        return sketch

    def _follow(self, before: Game, after: Game, events: Sequence[Event]) -> set[Identity]:
        """Returns the pieces that the events name."""
        named: set[Identity] = set()
        for event in events:
            kind, data = event.kind, event.data
            if kind == "capture":
                self.holders[data["space"]] = data["player"]
            elif kind not in _NO_USE:
                for name in _names_in(event):
                    if piece := inspection.identify(before, name) or inspection.identify(after, name):
                        named.add(piece)
                        self.losses[piece[1]] += _STEPS_LOST.get(kind, 0)
                        if kind == "play":
                            self.sketch.cards_played.add(piece[0])
        self._note_leads(after)
        return named

    def _note_leads(self, game: Game) -> None:
        held = list(self.holders.values())
        standings = self.sketch.standings = {"points": inspection.points(game)}
        if held:
            standings["places"] = {player: held.count(player) for player in self.players}
        if self.losses:
            standings["losses"] = {player: -self.losses[player] for player in self.players}
        if self.has_score:
            with suppress(RuleError):
                standings[SCORE] = {player: inspection.peek_for(game, SCORE, player) for player in self.players}
        for measure, standing in standings.items():
            best = max(standing.values())
            ahead = [player for player, amount in standing.items() if amount == best]
            leader = ahead[0] if len(ahead) == 1 else None
            lead = self.sketch.leads.get(measure)
            if lead is None or lead.leader != leader:
                early = bool(lead and lead.moved_early) or (leader is not None and not game.over)
                self.sketch.leads[measure] = Lead(leader, self.decisions, early)

    def _moved(self, player: str, event: Event) -> None:
        piece = event.data["piece"]
        self.sketch.moves[player] += 1
        if self.came_from.get(piece) == event.data["space"]:
            self.sketch.moves_back[player] += 1
        self.came_from[piece] = event.data["origin"]

    def _keep_moment(self, game: Game, player: str) -> None:
        """Reservoir sampling: each of a player's decisions is as likely to be kept as any other."""
        self.turns_taken[player] += 1
        kept = self.moments.setdefault(player, [])
        if len(kept) < _MOMENTS_KEPT:
            kept.append(game)
        elif (place := self.chance.randrange(self.turns_taken[player])) < _MOMENTS_KEPT:
            kept[place] = game

    def _ask_again(self, bot: str, player: str, moments: list[Game]) -> None:
        self.chance.shuffle(moments)
        game = next((game for game in moments if has_choice(game, player)), None)
        if game is None:
            return
        first, second = (make_bot(bot, self.chance.getrandbits(48)).choose(game, player) for _ in range(2))
        matches = sum(
            random_action(game, player, self.chance) == random_action(game, player, self.chance)
            for _ in range(_RANDOM_PAIRS)
        )
        self.sketch.second_thoughts.append(SecondThoughts(player, first == second, matches / _RANDOM_PAIRS))


def _names_in(event: Event) -> Iterator[str]:
    for field in _PIECE_FIELDS:
        if isinstance(name := event.data.get(field), str):
            yield name
    for field in _LIST_FIELDS:
        found = event.data.get(field)
        yield from (name for name in (found if isinstance(found, list) else [found]) if isinstance(name, str))


def _lasting_names(words: Sequence[str], pieces: Sequence[Identity | None]) -> Iterator[str]:
    """A card or a hidden piece has another name in each game, so it goes by its kind."""
    for word, piece in zip(words, pieces, strict=True):
        yield piece[0] if piece and not word.startswith(piece[0]) else word
