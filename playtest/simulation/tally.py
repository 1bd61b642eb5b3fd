"""Adds games up as they come, keeping counts and a few examples, and writes the report's JSON."""

import functools
from collections import Counter, defaultdict
from collections.abc import Hashable

from scnc.playtest.simulation.estimates import histogram, mean_rate, rate, spread
from scnc.playtest.simulation.findings.aimlessness import Aimlessness
from scnc.playtest.simulation.findings.leads import Leads
from scnc.playtest.simulation.findings.openings import Openings
from scnc.playtest.simulation.findings.shelf import shelf_questions
from scnc.playtest.simulation.findings.usage import Usage
from scnc.playtest.simulation.games import Failure, Match, Played
from scnc.playtest.simulation.sketches import SCORE
from scnc.runtime.records import Json
from scnc.runtime.stored.tables import is_internal

_EXAMPLES = 3
_MOST_LISTED = 8


class Tally:
    def __init__(self, match: Match) -> None:
        self.match = match
        self.games = self.decisions = 0
        self.counts: defaultdict[str, Counter[Hashable]] = defaultdict(Counter)
        self.stalls: Counter[tuple[str, ...]] = Counter()  # By the actions that were still being done.
        self.left_standing: Counter[tuple[str, str]] = Counter()  # By kind and space.
        self.numbers: defaultdict[Hashable, Counter[int]] = defaultdict(Counter)
        self.examples: defaultdict[Hashable, list[int]] = defaultdict(list)
        # For each line that failed, the shortest game that shows it.
        self.failures: dict[str, tuple[Played, Failure]] = {}
        self.extremes: dict[str, Played] = {}
        self.aimlessness, self.usage, self.openings, self.leads = Aimlessness(), Usage(), Openings(), Leads()

    def add(self, game: Played) -> None:
        counts = self.counts
        self.games += 1
        self.decisions += game.decisions
        counts["actions"].update(game.actions)
        counts["triggers"].update(game.triggers)
        counts["moves"].update(game.moves)
        counts["losses"].update(game.losses)
        counts["went first"][game.first] += 1
        self._add_sketch(game)
        if outcome := game.outcome:
            for ending in outcome.endings:
                counts["endings"][ending] += 1
                self._note_example("endings", ending, game)
            counts["results"][outcome.result] += 1
            counts["wins"].update(outcome.winners)
            counts["wins by first"].update((game.first, winner) for winner in outcome.winners)
            if set(outcome.winners) - {game.first}:
                counts["others won"][game.first] += 1
            self.numbers["decisions"][game.decisions] += 1
            self.numbers["turns"][game.turns] += 1
            for player, points in outcome.points.items():
                self.numbers["points", player][points] += 1
            for name, pick in (("shortest", min), ("longest", max)):
                self.extremes[name] = pick(self.extremes.get(name, game), game, key=lambda other: other.decisions)
        elif failure := game.failure:
            counts["failures"][failure.place] += 1
            known = self.failures.get(failure.place)
            if known is None or game.decisions < known[0].decisions:
                self.failures[failure.place] = game, failure
        else:
            self.stalls[game.last_actions] += 1
            self._note_example("stalls", game.last_actions, game)
            counts["stall phases"][game.last_phase] += 1
            self.left_standing.update(game.left)
            counts["stalled at"].update({space for _, space in game.left})

    def _add_sketch(self, game: Played) -> None:
        if game.sketch is None or game.failure:
            return
        winners = game.outcome.winners if game.outcome else ()
        self.aimlessness.add(game.sketch)
        self.usage.add(game.sketch)
        if game.outcome:
            for player, score in game.sketch.standings.get(SCORE, {}).items():
                self.numbers["scores", player][score] += 1
        self.openings.add(game.sketch.openings, game.first, winners)
        if len(winners) == 1:
            self.leads.add(game.sketch, winners[0], game.decisions, game.turn_starts)

    def _note_example(self, topic: str, key: Hashable, game: Played) -> None:
        if len(self.examples[topic, key]) < _EXAMPLES:
            self.examples[topic, key].append(game.number)

    def report(self) -> Json:
        match, counts, games = self.match, self.counts, self.games
        about, players = match.program.describe(match.options), match.program.players
        endings = [ending["name"] for ending in about["endings"]]
        actions = {action["name"]: counts["actions"][action["name"]] for action in about["actions"]}
        triggers = [
            trigger | {"games": counts["triggers"][index]}
            for index, trigger in enumerate(about["triggers"])
            if not trigger["ending"] and not is_internal(trigger["name"] or "")
        ]
        unfinished = self.stalls.total()
        return {
            "title": match.program.title,
            "seed": match.seed,
            "bots": match.seats,
            "options": dict(match.options),
            "max_decisions": match.max_decisions,
            "random_openings": match.random_openings,
            "games": games,
            "decisions": self.decisions,
            "wins": {player: counts["wins"][player] for player in players},
            "endings": {name: counts["endings"][name] for name in endings},
            "ending_labels": {ending["name"]: ending["label"] for ending in about["endings"]},
            "draws": counts["results"]["draw"],
            "defeats": counts["results"]["defeat"],
            "unfinished": unfinished,
            "failed": counts["failures"].total(),
            "rates": {
                "wins": {player: rate(counts["wins"][player], games) for player in players},
                "order": self._order(),
                "endings": {name: rate(counts["endings"][name], games) for name in endings},
                "unfinished": rate(unfinished, games),
            },
            "by_first_player": {
                first: {player: rate(counts["wins by first"][first, player], total) for player in players}
                for first in players
                if (total := counts["went first"][first])
            },
            "points": {player: spread(self.numbers["points", player]) for player in players},
            "scores": {player: spread(scores) for player in players if (scores := self.numbers["scores", player])},
            "length": {unit: self._length(unit) for unit in ("decisions", "turns")},
            "stalls": self._stalls(about["labels"].get("Kind", {})),
            "errors": [self._error(*example) for example in self.failures.values()],
            "actions": actions,
            "action_labels": {action["name"]: action["label"] for action in about["actions"]},
            "triggers": triggers,
            "never": {
                "endings": [name for name in endings if not counts["endings"][name]],
                "actions": [name for name, count in actions.items() if not count],
                "shelf_questions": [name for name in actions if not actions[name] and name in self._shelf_questions],
                "triggers": [trigger for trigger in triggers if not trigger["games"]],
                **self.usage.report(dict(about)),
            },
            "aimless": self.aimlessness.report(match.seats, unfinished),
            "openings": self.openings.report(),
            "lead": self.leads.report(),
            "examples": {
                "endings": {name: self.examples["endings", name] for name in endings},
                **{name: game.number for name, game in self.extremes.items()},
            },
            "heat": {
                name: dict(counts[topic])
                for name, topic in (("moves", "moves"), ("losses", "losses"), ("stalls", "stalled at"))
            },
        }

    @functools.cached_property
    def _shelf_questions(self) -> set[str]:
        return shelf_questions(self.match)

    def _length(self, unit: str) -> Json:
        return spread(self.numbers[unit]) | {"histogram": histogram(self.numbers[unit])}

    def _order(self) -> Json:
        """Empty unless different players went first: otherwise going first cannot be told from having that side."""
        counts, players = self.counts, self.match.program.players
        openers = [player for player in players if counts["went first"][player]]
        if len(openers) < 2:
            return {}
        total = sum(counts["went first"][player] for player in openers)
        first = {player: counts["wins by first"][player, player] for player in openers}
        later = {player: counts["others won"][player] for player in openers}
        order = {"first": rate(sum(first.values()), total), "later": rate(sum(later.values()), total)}
        shares = [rate(first[player], first[player] + later[player]) for player in openers]
        if len(players) == 2 and all(share["of"] for share in shares):
            order["edge"] = mean_rate(*shares)
        return order

    def _stalls(self, titles: dict[str, str]) -> Json:
        counts = self.counts
        return {
            "doing": [
                {"actions": list(actions), "games": count, "examples": self.examples["stalls", actions]}
                for actions, count in self.stalls.most_common(_MOST_LISTED)
            ],
            "phases": [{"phase": phase, "games": count} for phase, count in counts["stall phases"].most_common()],
            "pieces": [
                {"kind": kind, "title": titles.get(kind, kind), "space": space, "games": count}
                for (kind, space), count in self.left_standing.most_common(_MOST_LISTED)
            ],
        }

    def _error(self, game: Played, failure: Failure) -> Json:
        return {
            "place": failure.place,
            "message": failure.message,
            "games": self.counts["failures"][failure.place],
            "game": game.number,
            "player": failure.player,
            "action": failure.action,
            "in_words": failure.in_words,
            "save": None,
        }
