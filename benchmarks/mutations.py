"""How many harmful slips in the shipped games `check` and `explore` report. docs/checking.md gives the method.

python benchmarks/mutations.py [--seed N] [--each N] [--lines even|odd|all] [--check-only] [GAME...]
"""

import argparse
import itertools
import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from harm import verdict, work_for
from slips import KINDS, Mutant, mutants_of

from scnc.compiler.pipeline import build
from scnc.frontends.authoring.lsp.garbage import collect_seldom
from scnc.playtest.exploration.explorer import explore
from scnc.scenarios import SCENARIOS

HARMFUL = ("ending", "rule", "fails")
PARITIES = ("even", "odd")


class Result(NamedTuple):
    """`reported_by` is "check", "a note", "explore" or none. `is_refuted` if exploring reached all that seemed lost."""

    harm: str
    reported_by: str = ""
    is_refuted: bool = False


def sample(seed: int, each: int, lines: str, games: Sequence[str]) -> list[Mutant]:
    """Up to so many mutants of each game. Games take turns, so a larger sample begins with the smaller one."""
    paths = [path for path in sorted(SCENARIOS.glob("*.scn")) if not path.name.endswith(".test.scn")]
    return in_turn([dealt(path, seed, lines)[:each] for path in paths if not games or path.stem in games])


def dealt(path: Path, seed: int, lines: str) -> list[Mutant]:
    """A game's mutants in a random order, with the kinds of slip taking turns."""
    if (original := build(path, optimise=False)).campaign:
        return []
    assert not original.diagnostics, f"{path.name} must be clean"
    chance = random.Random(f"{seed} {path.name}")
    mutants = [one for one in mutants_of(path, original.program.players, chance) if _is_on(lines, one)]
    chance.shuffle(mutants)
    return in_turn([[mutant for mutant in mutants if mutant.kind == kind] for kind in KINDS])


def _is_on(lines: str, mutant: Mutant) -> bool:
    return lines in ("all", PARITIES[mutant.line % 2])


def in_turn(piles: list[list[Mutant]]) -> list[Mutant]:
    return [mutant for layer in itertools.zip_longest(*piles) for mutant in layer if mutant]


def tried(mutant: Mutant, with_explore: bool) -> Result:
    judged = verdict(mutant)
    harm = judged["harm"]
    if harm not in HARMFUL:
        return Result(harm)
    if problems := build(mutant.path, mutant.text, optimise=False).diagnostics:
        is_only_asked = all(problem.severity == "note" for problem in problems)
        result = Result(harm, "a note" if is_only_asked else "check")
        remark = ", ".join(sorted({f"{problem.severity}[{problem.code}]" for problem in problems}))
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
    report = explore(compilation, {}, seed=1, work=work_for(mutant.path) // 8).report()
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
    for title, group in (("Harmful by the verdict of play", harmful), ("Less those that a game refuted", standing)):
        by = Counter(result.reported_by for result in group)
        checked = by["check"] + by["a note"]
        yield f"{title}: {len(group)}"
        yield f"  check {share(checked, len(group))}, {by['a note']} of them by a note alone; target 80%"
        yield f"  with explore {share(checked + by['explore'], len(group))}; target 95%"


def share(count: int, total: int) -> str:
    """With Wilson's 95% interval."""
    if not total:
        return "0"
    z = 1.96
    middle, spread = count + z**2 / 2, z * math.sqrt(count * (total - count) / total + z**2 / 4)
    low, high = ((middle + sign * spread) / (total + z**2) for sign in (-1, 1))
    return f"{count} ({count / total:.0%}, from {low:.0%} to {high:.0%})"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", help="such as colossus; all, if none is named")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--each", type=int, default=20, help="mutants of each game")
    parser.add_argument("--lines", choices=(*PARITIES, "all"), default="all", help="to keep half as a fair test")
    parser.add_argument("--check-only", action="store_true")
    given = parser.parse_args()
    collect_seldom()
    mutants = sample(given.seed, given.each, given.lines, given.games)
    print(*summary([tried(mutant, not given.check_only) for mutant in mutants]), sep="\n")
