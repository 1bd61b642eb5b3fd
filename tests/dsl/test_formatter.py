import json
import random
import re

import pytest

from scnc.compiler.pipeline import build
from scnc.dsl.formatter import Unformattable, format_source
from scnc.dsl.parser import parse
from scnc.dsl.source import Source
from scnc.dsl.tables import parser, terminals
from scnc.dsl.tokens import NEWLINE, tokenize
from support import ROOT, SOURCES, scnc

SHIPPED = sorted((ROOT / "scenarios").rglob("*.scn"))
REFERENCE = "\n".join(re.findall(r"^```scn\n(.*?)^```", (ROOT / "docs/language.md").read_text("utf-8"), re.S | re.M))


def formatted(text):
    return format_source(Source("test.scn", text))


def comments(text):
    return [token.text.rstrip() for token in tokenize(Source("", text)).comments]


def without_positions(path, text):
    data = json.loads(build(path, text, with_tests=path is None, analyse=False).require_program().dumps())
    assert data.pop("positions")
    return data


def scrambled(text, chance, breaks=True):
    """The same program as a careless typist would lay it out. With `breaks`, lines and comments are added too."""
    parts, margins, previous, spelling = [], [chance.randrange(3)], None, False

    def line_end(indent):
        remark = f'{" " * chance.randrange(3)}# é {chance.random()} {{ " |' * (breaks and chance.random() < 0.3)
        alone = f"{' ' * chance.randrange(9)}#{chance.random()}\n" * (breaks and chance.random() < 0.2)
        return f"{remark} \n" + "\n" * chance.randrange(4) * breaks + alone + " " * indent

    source = Source("", text)
    code = tokenize(source).code
    for place, token in enumerate(code):
        if token.kind == NEWLINE:
            continue
        word = source.text[token.start : token.end]
        starts = place == 0 or code[place - 1].kind == NEWLINE or code[place - 1][:2] == ("symbol", "{")
        if token[:2] == ("symbol", "}"):
            margins.pop()
        if token.kind == "GRID":
            parts.append("{" + re.sub(" +", lambda _: " " * chance.randint(1, 3), word) + "}")
        elif starts:
            spelling = word in ("do", "refuse", "option")
            one_line = place and breaks and chance.random() < 0.1
            parts += [" ; " if one_line else line_end(margins[-1]), word]
            margins[-1] = margins[-2] if one_line and code[place - 1].text == "{" and word != "}" else margins[-1]
        elif spelling and previous.end == token.start:
            parts.append(word)
        elif breaks and word != "|" and previous.text != "}" and chance.random() < 0.1:
            parts += [line_end(margins[-1] + chance.randint(1, 7)), word]
        else:
            may_touch = not spelling and ("(" in (word, previous.text) or (previous.text in "+*," and word.isalnum()))
            parts += [" " * chance.randint(not may_touch, 3), word]
        if token[:2] == ("symbol", "{"):
            margins.append(chance.randrange(margins[-1] + 1))
        previous = token
    return "".join(parts)


def invented(chance, count):
    """Declarations drawn from the grammar itself, so that a new construct is tested from the day it is added."""
    rules = {}
    for rule in parser().rules:
        rules.setdefault(rule.origin.name, []).append(rule.expansion)
    words = {name: [word] for word, name in terminals().items()} | {
        "NAME": ["x", "Straße", "山", "B2"],
        "NUMBER": ["1", "0304"],
        "STRING": ['"a  # b"', "“curly”"],
        "THROW": ["2d6"],
        "GRID": ["{ . #  b }", "{\n 1  22\n\n 山 . }"],
        NEWLINE: [";"],
    }
    cost = dict.fromkeys(words, 1)
    while len(cost) < len(words) + len(rules):
        for name, options in rules.items():
            sizes = [sum(cost[part.name] for part in parts) for parts in options if all(p.name in cost for p in parts)]
            cost |= {name: min(sizes)} if sizes else {}

    shortest = {name: min(rules[name], key=lambda parts: sum(cost[part.name] for part in parts)) for name in rules}

    def expand(name, room):
        if name in words:
            return [chance.choice(words[name])]
        parts = chance.choice(rules[name]) if room > 0 and chance.random() < 0.7 else shortest[name]
        return [word for part in parts for word in expand(part.name, room - (len(parts) > 1))]

    return [" ".join(expand("start", 4)) for _ in range(count)]


def assert_keeps_everything(text):
    once = formatted(text)
    assert formatted(once) == once
    assert comments(once) == comments(text)
    return once


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_shipped_files_are_formatted(path):
    text = path.read_text("utf-8")
    assert formatted(text) == text, f"Run: scnc fmt {path.relative_to(ROOT)}"


OF_THE_REFERENCE = [(seed, None) for seed in range(6)]
OF_SHIPPED_FILES = [pytest.param(seed, path, marks=pytest.mark.slow) for seed, path in enumerate(SOURCES, 6)]


@pytest.mark.parametrize(("seed", "path"), OF_THE_REFERENCE + OF_SHIPPED_FILES)
def test_any_layout_formats_to_the_same_program(seed, path):
    original = path.read_text("utf-8") if path else REFERENCE
    mess = scrambled(original, random.Random(seed))
    tidy = assert_keeps_everything(mess)
    assert without_positions(path, tidy) == without_positions(path, mess)


def test_only_line_breaks_survive_from_the_authors_layout():
    layouts = {scrambled(REFERENCE, random.Random(seed), breaks=False) for seed in range(4)}
    assert (len(layouts), len(set(map(formatted, layouts)))) == (4, 1)


@pytest.mark.parametrize("seed", range(4))
def test_the_newer_forms_come_back_to_their_layout(seed):
    text = (ROOT / "tests/dsl/newer_forms.scn").read_text("utf-8")
    assert formatted(text) == text
    assert_keeps_everything(scrambled(text, random.Random(seed)))
    on_single_lines = re.sub(r'\n +(?=chosen_by|because|"|if |sorted|then|2, )', " ", text)
    tidy = formatted(scrambled(on_single_lines, random.Random(seed), breaks=False))
    assert tidy.replace(";", " ").split() == text.split()


def test_whatever_the_grammar_allows_can_be_formatted():
    chance, tried = random.Random(1), 0
    for text in invented(chance, 400):
        if not parse(Source("", text)).diagnostics:
            tried += 1
            assert_keeps_everything(text)
            assert_keeps_everything(scrambled(text, chance))
    assert tried > 200


LAYOUTS = {
    "spaces": (
        "value f ( a:number,b : number ):number=-a+b [ 1 ]*( 2- -x . y )+count( 1 .. 3 )+[ 1,2 ][1]",
        "value f(a: number, b: number): number = -a + b[1] * (2 - -x.y) + count(1..3) + [1, 2][1]",
    ),
    "a keyword before a bracket": ("value f: flag = not(a)and x in[b]", "value f: flag = not (a) and x in [b]"),
    "a fraction as a cost": (
        "value v: number = if f then 1 / 2 else x/2",
        "value v: number = if f then 1/2 else x / 2",
    ),
    "a fraction": ('modify f times 1 / 2 "Half"', 'modify f times 1/2 "Half"'),
    "a word processor": ("forbid f “It’s “far”” if a ≥ –1", 'forbid f "It’s “far”" if a >= -1'),
    "blocks": (
        "setup{finish;finish;}\nplay { if a { finish\nfinish }else{} }",
        "setup { finish; finish }\nplay {\n  if a {\n    finish\n    finish\n  } else { }\n}",
    ),
    "continued lines": (
        "value f: flag =\n\tx in y\n where a\n        and b\nvalue g: number = if a then 1\n else if b then 2\n else 3",
        "value f: flag =\n  x in y\n    where a\n      and b\n"
        "value g: number = if a then 1\n  else if b then 2\n  else 3",
    ),
    "a list of parameters": ("action a(\n     x: T,\n y: T\n   ) {\n}", "action a(\n  x: T,\n  y: T\n) {\n}"),
    "else on its own line": (
        "play {\nif a { finish }\n     else { finish }\n}",
        "play {\n  if a { finish }\n  else { finish }\n}",
    ),
    "blank lines": (
        '\n\nscn 1\n# Why.\nsection "A"\n\n\n\nplay {\n\n  finish\n\n}\n\n',
        'scn 1\n\n\n# Why.\nsection "A"\n\nplay {\n  finish\n}',
    ),
    "comments": (
        "play { # a\n\n# b\nfinish#c\nrun Far # d  \n      # e\n}\n   # f",
        "play {  # a\n  # b\n  finish   #c\n  run Far  # d\n  # e\n}\n# f",
    ),
    "a table": (
        "piece P {\n|kind|cost|\n|---|:--:|\n|山岳兵|-1,2| # rare\n# common\n|Éa||\n}",
        "piece P {\n  | kind   | cost  |\n  |--------|-------|\n  | 山岳兵 | -1, 2 |  # rare\n  # common\n"
        "  | Éa     |       |\n}",
    ),
    "a map": (
        "board B hex {\nlegend {. Open # Wall\n~~ Sea b Bog}\nmap {.   #\n\n~~ b}\nelevation {\n1 10\n-1 .\n} }",
        "board B hex {\n  legend {\n    . Open   # Wall\n    ~~ Sea   b Bog\n  }\n  map {\n    .  #\n    ~~ b\n  }\n"
        "  elevation {\n     1 10\n    -1  .\n  }\n}",
    ),
    "a pointy map": (
        "board B hex pointy odd {\nmap {\n. .\n. .\n. .\n}\n}",
        "board B hex pointy odd {\n  map {\n     . .\n    . .\n     . .\n  }\n}",
    ),
    "a player's own words": (
        'test "t" {\ndo Red : buy  [A B] Map.C4 -1\nrefuse Red:go [x]because"no"\noption x=-1\n}',
        'test "t" {\n  do Red: buy [A B] Map.C4 -1\n  refuse Red: go [x] because "no"\n  option x = -1\n}',
    ),
}


@pytest.mark.parametrize(("before", "after"), LAYOUTS.values(), ids=LAYOUTS)
def test_layout(before, after):
    assert formatted(before) == formatted(after) == after + "\n"


def test_a_file_that_does_not_parse_is_refused():
    with pytest.raises(Unformattable, match="never closed"):
        formatted("play {\n  finish\n")


def test_the_command_tidies_a_folder_and_leaves_a_broken_file_alone(tmp_path):
    (tmp_path / "rules").mkdir()
    messy, broken = tmp_path / "rules/messy.scn", tmp_path / "broken.scn"
    messy.write_text("scn   1")
    broken.write_text("scn   1\nplayers ,")
    for option, says in (("--check", "messy.scn: would be tidied"), ("--diff", "-scn   1\n+scn 1")):
        result = scnc("fmt", option, messy)
        assert (result.exit_code, messy.read_text()) == (1, "scn   1")
        assert says in result.output
    result = scnc("fmt", tmp_path)
    assert result.exit_code == 1
    assert "broken.scn:2:9" in result.output
    assert (messy.read_text(), broken.read_text()) == ("scn 1\n", "scn   1\nplayers ,")
    assert scnc("fmt", "--check", messy).exit_code == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_file_is_saved_as_it_was_before(tmp_path, encoding, line_end):
    path = tmp_path / "a.scn"
    path.write_bytes(f"scn  1{line_end}players Zoë,Åke{line_end}".encode(encoding))
    assert scnc("fmt", path).exit_code == 0
    assert path.read_bytes() == f"scn 1{line_end}players Zoë, Åke{line_end}".encode(encoding)


def test_bytes_that_cannot_be_read_are_not_lost(tmp_path):
    path = tmp_path / "a.scn"
    path.write_bytes(b"scn  1 # \x81\n")
    assert "would be lost" in scnc("fmt", path).output
    assert path.read_bytes() == b"scn  1 # \x81\n"


def test_standard_input():
    assert scnc("fmt", "-", input="scn  1\n\n\n").stdout == "scn 1\n"


def test_a_shipped_file_is_never_rewritten_by_its_bare_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [scnc("fmt", name).exit_code for name in ("two_towers.scn", "missing.scn", ".")] == [2, 2, 2]
