"""The counters of the mix, with what belongs on their backs."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

from scnc.compiler.tools import types
from scnc.compiler.tools.model import Attribute, Family
from scnc.frontends.drawing import svg
from scnc.frontends.drawing.counters import kind_title
from scnc.frontends.printing.kit import punchboard
from scnc.frontends.printing.kit.markers import markers
from scnc.frontends.printing.kit.mix import EDGES, Supply, family_of, is_on_blocks
from scnc.frontends.printing.kit.paper import Page
from scnc.frontends.printing.kit.punchboard import Face, Group, Token
from scnc.frontends.printing.kit.stock import Stock
from scnc.frontends.printing.rulebook import words
from scnc.runtime.records import Json

# Hides the rim and the shadow that a counter has on a map.
TRIM = svg.tag("clipPath", svg.tag("rect", x=-18.5, y=-18.5, width=37, height=37, rx=3.5), id="trim")
_MOST_NAMED = 3


def trimmed(stock: Stock, piece: Json) -> str:
    return svg.tag("g", stock.drawing.counters.face(piece), clip_path="url(#trim)")


def counter_sheets(stock: Stock) -> list[Page]:
    return _Counters(stock).sheets()


def shortage(stock: Stock, supplies: list[Supply]) -> str:
    """Tell the designer, and say for the players, which of these kinds could run out."""
    kinds = [kind for kind in stock.mix.unlimited if any(supply.kind is kind for supply in supplies)]
    for kind in kinds:
        count = sum(supply.count for supply in supplies if supply.kind is kind)
        where = f"{kind.span.source.name}:{kind.span.line}"
        advice = "" if kind.details.get("counters") else ". A `counters` column would say how many there are"
        stock.notices.append(f"{where}: a game may need more than the kit's {count} counters of {kind.name}{advice}")
    titles = [kind_title(stock.drawing.counters.kinds[kind.name]) for kind in kinds]
    which = words.listed(titles, "or") if len(titles) <= _MOST_NAMED else "a kind"
    return f"Print again if you run out of {which}." if kinds else ""


class _Counters:
    def __init__(self, stock: Stock) -> None:
        self.stock, self.drawn = stock, stock.drawing.counters
        self.key: dict[str, None] = {}
        self.placed = defaultdict[tuple[str, str | None], list[Json]](list)
        for piece in stock.opening["pieces"] if stock.opening else ():
            self.placed[piece["kind"], piece["owner"] if piece["owner"] in self.drawn.liveries else None].append(piece)
        self.own_names = {supply.name for supply in stock.mix.supplies}

    def sheets(self) -> list[Page]:
        supplies = [one for one in self.stock.mix.supplies if not is_on_blocks(family_of(one.kind))]
        seats = [*self.stock.model.players, None]
        supplies.sort(key=lambda one: (one.is_shared, seats.index(one.owner), not (one.name or one.kind.is_named_unit)))
        self._explain_figures({family_of(one.kind) for one in supplies})
        groups = [
            Group(title, [token for supply in alike for token in self._tokens(supply)])
            for title, alike in itertools.groupby(supplies, _whose)
        ]
        is_two_sided = any(token.back for group in groups for token in group.tokens)
        groups.append(Group("Markers", markers(self.stock, is_two_sided)))
        return punchboard.sheets("Counters", groups, " ".join([*self.key, shortage(self.stock, supplies)]))

    def _explain_figures(self, families: set[Family]) -> None:
        """Only if just one family has any. The rules explain each family's."""
        columns = {(one.family, one.name) for family in families for one in family.declared_attributes if one.is_column}
        shown = [[name for name in family.show if (family, name) in columns] for family in families]
        if len(figures := [names for names in shown if names]) == 1:
            self.key[f"The values at the foot are {words.listed(map(words.common, figures[0]))}."] = None

    def _tokens(self, supply: Supply) -> Iterator[Token]:
        family = family_of(supply.kind)
        for piece in self._pieces(supply):
            if family.secret or family.secret_when_held:
                blank: Json = piece | {"kind": None, "name": "", "attributes": {}, "steps": 1}
                if not family.secret:  # It may lie among counters of the common supply.
                    blank |= {"owner": None, "controller": None}
                yield from (Token(side, self._face(blank, family)) for side in self._sides(piece, family))
            elif supply.reverse:
                other = piece | dict.fromkeys(("owner", "controller"), supply.reverse.name)
                yield Token(self._face(piece, family), self._face(other, family))
            else:
                sides = self._sides(piece, family)
                yield from (Token(*sides[first : first + 2]) for first in range(0, len(sides), 2))

    def _pieces(self, supply: Supply) -> Iterator[Json]:
        """Under the names that the set-up diagram gives them. A number would tell one face-down piece from another."""
        kind, owner, family = supply.kind, supply.owner.name if supply.owner else None, family_of(supply.kind)
        fresh, placed = self.drawn.fresh(kind.name, owner), self.placed[kind.name, owner]
        if supply.is_shared or ((family.secret or family.secret_when_held) and not supply.name):
            yield from [fresh] * supply.count
            return
        alike = [one for one in placed if (one["name"] if one["name"] in self.own_names else None) == supply.name]
        for piece in alike[: supply.count]:
            yield fresh | {"name": piece["name"], "at first": piece["attributes"]}
        taken = {piece["name"] for piece in alike}
        unused = (name for serial in itertools.count(1) if (name := f"{kind.name}{serial}") not in taken)
        for _ in range(supply.count - len(alike)):
            yield fresh | {"name": supply.name or (next(unused) if supply.count > 1 else kind.name)}

    def _sides(self, piece: Json, family: Family) -> list[Face]:
        """One for each step. Many steps that differ only in their number are left to markers."""
        steps = self.drawn.kinds[piece["kind"]]["steps"]
        if len(steps) < 2 or (len(steps) > EDGES and all(step == steps[0] for step in steps)):
            return [self._face(piece, family)]
        word = family.step_word
        self.key[f"Turn a counter over when it loses a {word}."] = None
        if len(steps) > 2:
            self.key["At its next loss, swap it for the weaker counter of the same name."] = None
        sides = (piece | {"face": values, "steps_left": len(steps) - lost} for lost, values in enumerate(steps))
        return [self._face(side, family) for side in sides]

    def _face(self, piece: Json, family: Family) -> Face:
        drawn = trimmed(self.stock, piece)
        if piece["kind"] and (figure := self._figure(piece, family)):
            disc = svg.tag("circle", r=5, fill=svg.WHITE, stroke=svg.INK, stroke_width=0.6)
            drawn += svg.at(
                (-13.4, -1), disc, svg.text(figure, (0, 2.7), 7.5, 8, font_weight=700, text_anchor="middle")
            )
        if piece["kind"] and "facing" in family.show:
            self.key["A dark edge is a counter’s front."] = None
            drawn += svg.tag("rect", x=-19.8, y=-19.8, width=39.6, height=2.4, fill=svg.INK)
        return Face(self.stock.drawing.colour(piece["owner"]), drawn)

    def _figure(self, piece: Json, family: Family) -> str:
        """A number that the set-up gives to this one piece for good, such as the turn of its arrival."""
        if due := self.drawn.kinds[piece["kind"]]["due"]:
            self.key["A circled number is the turn of a unit’s arrival."] = None
            return str(due)
        defaults = {entry["name"]: entry["default"] for entry in self.drawn.families[family.name]["attributes"]}
        for attribute in filter(self._is_fixed_number, family.declared_attributes):
            value = piece.get("at first", defaults).get(attribute.name)
            if value not in (None, defaults.get(attribute.name)):
                meaning = words.uncapital(self.stock.book.filled(attribute.label.text)) or words.common(attribute.name)
                self.key[words.sentence(f"A circled number gives {meaning}")] = None
                return str(value)
        return ""

    def _is_fixed_number(self, attribute: Attribute) -> bool:
        return attribute.type == types.NUMBER and not attribute.secret and attribute not in self.stock.changed


def _whose(supply: Supply) -> str:
    if supply.owner and supply.reverse:
        first, second = svg.spaced(supply.owner.name), svg.spaced(supply.reverse.name)
        return f"The common supply: {first} on one side and {second} on the other"
    if supply.is_shared:
        return "The common supply, for any player"
    return svg.spaced(supply.owner.name) if supply.owner else "Neutral"
