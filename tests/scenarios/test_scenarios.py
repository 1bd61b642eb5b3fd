"""Every shipped file compiles without a word from the checker, and passes its own tests."""

import pytest

from scnc.compiler.pipeline import build
from support import SOURCES, assert_tests_pass, slow_except


@pytest.mark.parametrize(
    "path", slow_except(SOURCES, "two_towers", "hedgerows", "river_crossing"), ids=lambda path: path.stem
)
def test_checks_clean_and_passes_its_tests(path):
    compilation = build(path, with_tests=True)
    assert [str(problem) for problem in compilation.diagnostics if problem.severity != "note"] == []
    assert_tests_pass(compilation)
