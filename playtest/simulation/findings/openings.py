"""Which first choices go with winning or losing, by more than chance explains however many there are to look at."""

from collections import Counter

from scnc.playtest.simulation.estimates import rate, rate_change, z_score
from scnc.runtime.records import Json

# Every report looks, unasked, so a false finding must be rarer than one report in twenty.
_CONFIDENCE = 0.99
_FEWEST_GAMES = 10
_MOST_KEPT = 5000
_MOST_LISTED = 3

# A player, and who went first. Only games of one group are compared, lest going first pass for a good opening.
_Group = tuple[str, str | None]
_Words = tuple[str, ...]


class Openings:
    def __init__(self) -> None:
        # No words stand for all of a group's games.
        self.games: Counter[tuple[_Group, _Words]] = Counter()
        self.wins: Counter[tuple[_Group, _Words]] = Counter()

    def add(self, openings: dict[str, _Words], first: str | None, winners: tuple[str, ...]) -> None:
        for player, words in openings.items():
            for start in dict.fromkeys(((), words[:1], words[:2], words)):
                key = (player, first), start
                if len(self.games) < _MOST_KEPT or key in self.games:
                    self.games[key] += 1
                    self.wins[key] += player in winners

    def report(self) -> Json:
        contrasts = self._contrasts()
        z = z_score(max(1, len(contrasts)), _CONFIDENCE)
        decisive: dict[_Group, list[Json]] = {}
        for (group, words), (mine, others) in contrasts.items():
            change, low, high = rate_change(others, mine, z)
            if low > 0 or high < 0:
                entry = {"player": group[0], "first": group[1], "opening": " ".join(words), "wins": mine}
                decisive.setdefault(group, []).append(entry | {"otherwise": others, "change": round(change, 4)})
        return {
            "compared": len(contrasts),
            "decisive": [one for found in decisive.values() for one in _plainest(found)],
        }

    def _contrasts(self) -> dict[tuple[_Group, _Words], tuple[Json, Json]]:
        """Each common opening's wins, and those of all others. Of two that split the games alike, one is kept."""
        contrasts, splits = {}, set()
        for key in sorted(self.games, key=lambda key: (-self.wins[key] / self.games[key], -len(key[1]))):
            whole = key[0], ()
            mine = self.wins[key], self.games[key]
            others = self.wins[whole] - mine[0], self.games[whole] - mine[1]
            split = key[0], frozenset((mine, others))
            if min(mine[1], others[1]) >= _FEWEST_GAMES and split not in splits:
                splits.add(split)
                contrasts[key] = rate(*mine), rate(*others)
        return contrasts


def _plainest(found: list[Json]) -> list[Json]:
    """Beside one very good opening all others look poor, so only those that lean as the plainest does are listed."""
    ranked = sorted(found, key=lambda entry: -abs(entry["change"]))
    return [entry for entry in ranked if entry["change"] * ranked[0]["change"] > 0][:_MOST_LISTED]
