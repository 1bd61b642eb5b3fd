"""How soon an exported page can be played, and whether it goes on answering while a bot thinks. It needs chromium.

A start is measured in the processor time of all Chromium's processes, and a wait by the clock.
"""

import statistics
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from browser import processor_clock
from targets import Figure, report

from scnc.frontends.browser import page, python
from scnc.frontends.browser.packages import Store
from scnc.frontends.playing.web.exported.opening import Opening
from scnc.frontends.playing.web.exported.packing import export

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support import shipped
from support.browsers import Chromium, chromium_browser

ROUNDS = 3
START_TARGET = 2
WAIT_TARGET = 0.2  # Of a thought. A page that froze would wait for the whole of one.
LONG_THOUGHT = 4  # Seconds. Most of a bot's actions only carry out a plan, so it is watched until it makes one.

BARE_PAGE = '<meta charset="utf-8"><script type="module" src="bare.js"></script><body></body>'
BARE_SCRIPT = b"""import { startPython } from "./browser/python.js";
startPython("sys", { onProgress: (_, words) => words === "Starting scnc" && document.body.append("started") });"""

# A thought lasts from one action to the next. The first is not counted, since it waits for the second Python to start.
WATCHING = """
    const { call } = await import("api.js");
    const gaps = (times) => times.slice(1).map((time, index) => time - times[index]);
    const [frames, actions, waits] = [[], [], []];
    const frame = () => requestAnimationFrame(() => frames.push(performance.now()) && frame());
    let { stamp } = await call("state");
    frame();
    while (Math.max(...gaps(actions)) < 1000 * given[0]) {
      const asked = performance.now();
      const state = await call("state");
      waits.push(performance.now() - asked);
      if (state.stamp !== stamp) actions.push(performance.now());
      if (state.view.outcome) break;
      stamp = state.stamp;
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    return [gaps(actions), gaps(frames), waits].map((times) => Math.max(...times) / 1000);
"""


def bare_pyodide():
    """A page that starts Pyodide just as it is published, from the same packing."""
    packed = python.interpreter(Store(), python.archive([]))
    files = packed.files | {"python/sitecustomize.py": b""}
    return page.pack(BARE_PAGE, packed.site | {"bare.js": BARE_SCRIPT}, files=files)


def exported(scenario, **settings):
    return export(Opening(program=shipped(scenario), name="save.json", seed=1, **settings), Store())


def written(folder, html):
    path = Path(folder, "page.html")
    path.write_text(html, "utf-8")
    return path


def cost_of_starting(path, selector):
    with chromium_browser() as browser, closing(Chromium(browser)) as window:
        spent = processor_clock(browser)
        started = spent()
        window.open(path)
        window.page.wait_for_selector(selector, state="attached")
        return spent() - started


def start():
    pages = {name: exported(name) for name in ("two_towers", "colossus", "ran")}
    bare, costs = bare_pyodide(), {name: [] for name in ["pyodide", *pages]}
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(ROUNDS):
            costs["pyodide"].append(cost_of_starting(written(folder, bare), "text=started"))
            for name, html in pages.items():
                costs[name].append(cost_of_starting(written(folder, html), "#orders h2"))
    own = statistics.median(costs["pyodide"])
    for name, html in pages.items():
        cost = statistics.median(costs[name])
        measured = f"{cost / own:.2f} times Pyodide ({own:.1f} s, {cost:.1f} s)"
        yield Figure(f"First decision, {name}", measured, str(START_TARGET), cost / own <= START_TARGET)
        yield Figure(f"The page, {name}", f"{len(html) / 1e6:.1f} MB", "12 MB", len(html) <= 12e6)


def thinking():
    html = exported("river_crossing", bots=dict.fromkeys(shipped("river_crossing").players, "search:3000"))
    with tempfile.TemporaryDirectory() as folder, chromium_browser() as browser, closing(Chromium(browser)) as window:
        window.open(written(folder, html))
        window.ready()
        thought, *waits = window.run(WATCHING, LONG_THOUGHT)
    for what, wait in zip(("a frame", "an answer"), waits, strict=True):
        measured = f"{wait / thought:.2f} of a thought ({wait:.2f} s, {thought:.1f} s)"
        yield Figure(f"Longest wait for {what}", measured, str(WAIT_TARGET), wait / thought <= WAIT_TARGET)


if __name__ == "__main__":
    report(start, thinking)
