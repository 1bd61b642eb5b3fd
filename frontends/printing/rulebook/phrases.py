"""Names, numbers and places in English. Anything harder is left to the designer's own words."""

from __future__ import annotations

from collections.abc import Mapping

import attrs

from scnc.compiler.tools import types
from scnc.compiler.tools.constants import figure_of
from scnc.compiler.tools.model import Bag, Box, Die, Family, Member, Symbol, Value, Variable
from scnc.dsl import syntax
from scnc.dsl.reading import written_fraction
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import words
from scnc.frontends.printing.rulebook.voice import Book, title_of

_PLAIN = {"active": "the active player", "players": "the players", "referee": "the referee", "off_map": "off the map"}
_PLAIN |= {word: word for word in ("nobody", "nowhere", "none", "yes", "no", "any", "reserve")}
_COMPARISONS = {"==": "is", "!=": "is not", "<": "is less than", "<=": "is at most", ">": "is more than"}
_COMPARISONS[">="] = "is at least"


class NeedsWords(Exception):
    """No sentence that is sure to be right can be made of this."""


@attrs.frozen
class Phrases:
    """`names` has the phrase for each local name."""

    book: Book
    names: Mapping[str, str] = attrs.Factory(dict)

    def naming(self, name: str, phrase: str) -> Phrases:
        return Phrases(self.book, {**self.names, name: phrase})

    def noun(self, node: syntax.Node) -> str:
        book, node = self.book, self.book.settings.simplified(node)
        match node:
            case syntax.Name():
                return self._named(node)
            case syntax.Number():
                return node.text
            case syntax.Text():
                return words.in_running_text(words.quoted(node.text))
            case syntax.Titled():
                return words.quoted(node.title.text)
            case syntax.EachPlayer():
                return "each player"
            case syntax.ListOf():
                return words.listed(map(self.noun, node.items))
            case syntax.Range():
                return f"{self.noun(node.low)} to {self.noun(node.high)}"
            case syntax.OpenRange():
                return f"{self.noun(node.bound)} or {node.direction}"
            case syntax.Succession():
                return ", then ".join(map(self.noun, node.values))
            case syntax.Signed() if (figure := self.noun(node.operand)).isdigit():
                return node.sign.replace("-", "−") + figure
            case syntax.Chain() if (fraction := written_fraction(node)) and book.type(node) != types.NUMBER:
                return str(fraction)
            case syntax.Call(arguments=(key,)) if (entry := self._looked_up(node.name, key)) is not None:
                return str(entry).replace("-", "−")
            case syntax.Rim():
                return f"the {node.side.text} edge"
            case syntax.Attribute() if isinstance(book.symbol(node.subject), Die):
                return spaced(node.name.text)
            case syntax.Attribute() if (board := book.symbol(node.subject)) and isinstance(board.node, syntax.Board):
                is_alone = sum(layer.shape != "boxes" for layer in book.model.geometry.layers) == 1
                return ("" if is_alone else f"{spaced(board.name)} ") + node.name.text.upper()
        raise NeedsWords

    def as_written(self, node: syntax.Node) -> str:
        """For a cell of a table, which must show something."""
        named = self.book.symbol(node)
        try:
            return words.common(named.name) if isinstance(named, Value) else self.noun(node)
        except NeedsWords:
            return words.quoted(" ".join(node.span.text.split()))

    def _named(self, name: syntax.Name) -> str:
        symbol = self.book.symbol(name)
        if symbol is None or (symbol.node is None and name.text in _PLAIN):
            is_hex = self.book.type(name) == types.SPACE and name.text[-1].isdigit()
            if phrase := self.names.get(name.text) or _PLAIN.get(name.text) or is_hex * name.text.upper():
                return phrase
        elif isinstance(symbol, Variable) and symbol.role == "option":
            return f"{self.noun(self.book.settings.default(symbol))} (the option “{words.common(symbol.name)}”)"
        elif isinstance(symbol, Member | Box) or (isinstance(symbol, Variable) and symbol.role == "named piece"):
            return proper(symbol)
        elif isinstance(symbol, Value) and (figure := self.constant(symbol)):
            return figure
        raise NeedsWords

    def _looked_up(self, name: syntax.Name, key: syntax.Node) -> int | None:
        """A figure that is kept in a table by name."""
        table, member = self.book.symbol(name), self.book.symbol(key)
        if isinstance(table, Value) and isinstance(member, Member) and table.type == types.NUMBER and not table.clauses:
            for row in table.rows or ():
                if row.keys[0] is None or (member.index, member.index) in row.keys[0]:
                    return figure_of(row)
        return None

    def constant(self, value: Value) -> str:
        """The figure that a value names, if it is just that."""
        node = self.book.version(value)
        if isinstance(node, syntax.Value | syntax.ReplaceValue) and not value.clauses:
            base = self.book.settings.simplified(node.base)
            if isinstance(base, syntax.Number):
                return base.text
        return ""

    def record(self, node: syntax.Node) -> str:
        """A variable, by the name that the record sheet gives it."""
        symbol = self.book.symbol(node.subject if isinstance(node, syntax.Index) else node)
        if not isinstance(symbol, Variable) or not isinstance(symbol.node, syntax.Variable):
            raise NeedsWords
        keys = f" for {words.listed(map(self.noun, node.keys))}" if isinstance(node, syntax.Index) else ""
        return f"“{words.common(symbol.name)}”{keys}"

    def claim(self, node: syntax.Node) -> str:
        """A test of one option, or of one record against a figure or a name."""
        node = self.book.settings.simplified(node)
        if switch := self.switch(node):
            return switch
        if isinstance(node, syntax.Compare) and node.operator in _COMPARISONS:
            option = self.book.symbol(node.left)
            is_option = isinstance(option, Variable) and option.role == "option"
            subject = f"the option “{words.common(node.left.span.text)}”" if is_option else self.record(node.left)
            return f"{subject} {_COMPARISONS[node.operator]} {self.noun(node.right)}"
        raise NeedsWords

    def switch(self, node: syntax.Node, holds: bool = True) -> str:
        """That a yes-or-no option is on or off, if that is all that a condition tests."""
        if isinstance(node, syntax.Not):
            return self.switch(node.operand, not holds)
        option = self.book.symbol(node)
        if isinstance(option, Variable) and option.role == "option":
            return f"the option “{words.common(option.name)}” is {'on' if holds else 'off'}"
        return ""

    def place(self, node: syntax.Node) -> str:
        """ "in the Keep", "at C4" or "within 2 of E4"."""
        kind, named = self.book.type(node), self.book.symbol(node)
        if kind == types.RESERVE:
            return "in reserve"
        if isinstance(named, Bag):
            return f"in {self.pile(node)}"
        if isinstance(node, syntax.Portion) and node.word.text == "within":
            return f"within {node.count.text} of {self.noun(node.whole)}"
        if isinstance(node, syntax.Rim):
            return f"on {self.noun(node)}"
        if kind.name == "piece":
            return f"with {self.noun(node)}"
        where = self.noun(node)
        if where == _PLAIN["off_map"]:
            return where
        if kind == types.REGION and isinstance(named, Member):
            first, *others = self.book.model.board.regions[named.index].spaces or (None,)
            if first is not None and not others:
                return f"at {where} ({self.book.model.geometry.name(first).replace('.', ' ')})"
        return f"{'in' if kind in (types.REGION, types.TERRAIN) else 'at'} {where}"

    def pile(self, node: syntax.Node) -> str:
        """ "the Command deck" or "the Chit bag"."""
        pile = self.book.symbol(node)
        if not (isinstance(pile, Bag) or (isinstance(pile, Family) and pile.is_deck)):
            raise NeedsWords
        name, sort = spaced(pile.name), "bag" if isinstance(pile, Bag) else "deck"
        return f"the {name}" if name.lower().endswith((sort, "cup", "pool")) else f"the {name} {sort}"


def proper(symbol: Symbol) -> str:
    """The name of something that there is one of, as the map and the counters print it."""
    if symbol.name == "referee":
        return _PLAIN["referee"]
    if isinstance(symbol, Member) and symbol.role == "kind":
        return words.in_running_text(title_of(symbol))
    title = symbol.node.title if isinstance(symbol.node, syntax.Region | syntax.Box) else None
    return words.in_running_text(words.quoted(title.text) if title else spaced(symbol.name))
