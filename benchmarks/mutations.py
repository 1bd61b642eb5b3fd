"""How many harmful slips in the shipped games `check` and `explore` report. docs/checking.md gives the method.

python benchmarks/mutations.py [--seed N] [--each N] [--check-only]
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from harm import verdict
from slips import KINDS, Mutant, mutants_of

from scnc.compiler.pipeline import build
from scnc.playtest.exploration.explorer import explore
from scnc.scenarios import SCENARIOS

HARMFUL = ("ending", "rule", "fails")
SLOW_TO_PLAY = ("border_lords", "dragon_island", "hedgerows", "winter_road")  # They get a quarter as many mutants.
WORK = 6000


class Result(NamedTuple):
    """`reported_by` is "check", "explore" or neither. `is_refuted` if exploring reached all that seemed lost."""

    harm: str
    reported_by: str = ""
    is_refuted: bool = False


def sample(seed: int, each: int) -> Iterator[Mutant]:
    """So many mutants of each game, shared as evenly among the kinds of slip as the game allows."""
    for path in sorted(SCENARIOS.glob("*.scn"), key=lambda path: (path.stem in SLOW_TO_PLAY, path.stem)):
        if path.name.endswith(".test.scn") or (original := build(path, optimise=False)).campaign:
            continue
        assert not complaints(original), f"{path.name} must be clean"
        chance = random.Random(f"{seed} {path.name}")
        mutants = list(mutants_of(path, original.program.players, chance))
        chance.shuffle(mutants)
        piles = [[mutant for mutant in mutants if mutant.kind == kind] for kind in KINDS]
        dealt = [pile[depth] for depth in range(each) for pile in piles if depth < len(pile)]
        yield from dealt[: each // 4 if path.stem in SLOW_TO_PLAY else each]


def complaints(compilation) -> list[str]:
    return [problem.code for problem in compilation.diagnostics if problem.severity != "note"]


def tried(mutant: Mutant, with_explore: bool) -> Result:
    judged = verdict(mutant)
    harm = judged["harm"]
    if harm not in HARMFUL:
        return Result(harm)
    if codes := complaints(build(mutant.path, mutant.text, optimise=False)):
        result, remark = Result(harm, "check"), ", ".join(sorted(set(codes)))
    elif with_explore:
        result, remark = explored(mutant, harm, judged["lost"])
    else:
        result, remark = Result(harm), "missed"
    print(f"{mutant}\n  {harm}: {', '.join(judged['lost'])}\n  => {remark}", flush=True)
    return result


def explored(mutant: Mutant, harm: str, lost: list[str]) -> tuple[Result, str]:
    """Only a proof or a failing game counts as a report. "Not found" does not."""
    compilation = build(mutant.path, mutant.text, analyse=False)
    if compilation.model.play is None or not compilation.model.players:
        return Result(harm, "explore"), "explore refuses it"
    report = explore(compilation, {}, seed=1, work=WORK).report()
    statuses = {f"ending {goal['name']}": goal["status"] for goal in report["endings"]}
    own = [goal for goal in report["triggers"] if goal["file"] == mutant.path.name]
    statuses |= {f"trigger {goal['line']}": goal["status"] for goal in own}
    if report["dead_ends"] or "impossible" in map(statuses.get, lost):
        return Result(harm, "explore"), "explore"
    if all(statuses.get(goal) == "found" for goal in lost):
        return Result(harm, is_refuted=True), "harmless after all: explore found a game"
    return Result(harm), "missed"


def summary(results: list[Result]) -> Iterator[str]:
    harms = Counter(result.harm for result in results)
    yield f"{len(results)} mutants: " + ", ".join(f"{count} {harm}" for harm, count in harms.most_common())
    harmful = [result for result in results if result.harm in HARMFUL]
    standing = [result for result in harmful if not result.is_refuted]
    for title, group, refused in (
        ("Harmful by the bots' verdict", harmful, 0),
        ("Less those that a game refuted", standing, 0),
        ("The same, with those that do not compile", standing, harms["refused"]),
    ):
        by = Counter(result.reported_by for result in group)
        total, checked = len(group) + refused, by["check"] + refused
        shares = (f"{count} ({count / max(total, 1):.0%})" for count in (checked, checked + by["explore"]))
        yield "{:42}{:4}   check {} of a target 80%, with explore {} of 95%".format(title, total, *shares)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--each", type=int, default=20, help="mutants of each game")
    parser.add_argument("--check-only", action="store_true")
    given = parser.parse_args()
    print(*summary([tried(mutant, not given.check_only) for mutant in sample(given.seed, given.each)]), sep="\n")
