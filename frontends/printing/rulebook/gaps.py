"""Finds the rules whose words cannot be the whole of them.

No program can tell that words are true. But it can tell that there are none, that there are too few for the rule, or
that they lack one of its figures. A helper with no words of its own counts as part of each rule that uses it.
"""

import re
from collections.abc import Iterable, Iterator

import attrs

from scnc.compiler.tools.model import Routine
from scnc.dsl import syntax
from scnc.frontends.printing.rulebook import words
from scnc.frontends.printing.rulebook.labels import is_printed, label_of, spoken
from scnc.frontends.printing.rulebook.notes import Notes
from scnc.frontends.printing.rulebook.reach import Reach

# A rule is measured in the names and numbers that it is written with. The label of a block is apt to be only its title.
_TERMS_FOR_NOTHING, _TERMS_FOR_A_WORD, _TERMS_FOR_A_WORD_OF_A_TITLE = 8, 3, 1.5
_LINES = (syntax.Require, syntax.Parameter, syntax.Part)
_UNCOUNTED = (syntax.Say, syntax.Only, syntax.Target, syntax.NamedType, syntax.ContainerType, syntax.Label)
_PRINTED_WHOLE = (syntax.Variable, syntax.Family, syntax.Board, syntax.Deck, syntax.Table, syntax.Places, syntax.Roster)
_BLOCKS = (syntax.Action, syntax.Routine, syntax.ReplaceBlock)
_HELPERS = (syntax.Value, syntax.ReplaceValue, syntax.Movement, syntax.Routine, syntax.ReplaceBlock, syntax.Event)


@attrs.frozen
class Gap:
    """A rule that a reader could not play from. `helpers` are those without words that it leans on."""

    rule: syntax.Node
    lack: str
    helpers: tuple[syntax.Node, ...] = ()
    # What a reference names to lead to the appendix, where the rule itself would lead to its case.
    source: syntax.Node = attrs.Factory(lambda gap: syntax.Node(gap.rule.span), takes_self=True)

    def __str__(self) -> str:
        opening = " ".join(re.split(r'["“({\n]', self.rule.span.text)[0].split())
        return f"{self.rule.span.source.name}:{self.rule.span.line}: gap: `{opening[:60]}` {self.lack}"


class Audit:
    def __init__(self, reach: Reach, notes: Notes) -> None:
        self._book, self._notes = reach.book, notes
        self.exact: set[syntax.Node] = set()  # The steps of a `setup` or a `play` that need nobody's words.
        self._loads: dict[syntax.Note, int] = {}
        self.gaps: dict[syntax.Node, Gap] = {}

    def examine(self, rule: syntax.Node, said: str = "") -> None:
        """Records a gap if the rule's words fall short. `said` is what is printed besides its notes or its label."""
        terms, helpers = self.terms(rule)
        notes = self._notes.on.get(rule, [])
        own = " ".join(spoken(label_of(source), self._book) for source in notes or (rule,))
        rate = _TERMS_FOR_A_WORD_OF_A_TITLE if isinstance(rule, _BLOCKS) else _TERMS_FOR_A_WORD
        room = sum(self._room(note, len(terms)) for note in notes) if notes else _room_in(own, rate)
        if not own:
            self.record(rule, "has no words")
        elif len(terms) > room:
            self.record(rule, "has too few words for all that it does")
        elif not (notes and len(terms) == 1) and (missing := _unstated(terms, f"{own} {said}", rule, helpers)):
            self.record(rule, f"has the figure {missing}, which its words leave out")

    def examine_cells(self, cells: Iterable[syntax.Node]) -> None:
        """A table prints a value by its name, which only that value's own words can explain."""
        for symbol in filter(None, map(self._book.symbol, cells)):
            if (rule := self._book.version(symbol)) and self._is_wordless(rule):
                self.record(rule, "has no words")

    def record(self, rule: syntax.Node, lack: str) -> None:
        self.gaps.setdefault(rule, Gap(rule, lack, tuple(self.terms(rule)[1])))

    def _room(self, note: syntax.Note, size: int) -> float:
        """A note's words are shared among its rules by their size, so that one note cannot excuse a whole file."""
        if note not in self._loads:
            self._loads[note] = sum(len(self.terms(rule)[0]) for rule in self._notes.subjects[note])
        return _room_in(note.label.words.text, _TERMS_FOR_A_WORD) * size / max(self._loads[note], 1)

    def terms(self, rule: syntax.Node) -> tuple[list[syntax.Node], list[syntax.Node]]:
        """The names and numbers that a rule's words must stand for, and the helpers that some of them are in."""
        terms, helpers = list(self._leaves(rule, rule in self._notes.on)), dict[syntax.Node, None]()
        for term in terms:  # The list grows as helpers are found.
            symbol = self._book.symbol(term)
            helper = self._book.version(symbol) if symbol else None
            if helper and helper is not rule and helper not in helpers and self._is_wordless(helper):
                helpers[helper] = None
                terms += self._leaves(helper)
        return terms, list(helpers)

    def _is_wordless(self, rule: syntax.Node) -> bool:
        if not isinstance(rule, _HELPERS):
            return False
        symbol = self._book.symbol(rule.name)
        is_played = isinstance(symbol, Routine) and symbol.role != "procedure"
        return not (is_played or label_of(rule) or rule in self._notes.on)

    def _leaves(self, rule: syntax.Node, is_noted: bool = False) -> Iterator[syntax.Node]:
        if isinstance(rule, syntax.Name | syntax.Number):
            yield rule
        elif not isinstance(rule, _PRINTED_WHOLE):
            for part in self._book.settings.parts(rule):
                is_own_name = part is getattr(rule, "name", None) and not isinstance(
                    rule, syntax.Expr | syntax.Run | syntax.Raise
                )
                speaks = part in self.exact or (isinstance(part, _LINES) and is_printed(part, is_noted))
                if not (is_own_name or speaks or isinstance(part, (*_UNCOUNTED, syntax.Prefer, syntax.Preview))):
                    yield from () if part in self._book.lifted else self._leaves(part, is_noted)


def _room_in(text: str, rate: float) -> float:
    """How many terms a text can stand for. In a script that has no spaces, two letters make a word."""
    return _TERMS_FOR_NOTHING + rate * max(len(text.split()), sum(ord(letter) >= 0x2E80 for letter in text) / 2)


def _unstated(terms: list[syntax.Node], text: str, rule: syntax.Node, helpers: list[syntax.Node]) -> str:
    """A figure that the words lack. "More than 3" may be put as "4 or more", and 0 and 1 go without saying."""
    parts = [part for whole in (rule, *helpers) for part in syntax.walk(whole)]
    unsaid = {key for part in parts if isinstance(part, syntax.Index) for key in part.keys}
    unsaid |= {part.fallback for part in parts if isinstance(part, syntax.Otherwise)}
    bounds = {part.right for part in parts if isinstance(part, syntax.Compare) and part.operator[0] in "<>"}
    for term in terms:
        if isinstance(term, syntax.Number) and term.text.isdecimal() and int(term.text) > 1 and term not in unsaid:
            figure = int(term.text)
            near = (figure - 1, figure, figure + 1) if term in bounds else (figure,)
            if not any(one == 1 or words.states(text, one) for one in near):
                return term.text
    return ""
