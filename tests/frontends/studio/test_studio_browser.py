"""Both forms of the studio in Chromium, by mouse and by keyboard."""

import io
import re
import subprocess
import sys
import zipfile
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import url2pathname

import pytest

from support import ROOT
from support.browsers import until
from support.studio import FORD, Window, browsing, served

sync_api = pytest.importorskip("playwright.sync_api")
pytestmark = pytest.mark.slow

TESTS = 'scn 1\n\ntest "A step" { expect cost(A2) == 1 }\n'


@pytest.fixture
def context(browser):
    """A small laptop's screen."""
    with browsing(browser, (1100, 660)) as context:
        yield context


@pytest.fixture
def ford(tmp_path):
    (tmp_path / "ford.scn").write_text(FORD)
    return tmp_path / "ford.scn"


@contextmanager
def command(folder, *arguments):
    """`scnc studio` in a process of its own, which is killed at the end with no warning."""
    line = [sys.executable, "-m", "scnc.cli", "studio", "--no-open", *arguments]
    with subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http\S+", process.stdout.readline() + process.stdout.readline())[0]
        finally:
            process.kill()


def tab_to(window, words):
    for _ in range(60):
        if words in window.page.evaluate(
            "document.activeElement.matches('button') && document.activeElement.innerText || ''"
        ):
            return
        window.page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {words}")


def conflict(window, second):
    window.hold_back_saving()
    window.type_at_the_end("# mine\n")
    second.type_at_the_end("# theirs\n")
    second.saved()
    window.page.evaluate("resumeSaving()")


def word(window, colour, text):
    return window.page.locator(f".cm-editor:not([inert]) .as-{colour}", has_text=re.compile(f"^{text}$"))


def test_by_mouse_from_the_gallery_to_a_game_on_the_shelf(context, tmp_path):
    with served(tmp_path) as server, Window(context, server.link()) as window:
        page = window.page
        page.evaluate("void (studio.backend.callAside = () => new Promise(() => {}))")  # The slow analyses can wait.
        page.mouse.move(500, 400)
        page.mouse.wheel(0, 3000)
        window.wait_for("document.querySelector('[data-name=winter_road]').getBoundingClientRect().top < innerHeight")
        page.click('[data-name="hexes"]')
        page.fill('[name="title"]', "<b>Dawn</b>")
        window.press("Start")
        window.holds('scenario "<b>Dawn</b>"')

        window.show_panel("Rules")
        page.get_by_role("searchbox", name="Search the rules").fill("shaken")
        window.press("Add Morale")
        window.holds("\nuse morale\n")
        page.uncheck('[name="shaken_may_move"]')
        window.holds("\nuse morale with shaken_may_move = no\n")
        window.press("Edit")
        page.get_by_role("menuitem", name="Undo").click()
        window.wait_for("document.querySelector('[name=shaken_may_move]').checked")
        window.press("Take out Morale")
        until(lambda: "morale" not in window.text())

        page.get_by_role("searchbox", name="Search the rules").fill("artillery")
        window.press("Add Bombardment")
        window.press("Give the pieces a column for range")
        window.holds("show attack, movement, range\n")
        window.wait_for("!document.querySelector('[data-name=bombardment] .needs button')")
        window.press("Take out Bombardment")
        window.sees("#toast", "still speaks of those rules")
        window.press("Add Bombardment")

        page.get_by_role("searchbox", name="Search the rules").fill("supply")
        window.sees(".rule-sets article:visible >> nth=0", "At the start of your turn, trace")
        page.get_by_role("searchbox", name="Search the rules").fill("river")
        page.click('[data-name="terrain"] >> text=Write a special rule')
        window.press("Forbid may_cross")
        page.fill('[name="words"]', "No tank enters a wood")
        page.fill('[name="condition"]', "unit is Big tank")
        window.press("Write it")
        window.sees("dialog[open] .objection", "one word")
        assert "forbid may_cross" not in window.text()
        page.fill('[name="condition"]', "unit is Tank and to has Woods")
        window.press("Write it")
        window.holds('forbid may_cross "No tank enters a wood"\n  if unit is Tank and to has Woods\n')
        page.wait_for_selector("dialog", state="detached")

        window.type_at_the_end('modify shift by 1 "<i>Up</i>" if target has Wods')
        page.click("#problems .fix")
        window.holds("target has Woods")
        window.sees("#verdict", "No mistakes so far")
        word(window, "function", "shift").last.hover()
        window.sees(".cm-tooltip-hover", "<i>Up</i>")
        word(window, "function", "shift").last.click(modifiers=["Control"])
        window.sees("[aria-current]", "odds_combat.scn read-only")
        page.keyboard.type("spoilt")
        assert "spoilt" not in window.text()
        window.press("Close odds_combat.scn")

        window.press("Files")
        window.press("Rename b_dawn_b.scn")
        page.fill('[name="stem"]', "dawn")
        window.press("Rename")
        window.press("Put aside dawn.scn")
        page.click("dialog summary")
        assert not list(tmp_path.glob("*.scn"))
        window.press("Bring back dawn.scn")
        window.sees("[aria-current]", "dawn.scn")
        assert (tmp_path / "dawn.scn").read_text().endswith("target has Woods")

        page.evaluate("new studio.memory.constructor('Kursk draft 2').set('draft 1 a.scn', {})")
        assert page.evaluate("new studio.memory.constructor('Kursk').keys()") == []


def test_by_keyboard_through_the_tutorial(context, tmp_path):
    with served(tmp_path) as server, Window(context, server.link()) as window:
        page, keyboard = window.page, window.page.keyboard
        tab_to(window, "Take the tutorial")
        keyboard.press("Enter")
        window.sees(".example .done", "In mill.scn")
        assert "scnc render" not in page.inner_text("#panel-manual")
        keyboard.press("F6")
        while page.locator(".example button:not(.done)").count():
            tab_to(window, "Add to mill.scn")
            keyboard.press("Enter")
        assert window.checked() == "No mistakes found"
        window.saved()
        examples = re.findall("```scn\n(.*?)```", (ROOT / "docs" / "tutorial.md").read_text("utf-8"), re.DOTALL)
        assert (tmp_path / "mill.scn").read_text() == "\n".join(examples)

        page.get_by_role("searchbox", name="Search the manual").focus()
        keyboard.type("Nothing is lost (")
        window.sees(".found button >> nth=0", "The studio › Nothing is lost")
        keyboard.press("Enter")
        window.sees("#panel-manual article:visible", "There is no need to save")
        window.press("Cookbook")
        page.locator(".example", has_text="use skirmish").first.get_by_role("button").press("Enter")
        until(lambda: (tmp_path / "skirmish.scn").exists())


def test_by_keyboard_in_several_files(context, ford):
    ford.with_name("ford.test.scn").write_text(TESTS)
    with served(ford.parent) as server, Window(context, server.link("ford.scn")) as window:
        page, keyboard = window.page, window.page.keyboard
        window.type_at_the_end("setup {\nplace Sco")
        window.sees(".cm-tooltip-autocomplete", "Scout")
        until(lambda: keyboard.press("ArrowDown") or page.locator("li[aria-selected]").count())
        keyboard.press("Tab")
        keyboard.type(" for Rde at A2\n}")
        window.holds("setup {\n  place Scout for Rde at A2\n}")
        assert window.checked() == "1 mistake"
        keyboard.press("F8")
        keyboard.press("Control+.")
        window.holds("for Red at A2")

        keyboard.press("Control+f")
        keyboard.type("cost by\n")
        keyboard.press("Escape")
        keyboard.press("ArrowLeft")
        keyboard.press("F1")
        window.sees(".cm-tooltip-hover", "A step costs 1")
        keyboard.press("Shift+F12")
        window.sees("dialog", "cost is in 4 places")
        keyboard.press("Escape")
        keyboard.press("F2")
        page.wait_for_selector("dialog input")
        keyboard.type("toll\n")
        window.holds("toll(A2)", "ford.test.scn")
        keyboard.press("Control+z")
        assert window.text("ford.test.scn") == TESTS and "toll" not in window.text()
        keyboard.press("F6")
        keyboard.press("Control+y")  # Outside the editor too.
        window.saved()
        assert "modify toll" in ford.read_text() and "toll(A2)" in ford.with_name("ford.test.scn").read_text()


def test_nothing_is_lost_to_a_reload_another_editor_or_another_tab(context, ford):
    with served(ford.parent) as server, Window(context, server.link("ford.scn")) as window:
        window.hold_back_saving()
        window.type_at_the_end("# one\n")
        window.reload()
        assert window.text() == ford.read_text() == FORD + "# one\n"

        ford.write_text(FORD + "# one\n# two\n")
        window.holds("# two")
        assert window.page.inner_text("#notices") == ""

        # The other editor never saw the third line.
        window.type_at_the_end("# three\n")
        window.saved()
        ford.write_text(FORD + "# one\n# two\n# four\n")
        window.press("Open mine as a copy")
        window.holds("# three", "ford_2.scn")
        assert window.text("ford.scn").endswith("# two\n# four\n")
        window.press("Close ford_2.scn")
        window.sees("[aria-current]", "ford.scn")

        with Window(context, server.link()) as second:
            second.type_at_the_end("# five\n")
            window.holds("# five")
            conflict(window, second)
        window.sees("#notices", "Both versions are kept")
        assert ford.read_text().endswith("# five\n# theirs\n")
        assert ford.with_name("ford_my_version.scn").read_text().endswith("# five\n# mine\n")
        window.press("Go on with mine")
        window.sees("#toast", "Yours is now ford.scn")
        assert ford.read_text().endswith("# mine\n")
        assert ford.with_name("ford_other_version.scn").read_text().endswith("# theirs\n")

        ford.unlink()
        window.press("Save it again")
        until(ford.exists)


def test_nothing_is_lost_to_a_killed_server_or_a_crashed_tab(context, ford):
    with command(ford.parent, "ford.scn", "--port", "0") as link:
        kept, crashed = Window(context, link), Window(context, link)
    with crashed:
        crashed.type_at_the_end("# In a tab that crashed.\n")
        with crashed.page.expect_event("crash"), suppress(sync_api.Error):
            crashed.page.goto("chrome://crash")
    with kept:
        kept.type_at_the_end("# In a tab that was left open.\n")
        kept.sees("#notices", "The studio has been stopped")
        kept.sees("#kept", "Not saved yet")
        with served(ford.parent, None):
            kept.saved()
            assert ford.read_text() == FORD + "# In a tab that was left open.\n"
            assert kept.checked() == "No mistakes found"
            kept.reload()
            kept.sees("#notices", "Both versions are kept")
    assert ford.with_name("ford_my_version.scn").read_text() == FORD + "# In a tab that crashed.\n"


def test_the_exported_page_alone(context, exported_page):
    assert Path(url2pathname(exported_page.removeprefix("file://"))).stat().st_size <= 20_000_000
    requests = []
    context.on("request", lambda request: requests.append(request.url.partition(":")[0]))
    with Window(context, exported_page) as window:
        page = window.page
        window.sees("#gallery", "only in this browser")
        with page.expect_file_chooser() as chooser:
            window.press("Open a file or a project…")
        content = FORD.replace("has Wood", "has Wod").replace("\n", "\r\n").encode("utf-16")
        chooser.value.set_files({"name": "ford.scn", "mimeType": "text/plain", "buffer": content})
        page.click("#problems .fix")
        assert window.text() == FORD

        ending = 'ending Rout "Nothing leads to this": draw\n'
        window.type_at_the_end(ending)
        assert window.checked() == "1 warning"  # From the second Worker.
        window.press("Files")
        name, packed = window.downloaded(lambda: window.press("Download the project"))
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            assert (name, archive.namelist()) == ("ford.zip", ["ford.scn"])
            assert archive.read("ford.scn").decode() == FORD + ending
        page.keyboard.press("Escape")

        page.evaluate("void (studio.backend.store.take = () => Promise.reject(new Error('no room')))")
        add = "studio.call('files.add', {files: [{name: 'a.png', data: 'AAAA'}]}).catch(error => error.message)"
        assert [page.evaluate(add), page.evaluate(add)] == ["no room", "no room"]
        page.evaluate("delete studio.backend.store.take")
        page.evaluate(add)
        assert "a.png" in page.evaluate("studio.backend.store.stamps()")

        # From here on no Python is needed, and to start it again would only cost time.
        context.add_init_script("window.Worker = class { postMessage() {} }")
        window.hold_back_saving()
        window.type_at_the_end("# one\n")
        window.reload()
        assert window.text() == FORD + ending + "# one\n"
        with Window(context, exported_page) as second:
            conflict(window, second)
        window.press("Open mine")
        window.holds("# one\n# mine\n", "ford_my_version.scn")
        assert window.text("ford.scn").endswith("# one\n# theirs\n")
        assert any("last-good" in name for name in page.evaluate("Object.keys(studio.keeper.stamps)"))
        window.press("New game")
        page.click('[data-name="tutorial"]')
        page.get_by_role("button", name="Add to mill.scn").first.click()
        window.holds("board Valley", "mill.scn")
    assert set(requests) <= {"file", "data", "blob"}
