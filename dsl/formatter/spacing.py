"""What the syntax tree says about layout: which words touch, and which constructs a line break falls inside."""

from collections.abc import Sequence

from scnc.dsl import syntax
from scnc.dsl.reading import fraction_parts
from scnc.dsl.source import Span
from scnc.dsl.tokens import Token, symbol

_TOUCHES_BEFORE = frozenset((",", ":", ")", "]", ".", ".."))
_TOUCHES_AFTER = frozenset(("(", "[", ".", ".."))


class Spacing:
    """Places are offsets in the source. `constructs` are the ranges whose later lines indent from their first."""

    def __init__(self, declarations: Sequence[syntax.Node]) -> None:
        self.constructs: list[Span] = []
        self.shifted_rows: dict[int, int] = {}  # For each grid of a pointy board.
        self._names: set[int] = set()
        self._lists: set[int] = set()
        self._signs: set[int] = set()
        self._fractions: set[int] = set()
        self._spelt: set[int] = set()  # An action as a player types it, where a space means something.
        self._chained: set[syntax.Node] = set()
        for declaration in declarations:
            for node in syntax.walk(declaration):
                self._note(node)

    def _note(self, node: syntax.Node) -> None:
        span = node.span
        if isinstance(node, syntax.Name):
            self._names.add(span.start)
            return
        if isinstance(node, syntax.Expr | syntax.Parameter) and node not in self._chained:
            self.constructs.append(span)
        match node:
            case syntax.Choice(otherwise=syntax.Choice()):
                self._chained.add(node.otherwise)
            case syntax.ListOf():
                self._lists.add(span.start)
            case syntax.Signed():
                self._signs.add(span.start)
            case syntax.Chain(terms=(term,)) if fraction_parts(node):
                self._fractions.add(term.span.start)
            case syntax.Do() | syntax.Refuse():
                self._spelt.update(range(node.player.span.end, span.end))
            case syntax.SetOption():
                self._spelt.update(range(node.name.span.end, span.end))
            case syntax.Board():
                self._note_board(node)

    def _note_board(self, board: syntax.Board) -> None:
        words = {word.text for word in board.words}
        if "pointy" not in words:
            return
        parity = 0 if "odd" in words else 1  # The designer counts rows from 1, and the formatter from 0.
        for item in board.items:
            if isinstance(item, syntax.Drawing):
                self.shifted_rows[item.grid.span.start] = parity

    def is_keyword(self, token: Token, *words: str) -> bool:
        return token.kind == "NAME" and token.text in words and token.start not in self._names

    def is_spelt(self, token: Token) -> bool:
        return token.start in self._spelt

    def touches(self, left: Token, right: Token) -> bool:
        """Whether two words of one line are written with no space between them."""
        before, after = symbol(left), symbol(right)
        if self.is_spelt(right):
            if after in (":", "=") or before in (":", "=") or right.kind == "STRING":
                return after == ":"
            return left.end == right.start and not self.is_keyword(right, "because")
        if after == "." and left.kind == "NUMBER":
            return False  # It would read as a decimal point.
        if after == "(" and left.start in self._names:
            return True
        if after == "[" and right.start not in self._lists:
            return True
        return (
            after in _TOUCHES_BEFORE
            or before in _TOUCHES_AFTER
            or left.start in self._signs
            or left.start in self._fractions
            or right.start in self._fractions
        )
