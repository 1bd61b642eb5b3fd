import json
import re

from scnc.dsl.tables import terminals
from scnc.grammar.editors.textmate import TEXTMATE_FILE, textmate_grammar


def test_the_textmate_grammar_is_up_to_date():
    assert TEXTMATE_FILE.read_text("utf-8") == textmate_grammar(), "Run: python -m scnc.grammar.editors.textmate"


def test_it_colours_every_keyword_that_the_parser_has():
    (rule,) = (one for one in json.loads(textmate_grammar())["patterns"] if one.get("name") == "keyword.control.scn")
    assert [word for word in terminals() if word.isalpha() != bool(re.fullmatch(rule["match"], word))] == []


def test_the_extension_asks_for_a_vs_code_that_knows_its_settings():
    known_since = {"editor.tabSize": (1, 0), "editor.insertSpaces": (1, 0), "editor.wordBasedSuggestions": (1, 85)}
    manifest = json.loads((TEXTMATE_FILE.parent / "vscode/package.json").read_text("utf-8"))
    claimed = tuple(map(int, manifest["engines"]["vscode"].removeprefix("^").split(".")))
    settings = manifest["contributes"]["configurationDefaults"]["[scn]"]
    assert claimed >= max(known_since[name] for name in settings)
