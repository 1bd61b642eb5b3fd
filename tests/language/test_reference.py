"""Every word of the language is explained where a designer will look."""

import re

from scnc.compiler.check.functions import BUILT_IN
from scnc.dsl.tables import terminals
from scnc.frontends.authoring.lsp.functions import FUNCTIONS
from support import ROOT


def test_the_manual_shows_every_keyword_and_function():
    pages = "".join((ROOT / "docs" / name).read_text("utf-8") for name in ("language.md", "campaigns.md"))
    shown = set(re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`[^`\n]*`", pages, re.DOTALL))))
    assert {*filter(str.isalpha, terminals()), *BUILT_IN} - shown == set()


def test_an_editor_can_describe_every_function():
    assert FUNCTIONS.keys() == BUILT_IN.keys()
