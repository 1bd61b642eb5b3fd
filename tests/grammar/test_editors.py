import json
import re

import pytest

from scnc.dsl.tables import terminals
from scnc.grammar.editors.textmate import ONLY_IN_PHRASES, PHRASES, TEXTMATE_FILE, textmate_grammar


def test_the_textmate_grammar_is_up_to_date():
    assert TEXTMATE_FILE.read_text("utf-8") == textmate_grammar(), "Run: python -m scnc.grammar.editors.textmate"


def test_it_colours_every_keyword_that_the_parser_has():
    (rule,) = (one for one in json.loads(textmate_grammar())["patterns"] if one.get("name") == "keyword.control.scn")
    anywhere = {word for word in terminals() if re.fullmatch(rule["match"], word)}
    assert {word for word in terminals() if word.isalpha()} - anywhere == ONLY_IN_PHRASES
    assert set(re.findall("[a-z]+", " ".join(PHRASES).replace(r"\b", " "))) >= ONLY_IN_PHRASES


@pytest.mark.parametrize(
    ("line", "coloured"),
    [
        (
            "deck Command { card Tax x3 { keep card in play }; reshuffle when empty }",
            "deck card keep reshuffle when empty",
        ),
        ("action use(card in Command of actor) { discard card }", "discard"),
        ("  only twice per Turn", "only twice per"),
        ("var turn: number until Combat ends", "until"),
        ("if unit did not march this phase { restore unit fully }", "restore did this fully"),
        ("roll 1d6 as die; add 1 to turn; let last = first(order)", ""),
        ("  card in hand where face == down and track > 1", ""),
    ],
)
def test_a_word_that_is_common_as_a_name_is_coloured_only_in_its_phrase(line, coloured):
    found = [match[1] for phrase in PHRASES for match in re.finditer(phrase.replace(r"\p{Lu}", "[A-Z]"), line)]
    assert " ".join(found) == coloured


def test_the_extension_asks_for_a_vs_code_that_knows_its_settings():
    known_since = {"editor.tabSize": (1, 0), "editor.insertSpaces": (1, 0), "editor.wordBasedSuggestions": (1, 85)}
    manifest = json.loads((TEXTMATE_FILE.parent / "vscode/package.json").read_text("utf-8"))
    claimed = tuple(map(int, manifest["engines"]["vscode"].removeprefix("^").split(".")))
    settings = manifest["contributes"]["configurationDefaults"]["[scn]"]
    assert claimed >= max(known_since[name] for name in settings)
