"""The language only grows: a word that release 1.0 read as a name is still read as one, wherever it stands."""

from pathlib import Path

import lark
import pytest

from scnc.dsl import syntax
from scnc.dsl.parser import GIVE_WAY_TO_NAMES, RESERVED, parse
from scnc.dsl.source import Source
from scnc.dsl.tables import GRAMMAR_FILE, FedByHand, parser

RELEASED = Path(__file__).with_name("release_1_0.lark")


def parser_of(grammar):
    return lark.Lark(grammar, parser="lalr", lexer=FedByHand)


class Automaton:
    """A parser's table. A token is a keyword or a symbol in quotes, or a kind such as NAME."""

    def __init__(self, built):
        table = built.parser.parser._parse_table
        self.spelt = {str(terminal.name): repr(terminal.pattern.value) for terminal in built.terminals}
        self.start = (table.start_states["start"],)
        self.rules = built.rules
        self.states = {
            state: {self.spelt.get(str(symbol), str(symbol)): action for symbol, action in actions.items()}
            for state, actions in table.states.items()
        }

    def after(self, stack, tokens):
        """The stack once it has read the tokens, or None if it refuses one."""
        for token in tokens:
            while True:
                if token not in self.states[stack[-1]]:
                    return None
                action, target = self.states[stack[-1]][token]
                if str(action) == "Shift":
                    stack += (target,)
                    break
                stack = stack[: len(stack) - len(target.expansion)]
                stack += (self.states[stack[-1]][str(target.origin.name)][1],)
        return stack

    def keywords(self, stack):
        return {token for token in self.states[stack[-1]] if token[0] == "'" and token[1].isalpha()}

    def shortest_texts(self):
        """The fewest tokens that each rule can stand for."""
        texts, has_grown = {}, True
        while has_grown:
            has_grown = False
            for rule in self.rules:
                parts = [
                    (self.spelt.get(part.name, part.name),) if part.is_term else texts.get(part.name)
                    for part in rule.expansion
                ]
                if None not in parts:
                    text, name = sum(parts, ()), str(rule.origin.name)
                    if name not in texts or len(text) < len(texts[name]):
                        texts[name], has_grown = text, True
        return texts

    def only_names(self, stack, keyword):
        """Whether, if a colon follows it, this keyword becomes a name again by a `name_` rule."""
        shifted = self.after(stack, [keyword])
        action, rule = self.states[shifted[-1]].get("':'", (None, None)) if shifted else (None, None)
        return str(action) == "Reduce" and rule.origin.name.startswith("name_")


def names_lost(old, new):
    """Follows both parsers along every step of the old one. Gives each word that is lost, and a text that loses it."""
    texts, lost = old.shortest_texts(), {}
    pending, seen = [(old.start[0], old.start, new.start, ())], set()
    for state, was, now, text in pending:
        if old.after(was, ["NAME"]):
            for keyword in new.keywords(now) - old.keywords(was):
                word = keyword.strip("'")
                if word not in RESERVED | GIVE_WAY_TO_NAMES and not new.only_names(now, keyword):
                    lost.setdefault(word, " ".join(text))
        for symbol, (action, target) in old.states[state].items():
            if str(action) == "Shift":
                tokens = texts.get(symbol, (symbol,))
                ahead = new.after(now, tokens)
                assert ahead, f"This no longer parses: {' '.join(text + tokens)}"
                if (target, ahead[-2:]) not in seen:
                    seen.add((target, ahead[-2:]))
                    pending.append((target, old.after(was, tokens), ahead, text + tokens))
    assert {state for state, *_ in pending} == old.states.keys()
    return lost


@pytest.fixture(scope="module")
def released():
    return Automaton(parser_of(RELEASED.read_text("utf-8")))


def test_no_name_has_become_a_keyword(released):
    assert names_lost(released, Automaton(parser())) == {}


@pytest.mark.slow
def test_a_keyword_in_the_place_of_a_name_would_be_noticed(released):
    grammar = GRAMMAR_FILE.read_text("utf-8").replace('| "say" label', '| "give" "up" -> up\n    | "say" label')
    assert names_lost(released, Automaton(parser_of(grammar))).keys() == {"up"}


def test_no_word_has_been_reserved():
    assert " ".join(sorted(RESERVED)) == "and else for has if in is not of or then unless where"


@pytest.mark.parametrize("word", ["card", "held", "reshuffle", "when"])
def test_a_word_that_can_start_a_member_can_still_name_a_column(word):
    (family,) = parse(Source("", f"piece Unit {{ {word}: number }}")).declarations
    (column,) = family.members
    assert (type(column), column.name.text) == (syntax.Column, word)


def test_until_can_still_end_a_condition():
    (variable,) = parse(Source("", "var x: flag = y is an until")).declarations
    assert variable.initial.second.text == "until"
