"""Draws a starter's map: open ground with some cover, and a home region at each end."""

import attrs

from scnc.runtime.engine.geometry import column_letters


@attrs.frozen
class Plan:
    boxes: bool
    columns: int
    rows: int

    def space(self, column: int, row: int) -> str:
        return f"Box{row * self.columns + column + 1}" if self.boxes else f"{column_letters(column)}{row + 1}"

    def has_cover(self, column: int, row: int) -> bool:
        """A scattering that is the same from either end, and leaves the ends, where the test is played, clear."""
        depth = min(column, self.columns - 1 - column)
        return depth > 0 and row > 0 and (depth * 3 + row * 5) % 7 in (1, 2)

    def board(
        self, ground: str, cover: str, home: str = "", middle: str = "", link: str = "", zones: str = "", line: str = ""
    ) -> str:
        """`home` and `middle` are the regions' terrains, for rules that ask. `link` is a rule set's own passage.

        On a map of hexes, `zones` are two names for its top and bottom halves, and the hexside `line` runs across it.
        """
        drawn = self._boxes(ground, cover, link) if self.boxes else self._hexes(ground, cover)
        if line:
            row = [self.space(column, self.rows // 2) for column in range(self.columns)]
            stretches = (", ".join(row[start : start + 10]) for start in range(0, self.columns - 1, 9))
            drawn += ["", *(f"side {line} along {stretch}" for stretch in stretches)]
        ends = {"West": 0, "East": self.columns - 1}
        areas = {name: self._column(at) if self.boxes else f"{name.lower()} edge" for name, at in ends.items()}
        terrain = f": {home}" if home else ""
        regions = [f"region {name}{terrain} = {area}" for name, area in areas.items()]
        if middle:
            regions.append(f"region Middle: {middle} = Country except West, East")
        halves = ((0, self.rows // 2), ((self.rows - 1) // 2, self.rows - 1))
        for name, (top, bottom) in zip(zones.split(), halves, strict=False):
            regions.append(f"zone {name} = {self.space(0, top)}..{self.space(self.columns - 1, bottom)}")
        remark = "# Regions are named parts of the map."
        if home:
            remark += " The rules ask for their terrain, too."
        if zones:
            remark += " So are zones, which may overlap."
        return "\n".join([*drawn, "", remark, *regions, "}"])

    def _column(self, column: int) -> str:
        names = [self.space(column, row) for row in range(self.rows)]
        return ",\n  ".join(", ".join(names[start : start + 10]) for start in range(0, len(names), 10))

    def _hexes(self, ground: str, cover: str) -> list[str]:
        rows = [
            " ".join("*" if self.has_cover(column, row) else "." for column in range(self.columns))
            for row in range(self.rows)
        ]
        comment = "# Each character is a hex, and the top left one is A1. Redraw it as you like: _ leaves a hole."
        return [comment, "board Country hex flat {", f"legend {{ . {ground} * {cover} }}", "", "map {", *rows, "}"]

    def _boxes(self, ground: str, cover: str, link: str) -> list[str]:
        columns, rows = range(self.columns), range(self.rows)
        boxes = [
            f"box {self.space(column, row)}: {cover if self.has_cover(column, row) else ground} at {column}, {row}"
            for row in rows
            for column in columns
        ]
        roads = [[self.space(column, row) for column in columns] for row in rows]
        roads += [[self.space(column, row) for row in rows] for column in columns]
        links = [
            f"link {link or 'Road'}: " + " <-> ".join(road[start : start + 8])
            for road in roads
            for start in range(0, len(road) - 1, 7)
        ]
        comment = "# A box is a named space, drawn at a column and a row. Links join the boxes."
        passage = [] if link else ['passage Road colour "#8a6d3b"', ""]
        return [*passage, comment, "board Country boxes {", *boxes, "", *links]
