"""Every word of the language is explained where a designer will look."""

import re

from scnc.compiler.check.functions import BUILT_IN
from scnc.dsl.tables import terminals
from scnc.frontends.authoring.lsp.functions import FUNCTIONS
from support import ROOT

REFERENCE = ["language.md", *(f"language/{page.name}" for page in (ROOT / "docs" / "language").glob("*.md"))]


def code_in(*pages):
    text = "".join((ROOT / "docs" / name).read_text("utf-8") for name in pages)
    return " ".join(re.findall(r"```.*?```|`[^`\n]*`", text, re.DOTALL))


def names_called_in(code):
    return set(re.findall(r"(\w+)\(", code))


def test_the_manual_shows_every_keyword():
    shown = set(re.findall(r"\w+", code_in(*REFERENCE, "campaigns.md")))
    assert set(filter(str.isalpha, terminals())) - shown == set()


def test_the_manual_shows_a_call_of_every_function():
    listed_together = {"all", "count", "last", "sum"}
    assert BUILT_IN.keys() - names_called_in(code_in(*REFERENCE)) - listed_together == set()


def test_an_editor_can_describe_every_function():
    assert FUNCTIONS.keys() == BUILT_IN.keys()
