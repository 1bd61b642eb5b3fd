"""Says what the parser could not read, in a designer's words."""

import itertools
import re
import unicodedata
from collections.abc import Sequence

from scnc.dsl.diagnostics import Mistake, either, nearest
from scnc.dsl.source import Source, Span
from scnc.dsl.tables import END, terminals
from scnc.dsl.tokens import NEWLINE, Token

# Words that could always follow a value, and so tell the reader nothing.
_OPERATORS = {
    "+", "-", "*", "/", "mod", ".", "..", "[", "(", "==", "!=", "<", "<=", ">", ">=", "in", "not", "has", "is", "can",
    "cannot", "ordered", "of", "at", "and", "or", "otherwise", "for", "where", "sorted", "did", "except", "edge",
}  # fmt: skip
_KINDS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "words in quotes",
    "THROW": "dice such as 2d6",
    "GRID": "a grid between { and }",
}
_FOR_CHARACTERS = {
    "'‘’`«»": 'Put words in double quotes: "like this".',
    "&": "Write `and`.",
    "!": "Write `not`.",
    "%": "For a share, write `* 50 / 100`. For a remainder, write `mod`.",
}
# By the word that a line starts with: its usual form.
_FORMS = {
    "action": 'action rest(unit: Unit) "Rest a unit" { ... }',
    "activate": 'activate unit in Unit sorted by unit.initiative "Which acts next?" { ... }',
    "add": "add 1 to gold",
    "allow": "allow Red to march, rest",
    "at": "at once { ... }",
    "award": "award 2 to Red",
    "bag": "bag Pool of Block",
    "card": 'card Probe x4 "Order two units" with orders = 2 { ... }',
    "deal": "deal 5 from Command to each player",
    "deck": 'deck Command "Command cards" { card Probe x4 "Order two units" }',
    "die": "die Battle: Soldier, Soldier, Tank, Grenade, Star, Flag",
    "discard": "discard card",
    "draw": "draw card from Command for Red",
    "ending": 'ending Won "The flag is taken" if flag_taken: Red wins',
    "enum": "enum Weather: Fair, Foggy",
    "flip": "flip unit",
    "give": "give unit to Red",
    "held": "held by the last Unit to enter",
    "if": "if gold > 3 { ... } else if gold > 1 { ... } else { ... }",
    "keep": "keep card in play",
    "let": "let total = die + 1",
    "link": "link Road: Castle <-> Town",
    "make": "make Red choose one of march, rest",
    "modify": 'modify strength by -1 "Attacking uphill" if ...',
    "move": "move unit to C4",
    "oblige": 'oblige attack for each target "Every enemy next to you must be attacked" if ...',
    "only": 'only once per phase for each unit "A unit moves once"',
    "option": 'option turns: number = 12 "Turns until nightfall"',
    "place": "place 2 Archer for Red at C4",
    "places": 'places Towns "Victory towns" { points: number }',
    "players": "players Red, Blue",
    "reduce": "reduce unit by 2",
    "remove": "remove unit",
    "reshuffle": "reshuffle when empty",
    "restore": "restore unit by 1, or restore unit fully",
    "roll": "roll 2d6 as total",
    "run": "run Combat",
    "say": 'say "Night falls"',
    "scenario": 'scenario "The Ford"',
    "set": "set gold = 3",
    "shuffle": "shuffle Command, or shuffle block into Pool",
    "spend": 'spend 3 from gold[actor] "You cannot afford it"',
    "stop": "stop repeating (in a loop), stop moving (when a piece enters a space), or finish (to leave the block)",
    "take": "take 1 from gold",
    "track": 'track turn in 1..7 "Game turn" with 3..4 "Mud"',
    "use": "use stacking with limit = 1",
    "value": "value rich: flag = gold > 10",
    "var": "var gold: number",
    "waive": 'waive "A unit moves once" because "Guards may be forced on" if unit is Guard',
    "when": "when a Ship enters Harbour if ... { ... }",
}
_STATEMENTS = (
    "activate", "add", "allow", "ask", "award", "deal", "discard", "draw", "end", "flip", "for", "give", "if", "let",
    "move", "reduce", "restore", "roll", "run", "say", "set", "shuffle", "spend",
)  # fmt: skip
_DECLARATIONS = (
    "action", "bag", "deck", "die", "ending", "event", "forbid", "modify", "oblige", "option", "phase", "places",
    "track", "value", "var", "waive", "when",
)  # fmt: skip
# These take a list, but one that is picked out with `where` would run into the words that follow it.
_TAKE_LISTS = (
    "add", "allow", "ask", "deal", "discard", "draw", "flip", "give", "keep", "make", "move", "offer", "place", "play",
    "reduce", "restore", "reveal", "shuffle", "take", "tell",
)  # fmt: skip
_NOT_RULES = ("scenario", "rules", "use", "test", "bag", "deck", "die", "places", "track")
_LIMIT = 'limit march to once per phase for each unit "A unit moves once"'
# Words that a designer may try for a statement, and the one that the language has.
_SYNONYMS = {
    word: statement
    for statement, words in {
        "add": "increase increment gain",
        "take": "subtract decrease decrement deduct lose",
        "remove": "delete destroy kill eliminate",
        "spend": "pay",
        "place": "create spawn deploy",
        "award": "score",
        "say": "print announce log",
        "run": "call",
    }.items()
    for word in words.split()
}
_SENTENCE = re.compile(r"[^\W\d_]+(?:[ ,'’-]+\w+){3,}[.!]?\s*")
_FROM_A_SENTENCE = (
    "A rule has your words in quotes, and then says when it applies, as in:"
    ' forbid may_stand "Nobody may enter the lake" if space has Lake.'
    ' For words that only players read, write: note "...".'
)
_MOST_WANTED = 4  # A longer list of what could come next goes in the help, and not in the message.
_MOST_LISTED = 9
SAY_WHY = 'Say what the rule is in your own words, "in quotes". Players see them when it applies.'


def too_deep(span: Span, nesting: int) -> Mistake:
    message = f"This nests more than {nesting} levels deep"
    return Mistake("too-deep", message, span, "Give its inner parts names of their own.")


def unreadable_token(source: Source, token: Token) -> Mistake:
    span = Span(source, token.start, token.end)
    if token.kind == "open_string":
        return Mistake("open-quote", "These words have no closing quote", span, 'End them with " on the same line.')
    if token.text[0].isdigit() and "." in token.text:
        help = "Write a fraction as a division, as in `strength * 3 / 2`. It rounds down."
        return Mistake("syntax", f"{token.text[:20]} is not a whole number, and scn has no others", span, help)
    char = next((char for char in token.text if not char.isalnum()), token.text[0])
    if char in "\ufffd\x00":
        return Mistake("encoding", "This file is not text that scnc can read", span, "Save it as plain text, in UTF-8.")
    fixes = (fix for chars, fix in _FOR_CHARACTERS.items() if char in chars)
    help = next(fixes, "Remove it, or start a comment with #.")
    name = unicodedata.name(char, f"U+{ord(char):04X}").lower()
    return Mistake("stray-character", f"The character {char} ({name}) has no meaning here", span, help)


def unexpected(
    source: Source, before: Sequence[Token], token: Token, accepted: set[str], reserved: frozenset[str]
) -> Mistake:
    """`before` holds the declaration's tokens up to the one that does not fit."""
    span = Span(source, token.start, token.end)
    words = {word for word, terminal in terminals().items() if terminal in accepted}
    near = nearest(token.text, filter(str.isalpha, words)) if token.kind == "NAME" else None
    line = _last_line(before)
    if not line:
        return _bad_start(span, token, words, near, top_level=not before)
    wanted = _wanted(accepted, words)
    if not near and _ends_a_name_of_two_words(line, token, reserved):
        return split_name(Span(source, line[-1].start, token.end), as_one_name([line[-1].text, token.text]))
    if near:
        help: str | None = f"Did you mean {near}?"
    else:
        advice = _advice(source, line, token, accepted, words, reserved)
        help = advice or _general_help(line, token, words, wanted)
    return Mistake("syntax", _what_was_found(span, token, wanted), span, help, replacement=near)


def as_one_name(words: Sequence[str]) -> str:
    return "".join(word[0].upper() + word[1:] for word in words)


def split_name(words: Span, joined: str) -> Mistake:
    return Mistake("syntax", "A name is one word", words, f"Did you mean {joined}?", replacement=joined)


def _ends_a_name_of_two_words(line: Sequence[Token], token: Token, reserved: frozenset[str]) -> bool:
    """As in `to has Hop garden`."""
    is_asked_for = len(line) > 2 and line[-2].text in ("has", "a", "an", "==", "!=", "in")
    is_a_word = token.kind == "NAME" and token.text not in reserved and token.start == line[-1].end + 1
    return is_asked_for and is_a_word and line[-1].kind == "NAME" and line[-1].text[0].isupper()


def is_stray_number(before: Sequence[Token], accepted: set[str]) -> bool:
    """Whether the mistake is a number that the parser let by, thinking it part of something like `top 3 of`."""
    kinds = [token.kind for token in before[-2:]]
    return kinds == ["NAME", "NUMBER"] and accepted == {terminals()["of"]} and before[-2].text not in ("top", "within")


def _last_line(tokens: Sequence[Token]) -> list[Token]:
    backwards = itertools.takewhile(lambda token: token.kind != NEWLINE and token.text != "{", reversed(tokens))
    return list(backwards)[::-1]


def _what_was_found(span: Span, token: Token, wanted: list[str]) -> str:
    is_short_list = len(wanted) <= _MOST_WANTED
    if token.kind == NEWLINE:
        return f"Expected {either(wanted)} here, but the line ends" if is_short_list else "This line ends too soon"
    word = "a grid" if token.kind == "GRID" else f"'{span.text[:40]}'"
    return f"Expected {either(wanted)} here, but found {word}" if is_short_list else f"Did not expect {word} here"


def _general_help(line: Sequence[Token], token: Token, words: set[str], wanted: list[str]) -> str | None:
    """For a slip that is none of the known ones."""
    opener = "if" if line[0].text == "}" and "else" in words else line[0].text
    if token.text == "if" and "a value" in wanted:
        return "Here, put `if ... then ... else ...` between brackets."
    if opener in _FORMS:
        return f"For example: {_FORMS[opener]}"
    if token.kind == NEWLINE:
        return "To go on in the next line, indent it deeper than this one."
    if len(wanted) > _MOST_WANTED:
        return f"What can come next: {either(wanted)}."
    return None


def _bad_start(span: Span, token: Token, words: set[str], near: str | None, top_level: bool) -> Mistake:
    if token.text == "}" and top_level:
        return Mistake("syntax", "This } closes nothing", span, "Remove it, or look above for a missing {.")
    where = "A line" if top_level else "A line in this block"
    message = f"{where} cannot start with {span.text[:40]}"
    if advice := _start_advice(span, token, words, top_level):
        return Mistake("syntax", message, span, advice)
    is_sentence = top_level and token.text.istitle() and _SENTENCE.fullmatch(span.source.line(span.line).strip())
    if is_sentence and token.text.lower() != near:
        return Mistake("syntax", message, span, _FROM_A_SENTENCE)
    if near:
        return Mistake("syntax", message, span, f"Did you mean {near}?", replacement=near)
    starters = ", ".join(sorted(filter(str.isalpha, words)))
    return Mistake("syntax", message, span, f"A line here starts with one of: {starters}.")


def _start_advice(span: Span, token: Token, words: set[str], top_level: bool) -> str | None:
    """For the habits of other languages, and for a line that is right but in the wrong place."""
    rest = span.source.text[span.end : span.end + 80].partition("\n")[0]
    if token.text == "/" and rest[:1] in ("/", "*"):
        return "A comment starts with #."
    if assignment := re.match(r"([\w.\[\]]*)\s*([-+]?)=(?!=)([^;}#]*)", rest):
        target, sign, amount = token.text + assignment[1], assignment[2], assignment[3].strip()
        if top_level:
            return f"Write `var {target}: TYPE = {amount}`."
        return _write_as_statement(target, sign, amount)
    synonym = _SYNONYMS.get(token.text)
    if synonym in words:
        return f"The word for that is `{synonym}`, as in: {_FORMS[synonym]}"
    if top_level and token.text == "only":
        return f"Put it at the top of an action. From outside one, write: {_LIMIT}"
    if token.text == "card":
        return "Put it inside a `deck`."
    if top_level and token.text in _STATEMENTS:
        return "Put it inside a block, such as `setup { ... }` or a trigger."
    if not top_level and token.text == "var":
        return "Move it out of the block. For a name that lasts only here, write `let`."
    if not top_level and token.text in _DECLARATIONS:
        return "Move it out of the block."
    return None


def _write_as_statement(target: str, sign: str, amount: str) -> str:
    """For `target = amount`, or the same with `+=` or `-=`."""
    if sign == "+":
        return f"Write `add {amount} to {target}`."
    if sign == "-":
        return f"Write `take {amount} from {target}`."
    return f"Write `set {target} = {amount}`."


def _wanted(accepted: set[str], words: set[str]) -> list[str]:
    if {"NAME", "NUMBER", "STRING"} <= accepted and "(" in words:
        return ["a value", *(f"'{word}'" for word in sorted(words & {")", "]", "{", "|"}))]
    if "edge" in words and "NAME" not in accepted:
        accepted = accepted - {"NUMBER"}  # As in `top 3 of`, which any name could start.
    if "*" in words:
        words = words - _OPERATORS
    # Brackets and dots may follow almost any name, and are seldom what was meant.
    words = words - {"(", "[", "."} or words
    wanted = [f"'{word}'" for word in sorted(words)] + [phrase for kind, phrase in _KINDS.items() if kind in accepted]
    wanted = wanted[:_MOST_LISTED]
    if accepted & {NEWLINE, END}:
        wanted.append("the end of the line")
    return wanted or ["something else"]


def _advice(
    source: Source, line: Sequence[Token], token: Token, accepted: set[str], words: set[str], reserved: frozenset[str]
) -> str | None:
    previous = line[-1]
    if token.kind != NEWLINE and source.locate(previous.end)[0] < source.locate(token.start)[0]:
        return "This line is indented deeper than the one above, so it continues it. To start afresh, line them up."
    if token.text == "=" and "==" in words:
        return "To compare two things, write ==."
    if advice := _statement_advice(source, line, token):
        return advice
    if token.text in reserved and "NAME" in accepted and "NUMBER" not in accepted:
        return f"'{token.text}' is a reserved word, and cannot be a name."
    if token.text == ":" and "{" in words:
        return "A block goes between { and }."
    if len(line) == 2 and ":" in words and line[0].text in ("var", "value", "option", "enum"):
        rest = source.text[token.start : token.start + 80].partition("\n")[0]
        if name := re.match(r"([\w -]+):", rest):
            joined = re.sub("[ -]+", "_", f"{previous.text} {name[1].strip()}")
            return f"A name is one word. Write {joined}."
    if line[0].text == "|" and (words_in_cell := _words_in_cell(source, line, token)):
        joined = as_one_name(words_in_cell)
        return f'A name is one word: write {joined}. Other words go in quotes: "{" ".join(words_in_cell)}".'
    if (
        "STRING" in accepted
        and line[0].text != "|"
        and not accepted & {"NAME", NEWLINE, END}
        and line[0].text not in _NOT_RULES
    ):
        return SAY_WHY
    if token.kind == NEWLINE and ")" in words:
        return "Close the bracket. To go on in the next line instead, indent it deeper than this one."
    return None


def _words_in_cell(source: Source, line: Sequence[Token], token: Token) -> list[str]:
    """If the cell that the token is in holds several bare words, and nothing else."""
    start = next(bar.end for bar in reversed(line) if bar.text == "|")
    cell = re.match(r" *([^\W\d]\w*(?: +\w+)+) *\|", source.text[start : start + 80])
    return cell[1].split() if cell and token.start < start + cell.end(1) else []


def _statement_advice(source: Source, line: Sequence[Token], token: Token) -> str | None:
    """For the slips that one sort of statement invites."""
    opener, written = line[0].text, source.text[line[0].end : token.start].strip()
    rest = re.split(r"[;}#\n]", source.text[token.start : token.start + 80])[0].strip()
    if opener == "set" and (change := re.fullmatch(r"([-+])=\s*(.+)", rest)):
        return _write_as_statement(written, sign=change[1], amount=change[2])
    picks = token.text in ("in", "where", "sorted") and re.search(r"\b(where|sorted by)\b", rest)
    if opener in _TAKE_LISTS and picks:
        return "Here a list that is picked out needs round brackets, as in: (unit in Unit where unit.moved)"
    if opener == "move" and any(word.text == "off" for word in line[2:]):
        return "For example: move unit off the map"
    if opener == "limit" and any(word.text == "to" for word in line):
        return f"For example: {_LIMIT}"
    if opener == "roll" and re.fullmatch(r"[dD]\d+", written):
        return f"Say how many dice: 1{written.lower()}."
    if opener == "place" and token.text == "facing":
        return f"Write `with facing = {rest.removeprefix('facing').strip(' =') or '...'}`."
    counted = not any(earlier.text in ("as", "for", "at", "inside", "with", ",") for earlier in line)
    how_many = written.removeprefix("hidden ")
    if opener == "place" and token.kind == "NAME" and counted and re.fullmatch(r"[a-z(].*", how_many):
        if how_many in ("a", "an", "the", "one"):
            return f"Leave out '{how_many}'."
        return f"Only figures can count here. Write `repeat {how_many} times {{ place {token.text} ... }}`."
    return None
