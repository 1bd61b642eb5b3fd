"""However a scenario was saved, it compiles to the same Program."""

import functools
import json
import re
import unicodedata

import pytest

from scnc.compiler.pipeline import build
from scnc.dsl.source import Source
from scnc.dsl.tokens import tokenize
from support import PLAYABLE, scnc, slow_except


def in_tokens(kinds, change):
    def rewrite(text):
        parts, done = [], 0
        for token in tokenize(Source("", text)).code:
            if token.kind in kinds:
                parts += [text[done : token.start], change(text[token.start : token.end])]
                done = token.end
        return "".join(parts) + text[done:]

    return rewrite


def indents(change):
    return lambda text: re.sub("(?m)^ +", lambda spaces: change(spaces[0]), text)


SIGNS = {"-": "–", "->": "→", "<->": "<–>", "..": "…", "<=": "≤", ">=": "≥", "!=": "≠", "*": "×"}
curly_quotes = in_tokens(["STRING"], lambda words: f"“{words[1:-1]}”")
dashes = in_tokens(["symbol"], lambda sign: SIGNS.get(sign, sign))
lower_case_hexes = in_tokens(["NAME"], lambda name: name.lower() if re.fullmatch("[A-Z]{1,2}[0-9]+", name) else name)
tabs = indents(lambda spaces: "\t" * (len(spaces) // 2) + " " * (len(spaces) % 2))


def as_a_word_processor_would(text):
    return dashes(curly_quotes(text)).replace(" ", "\u00a0")


WAYS = {
    "mark, CRLF and tabs": lambda text: tabs(text).replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16 and lower-case hexes": lambda text: lower_case_hexes(text).encode("utf-16"),
    "unmarked UTF-16, CR, trailing blanks": lambda text: text.replace("\n", " \t\r").rstrip().encode("utf-16-be"),
    "Windows-1252 and curly quotes": lambda text: curly_quotes(text).encode("cp1252"),
    "decomposed, from a word processor": lambda text: unicodedata.normalize(
        "NFD", as_a_word_processor_would(text)
    ).encode(),
}


@functools.cache
def original(path):
    """With an accent in a name, and only such signs in its words as Windows-1252 has."""
    text = path.read_text("utf-8").encode("cp1252", "replace").decode("cp1252")
    return text + '\nvar armée: number = -1 "Une armée – déjà là"\n'


def meaning(compilation):
    data = json.loads(compilation.require_program().dumps())
    # A value without a label is described by its own text, as it was typed.
    labels = [clause for clause in data["clauses"] if clause["effect"] != "base"]
    return data | {"positions": [position[:2] for position in data["positions"]], "clauses": labels}


@functools.cache
def expected(path):
    return meaning(build(path, original(path), analyse=False, optimise=False))


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("path", slow_except(PLAYABLE, "two_towers"), ids=lambda path: path.stem)
def test_the_program_is_the_same(path, way, tmp_path):
    copy = tmp_path / path.name
    copy.write_bytes(WAYS[way](original(path)))
    assert meaning(build(copy, paths=[path.parent], analyse=False, optimise=False)) == expected(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (rb"{\rtf1\ansi\deff0 scn 1\par scenario}", "rich text"),
        (b"PK\x03\x04\x14\x00\x06\x00\x08\x00\x00\x00!\x00\xdf\xa4\xd2lZ\x01[Content_Types].xml", "word processor"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(40), "word processor"),
        (b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n", "PDF"),
        (b"<!DOCTYPE html>\n<html><body>scn 1</body></html>", "web page"),
        ('scn 1\nscenario "Ford"\nplayers René\n'.encode() + b"# caf\xe9\n", "line 4"),
    ],
)
def test_what_is_not_plain_text_gets_one_message_that_names_the_cause(content, cause, tmp_path):
    (tmp_path / "ford.scn").write_bytes(content)
    (problem,) = json.loads(scnc("check", tmp_path / "ford.scn", "--format", "json").stdout)["diagnostics"]
    assert problem["code"] == "encoding"
    assert cause in problem["message"]
