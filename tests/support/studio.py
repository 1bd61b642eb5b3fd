"""The studio in its three guises: called in this process, served on a port, and exported as one page."""

import asyncio
import json
from contextlib import contextmanager

from scnc.frontends.browser.packages import Store
from scnc.frontends.studio.calls import Refusal
from scnc.frontends.studio.service import Service
from support.browsers import PATIENCE, until
from support.web import running

FORD = """scn 1
scenario "The Ford"

players Red, Blue

terrain Meadow, Wood

board Valley hex flat {
  legend { . Meadow   T Wood }
  map {
    . . T .
    . T . .
    . . . .
  }
}

piece Unit {
  | kind  |
  | Scout |
}

setup {
  place Scout for Red at A1
  place Scout for Blue at D3
}

value cost(to: Space): number "A step costs 1" = 1
modify cost by +1 "Entering a wood" if to has Wood

movement marching(unit: Unit) {
  allowance = 2
  step_cost = cost(to)
}

action march(unit: Unit in Unit of actor, space by marching(unit)) "March" { move unit along route }

play {
  repeat 3 times {
    for player in players { allow player to choose one of march "Move a unit" }
  }
  end Dusk
}

ending Across "A red scout crosses" for unit in Unit of Red where unit.space == D1: Red wins
ending Dusk "Night falls": Blue wins
"""


class Caller:
    """Calls a service as the page would, by way of JSON. A refusal is raised."""

    def __init__(self, folder):
        self.service = Service(folder)

    def __call__(self, call, /, **fields):
        reply = json.loads(asyncio.run(self.service.answer(call, json.dumps(fields))))
        if "refusal" in reply:
            assert "a fault in scnc" not in reply["refusal"], reply["refusal"]
            raise Refusal(reply["refusal"])
        return reply["answer"]


def edited(text, edits):
    """What the editor makes of a call's edits, in a text with no character beyond U+FFFF."""
    lines = text.split("\n")

    def offset(position):
        return sum(len(line) + 1 for line in lines[: position["line"]]) + position["character"]

    for edit in sorted(edits, key=lambda edit: -offset(edit["start"])):
        text = text[: offset(edit["start"])] + edit["text"] + text[offset(edit["end"]) :]
    return text


def served(folder, port=0):
    """The server, in a thread. With None for a port, it takes the one that the folder had before."""
    from scnc.frontends.studio.server import StudioServer

    return running(StudioServer(folder, Store(), port))


def exported(folder):
    """The address of a freshly exported page."""
    from scnc.frontends.studio import exporting

    path = folder / "studio.html"
    path.write_text(exporting.exported(Store()), "utf-8")
    return path.as_uri()


class Window:
    """One tab, in a Playwright context. Closing it fails if the page has had any error."""

    def __init__(self, context, link):
        self.errors = []
        self.page = page = context.new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", lambda line: "Content Security" in line.text and self.errors.append(line.text))
        page.goto(link)
        self.wait_for("window.studio")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.page.close()
        assert not self.errors

    def wait_for(self, expression, argument=None):
        """Playwright's own waiting evaluates text in the page, which the page's policy forbids."""
        return until(lambda: self.page.evaluate(f"argument => Boolean({expression})", argument))

    def reload(self):
        self.page.reload()
        self.wait_for("window.studio")

    def text(self, name=None):
        """Of an open file, by default the one that is shown."""
        return self.page.evaluate("name => studio.text(name ?? studio.workspace.shown)", name)

    def holds(self, words, name=None):
        until(lambda: words in (self.text(name) or ""))

    def type_at_the_end(self, words):
        self.page.evaluate("studio.focusText()")
        self.page.keyboard.press("Control+End")
        self.page.keyboard.type(words)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def show_panel(self, title):
        self.page.get_by_role("tab", name=title).click()

    def sees(self, selector, words):
        self.page.locator(selector, has_text=words).first.wait_for()

    def checked(self):
        """The verdict on the text as it stands, once it is final."""
        self.page.wait_for_selector('#problems[aria-busy="false"]')
        return self.page.inner_text("#verdict")

    def saved(self):
        self.page.wait_for_selector('#kept[data-state="saved"]')

    def hold_back_saving(self):
        """As a slow disk would, until the page's `resumeSaving()` is called."""
        self.page.evaluate("void studio.keeper.inTurn(() => new Promise(go => window.resumeSaving = go))")

    def downloaded(self, action):
        """The name and the bytes of what `action` has the browser download."""
        with self.page.expect_download() as download:
            action()
        return download.value.suggested_filename, download.value.path().read_bytes()


@contextmanager
def browsing(browser, size=(1440, 860)):
    """A profile of its own, whose tabs share what the browser keeps."""
    with browser.new_context(viewport={"width": size[0], "height": size[1]}, reduced_motion="reduce") as context:
        yield context
