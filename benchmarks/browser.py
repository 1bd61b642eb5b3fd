"""What the browser table costs on a map of 7,000 hexes, as a ratio to one of 330.

Each figure is the processor time of all Chromium's processes, the server and this script. It needs chromium on PATH.
"""

import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from playwright.sync_api import sync_playwright
from targets import Figure, report

from scnc.compiler import compile_text
from scnc.runtime import Game
from scnc.runtime.engine.geometry import column_letters

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support.web import CHROMIUM, Screen, serving

ROUNDS = 6
TARGET = 3  # The map is 21 times as large, so redrawing the whole of it would show at once.


def scenario(columns, rows):
    """A third of the hexes are wooded or wet, and a scout stands in the middle."""
    cells = "\n".join(" ".join("....T~"[(x * x + 3 * y + x * y) % 6] for x in range(columns)) for y in range(rows))
    middle = [f"{column_letters(columns // 2)}{rows // 2 + down}" for down in (0, 1)]
    return middle, compile_text(f"""scn 1
scenario "Steppe"
players Red
terrain Grass, Wood, Lake
board Land hex flat {{
legend {{ . Grass   T Wood   ~ Lake }}
map {{
{cells}
}}
}}
piece Unit {{
| kind  |
| Scout |
}}
place Scout for Red at {middle[0]}
movement riding(unit: Unit) {{ allowance = 4 }}
action ride(unit: Unit, space by riding(unit)) "Ride" {{ move unit along route }}
play {{ allow Red to ride; end Home }}
ending Home "The ride is over": draw
""")


def measure(browser, columns, rows):
    session = browser.new_browser_cdp_session()

    def spent():
        processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
        return time.process_time() + sum(process["cpuTime"] for process in processes)

    def move(screen, turn):
        screen.pick("Scout1")
        with screen.acting():
            screen.click_space(middle[1 - turn % 2])

    def pan(screen, turn):
        screen.page.mouse.move(500, 400)
        screen.page.mouse.down()
        screen.page.mouse.move(500 + (-200 if turn % 2 else 200), 400, steps=10)
        screen.page.mouse.up()

    def zoom(screen, turn):
        screen.page.mouse.wheel(0, 200 if turn % 2 else -200)

    middle, program = scenario(columns, rows)
    with tempfile.TemporaryDirectory() as folder, serving(Game(program), Path(folder)) as server:
        started = spent()
        with closing(Screen(browser, server)) as screen:
            screen.page.wait_for_timeout(2000)
            costs = {"open the page": spent() - started}
            for name, work in (("select and move", move), ("drag the map", pan), ("zoom a step", zoom)):
                started = spent()
                for turn in range(ROUNDS):
                    work(screen, turn)
                    screen.page.wait_for_timeout(600)
                costs[name] = (spent() - started) / ROUNDS
            return costs


def large_map():
    with sync_playwright() as playwright:
        small, large = (
            measure(playwright.chromium.launch(executable_path=CHROMIUM), *size) for size in ((22, 15), (100, 70))
        )
    for name in small:
        ratio = large[name] / small[name]
        measured = f"{ratio:.1f} times ({small[name]:.2f} s, {large[name]:.2f} s)"
        yield Figure(f"On 7,000 hexes, {name}", measured, str(TARGET), ratio <= TARGET)


if __name__ == "__main__":
    report(large_map)
