"""Playing, testing, playtesting, printing, importing and exporting, in both forms of the studio in Chromium."""

import re

import pytest

from support.duel import DUEL
from support.studio import Window, browsing, served
from support.web import until

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.slow

TITLE = "<script>parent.broken = 1</script>"
TEXT = f"""{DUEL.replace("The Duel", TITLE).replace("add face to", "add face + openness(foe) to")}
forbid step "Nobody steps back" if space == A1
value openness(unit: Unit): number "A fencer is on guard" = 0
modify openness by +1 "Out in the middle" if unit.space == B1
"""
PATIENCE = 90_000


class Designer:
    def __init__(self, window):
        self.window, self.page = window, window.page
        self.table = self.page.frame_locator("#panel-play iframe")

    def go_to(self, panel):
        self.page.click(f"#tab-{panel}")

    def act(self, seat, action):
        """By the table's line for a typed action."""
        self.table.locator("#orders .who", has_text=seat).wait_for()
        self.table.locator("#orders input").fill(action)
        self.page.keyboard.press("Enter")

    def has_played(self, words):
        self.window.sees("#panel-play .advice", words)

    def replace(self, old, new):
        assert old in self.window.text()
        edit = {"file": "duel.scn", "text": self.window.text().replace(old, new)}
        self.page.evaluate("edit => studio.edit([edit])", edit)

    def is_at(self, words):
        """Waits for the editor's cursor to be on a line that has these words."""
        line = "(({ state }) => state.doc.lineAt(state.selection.main.head).text)(studio.workspace.view)"
        until(lambda: words in self.page.evaluate(line), 20)

    def finishes(self, panel):
        self.page.wait_for_selector(f'#panel-{panel}[aria-busy="false"]')
        return self.page.inner_text(f"#panel-{panel} .result")

    def reads_as_text(self, panel):
        frame = self.page.frame_locator(f"#panel-{panel} iframe")
        expect(frame.locator("h1").first).to_have_text(TITLE, timeout=PATIENCE)
        assert "scripts" not in self.page.get_attribute(f"#panel-{panel} iframe", "sandbox")
        return frame


def play_while_writing(designer):
    window, page = designer.window, designer.page
    designer.go_to("play")
    designer.act("Red", "step Fencer1 B1")
    designer.has_played("1 action")
    designer.table.locator("#orders .who", has_text="Blue").wait_for()
    designer.table.locator('#counters [data-piece="Fencer1"]').click()
    designer.table.locator("[data-line]:visible", has_text="Out in the middle").first.click()
    designer.is_at("Out in the middle")
    designer.table.get_by_role("button", name="Lunge").last.click()
    designer.has_played("2 actions")

    designer.act("Red", "step Fencer1 A1")
    refusal = designer.table.locator("#orders [data-line]", has_text="Nobody steps back")
    refusal.click()
    designer.is_at("Nobody steps back")
    page.keyboard.press("Control+Home")
    refusal.press("Enter")
    designer.is_at("Nobody steps back")

    designer.replace("space == A1", "space == B1")
    window.sees("#panel-play .caution", "Action 1 of 2")
    page.keyboard.press("Control+Home")
    page.click("#panel-play .caution button")
    designer.is_at("Nobody steps back")
    page.keyboard.press("Control+z")
    designer.has_played("2 actions")


def make_and_run_a_test(designer):
    window, page = designer.window, designer.page
    page.get_by_role("button", name="Make a test").press("Enter")
    designer.is_at("test ")
    page.keyboard.press("Control+z")
    assert window.text() == TEXT
    page.keyboard.press("Control+y")
    window.holds('refuse Red: step Fencer1 A1 because "Nobody steps back"')

    designer.go_to("testing")
    window.press("Run the tests")
    assert "1 test passed" in designer.finishes("testing")
    designer.replace("Fencer1 == B1", "Fencer1 == C1")
    page.get_by_role("searchbox", name="Only those named").press("Enter")
    window.sees("#panel-testing h2", "1 test failed")
    page.click("#panel-testing .placed")
    designer.is_at("expect Fencer1 == C1")


def print_the_kit(designer):
    window, page = designer.window, designer.page
    designer.go_to("printing")
    window.press("Make the kit")
    kit = designer.reads_as_text("printing")
    page.get_by_label("What to print").select_option("Counters and markers")
    expect(kit.locator("article:visible")).to_have_id("part-counters")
    page.evaluate(
        "document.querySelector('#panel-printing iframe').contentWindow.onbeforeprint = () => window.printed = true"
    )
    window.press("Print")
    window.wait_for("window.printed")
    name, content = window.downloaded(lambda: window.press("Download the kit"))
    assert name == "duel_kit.html" and b'id="part-rules"' in content


def import_units(designer):
    window, page = designer.window, designer.page
    before = window.text()
    designer.go_to("importing")
    with page.expect_file_chooser() as chooser:
        window.press("Choose a file…")
    chooser.value.set_files({"name": "army.csv", "mimeType": "text/csv", "buffer": b"Name;Reach\nPike man;2\n"})
    window.press("Add it to the scenario")
    window.holds("PikeMan")
    page.keyboard.press("Control+z")
    assert window.text() == before


def export(designer, folder):
    designer.go_to("exporting")
    designer.page.get_by_label("Who plays when it opens").select_option("Red")
    name, content = designer.window.downloaded(lambda: designer.window.press("Export the game"))
    (folder / name).write_bytes(content)
    return folder / name


def stop_a_playtest(designer):
    window, page = designer.window, designer.page
    designer.go_to("playtesting")
    page.get_by_label("games").fill("900000")
    page.keyboard.press("Enter")
    window.sees("#panel-playtesting h2", "so far")
    window.type_at_the_end("value oops: number = Wod")
    window.sees("#problems", "Wod")
    assert page.get_attribute("#panel-playtesting", "aria-busy") == "true"
    window.press("Stop")
    games = re.search(r"Stopped after (\d+) game", designer.finishes("playtesting"))[1]
    expect(designer.reads_as_text("playtesting").locator("p").first).to_contain_text(f"{int(games):,} game")


def play_on_after_a_reload(designer):
    """The text is broken by now."""
    designer.window.saved()
    designer.go_to("play")
    designer.window.reload()
    designer.window.sees("#panel-play .advice", "last good rules")
    expect(designer.table.locator("#log")).to_contain_text("B1", timeout=PATIENCE)
    designer.act("Red", "step Fencer1 C1")
    designer.table.locator("#orders .who", has_text="Blue").wait_for()
    designer.go_to("playtesting")
    designer.window.sees("#panel-playtesting .stale", "before the page was reloaded")
    designer.reads_as_text("playtesting")


def try_everything(window, folder):
    """Returns the exported game."""
    designer = Designer(window)
    play_while_writing(designer)
    make_and_run_a_test(designer)
    print_the_kit(designer)
    import_units(designer)
    game = export(designer, folder)
    stop_a_playtest(designer)
    assert window.page.evaluate("window.broken") is None
    return game


def test_served(context, tmp_path):
    (tmp_path / "duel.scn").write_text(TEXT)
    with served(tmp_path) as server, Window(context, server.link("duel.scn")) as window:
        game = try_everything(window, tmp_path)
        play_on_after_a_reload(Designer(window))
    assert 'data-file="python/pyodide.asm.wasm"' in game.read_text("utf-8")


def test_an_undo_past_the_last_test_brings_back_the_refusals_before_it(context, tmp_path):
    (tmp_path / "duel.scn").write_text(TEXT.replace("if space == A1", "if space == A1 or space == C1"))
    with served(tmp_path) as server, Window(context, server.link("duel.scn")) as window:
        designer = Designer(window)
        designer.go_to("play")
        designer.act("Red", "step Fencer1 C1")
        designer.has_played("1 refusal")
        designer.act("Red", "step Fencer1 B1")
        designer.has_played("1 action and 1 refusal")
        window.press("Make a test")
        designer.has_played("from what you play next")
        designer.table.get_by_role("button", name="Undo").click()
        designer.has_played("the whole game: 1 refusal")
        window.press("Make a test")
        until(lambda: window.text().count("refuse Red: step Fencer1 C1") == 2)


def test_on_a_laptop_the_map_has_the_height_of_the_tab_and_a_pieces_card_is_whole(browser, tmp_path):
    (tmp_path / "duel.scn").write_text(TEXT)
    with (
        served(tmp_path) as server,
        browsing(browser, (1400, 900)) as context,
        Window(context, server.link("duel.scn")) as window,
    ):
        designer = Designer(window)
        designer.go_to("play")
        designer.table.locator('#counters [data-piece="Fencer1"]').click()
        designer.table.locator("#inspector .piece").wait_for()
        stage = designer.table.locator("#stage").bounding_box()
        assert stage["width"] > 440 and stage["height"] > 550
        assert designer.table.locator("#inspector").evaluate("card => card.scrollHeight <= card.clientHeight")


def test_exported(context, exported_page, tmp_path):
    requests = []
    context.on("request", lambda request: requests.append(request.url.partition(":")[0]))
    with Window(context, exported_page) as window:
        # Each start of Python costs seconds, so there is none for the slower checks, and none for a reload.
        window.page.evaluate("() => { studio.backend.callAside = async () => ({ problems: [] }) }")
        window.page.evaluate("studio.frame.show('play')")
        with window.page.expect_file_chooser() as chooser:
            window.press("Open a file or a project…")
        chooser.value.set_files({"name": "duel.scn", "mimeType": "text/plain", "buffer": TEXT.encode()})
        game = try_everything(window, tmp_path)
        [record] = (name for name in window.page.evaluate("Object.keys(studio.keeper.stamps)") if "games/" in name)
        assert b"lunge Fencer1" in bytes(window.page.evaluate("async name => [...await studio.readFile(name)]", record))
    with context.new_page() as page:
        page.goto(game.as_uri())
        page.locator("#orders input").fill("lunge Fencer2", timeout=PATIENCE)
        page.keyboard.press("Enter")
        page.click("#yes", timeout=PATIENCE)
        bot_has_answered = re.compile("Red.*Blue.*Red", re.DOTALL)
        expect(page.locator("#log")).to_contain_text(bot_has_answered, timeout=PATIENCE)
    assert set(requests) <= {"file", "data", "blob"}
