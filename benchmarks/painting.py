"""What a stroke on the map costs in the studio, on 2,000 hexes and on 7,000.

python benchmarks/painting.py [strokes] [in_chromium]

The scenario is the starter for `--kind hexes`, with heights, a river, a road, a ragged region, a zone and a second
board painted on it.
"""

import asyncio
import itertools
import json
import statistics
import sys
import tempfile
from pathlib import Path

from calibration import large_searches, ratio, seconds_each
from targets import Figure, report

from scnc.frontends.authoring.starter.boards import Plan
from scnc.frontends.authoring.starter.scenario import starter
from scnc.frontends.studio.service import Service
from scnc.runtime.engine.geometry import column_letters

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support.studio import Window, browsing, edited, served
from support.web import CHROMIUM

USUAL, LARGE = (50, 40), (100, 70)
TARGET = 2000  # C
GROWTH = 3.5  # As many times the hexes may cost as many times as much.
FRAME = 160  # C, which is a sixtieth of a second where C is 100 µs.
ROUNDS = 5
STROKES = ("terrain", "height", "region", "zone", "hexside", "road", "mark", "box", "link", "place", "piece")


def label(column, row):
    return f"{column_letters(column)}{row + 1}"


def spot(column, row):
    return {"board": "Country", "space": label(column, row)}


class Designer:
    """Makes the calls that the page makes, by way of JSON, and keeps the text."""

    def __init__(self, folder, columns, rows):
        self.service, self.turns = Service(folder), itertools.count()
        self.text = starter(folder / "map.scn", Plan(False, columns, rows), kind="hexes")
        self.stroke("Heights", height=1, spaces=[label(x, y) for x in range(5, 15) for y in range(5, 12)])
        self.stroke("Sides", feature="River", sides=[[label(20, y), label(21, y)] for y in range(rows)])
        self.stroke("Road", feature="Road", sides=[[label(x, 20), label(x + 1, 20)] for x in range(columns - 1)])
        self.stroke("NewArea", role="region", words="Downs", spaces=[label(5 + x, 25 + x % 7) for x in range(30)])
        self.stroke("NewArea", role="zone", words="Landing", spaces=[label(9, y) for y in range(5)])
        self.stroke("NewFeature", role="mark", words="Well", colour="#35679b")
        self.stroke("NewFeature", role="passage", words="Tunnel", colour="#4c4c55")
        self.stroke("NewBoard", words="Rear", shape="boxes")
        self.call("paint.map", in_full=True)

    def call(self, name, **fields):
        request = json.dumps({"scenario": "map.scn", "texts": {"map.scn": self.text}} | fields)
        return json.loads(asyncio.run(self.service.answer(name, request)))["answer"]

    def stroke(self, sort, **stroke):
        answer = self.call("paint.stroke", sort=sort, stroke={"board": "Country"} | stroke)
        assert answer.get("edits"), answer
        self.text = edited(self.text, answer["edits"])

    def terrain(self, turn):
        self.stroke("Terrain", terrain="Hills", spaces=[label(30 + x, turn) for x in range(7)])

    def height(self, turn):
        self.stroke("Heights", height=2, spaces=[label(30 + x, turn) for x in range(7)])

    def region(self, turn):
        self.stroke("Area", name="Downs", spaces=[label(2 + turn, 35)])

    def zone(self, turn):
        self.stroke("Area", name="Landing", spaces=[label(10 + x, turn) for x in range(7)])

    def hexside(self, turn):
        self.stroke("Sides", feature="River", sides=[[label(40, turn), label(41, turn)]])

    def road(self, turn):
        self.stroke("Road", feature="Road", sides=[[label(25, turn), label(25, turn + 1)]])

    def mark(self, turn):
        self.stroke("Marks", mark="Well", spaces=[label(45, 2 * turn)])

    def box(self, turn):
        self.stroke("NewBox", board="Rear", words=f"Depot {column_letters(turn)}", at=[turn + 1, 0])

    def link(self, turn):
        self.stroke("Link", kind="Tunnel", start=spot(8, turn), end=spot(28, turn))

    def place(self, turn):
        self.stroke("Place", at=spot(14, 2 * turn), title="Ashby", rows=[{"table": "Objectives", "cells": []}])

    def piece(self, turn):
        self.stroke("Piece", kind="Infantry", owner="Red", at=spot(3, turn))

    def cost(self, paint, in_full=False):
        """Of writing a stroke, drawing the map again, and the editor's check. `in_full` draws the counters too."""

        def work():
            paint(self, next(self.turns))
            self.call("paint.map", in_full=in_full)
            assert self.call("language.check", file="map.scn")["sound"]
            return 1

        return ratio(work, rounds=ROUNDS)


def strokes():
    def cost(paint, size=USUAL, in_full=False):
        with tempfile.TemporaryDirectory() as folder:
            return Designer(Path(folder), *size).cost(paint, in_full)

    costs = {name: cost(getattr(Designer, name)) for name in STROKES}
    for name, usual in costs.items():
        yield Figure(f"A {name}, on 2,000 hexes", f"{usual:,.0f} C", f"{TARGET:,} C", usual <= TARGET)
    yield Figure("A place, with its title and the counters drawn", f"{cost(Designer.place, in_full=True):,.0f} C")
    large = cost(Designer.terrain, LARGE)
    growth = large / costs["terrain"]
    yield Figure("A terrain, on 7,000", f"{large:,.0f} C, {growth:.1f} times", f"{GROWTH} times", growth <= GROWTH)


def page_costs(browser, text):
    """Seconds of the page's own thread: to show one move of a brush, and to take in the edit and the new map."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "map.scn").write_text(text)
        with served(folder) as server, browsing(browser) as context, Window(context, server.link("map.scn")) as window:
            page, session = window.page, context.new_cdp_session(window.page)
            session.send("Performance.enable", {"timeDomain": "threadTicks"})

            def spent():
                metrics = session.send("Performance.getMetrics")["metrics"]
                return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

            page.wait_for_selector('#panel-map[aria-busy="false"]')
            window.press("Terrain")
            stage, moves, answers = page.locator(".paint-stage").bounding_box(), [], []
            for turn in range(ROUNDS):
                x, y = stage["x"] + stage["width"] / 3, stage["y"] + stage["height"] * (0.4 + turn / 25)
                page.mouse.move(x, y)
                page.mouse.down()
                started = spent()
                page.mouse.move(x + 150, y, steps=10)
                page.wait_for_selector(".paint-cursor .paint-tile")
                moves.append((spent() - started) / 10)
                started = spent()
                page.mouse.up()
                page.wait_for_selector('#panel-map[aria-busy="false"]')
                answers.append(spent() - started)
            return statistics.median(moves), statistics.median(answers)


def in_chromium():
    from playwright.sync_api import sync_playwright

    with tempfile.TemporaryDirectory() as folder:
        texts = {hexes: Designer(Path(folder), *size).text for hexes, size in (("2,000", USUAL), ("7,000", LARGE))}
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM) as browser:
        costs = {hexes: page_costs(browser, text) for hexes, text in texts.items()}
    yardstick = min(seconds_each(large_searches) for _ in range(ROUNDS))
    for hexes, (move, answer) in costs.items():
        yield Figure(
            f"A move of the brush on {hexes} hexes",
            f"{move / yardstick:,.0f} C",
            f"{FRAME} C",
            move / yardstick <= FRAME,
        )
        yield Figure("The page takes in the answer", f"{answer / yardstick:,.0f} C")


if __name__ == "__main__":
    report(strokes, in_chromium)
