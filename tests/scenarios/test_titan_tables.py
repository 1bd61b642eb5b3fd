"""The shipped tables of creatures and of mustering agree with the reference data, and every clause has a test."""

import json
import re

import pytest

from scnc.compiler.pipeline import build
from support import ROOT, SHARED, assert_tests_pass, needs_shared, program, source

RANKS = {"creature": "Common", "demilord": "Demilord", "lord": "Lord"}


def reference(name):
    return json.loads((SHARED / "titan" / f"{name}.json").read_text("utf-8"))


@needs_shared
def test_creatures_agree():
    shipped = {
        kind["name"]: kind["attributes"]
        | {"counters": kind["counters"], "native": sorted(kind["attributes"]["native"])}
        for kind in program('scenario "Creatures"\nuse titan').describe()["kinds"]
    }
    assert shipped == {
        name: {key: facts[key] for key in ("power", "skill", "flies", "rangestrikes", "magic_missile")}
        | {"rank": RANKS[facts["class"]], "counters": facts["count"], "native": sorted(map(str.title, facts["native"]))}
        for name, facts in reference("creatures").items()
    }


def musters():
    """By (land, kind, recruit), how many it takes. What is absent cannot be done."""
    chart, creatures, needed = reference("muster"), reference("creatures"), {}
    for land, line in chart["terrains"].items():
        for place, rung in enumerate(line):
            needed |= {(land, rung["creature"], lower["creature"]): 1 for lower in line[: place + 1]}
            if rung["needed_for_next"]:
                needed[land, rung["creature"], line[place + 1]["creature"]] = rung["needed_for_next"]
    tower = chart["tower"]
    for kind, facts in creatures.items():
        needed |= {("Tower", kind, recruit): 1 for recruit in tower["any_legion_may_muster"]}
        if facts["class"] == "creature":
            needed["Tower", kind, "Guardian"] = tower["Guardian"]["with_identical_creatures"]
    needed |= {("Tower", kind, "Guardian"): 1 for kind in tower["Guardian"]["or_with_one_of"]}
    return needed | {("Tower", kind, "Warlock"): 1 for kind in tower["Warlock"]["with_one_of"]}


@needs_shared
def test_mustering_agrees_for_every_land_and_pair_of_creatures():
    needed = musters()
    lands = sorted({land for land, _, _ in needed})
    lines = [f"expect needed_to_muster({', '.join(case)}) == {number}" for case, number in needed.items()]
    lines.append(
        f"expect count(land for land in [{', '.join(lands)}] for kind in kinds(Creature) for recruit in kinds(Creature)"
        f" where needed_to_muster(land, kind, recruit) > 0) == {len(needed)}"
    )
    text = 'scenario "Chart"\nuse mustering\ntest "The chart" {\n' + "\n".join(lines) + "\n}"
    assert len(lands) == 11
    assert assert_tests_pass(build(None, source(text), with_tests=True)) == 1


@pytest.mark.parametrize(
    ("name", "letter", "numbers"),
    [
        ("rules/titan", "T", range(1, 36)),
        ("rules/mustering", "M", (7, 8)),
        ("rules/tactical_titan", "B", range(1, 7)),
        ("two_towers", "W", (1, 2)),
    ],
)
def test_every_clause_has_a_test(name, letter, numbers):
    text = (ROOT / "scenarios" / f"{name}.test.scn").read_text("utf-8")
    assert set(re.findall(r'^test "(\w+):', text, re.MULTILINE)) >= {f"{letter}{number}" for number in numbers}
