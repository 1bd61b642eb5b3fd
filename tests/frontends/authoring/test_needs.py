"""What a rule set asks for is offered as a fix, which leaves a sound file and is not offered twice."""

import pytest

from scnc.compiler.tools.building import build
from scnc.frontends.authoring import needs
from scnc.frontends.authoring.lsp.fixes import fixes
from support.rewording import edited

GAME = """scn 1
scenario "Needy"
use hex_movement
use victory
use RULES
players Red, Blue
board Map hex flat { fill Clear 3 by 2 }

extend Unit {
  show attack  # On the counters.

  | kind | attack | movement |
  | Foot | 2      | 1        |  # The many.
}

extend Unit {
  | unit     | side | attack | movement | starts |
  | "Guards" | Blue | 3      | 1        | C2     |
}

setup { place Foot for Red at A1 }
"""


def offered(text):
    compilation = build(None, text)
    asked = [problem for problem in compilation.diagnostics if problem.code in ("rules-warn", "rules-reject")]
    assert asked == list(compilation.diagnostics)
    return {fix.title: fix.edits for problem in asked for fix in fixes(problem, compilation.model) if fix.mends}


def test_a_column_goes_into_every_table_and_onto_the_counters():
    text = GAME.replace("RULES", "bombardment")
    text = edited(text, offered(text)["Give the pieces a column for range"])
    assert "show attack, range  # On the counters." in text
    assert "| Foot | 2      | 1        | 1     |  # The many." in text and "| C2     | 1     |" in text
    assert build(None, text.replace("| C2     | 1 ", "| C2     | 2 ")).diagnostics == ()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "title", "written"),
    [
        ("chit_pull", "Start a table for Chit", "| FirstChit |"),
        ("supply", "Start a rule for home, to fill in", "if player == Red then [] else []"),
        ("odds_combat with compulsory", "Add the rule set zones_of_control", "use zones_of_control"),
    ],
)
def test_what_a_warning_quotes_is_written(rules, title, written):
    text = GAME.replace("RULES", rules)
    text = edited(text, offered(text)[title])
    assert written in text and title not in offered(text)


def test_a_designers_own_rule_set_is_served_alike(tmp_path):
    rules = 'scn 1\nrules "Mine"\npublic Ship\npiece Ship {\n  guns: number = 2 "Its guns"\n  crew: number\n}\n'
    (tmp_path / "ships.scn").write_text(rules)

    def needed(text):
        model = build(tmp_path / "sea.scn", text, runnable=False).model
        assert not model.has_errors
        return {need.title: need.edits for need in needs.of_rule_set(model, model.main.uses[-1])}

    text = "scn 1\nuse ships\n"
    text = edited(text, needed(text)["Start a table for Ship"])
    assert "| FirstShip | 2    | 1    |" in text and needed(text) == {}
    assert list(needed(text.replace("show guns, crew", "show crew"))) == ["Print guns on the counters"]
