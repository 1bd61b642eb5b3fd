"""Every shipped file compiles without a word from the checker, and passes its own tests."""

import pytest

from scnc.compiler.pipeline import build
from support import SOURCES, assert_tests_pass


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.stem)
def test_checks_clean_and_passes_its_tests(path):
    compilation = build(path, with_tests=True)
    assert [str(problem) for problem in compilation.diagnostics if problem.severity != "note"] == []
    assert_tests_pass(compilation)
