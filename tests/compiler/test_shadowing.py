"""A designer's file that has the name of a shipped rule set is still the one that is used, and they are told."""

import pytest

from scnc.compiler.pipeline import build
from scnc.scenarios import RULE_SETS

OWN = 'scn 1\nrules "Mine"\npublic rain\nvalue rain: number = 3\n'
USER = 'scn 1\nrules "User"\n{use}\nvalue mud: number = {figure}\n'


def codes(folder, use="use weather", figure="rain", own=OWN, place="."):
    (folder / place).mkdir(exist_ok=True)
    (folder / place / "weather.scn").write_text(own)
    text = USER.format(use=use, figure=figure)
    return [(one.severity, one.code) for one in build(folder / "user.scn", text, paths=[folder / "lent"]).diagnostics]


@pytest.mark.parametrize("place", [".", "rules", "lent"])
def test_it_is_a_warning_wherever_the_file_lies(tmp_path, place):
    assert codes(tmp_path, place=place) == [("warning", "use-shadow")]


def test_it_comes_before_the_errors_that_it_causes(tmp_path):
    assert codes(tmp_path, figure="turn") == [("warning", "use-shadow"), ("error", "unknown-name")]


@pytest.mark.parametrize("use", ['use "weather.scn"', "use weather  # scnc: ignore use-shadow"])
def test_the_designer_can_say_that_it_is_meant(tmp_path, use):
    assert codes(tmp_path, use) == []


def test_an_exact_copy_hides_nothing(tmp_path):
    assert codes(tmp_path, figure="1", own=(RULE_SETS / "weather.scn").read_text("utf-8")) == []
