"""Writes `scn.tmLanguage.json`, with the keywords that `scn.lark` has today.

python -m scnc.grammar.editors.textmate
"""

import json
import re
from pathlib import Path

from scnc.grammar import GRAMMAR_FILE

TEXTMATE_FILE = Path(__file__).with_name("scn.tmLanguage.json")
_LINE = r"(?:^|(?<=[{;]))\s*"
_NOT_A_LOCAL = r"(?!(?:in|is|of|at|to|by|and|or|not|has|if|unless|where|for|from|then|else)\b)"
# These words are common as names, so each is coloured only in its phrase. Group 1 is what is coloured.
PHRASES = [
    rf"{_LINE}(deck|bag|die|places|track|setting)(?=\s+{_NOT_A_LOCAL}\w)",
    rf'{_LINE}(card|warn|reject)(?=\s+{_NOT_A_LOCAL}[\w"“„])',
    rf"{_LINE}(activate|deal|discard|flip|keep|reduce|restore|spend|only)(?=\s+{_NOT_A_LOCAL}[\w\"“„(\[])",
    r"\b(reshuffle when empty|when empty(?=\s*\{)|when face down|off the map)\b",
    rf'{_LINE}(picture|outlines)(?=\s+(?:from\s+)?["“„])',
    r"\b(across borders)\b",
    r"(?<=[0-9\"”] )(alone)(?=\s*(?:$|[;}#]))",
    r"\b(by the last(?=\s+\w+\s+to\b)|to enter(?=\s*(?:$|[;}#])))",
    r"\b(in turn until all pass in a row|with one sealed order for each)\b",
    r"\b((?:once|twice|times) per)\b",
    r"(?<=[\w)\]\"”] )(did)(?=(?:\s+not)?\s+\w+\s+this\b)",
    r"(?<=\w )(this)(?=\s+(?:phase|game|\p{Lu}))",
    r"\b(until)(?=\s+\w+\s+ends\b)",
    r"(?<=[\w)\]] )(into)(?=\s+\p{Lu})",
    r"(?<=[\w)\]\"”] )(fully)(?=\s*(?:$|[;}#]))",
]
ONLY_IN_PHRASES = frozenset(
    "a activate all bag card deal deck did die discard down empty enter face flip fully into keep last off only "  # noqa: SIM905
    "order pass per places reduce reject reshuffle restore row sealed setting spend the this track turn twice "
    "until warn across alone borders outlines picture".split()
)


def _keywords(grammar: str) -> str:
    words = set(re.findall(r'"([a-z]+)"', re.sub("//.*", "", grammar)))
    return "|".join(sorted(words - ONLY_IN_PHRASES))


def _scoped(*scopes: str) -> dict[str, dict[str, str]]:
    return {str(number): {"name": f"{scope}.scn"} for number, scope in enumerate(scopes, 1)}


def textmate_grammar() -> str:
    grammar = GRAMMAR_FILE.read_text("utf-8")
    keywords = _keywords(grammar)
    grids = _keywords(next(line for line in grammar.split("\n") if line.startswith("!kw_grid")))
    in_quotes = [
        {"name": "constant.character.escape.scn", "match": r"\\."},
        {"name": "variable.other.placeholder.scn", "match": r'\{[^{}"]+\}'},
    ]
    capitalised = {"name": "entity.name.type.scn", "match": r"\b\p{Lu}\w*"}
    patterns = [
        {
            "comment": "In a grid, # and quotes are cells like any other.",
            "name": "meta.grid.scn",
            "begin": rf"(?:^|(?<=[{{;]))\s*({grids})\s*\{{",
            "beginCaptures": _scoped("keyword.control"),
            "end": r"\}",
            "patterns": [
                {"match": r"(?<!\S)[._](?!\S)"},
                {"name": "entity.name.type.scn", "match": r"(?<!\S)\p{Lu}\w+"},
                {"name": "constant.character.cell.scn", "match": r"[^\s}]+"},
            ],
        },
        {"name": "comment.line.number-sign.scn", "match": "#.*"},
        {"name": "comment.line.rule.scn", "match": r"\|(?: *:?-{2,}:? *\|)+"},
        {"name": "string.quoted.double.scn", "begin": '"', "end": '"|$', "patterns": in_quotes},
        {"name": "string.quoted.other.scn", "begin": "[“„]", "end": '[”“"]|$', "patterns": in_quotes},
        {"name": "constant.numeric.scn", "match": r"\b(?:[0-9]+(?:[dD][0-9]+)?|[A-Z]{1,2}[0-9]+)\b"},
        {"match": r"(?<!\.)\.(\p{Ll}\w*)", "captures": _scoped("variable.other.property")},
        *({"match": phrase, "captures": _scoped("keyword.control")} for phrase in PHRASES),
        {
            "comment": "Most keywords can also be names, as they are here.",
            "match": r"\b(?!(?:if|in|not|and|or|of|at|else|then|where|unless)\()(\w+)(?=\()",
            "captures": _scoped("entity.name.function"),
        },
        {"name": "constant.language.scn", "match": r"\b(?:yes|no|none|nobody|nowhere|reserve)\b"},
        {"name": "support.type.scn", "match": r"\b(?:number|flag|text)\b"},
        {"name": "keyword.control.scn", "match": rf"\b(?:{keywords})\b(?!:|\.\w)"},
        capitalised,
        {"name": "keyword.operator.scn", "match": r"<->|->|\.\.|[=!<>]=|[-+*/=<>]"},
        {"name": "punctuation.separator.scn", "match": r"[|,:;]"},
    ]
    whole = {"name": "scn", "scopeName": "source.scn", "fileTypes": ["scn"], "patterns": patterns}
    return json.dumps(whole, indent=2, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    TEXTMATE_FILE.write_text(textmate_grammar(), "utf-8")
