"""The shipped scenarios get no message, and a mistake made in one is caught where it was made.

MISSPELLINGS=10000 tries every name in every scenario, which takes some minutes.
"""

import os
import random
import re

import pytest

from scnc.compiler.analysis import proved_impossible
from scnc.compiler.pipeline import build
from support import PLAYABLE, ROOT, SOURCES, slow_except


def mutated(name, pattern, replacement="", **settings):
    path = ROOT / "scenarios" / f"{name}.scn"
    text, count = re.subn(pattern, replacement, path.read_text("utf-8"), flags=re.MULTILINE)
    assert count, f"{name}.scn no longer has {pattern}"
    return build(path, text, optimise=False, **settings)


def only(compilation, code):
    assert [problem.code for problem in compilation.diagnostics] == [code]
    return compilation.diagnostics[0]


def lines_shown(problem):
    return [related.span.source.line(related.span.line).strip() for related in problem.related]


@pytest.mark.parametrize("path", slow_except(SOURCES, "two_towers"), ids=lambda path: path.stem)
def test_a_shipped_file_gets_no_message(path):
    assert [str(problem) for problem in build(path, with_tests=True, optimise=False).diagnostics] == []


@pytest.mark.parametrize("path", slow_except(PLAYABLE, "two_towers"), ids=lambda path: path.stem)
def test_a_misspelt_name_gets_one_error_at_its_place(path):
    model = build(path, runnable=False).model
    main = model.main.parsed
    declared = {symbol.span for _, symbol in model.references} | {symbol.span for symbol in model.main.own.values()}
    uses = {span for span, _ in model.references if span.source is main.source} - declared
    spans = sorted(uses, key=lambda span: span.start)
    missed = []
    for span in random.Random(1).sample(spans, min(len(spans), int(os.environ.get("MISSPELLINGS", 5)))):
        text = main.source.text
        found = build(path, text[: span.start + 1] + "q" + text[span.start + 1 :], runnable=False).diagnostics
        if [(problem.severity, problem.line, problem.column) for problem in found] != [
            ("error", span.line, span.column)
        ]:
            missed.append(f"{span.line}:{span.column} {span.text}: {[problem.message for problem in found][:3]}")
    assert missed == []


@pytest.mark.slow
def test_without_the_line_that_opens_the_door_the_colossus_is_walled_in():
    problem = only(mutated("colossus", r"^ *clear CaveWall .*\n"), "unreachable-ending")
    assert problem.span.text == "ColossusEscapes"
    assert "TheColossus cannot get from Halls.I5 to Halls.J5" in problem.message
    assert "side CaveWall around Chamber" in lines_shown(problem)
    assert any("through a cave wall" in line for line in lines_shown(problem))


@pytest.mark.slow
def test_with_the_tunnels_cut_the_colossus_cannot_climb_the_pit():
    cut = (r"^link (Tunnel:|CaveEntrance: .* Halls\.).*\n",)
    problem = only(mutated("colossus", *cut), "unreachable-ending")
    assert "TheColossus cannot get from Halls.N5 to Surface.X6" in problem.message
    assert any("Only a flyer can go up the pit" in line for line in lines_shown(problem))
    assert proved_impossible(mutated("colossus", *cut, analyse=False).model).endings == {"ColossusEscapes"}


@pytest.mark.slow
def test_with_one_way_out_left_the_colossus_is_not_said_to_be_trapped():
    assert mutated("colossus", r"^link Tunnel:.*\n").diagnostics == ()


@pytest.mark.slow
def test_without_its_ending_two_dead_titans_are_an_open_question():
    problem = only(mutated("dragon_island", r"^ending TitansSlain .*\n"), "no-ending-left")
    assert problem.message.startswith("What happens if every Titan is gone?")
    assert problem.span.text == "Escaped"


@pytest.mark.slow
def test_without_its_target_the_siege_roll_is_caught():
    undeclared = only(mutated("ran", r"^option siege_target.*\n"), "unknown-name")
    assert undeclared.span.text == "siege_target"
    unread = only(mutated("ran", r"die \+ bonus < siege_target", "bonus < 2"), "roll-unused")
    assert "the siege of" in unread.span.text
