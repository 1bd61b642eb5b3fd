"""Compiles and draws each kind of area map. It imports only the product, so it also runs under Pyodide."""

import itertools
import tempfile
from pathlib import Path

from scnc.compiler import compile_file
from scnc.frontends.drawing.sheet import Drawing
from scnc.runtime import Game

ISLES = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 300">
  <rect id="Sea" width="400" height="300"/>
  <path id="Ash" d="M20 20H200V200H20Z M60 60H100V100H60Z"/>
  <path id="Birch" d="M200 20H300C340 80 340 140 300 200H200Z"/>
  <g id="Cove"><circle cx="110" cy="255" r="30"/><circle cx="200" cy="255" r="25"/></g>
  <rect id="Dale" x="170" y="80" width="60" height="50"/>
</svg>"""
TOWNS = {cell: f"Town{letter}" for cell, letter in zip(itertools.product(range(3), range(3)), "hcaebgdif", strict=True)}
WAYS = [
    f"link Way: {TOWNS[a]} <-> {TOWNS[b]}"
    for a, b in itertools.combinations(TOWNS, 2)
    if abs(complex(*a) - complex(*b)) == 1
]
BOARDS = {
    "from a grid": """
        legend { a Ash  b Birch  c Cove  ~ Sea }
        map {
          a a b b ~ c c
          a a a b ~ c c
        }
        box Ash: Wood; box Birch; box Cove
        link Way across borders
        link Ferry: Birch -> Cove""",
    "from an SVG": """
        outlines from "isles.svg"
        link Way across borders
        box Ash: Wood; box Birch; box Cove; box Dale
        link Ferry: Ash -> Cove
        link Ferry: Ash <-> Birch
        zone West = Ash, Cove""",
    "from links alone": "\n".join([*(f"box {name}" for name in sorted(TOWNS.values())), *WAYS]),
}


def drawn():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "isles.svg").write_text(ISLES, "utf-8")
        paths = {}
        for name, board in BOARDS.items():
            paths[name] = Path(folder, f"{name}.scn")
            heading = 'scn 1\nscenario "Land"\nplayers Red\nterrain Sea, Wood\npassage Way, Ferry\n'
            play = "action wait { }\nplay { allow Red to wait }\n"
            paths[name].write_text(f"{heading}board Land boxes {{\n{board}\n}}\n{play}", "utf-8")
        programs = {name: compile_file(path) for name, path in paths.items()}
    drawings = {name: Drawing(program.describe()) for name, program in programs.items()}
    assert all(any(plan.areas for plan in drawing.plans.values()) for drawing in drawings.values())
    return {name: drawings[name].map(view=Game(program, seed=1).view(None)) for name, program in programs.items()}


async def main(given):
    return drawn()
