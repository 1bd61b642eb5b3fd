"""Each .scn file here tries one part of the language with its own test blocks. A new file is a new test."""

from pathlib import Path

import pytest

from scnc.compiler.pipeline import build
from support import assert_tests_pass

FILES = sorted(Path(__file__).parent.glob("*.scn"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_feature(path):
    assert assert_tests_pass(build(path, with_tests=True, analyse=False)) > 0
