import pytest

from scnc.compiler.pipeline import build
from scnc.frontends.authoring.starter.boards import Plan
from scnc.frontends.authoring.starter.scenario import starter
from scnc.playtest.scenario_tests import run_tests


@pytest.mark.parametrize(
    ("step", "is_needless"), [("Blue: done", True), ("Blue: pass", True), ("Blue: dance", False), ("Red: pass", False)]
)
def test_only_declining_out_of_turn_is_called_needless(tmp_path, step, is_needless):
    path = tmp_path / "first.scn"
    text = starter(path, Plan(boxes=False, columns=5, rows=5)) + f'test "Refused" {{\n  do {step}\n}}\n'
    [result] = run_tests(build(path, text, with_tests=True), "Refused")
    assert result.failure.message.startswith("This was refused")
    assert ("leave this line out" in result.failure.help) == is_needless
