"""What every part of a kit is made from. Each thing is worked out when a part first asks for it."""

import functools
from collections import Counter

from scnc.compiler.tools.building import Compilation
from scnc.compiler.tools.counting import has_shuffles
from scnc.compiler.tools.model import Symbol
from scnc.dsl import syntax
from scnc.frontends.drawing.sheet import Drawing
from scnc.frontends.printing.kit.mix import Mix
from scnc.frontends.printing.rulebook.text import RulesText
from scnc.frontends.printing.rulebook.voice import Book
from scnc.runtime import Game, RuleError
from scnc.runtime.errors import WrongArgument
from scnc.runtime.records import Json

_SEEDS = range(6)
_CHANGES = syntax.Set | syntax.Add | syntax.Take | syntax.Spend


class Stock:
    """`notices` are what the designer should be told about the parts that have been made."""

    def __init__(self, compilation: Compilation) -> None:
        self.program = compilation.require_program()
        assert compilation.model is not None
        self.model = compilation.model
        self.description: Json = dict(self.program.describe())
        self.book, self.drawing = Book(self.model, self.program), Drawing(self.description, self.program.pictures)
        self.text = RulesText(self.book, self.drawing)
        self.notices: list[str] = []

    @functools.cached_property
    def mix(self) -> Mix:
        return Mix(self.model, self.program, self.book.settings.headcount)

    @functools.cached_property
    def opening(self) -> Json | None:
        """What a spectator sees before the first die or choice, less whatever a shuffle had a hand in."""
        try:
            views: list[Json] = [dict(Game(self.program, seed, dice="host").view(None)) for seed in self._seeds()]
        except WrongArgument:  # A rule set has no set-up.
            return None
        except RuleError as failure:
            self.notices.append(f"The kit shows no piece where it starts, since the set-up fails at {failure}")
            return None
        view, *others = views
        for other in others:
            holders = {space: who for space, who in view["holders"].items() if other["holders"].get(space) == who}
            view |= {"pieces": _in_common(view["pieces"], other["pieces"]), "holders": holders}
        return None if view["outcome"] else view

    @functools.cached_property
    def changed(self) -> set[Symbol]:
        """What some rule sets, other than in placing a piece."""
        parts = (part for node in self.book.declarations for part in syntax.walk(node))
        return {symbol for part in parts if isinstance(part, _CHANGES) for symbol in self.book.mentions(part.target)}

    def _seeds(self) -> range:
        return _SEEDS if has_shuffles(self.model) else _SEEDS[:1]


def _in_common(pieces: list[Json], others: list[Json]) -> list[Json]:
    def look(piece: Json) -> tuple[str | None, ...]:
        return piece["kind"], piece["owner"], piece["space"]

    left, kept = Counter(map(look, others)), []
    for piece in pieces:
        if left[look(piece)]:
            left[look(piece)] -= 1
            kept.append(piece)
    return kept
