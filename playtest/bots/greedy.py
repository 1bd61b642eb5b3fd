"""The default bot. It follows a scenario's own advice, looking ahead where that is silent, or else its judgement."""

import itertools
import random
from collections.abc import Iterator, Mapping

from scnc.playtest.bots.base import CANCEL, DECLINING, BotError, Scored, can_withdraw, declining, random_action
from scnc.playtest.bots.judgement import Judge, gauges_of
from scnc.playtest.bots.lookahead import after, completed, heading, orders_among, verbs, worth
from scnc.runtime import Game

_OBJECTIVE = 4  # A rule set's advice knows nothing of the scenario's endings, so they come first.
_MOST_LISTED = 1000
_MOST_SETS_LISTED = 100
_MOST_TRIED = 64
_MOST_WORDS_TRIED = 12
# How often an action that seems to change nothing is taken anyway. It may do good in ways that advice cannot see.
_CURIOSITY = 0.7


class GreedyBot:
    """With `weights`, it goes by judgement even where the scenario has advice of its own."""

    def __init__(self, seed: int, weights: Mapping[str, int] | None = None) -> None:
        self.chance, self.weights = random.Random(seed), weights or {}
        self.judges: dict[str, Judge] = {}
        self.clock = itertools.count(1)
        self.considered: dict[str, int] = {}

    def choose(self, game: Game, player: str) -> str:
        return max(self.options(game, player), key=lambda option: option[0])[1]

    def options(self, game: Game, player: str) -> list[Scored]:
        """The actions that it weighed, with their scores. A small random part in each breaks ties."""
        if player not in game.players:
            return [(0, random_action(game, player, self.chance))]  # The dice and the referee take no side.
        if judge := self._judge(game, player):
            return judge.options(game, player)
        words = game.choices(player)
        decline = declining(words)
        options: list[Scored] = [(0.5, decline)] if decline else []
        if can_withdraw(game, player, words):
            options += self._next_order(game, player, words, set(game.choices(player, CANCEL)))
            return options or [(0, random_action(game, player, self.chance))]
        for subject in self._subjects(game, player, words):
            self.considered[subject] = next(self.clock)
            scored = self._scored(game, player, subject, decline)
            options += scored
            # While any number of orders may be given, one good order is enough: the other pieces' turns will come.
            if decline == "done" and " " in subject and scored and max(scored)[0] > 0.5:
                break
        return options

    def _judge(self, game: Game, player: str) -> Judge | None:
        gauges = gauges_of(game)
        if gauges is None and self.weights:
            raise BotError(
                f"{game.program.title} is played on its own advice, so greedy has no weights to change. "
                "Give the scenario a line such as `advice caution by 0`"
            )
        if gauges is None or not (gauges.is_in_use or self.weights):
            return None
        if player not in self.judges:
            self.judges[player] = Judge(gauges, game.players.index(player), self.weights, self.chance)
        return self.judges[player]

    def _next_order(self, game: Game, player: str, words: tuple[str, ...], ordered: set[str]) -> list[Scored]:
        """Orders for pieces that have none, up to the first with a good one. To think again could go on for ever."""
        starts: dict[str, list[str]] = {}
        for word in words:
            if word != CANCEL and word not in DECLINING:
                for piece in game.choices(player, word):
                    if piece not in ordered:
                        starts.setdefault(piece, []).append(f"{word} {piece}")
        options: list[Scored] = []
        for piece in sorted(starts, key=lambda piece: self.considered.get(piece, 0)):
            self.considered[piece] = next(self.clock)
            for start in starts[piece]:
                options += self._scored(game, player, start, declining(words))
            if options and max(options)[0] > 0.5:
                break
        return options

    def _subjects(self, game: Game, player: str, words: tuple[str, ...]) -> Iterator[str]:
        """Starts of actions. Pieces come last, and of them first the one that has waited longest."""
        orders = verbs(game.program).orders if "done" in words else frozenset()
        yield from (word for word in words if word not in orders and word not in DECLINING)
        subjects = orders_among(game, player, words) if orders else []
        yield from sorted(subjects, key=lambda subject: self.considered.get(subject, 0))

    def _scored(self, game: Game, player: str, subject: str, decline: str | None) -> list[Scored]:
        chance = self.chance
        most = _MOST_SETS_LISTED if subject.partition(" ")[0] in verbs(game.program).sets else _MOST_LISTED
        listed = list(itertools.islice(game.advised(player, subject), most + 1))
        if not listed:
            return []
        advised, guided = listed[0][1] is not None, heading(game, player) is not None
        if len(listed) > most:
            listed = self._built_up(game, player, subject, advised)
        # Advice is in whole numbers, so this cannot reorder it, and 0 stays below declining.
        scored = [((score or 0) + chance.random() / 2, text) for text, score in listed]
        if advised and not guided:
            return scored
        tried = sorted(scored, reverse=True)[:_MOST_TRIED]
        standing = after(game, player, decline) if decline == "pass" else game
        if advised:
            base = _progress(standing, player)
            gains = [_progress(after(game, player, text), player) - base for _, text in tried]
            return [(score + _OBJECTIVE * gain, text) for (score, text), gain in zip(tried, gains, strict=True)]
        base = worth(standing, player)
        if chance.random() < _CURIOSITY:
            base -= 0.5
        return [(score + worth(after(game, player, text), player) - base, text) for score, text in tried]

    def _built_up(self, game: Game, player: str, begun: str, advised: bool) -> list[tuple[str, int | None]]:
        """Some good actions out of too many to list, found by a greedy search that settles one word at a time."""
        found: dict[str, int | None] = {}

        def promise(start: str) -> float:
            text = completed(game, player, start, self.chance, haste=1)
            _, found[text] = next(game.advised(player, text))
            if advised:
                return found[text] or 0
            return worth(after(game, player, text), player)

        while words := game.choices(player, begun):
            some = self.chance.sample(words, min(len(words), _MOST_WORDS_TRIED))
            begun = max((f"{begun} {word}" for word in some), key=promise)
        return list(found.items())


def _progress(game: Game, player: str) -> float:
    if game.over:
        return worth(game, player)
    return heading(game, player) or 0
