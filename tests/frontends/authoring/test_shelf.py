"""The shelf's rule sets keep to their form, and the manual's page is made from them."""

import collections

import pytest

from scnc.compiler.pipeline import build
from scnc.dsl import syntax
from scnc.frontends.authoring.shelf import manual_page, shelf
from scnc.scenarios import RULE_SETS
from support import ROOT


def test_the_manuals_page_is_up_to_date():
    assert (ROOT / "docs" / "shelf.md").read_text("utf-8") == manual_page()


def test_each_has_prose_and_tests():
    assert [rules.name for rules in shelf() if not rules.notes] == []
    assert [rules.name for rules in shelf() if not (RULE_SETS / f"{rules.name}.test.scn").exists()] == []


@pytest.mark.slow
def test_each_line_to_copy_is_sound():
    for rules in shelf():
        assert build(None, f'scn 1\nrules "Copied"\n{rules.use_line}\n', optimise=False).diagnostics == ()


def test_no_two_rules_that_can_meet_have_one_label():
    """It would make both of them impossible to waive."""
    labels = collections.defaultdict(list)
    for rules in shelf():
        module = build(RULE_SETS / f"{rules.name}.scn", runnable=False).model.main
        for node in (node for declaration in module.parsed.declarations for node in syntax.walk(declaration)):
            if (
                isinstance(node, syntax.Forbid | syntax.Modify | syntax.Quota | syntax.Duty | syntax.Trigger)
                and node.label
            ):
                labels[node.label.words.text].append(rules.name)
    rivals = ({"hex_movement", "area_movement"}, {"odds_combat", "dice_combat"})
    assert {label: names for label, names in labels.items() if len(names) > 1 and set(names) not in rivals} == {}
