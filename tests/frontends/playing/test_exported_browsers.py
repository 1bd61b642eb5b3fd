"""An exported page in real browsers, opened from the disk. Python is slow to start, so each test is one long visit."""

import json

import pytest

from scnc.runtime import Game
from support import scnc
from support.browsers import CHROMIUM, FIREFOX, chromium, firefox
from support.exported import HOSTILE, RACE, write_race

pytestmark = pytest.mark.slow
STEP, DONE = '#orders [data-action="step"]', '#orders [data-action="done"]'
LIBRARY = """
    const { Library } = await import("exported/library.js");
    const { packedFile } = await import("browser/files.js");
    const page = JSON.parse(new TextDecoder().decode(await packedFile("facts.json")));
"""
ANOTHER_TAB = """
    const library = new Library(page, { onRefusal() {}, onFork() {} });
    const { sitting } = JSON.parse(await library.lend(given[0]));
    library.keep({ sitting, record: { ...given[0], save: given[1], album: null } });
    await library.settled();
"""


def export(folder, text=RACE):
    result = scnc("export", write_race(folder, text), "-o", folder / "race.html", "--bot", "Blue", "--seed", 7)
    assert result.exit_code == 0, result.output
    return folder / "race.html"


def records(window):
    """What the browser has stored, the newest first."""
    found = window.run("""
        const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
        const database = await result(indexedDB.open("scnc games"));
        return JSON.stringify(await result(database.transaction("games").objectStore("games").getAll()));""")
    return sorted(json.loads(found), key=lambda record: -record["when"])


def kept(window):
    return [[str(action) for _, action in Game.restore(record["save"]).history] for record in records(window)]


def press(window, selector):
    window.run("document.querySelector('#orders h2').dataset.old = true")
    window.click(selector)
    window.sees("#orders:has(h2:not([data-old]))", "Red's turn")


def load(window, path, content):
    path.write_text(content)
    window.run("document.getElementById('toast').textContent = ''")
    window.upload("#file", path)


def play_reload_and_go_on_in_the_terminal(window, folder):
    page = export(folder)
    assert page.stat().st_size < 12_000_000
    window.open(page)
    window.sees("#cover", "holds every secret")
    window.ready()
    window.sees("#troubles", "This file holds every secret")
    assert HOSTILE in window.text("#title") and HOSTILE in window.text(STEP)

    press(window, STEP)
    press(window, STEP)
    press(window, "#undo")
    press(window, DONE)
    window.sees("#log", "dash")
    assert window.run("return document.querySelector('#pictures image').href.baseVal").startswith("data:image/png")

    window.reload()
    window.ready()
    window.sees("#log", "dash")
    assert kept(window) == [["step", "done", "dash"]]
    assert window.run("return document.querySelectorAll('#intruder').length") == 0

    elsewhere = folder / "elsewhere"
    elsewhere.mkdir()
    save = window.download("#save", elsewhere)
    assert save.name == "race.save.json"
    here = Game.restore(save.read_bytes())
    assert here.program.pictures
    twin = here.restarted()
    for seat, action in here.history:
        twin.apply(seat, action)
    assert (twin.seed, twin.save()) == (7, here.save())

    whole = save.read_text()
    for damaged in (whole[:500], "[" * 100_000, whole.replace('"state":', f'"state":{"[" * 690}{"]" * 690},"x":')):
        load(window, folder / "damaged.json", damaged)
        window.sees("#toast", "That file cannot be loaded")

    played = scnc("play", save, "--bot", "Blue", input="step\nstep\nstep\nquit\n")
    assert played.exit_code == 0, played.output
    load(window, folder / "later.json", save.read_text())
    window.sees("#toast", "A saved game was loaded")
    assert kept(window) == [["step", "done", "dash", "step", "step", "step"]]
    assert "pictures" not in window.text("#troubles")


@pytest.mark.skipif(FIREFOX is None, reason="there is no firefox on PATH")
def test_in_firefox(tmp_path):
    pytest.importorskip("marionette_driver")
    with firefox(tmp_path) as window:
        play_reload_and_go_on_in_the_terminal(window, tmp_path)


@pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on PATH")
def test_in_chromium(tmp_path):
    pytest.importorskip("playwright")
    with chromium() as window:
        play_reload_and_go_on_in_the_terminal(window, tmp_path)
        read_the_rules_and_the_licences(window)
        replay_and_pass_the_screen(window)
        share_a_game_with_another_tab(window)
        be_refused_storage(window)
        export_again_with_other_rules(window, tmp_path)


def replay_and_pass_the_screen(window):
    window.click("#earlier")
    window.sees("#orders", "Back to the game")
    window.click("#now")
    for blue, words in (("", "Pass the screen"), ("random", "Red's turn")):
        window.click("#seats")
        window.page.select_option('[aria-label="Who plays Blue"]', blue)
        window.sees("#orders", words)
        window.click("#dialog .foot button")
    assert records(window)[0]["bots"] == {"Blue": "random"}


def read_the_rules_and_the_licences(window):
    window.click("#open-rulebook")
    window.sees("#rulebook article", "Sequence of play")
    assert HOSTILE in window.text("#rulebook article") and not window.page.locator("#intruder").count()
    window.page.keyboard.press("Escape")
    window.click("#about-page")
    assert all(name in window.text("#dialog summary") for name in ("pyodide", "geos-wasm", "attrs", "wcwidth"))
    assert "Mozilla Public License" in window.text("#dialog details")
    window.click("#dialog .foot button")


def play_in_another_tab(window, action):
    record = records(window)[0]
    game = Game.restore(record["save"])
    game.apply("Red", action)
    window.run(LIBRARY + ANOTHER_TAB, record, game.save())


def share_a_game_with_another_tab(window):
    [before] = kept(window)
    play_in_another_tab(window, "step")
    window.run("dispatchEvent(new Event('focus'))")
    window.sees("#toast", "The game has gone on in another tab")
    play_in_another_tab(window, "done")
    press(window, STEP)
    window.sees("#troubles", "Another tab has played on")
    assert kept(window) == [[*before, "step", "step"], [*before, "step", "done"]]


def be_refused_storage(window):
    before = kept(window)[0]
    window.run("""window.put = IDBObjectStore.prototype.put;
        IDBObjectStore.prototype.put = () => { throw new DOMException("Full", "QuotaExceededError"); };""")
    press(window, STEP)
    window.sees("#troubles", "This browser will not store the game")
    assert kept(window)[0] == before
    window.run("IDBObjectStore.prototype.put = window.put")
    press(window, STEP)
    assert kept(window)[0] == [*before, "step", "step"]
    window.page.get_by_text("will not store").wait_for(state="detached")


def export_again_with_other_rules(window, folder):
    before = kept(window)
    renamed = """const library = new Library({ ...page, title: "Another", edition: "another" }, {});
        return [(await library.all()).length, await library.latest()];"""
    assert window.run(LIBRARY + renamed) == [len(before), None]

    export(folder, RACE.replace('"Step ', '"Leap ').replace('picture "field.png"', "# "))
    window.reload()
    window.ready()
    window.sees("#troubles", "begun with other rules")
    assert "Step" in window.text(STEP) and "pictures" not in window.text("#troubles")

    window.click("#new")
    window.click("#dialog .primary")
    window.sees(STEP, "Leap")
    assert kept(window) == [[], *before]
    window.click("#load")
    window.click("#dialog li:first-child button:has-text('Open')")
    window.sees(STEP, "Step")
    assert json.loads(window.download("#save", folder).read_text())["program"]["picture_data"]
