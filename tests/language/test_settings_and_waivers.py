"""What is said of settings and waivers that are wrong. settings.scn and waivers.scn try those that are right."""

from pathlib import Path

import pytest

from scnc.compiler.pipeline import build

RULES = Path(__file__).parent / "rules"


def problems(folder, text, **rule_sets):
    for name, rules in rule_sets.items():
        (folder / f"{name}.scn").write_text(f'scn 1\nrules "{name}"\n{rules}\n', "utf-8")
    return build(folder / "game.scn", f'scn 1\nrules "Game"\n{text}\n', paths=[RULES]).diagnostics


def said(problem):
    return f"{problem.code}: {problem.message}. {problem.help}"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("use seasons with fog_form = 1", "Did you mean fog_from?"),
        ("use seasons with snow = 1", "Its settings are: fog_from, rain_from."),
        ("use seasons with first_fog = 1", "first_fog is a value, but an option is needed"),
        ("use seasons with fog_from", "so it needs a value"),
        ("use seasons with fog_from = yes", "a number is needed"),
        ("use seasons with fog_from = first_rain", "must be known before play"),
        ("use seasons with fog_from = 1, fog_from = 2", "two different things"),
        ("use classic with stacking_limit = 9", "stacking_limit must be in 1..4"),
        ('use seasons\noption fog_from: number = 2 "Fog"', "write: use seasons with fog_from = 2"),
        ('use seasons with rain_from = 1\noption fog_from: number = 2 "Fog"', "with rain_from = 1, fog_from = 2"),
        ('use classic\nwaive "A unit mooves only once"', 'The nearest is "A unit moves only once a turn"'),
        ('use classic\nwaive "only once a turn"', "3 rules have these words"),
        ('forbid may_stand "Full"\nforbid may_stand "Full"\nwaive "Full"', "Their labels are the same"),
        ('use classic\nwaive " "', "does not say which rule"),
        ('use classic\nwaive "The combat results table"', "describe a definition"),
        ('use classic\nwaive "No enemy is there"', "it lists what target may be"),
        ('use classic\nwaive "Wading a river" if unti', "Nothing is called unti"),
        ('movement m(here: Space) { allowance "Four" = 4 }\nwaive "Four"', "a movement needs its allowance"),
        ('ending Dusk "Night falls": draw\nwaive "Night falls"', "an `end` line leads to it"),
        ("movement m(here: Space) { exactly = 2; step_cost = 2 }", "only when the movement gives no costs"),
    ],
)
def test_a_mistake_gets_one_report(tmp_path, text, words):
    (problem,) = problems(tmp_path, text)
    assert words in said(problem)
    assert problem.file.endswith("game.scn")


def test_a_setting_must_be_among_the_choices(tmp_path):
    (problem,) = problems(tmp_path, "use a with n = 2", a='option n: number = 1 in [1, 3] "Odd"')
    assert "n must be in [1, 3]" in said(problem)


def test_files_that_disagree_are_settled_by_one_that_uses_both(tmp_path):
    files = {"a": "use seasons with fog_from = 1", "b": "use seasons with fog_from = 2"}
    (problem,) = problems(tmp_path, "use a\nuse b", **files)
    assert "Set it in the file that uses them both" in said(problem)
    assert problems(tmp_path, "use a\nuse b with fog_from = 3", **files) == ()


def test_an_option_of_the_same_name_in_two_files_is_set_through_its_own(tmp_path):
    files = {"a": 'option n: number = 1 "N"', "b": 'option n: number = 1 "N"', "both": "use a\nuse b"}
    (problem,) = problems(tmp_path, "use both with n = 2", **files)
    assert "a `use` line of its own" in said(problem)
    assert problems(tmp_path, "use both\nuse a with n = 2\nuse b with n = 3", **files) == ()


def test_a_warning_of_an_option_declared_again_can_be_silenced(tmp_path):
    assert problems(tmp_path, 'use seasons\noption fog_from: number = 2 "Fog"  # scnc: ignore option-again') == ()


def test_a_file_cannot_waive_the_rules_of_one_that_it_does_not_use(tmp_path):
    (problem,) = problems(tmp_path, "use classic\nuse a", a='waive "Wading a river"')
    assert problem.code == "unknown-label"


def test_a_requirement_that_later_lines_rely_on_cannot_be_waived(tmp_path):
    rules = """
piece Unit { var leader: maybe Unit }
action follow(unit in Unit) {
  require "It needs a leader": unit.leader is not none
  move unit to unit.leader
}"""
    assert problems(tmp_path, "use a", a=rules) == ()
    (problem,) = problems(tmp_path, 'use a\nwaive "needs a leader"', a=rules)
    assert (problem.code, Path(problem.file).name) == ("cannot-waive", "game.scn")
    assert "unit.leader may be absent" in problem.message
