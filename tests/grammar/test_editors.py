import json
import re

from scnc.dsl.tables import terminals
from scnc.grammar.editors.textmate import TEXTMATE_FILE, textmate_grammar


def test_the_textmate_grammar_is_up_to_date():
    assert TEXTMATE_FILE.read_text("utf-8") == textmate_grammar(), "Run: python -m scnc.grammar.editors.textmate"


def test_it_colours_every_keyword_that_the_parser_has():
    (rule,) = (one for one in json.loads(textmate_grammar())["patterns"] if one.get("name") == "keyword.control.scn")
    assert [word for word in terminals() if word.isalpha() != bool(re.fullmatch(rule["match"], word))] == []
