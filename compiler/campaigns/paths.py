"""Follows the ways through a campaign: chapters that never open, and values that some way leaves unset.

A chapter is played once, so a way to it is what each earlier chapter must have ended in.
"""

import itertools
from collections.abc import Collection

from scnc.compiler.campaigns.plan import ALWAYS, Campaign, Chapter, Condition, Earned, Ended, Joined, leaves
from scnc.compiler.model import Model
from scnc.dsl.diagnostics import Mistake, Related

Way = frozenset[tuple[str, frozenset[str]]]
_MOST_WAYS = 40
_UNKNOWN: set[Way] = {frozenset()}


def _merged(one: Way, other: Way) -> Way | None:
    endings = dict(one)
    for chapter, allowed in other:
        endings[chapter] = endings.get(chapter, allowed) & allowed
    return frozenset(endings.items()) if all(endings.values()) else None


class _Search:
    """The chapters that can open without those in `skipped`. Where it must guess, it guesses that they can."""

    def __init__(self, campaign: Campaign, skipped: Collection[str] = (), counting_points: bool = True) -> None:
        self.campaign, self.counting_points = campaign, counting_points
        self.ways: dict[str, set[Way]] = {}
        self.guessed = False
        # Each round can only add ways, and a way holds each chapter at most once.
        for _ in campaign.chapters:
            before = self.ways.copy()
            for name, chapter in campaign.chapters.items():
                if name not in skipped and (ways := self.meeting(chapter.gate, name)):
                    self.ways[name] = ways
            if self.ways == before:
                break

    def most_points(self, earned: Earned, before: str) -> int | None:
        bounds = [self.campaign.chapters[name].most_points for name in self.ways if name != before]
        if None in bounds:
            return None
        each = sum(filter(None, bounds))
        return each * len(self.campaign.players) if earned.whose == "sum" else each

    def meeting(self, condition: Condition, chapter: str) -> set[Way]:
        if isinstance(condition, Earned):
            most = self.most_points(condition, chapter) if self.counting_points else None
            return _UNKNOWN if most is None or most >= condition.points else set()
        if isinstance(condition, Ended):
            ended: Way = frozenset({(condition.chapter, condition.endings)})
            ways = self.both({ended}, self.ways.get(condition.chapter, set()))
            return {way for way in ways if chapter not in dict(way)}
        return self.joined(condition, chapter)

    def joined(self, condition: Joined, chapter: str) -> set[Way]:
        ways = _UNKNOWN if condition.needs_all else set()
        for part in condition.parts:
            more = self.meeting(part, chapter)
            ways = self.both(ways, more) if condition.needs_all else ways | more
            if len(ways) > _MOST_WAYS:
                ways, self.guessed = _UNKNOWN, True
        return ways

    @staticmethod
    def both(ones: set[Way], others: set[Way]) -> set[Way]:
        return {way for pair in itertools.product(ones, others) if (way := _merged(*pair)) is not None}


def ways_through(campaign: Campaign) -> dict[str, set[Way]]:
    """Whenever a chapter opens, at least the chapters of one of its ways have been played."""
    return _Search(campaign).ways


def check_paths(campaign: Campaign, model: Model) -> None:
    search = _Search(campaign)
    shut = [chapter for name, chapter in campaign.chapters.items() if name not in search.ways]
    problems = _why_shut(campaign, search, shut) if shut else _unset(campaign)
    model.diagnostics += [problem.diagnostic for problem in problems]


def _why_shut(campaign: Campaign, search: _Search, shut: list[Chapter]) -> list[Mistake]:
    """One report for each first cause. A chapter that merely waits for another shut one gets none."""
    import networkx

    waits: networkx.DiGraph[str] = networkx.DiGraph()
    waits.add_nodes_from(chapter.name for chapter in shut)
    for chapter in shut:
        waits.add_edges_from(
            (chapter.name, leaf.chapter)
            for leaf in leaves(chapter.gate)
            if isinstance(leaf, Ended) and leaf.chapter in waits
        )
    problems = []
    for group in networkx.attracting_components(waits):
        chapter = next(chapter for chapter in shut if chapter.name in group)
        if waits.out_degree(chapter.name):
            ring = [start for start, _ in networkx.find_cycle(waits, chapter.name)]
            related = [Related(name, campaign.chapters[name].span) for name in ring if name != chapter.name]
            message = f"These chapters wait for each other: {' -> '.join([*ring, ring[0]])}"
            problems.append(
                Mistake("campaign-cycle", message, chapter.span, "Let one of them open in another way.", related)
            )
            continue
        thresholds = (
            leaf for leaf in leaves(chapter.gate) if isinstance(leaf, Earned) and not search.meeting(leaf, chapter.name)
        )
        too_high = next(thresholds, None)
        if too_high and chapter.name in _Search(campaign, counting_points=False).ways:
            most = search.most_points(too_high, chapter.name)
            message = f"{chapter.name} needs {too_high.points} points, but the chapters before it give at most {most}"
            problems.append(
                Mistake("points-out-of-reach", message, too_high.span, "Lower it, or add a chapter that scores.")
            )
        else:
            help = "A chapter is played once, so it has only one ending. Look for prerequisites that need two."
            problems.append(Mistake("never-unlocked", f"{chapter.name} can never be unlocked", chapter.span, help))
    return problems


def _unset(campaign: Campaign) -> list[Mistake]:
    problems = []
    for name, carried in campaign.carried.items():
        if carried.default is not None:
            continue
        uses = [
            (chapter, source)
            for chapter in campaign.chapters.values()
            for source in chapter.options.values()
            if (source.origin, source.name) == ("carried", name)
        ]
        setters = {
            chapter.name
            for chapter in campaign.chapters.values()
            if any((carry.name, carry.condition) == (name, ALWAYS) for carry in chapter.carries)
        }
        for chapter, source in uses:
            search = _Search(campaign, setters - {chapter.name})
            if chapter.name in search.ways:
                before = min(sorted(dict(way)) for way in search.ways[chapter.name])
                how = f"after only {' and '.join(before)}" if before else "first"
                if search.guessed or any(isinstance(leaf, Earned) for leaf in leaves(chapter.gate)):
                    how = "without any chapter that carries it"
                message = f"{name} may not be set yet, since {chapter.name} may be played {how}"
                help = "Give it a default with `= ...`, or require a chapter that always carries it."
                problems.append(
                    Mistake("carried-unset", message, source.span, help, [Related("declared here", carried.span)])
                )
    return problems
