"""Zones, the areas in which each side sets up, and the spaces at which its reinforcements enter."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Collection, Mapping

import attrs

from scnc.frontends.drawing import legend, styles, svg
from scnc.frontends.drawing.ground import region_title
from scnc.frontends.drawing.layout import APOTHEM, BOX_HEIGHT, BOX_WIDTH, RADIUS, Plan, between
from scnc.frontends.drawing.styles import Livery
from scnc.runtime.records import Json

_COLOURS = ("#8a3fa0", "#c2571a", "#0f7f86", "#b0296b", "#4f6b1c", "#3446a8")
_DASHES = ("7 4", "0.1 4.5", "9 4 0.1 4", "3 4", "13 4")
_AT_THE_HEAD, _AT_THE_FOOT = -24.0, 21.0
_WIDTH, _DEEPEST, _TINT = 2.4, 4, 0.05


@attrs.frozen
class _Zone:
    title: str
    words: str  # For the legend.
    spaces: tuple[str, ...]
    colour: str
    dashes: str
    depth: int  # How far in its line lies, to be clear of those of the zones that it overlaps.

    def line(self, outline: str, weight: float = 1) -> str:
        casing = svg.stroke(outline, svg.PAPER, (_WIDTH + 1.4) * weight, stroke_opacity=0.55)
        return casing + svg.stroke(outline, self.colour, _WIDTH * weight, stroke_dasharray=self.dashes)


class Zones:
    def __init__(self, description: Json, liveries: Mapping[str, Livery]) -> None:
        self._liveries = liveries
        self._zones: list[_Zone] = []
        self._depths: Counter[str] = Counter()
        setting_up: dict[frozenset[str], list[str]] = {}
        self._turns: dict[str, dict[str, set[int]]] = {}  # By space and side.
        for entry in description["entries"]:
            side = entry["side"] or "nobody"
            if not entry["due"]:
                setting_up.setdefault(frozenset(entry["spaces"]), []).append(side)
                continue
            for space in entry["spaces"]:
                self._turns.setdefault(space, {}).setdefault(side, set()).add(entry["due"])
        for region in description["regions"]:
            if region["role"] == "zone":
                self._add(region_title(region), region["spaces"], setting_up.pop(frozenset(region["spaces"]), []))
        for spaces, sides in setting_up.items():
            self._add("", sorted(spaces), sides)

    def _add(self, title: str, spaces: list[str], sides: list[str]) -> None:
        number, depth = len(self._zones), max((self._depths[space] for space in spaces), default=0)
        owners = sides or [side for side in self._liveries if re.search(rf"\b{re.escape(_side_name(side))}\b", title)]
        colour = self._livery(owners[0]).colour if len(owners) == 1 else _COLOURS[number % len(_COLOURS)]
        setting_up = f"{' and '.join(map(_side_name, sides))} set-up" if sides else ""
        words = ": ".join(filter(None, [title, setting_up]))
        dashes = _DASHES[number % len(_DASHES)]
        self._zones.append(_Zone(title or setting_up, words, tuple(spaces), colour, dashes, depth % _DEEPEST))
        for space in spaces:
            self._depths[space] = depth + 1

    def _livery(self, side: str) -> Livery:
        return self._liveries.get(side, styles.NEUTRAL)

    def drawn(self, plan: Plan) -> str:
        drawn = []
        for zone in self._zones:
            here = [space for space in zone.spaces if space in plan.centres]
            if here and not plan.is_boxes:
                drawn.append(svg.tag("path", d=plan.outline(here), fill=zone.colour, opacity=_TINT))
            drawn.append(zone.line(_rim(plan, here, zone.depth), 1.3 * plan.print_size if plan.is_boxes else 1))
        return svg.tag("g", *drawn, class_="zones") if any(drawn) else ""

    def words(self, plan: Plan, taken: Collection[str], titled: Collection[str] = ()) -> str:
        """Each zone's title on a hex that is not `taken`, and each entry's turns, clear of the `titled` feet."""
        drawn, taken = [], set(taken)
        for zone in () if plan.is_boxes else self._zones:
            if here := [space for space in zone.spaces if space in plan.centres]:
                middle = tuple(sum(plan.centres[space][axis] for space in here) / len(here) for axis in (0, 1))
                best = min(here, key=lambda space: (space in taken, math.dist(plan.centres[space], middle)))
                (x, y), half = plan.centres[best], min(svg.text_width(zone.title, 10), 150) / 2
                spot = max(half + 8, min(x, plan.width - half - 8)), y + (26 if best in taken else 4)
                ink = svg.mixed(zone.colour, svg.INK, 0.3)
                drawn.append(svg.haloed(svg.text(zone.title, spot, 10, 150, fill=ink, font_weight=700)))
                taken |= {best, *(other for other, _, _ in plan.sides(best) if other)}
        for space in (space for space in self._turns if space in plan.centres):
            (x, y), (_, height) = plan.centres[space], plan.room(space)
            down = -height / 2 - 5 if plan.is_boxes else _AT_THE_HEAD if space in titled else _AT_THE_FOOT
            for place, (side, turns) in enumerate(self._turns[space].items()):
                drawn.append(svg.at((x, y + down - 10 * place), _entry(self._livery(side), turns)))
        return svg.tag("g", *drawn, class_="zone-names", text_anchor="middle") if drawn else ""

    def key(self, spaces: Collection[str]) -> list[legend.Entry]:
        swatch = "M-12-8h24v16h-24z"
        found = [
            legend.Entry(
                svg.tag("path", d=swatch, fill=zone.colour, opacity=_TINT) + zone.line(swatch, 0.8), zone.words
            )
            for zone in self._zones
            if any(space in spaces for space in zone.spaces)
        ]
        entries = itertools.chain(*(sides.items() for space, sides in self._turns.items() if space in spaces))
        for side, turns in dict(entries).items():
            sample = svg.at((0, 0), _entry(self._livery(side), [min(turns)]), scale=1.3)
            found.append(legend.Entry(sample, f"{_side_name(side)} reinforcements enter, on these turns"))
        return found


def _side_name(side: str) -> str:
    return "Neutral" if side == "nobody" else svg.spaced(side)


def _entry(livery: Livery, turns: Collection[int]) -> str:
    words, ink = ",".join(map(str, sorted(turns))), svg.ink_on(livery.colour)
    half = min(svg.text_width(words, 8), 36) / 2 + 7
    corners = ((-half, -4.7), (half - 3, -4.7), (half + 1, 0), (half - 3, 4.7), (-half, 4.7))
    tag = svg.tag("path", d=svg.through(corners, closed=True), fill=livery.colour, stroke=svg.PAPER, stroke_width=0.7)
    emblem = svg.at((4.5 - half, 0), svg.tag("path", d=livery.emblem, fill=ink), scale=0.7)
    return tag + emblem + svg.text(words, (2.5, 2.9), 8, 36, fill=ink, font_weight=700, text_anchor="middle")


def _rim(plan: Plan, spaces: list[str], depth: int) -> str:
    if plan.areas:
        return plan.areas.rim(spaces, 11 + 5 * depth) if spaces else ""
    if plan.is_boxes:
        across, down = (side / 2 + 8 + 5 * depth for side in (BOX_WIDTH, BOX_HEIGHT))
        frame = f"m{svg.pair((-across, -down))}h{2 * across:g}v{2 * down:g}h{-2 * across:g}z"
        return "".join(f"M{svg.pair(plan.centres[space])}{frame}" for space in spaces)
    inside, inset, parts = set(spaces), 3.2 + 3.2 * depth, []
    for space in spaces:
        sides = plan.sides(space)
        for turn, (other, *ends) in enumerate(sides):
            if other not in inside:
                start, end = (between(corner, plan.centres[space], inset / APOTHEM) for corner in ends)
                # Where the rim goes on round the next hex, the line runs on to meet it.
                more = 2 * inset / math.sqrt(3) / (RADIUS * (1 - inset / APOTHEM))
                before, after = (more if sides[(turn + step) % 6][0] in inside else 0 for step in (-1, 1))
                parts.append(svg.through((between(start, end, -before), between(start, end, 1 + after))))
    return "".join(parts)
