"""What the browser table costs on a large map and in a long game, as ratios to a small map and a short game.

Each figure is the processor time of the server, this script and any Chromium processes. It needs chromium on PATH.
"""

import random
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

import httpx
from playwright.sync_api import sync_playwright
from targets import Figure, report

from scnc.compiler import compile_text
from scnc.frontends.playing.sitting.saving import SaveFile
from scnc.frontends.playing.sitting.seating import HOST
from scnc.runtime import Game
from scnc.runtime.engine.geometry import column_letters

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support.web import CHROMIUM, Client, Screen, serving

ROUNDS = 6
TARGET = 3  # The map is 21 times as large, so redrawing the whole of it would show at once.
SHORT, LONG = 100, 10_000  # Actions.
LONG_ROUNDS = 48
FLAT = 1.5
WHOLE_FILE = 5  # A save holds the whole past, so all of its bytes are written each time.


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


def processor_clock(browser):
    session = browser.new_browser_cdp_session()

    def spent():
        processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
        return time.process_time() + sum(process["cpuTime"] for process in processes)

    return spent


def measure(browser, columns, rows):
    spent = processor_clock(browser)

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


class Ride:
    """A game in which the scout has ridden to and fro so many times, at a table that has resumed it."""

    def __init__(self, stack, actions):
        self.ends, program = scenario(22, 15)
        self.game, self.actions = Game(program), 0
        while self.actions < actions:
            self.game.apply("Red", self.next_action())
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.saves = stack.enter_context(SaveFile(self.game, folder / "steppe.scn", folder / "terminal.json"))
        self.server = stack.enter_context(serving(self.game, folder))
        self.client = Client(self.server.link(HOST), "Red", stack.enter_context(httpx.Client(trust_env=False)))
        self.state = self.client.state()
        self.events = len(self.state["log"]["events"])
        self.chance = random.Random(1)
        started = time.process_time()
        self.client.post("position", at=self.events).raise_for_status()
        self.preparing = time.process_time() - started

    def next_action(self):
        self.actions += 1
        return f"ride Scout1 {self.ends[self.actions % 2]}"

    def change(self, call, **fields):
        answer = self.client.post(call, stamp=self.state["stamp"], log=self.state["log"]["mark"], **fields)
        self.state = answer.raise_for_status().json()

    def act(self):
        self.change("act", action=self.next_action())

    def undo(self):
        self.actions -= 1
        self.change("undo")

    def slide(self):
        self.client.post("position", at=self.chance.randrange(self.events)).raise_for_status()

    def save(self):
        self.saves.keep()

    def click(self):
        self.screen.pick("Scout1")
        with self.screen.acting():
            self.screen.click_space(self.next_action().split()[-1])

    def step_back(self):
        with self.screen.acting():
            self.screen.page.keyboard.press("ArrowLeft")


def compared(what, work, rides, target, clock=time.process_time, rounds=LONG_ROUNDS, average=statistics.median):
    """The short game and the long one take turns, so that a busy machine slows both alike."""
    costs = {ride: [] for ride in rides}
    for _ in range(rounds):
        for ride in rides:
            started = clock()
            work(ride)
            costs[ride].append(clock() - started)
    short, long = (1000 * average(costs[ride]) for ride in rides)
    measured = f"{long / short:.1f} times ({short:.1f} ms, {long:.1f} ms)"
    return Figure(f"After {LONG:,} actions, {what}", measured, str(target), long / short <= target)


def long_game():
    with ExitStack() as stack:
        rides = [Ride(stack, actions) for actions in (SHORT, LONG)]
        yield Figure("Resuming, until the slider is ready", f"{rides[1].preparing:.1f} s, in the background")
        yield compared("answer one", Ride.act, rides, FLAT)
        yield compared("answer an undo", Ride.undo, rides, FLAT)
        yield compared("answer the slider", Ride.slide, rides, FLAT)
        yield compared("the terminal's save", Ride.save, rides, WHOLE_FILE)
        browser = stack.enter_context(sync_playwright()).chromium.launch(executable_path=CHROMIUM)
        for ride in rides:
            ride.screen = stack.enter_context(closing(Screen(browser, ride.server)))
            ride.screen.page.wait_for_timeout(2000)
        # Chromium counts its time in coarse ticks, which only a mean evens out.
        in_the_page = {"clock": processor_clock(browser), "rounds": 2, "average": statistics.mean}
        yield compared("move in the page", Ride.click, rides, FLAT, **in_the_page)
        for ride in rides:
            ride.screen.page.focus("#slider")
        yield compared("slide in the page", Ride.step_back, rides, FLAT, **in_the_page)


if __name__ == "__main__":
    report(large_map, long_game)
