"""Writes areas: a new one as few rectangles, and an old one with as little changed as will do."""

from collections.abc import Collection, Iterable, Sequence, Set

from scnc.compiler.tools.model import Model
from scnc.dsl import syntax
from scnc.frontends.authoring.painting import lines
from scnc.frontends.authoring.painting.canvas import Board, Refusal

_FEWEST_IN_A_RECTANGLE = 3
_NONE: Set[int] = frozenset()
# What a region will cover once the stroke is written, by its name; or a letter, by its board's name and itself.
Foreseen = dict[str | tuple[str, str], set[int]]


class Areas:
    """Areas as they are written in one board, or outside any.

    A patch is *listed* if it names its hexes or boxes, and otherwise *worked out*, as `west edge` and `Lake` are.
    `lost` are spaces that are about to leave the map, which no area may name.
    """

    def __init__(
        self, model: Model, board: Board | None, lost: Set[int] = _NONE, foreseen: Foreseen | None = None
    ) -> None:
        self.model, self.geometry, self.lost = model, model.geometry, lost
        self.layer = board.layer if board else None
        self._foreseen = {} if foreseen is None else foreseen

    def name(self, space: int) -> str:
        layer = self.geometry.layer_of[space]
        if layer is self.layer:
            return layer.label(space)
        if self.layer and layer.shape == "boxes" and self.layer.find(layer.label(space)):
            return f"{layer.name}.{layer.label(space)}"
        return self.geometry.name(space)

    def listing(self, spaces: Collection[int]) -> list[str]:
        """Each rectangle is the largest that starts at the first space left over. A tall area reads from the top."""
        left, found = set(spaces), []
        for first in sorted(spaces):
            if first in left:
                block = self._largest_rectangle(first, left)
                left.difference_update(block)
                ends = self.name(first), self.name(block[-1])
                found.append((first, "..".join(ends) if len(block) > 1 else ends[0]))
        cells = {first: self.geometry.layer_of[first].cell(first) for first, _ in found}
        if len({row for _, row in cells.values()}) > len({column for column, _ in cells.values()}):
            found.sort(key=lambda patch: cells[patch[0]][::-1])
        return [text for _, text in found]

    def _largest_rectangle(self, first: int, spaces: Set[int]) -> list[int]:
        layer = self.geometry.layer_of[first]
        if layer.shape == "boxes":
            return [first]
        left, top = layer.cell(first)
        best, tallest = (1, 1), layer.rows - top
        for width in range(1, layer.columns - left + 1):
            column = layer.space_at(left + width - 1, top)
            tallest = next((height for height in range(tallest) if column + height not in spaces), tallest)
            if not tallest:
                break
            if width * tallest > max(best[0] * best[1], _FEWEST_IN_A_RECTANGLE - 1):
                best = width, tallest
        return [layer.space_at(left + across, top + down) for across in range(best[0]) for down in range(best[1])]

    def written(self, spaces: Collection[int]) -> str:
        return ", ".join(self.listing(spaces))

    def is_listed(self, patch: syntax.Node) -> bool:
        spaces = self.model.board.covered[patch]
        match patch:
            case syntax.Spot() if len(spaces) == 1:
                label = self.geometry.layer_of[spaces[0]].label(spaces[0])
                return (patch.second or patch.first).text.casefold() == label.casefold()
            case syntax.Within():
                return self._centre(patch) in self.lost
        return isinstance(patch, syntax.Rectangle)

    def _centre(self, patch: syntax.Within) -> int:
        layer = self.geometry.layer_of[self.model.board.covered[patch][0]]
        return layer.find((patch.centre.second or patch.centre.first).text)

    def is_plain(self, area: syntax.Area) -> bool:
        return not area.excepted and all(map(self.is_listed, area.patches))

    def covered(self, patches: Iterable[syntax.Node] | None) -> set[int]:
        found: set[int] = set()
        for patch in patches or ():
            key = (self.layer.name, patch.text) if self.layer and isinstance(patch, syntax.Text) else patch.span.text
            found.update(self._foreseen.get(key, self.model.board.covered[patch]))
        return found - self.lost

    def spaces(self, area: syntax.Area) -> set[int]:
        return self.covered(area.patches) - self.covered(area.excepted)

    def names_lost(self, area: syntax.Area) -> bool:
        """Whether it lists a lost space, or has a letter that is drawn on no other."""
        patches = (*area.patches, *(area.excepted or ()))
        listed = (self.model.board.covered[patch] for patch in patches if self.is_listed(patch))
        letters = (patch for patch in patches if isinstance(patch, syntax.Text))
        return not (all(map(self.lost.isdisjoint, listed)) and all(self.covered([letter]) for letter in letters))

    def rule_against(self, area: syntax.Area, spaces: Set[int]) -> syntax.Node | None:
        """A patch after `except` that is worked out, and keeps some of the spaces out."""
        rules = (patch for patch in area.excepted or () if not self.is_listed(patch))
        return next((patch for patch in rules if spaces & self.covered([patch])), None)

    def changed(self, area: syntax.Area, add: Set[int] = _NONE, remove: Set[int] = _NONE) -> str:
        """Its new text, which is empty if no patch is left."""
        if rule := self.rule_against(area, add):
            space = self.name(min(add & self.covered([rule])))
            raise Refusal(
                f"This area is worked out, and `except {lines.words(rule)}` keeps {space} out of it", rule.span
            )
        rules = [patch for patch in area.patches if self._is_rule(patch) and self._survives(patch, remove)]
        listed = self.covered(filter(self.is_listed, area.patches))
        kept = self._relisted(area.patches, rules, (listed - remove) | (add - self.covered(rules)))
        excepted = area.excepted or ()
        exceptions = [patch for patch in excepted if self._is_rule(patch) and self._survives(patch, _NONE)]
        unwanted = (remove & self.covered(rules)) - self.covered(exceptions)
        left_out = self._relisted(
            excepted, exceptions, (self.covered(filter(self.is_listed, excepted)) - add) | unwanted
        )
        text = ", ".join(kept)
        return f"{text} except {', '.join(left_out)}" if text and left_out else text

    def _is_rule(self, patch: syntax.Node) -> bool:
        return not self.is_listed(patch)

    def _survives(self, patch: syntax.Node, remove: Set[int]) -> bool:
        """A letter must be drawn somewhere. Any other rule goes only when all that it covers is erased."""
        spaces = self.covered([patch])
        return bool(spaces - remove) or not (spaces or isinstance(patch, syntax.Text))

    def _relisted(self, patches: Sequence[syntax.Node], rules: Sequence[syntax.Node], wanted: Set[int]) -> list[str]:
        """The rules, and a list of the wanted spaces. The author's own order stays, unless another list is shorter."""
        covered = self.model.board.covered
        listed = [patch for patch in patches if self.is_listed(patch)]
        whole = [patch for patch in listed if set(covered[patch]) <= wanted]
        rest = wanted - self.covered(whole)
        mended = [lines.words(patch) for patch in patches if patch in rules or patch in whole] + self.listing(rest)
        if not rest:
            return mended
        afresh = [*map(lines.words, rules), *self.listing(wanted)]
        was_ours = list(map(lines.words, listed)) == self.listing(self.covered(listed))
        return afresh if was_ours or len(afresh) < len(mended) else mended
