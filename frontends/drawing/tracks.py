"""A track: a row of numbered boxes with a marker on it, or one for each player."""

from collections.abc import Mapping

import attrs

from scnc.frontends.drawing import legend, svg
from scnc.frontends.drawing.ground import grouped
from scnc.frontends.drawing.styles import Livery
from scnc.runtime.records import Json

HEIGHT = 50.0
_MOST_BOXES = 26
_BOX, _TOP, _DEPTH = 27.0, 16.0, 30.0
_RULER, _RULER_MARKS = 400.0, 5
_TITLED = "#d9c6a5"


@attrs.frozen
class Drawn:
    """`words` say all that the picture does."""

    markup: str
    width: float
    words: str


class Track:
    """`entry` is from the description and `state` from a view. One that is too long for boxes becomes a ruler."""

    def __init__(self, entry: Json, state: Json) -> None:
        self.title: str = entry["label"] or svg.spaced(entry["name"]).capitalize()
        self.low: int = state["low"]
        self.high: int = max(state["low"], state["high"])
        self.markers: list[Json] = state["markers"]
        self.stops = [stop for stop in entry["stops"] if stop["first"] <= self.high and stop["last"] >= self.low]
        self.is_ruler = self.high - self.low >= _MOST_BOXES
        self.length = _RULER if self.is_ruler else _BOX * (self.high - self.low + 1)

    def _middle(self, number: int) -> float:
        share = (min(max(number, self.low), self.high) - self.low) / max(1, self.high - self.low)
        return _BOX / 2 + share * (self.length - _BOX)

    def drawn(self, liveries: Mapping[str, Livery]) -> Drawn:
        """On paper of its own, with the title at the left."""
        left = min(110, svg.text_width(self.title, 13)) + 16
        width = left + self.length + 6
        markup = svg.tag(
            "g",
            svg.tag("rect", width=width, height=HEIGHT, rx=6, fill=svg.PAPER),
            svg.text(self.title, (7, _TOP + 19), 13, 110, font_family=svg.SERIF, font_weight=700),
            svg.at((left, 0), svg.tag("g", *self._boxes(), *self._markers(liveries), text_anchor="middle")),
            class_="track",
            fill=svg.INK,
        )
        return Drawn(markup, width, f"{self.title}: {', '.join(map(self._said, self.markers))}")

    def _boxes(self) -> list[str]:
        strip = {"y": _TOP, "height": _DEPTH}
        drawn = [svg.tag("rect", **strip, width=self.length, fill=svg.WHITE)]
        for stop in self.stops:
            start, end = self._middle(stop["first"]) - _BOX / 2, self._middle(stop["last"]) + _BOX / 2
            band = {"x": start + 0.5, "y": 3, "width": end - start - 1, "height": _TOP + _DEPTH - 3}
            words = svg.text(stop["title"], ((start + end) / 2, 13), 9, end - start - 3, font_style="italic")
            tip = svg.tag("title", svg.escaped(stop["title"]))
            drawn.append(svg.tag("g", svg.tag("rect", **band, rx=3, fill=_TITLED), words, tip))
        numbers = range(self.low, self.high + 1)
        if self.is_ruler:
            span = self.high - self.low
            marked = [self.low + span * mark // _RULER_MARKS for mark in range(_RULER_MARKS + 1)]
        else:
            marked = list(numbers)
            walls = "".join(f"M{svg.pair((_BOX * index, _TOP))}v{_DEPTH:.0f}" for index in range(1, len(numbers)))
            drawn.append(svg.stroke(walls, svg.FAINT_INK, 0.8))
        drawn += (svg.text(str(number), (self._middle(number), _TOP + 10), 9.5, _BOX - 3) for number in marked)
        return [*drawn, svg.tag("rect", **strip, width=self.length, fill="none", stroke=svg.INK)]

    def _markers(self, liveries: Mapping[str, Livery]) -> list[str]:
        drawn = []
        for middle, here in grouped(self.markers, lambda marker: self._middle(marker["at"])).items():
            pitch = min(12.5, (_BOX - 12) / max(1, len(here) - 1))
            for index, marker in enumerate(here):
                livery = liveries.get(marker["player"], Livery(svg.INK, ""))
                spot = middle + (index - (len(here) - 1) / 2) * pitch, _TOP + 21
                tip = svg.tag("title", svg.escaped(self._said(marker)))
                drawn.append(svg.at(spot, svg.tag("g", self._token(marker, livery), tip, class_="marker"), scale=1.15))
        return drawn

    def _token(self, marker: Json, livery: Livery) -> str:
        """Where no box says its number, the marker does."""
        if not self.is_ruler and self.low <= marker["at"] <= self.high:
            return legend.token(livery)
        width = max(12, svg.text_width(str(marker["at"]), 8.5) + 5)
        plate = svg.tag("rect", x=-width / 2, y=-6, width=width, height=12, rx=6, fill=livery.colour, stroke=svg.PAPER)
        return plate + svg.text(str(marker["at"]), (0, 3), 8.5, font_weight=700, fill=svg.ink_on(livery.colour))

    def _said(self, marker: Json) -> str:
        titles = [f"({stop['title']})" for stop in self.stops if stop["first"] <= marker["at"] <= stop["last"]]
        return " ".join(filter(None, [svg.spaced(marker["player"] or ""), str(marker["at"]), *titles]))


def drawn(description: Json, view: Json, liveries: Mapping[str, Livery]) -> list[Drawn]:
    pairs = zip(description["tracks"], view["tracks"], strict=True)
    return [Track(entry, state).drawn(liveries) for entry, state in pairs]
