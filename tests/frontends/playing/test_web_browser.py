"""The browser table, played by clicking in headless Chromium."""

import io
import re
from contextlib import ExitStack, closing

import pytest
from PIL import Image

from scnc.compiler import compile_file
from scnc.frontends.playing.sitting.seating import HOST
from scnc.frontends.playing.web import bots
from scnc.frontends.playing.web.rulebook import Rulebook
from scnc.frontends.printing.rulebook.screen import rules_on_screen
from scnc.runtime import Game
from support import ROOT, program, shipped, source
from support.art import raster, write_painted
from support.demos import demo
from support.fords import ford
from support.web import CHROMIUM, PLOTTERS, Client, Screen, serving, until

sync_api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on PATH")

SKIRMISH = """
    scenario "Skirmish"
    use tactical_titan
    players Red, Blue
    board Field hex flat {
      fill Plain 6 by 4
      terrain Tree at C1
      terrain Bramble at C2
      region West: Tower = A1..A4
      region East: Tower = F1..F4
    }
    setup {
      place Ogre, Titan for Red
      place Titan as Foe for Blue at D2
      set first_player = Red
      set home[Red] = West
      set home[Blue] = East
      run Deploy
    }
    forbid muster "There are no recruits" if yes
    ending Slain "A Titan is slain" for titan in Titan if count(Titan) == 1: titan.owner wins
    ending Both "Both are slain" if no(Titan): draw
"""


@pytest.fixture(scope="module")
def browser():
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def open_table(browser, tmp_path, monkeypatch):
    """Serves a game, and gives a screen for the host or for each of some seats."""
    monkeypatch.setattr(bots, "BOT_PAUSE", 0)
    with ExitStack() as stack:

        def open_table(game, *seats, **settings):
            server = stack.enter_context(serving(game, tmp_path, private=bool(seats), **settings))
            screens = [stack.enter_context(closing(Screen(browser, server, seat))) for seat in seats or [HOST]]
            return screens if seats else screens[0]

        yield open_table


def played(screen):
    return [str(action) for _, action in screen.server.table.game.history]


def piece(screen, name):
    return next(piece for piece in screen.server.table.game.view(None)["pieces"] if piece["name"] == name)


def move(screen, name, space):
    screen.pick(name)
    with screen.acting():
        screen.click_space(space)


def test_set_up_move_and_strike_by_clicking(open_table):
    screen = open_table(Game(program(SKIRMISH), 5))
    page = screen.page
    move(screen, "Ogre1", "A2")
    move(screen, "Titan1", "A3")
    screen.sees("#orders h2", "Maneuver")

    screen.pick("Titan1")
    reachable = screen.server.table.game.choices("Red", "move Titan1")
    assert page.get_attribute("#dots", "d").count("M") == len(reachable)
    screen.click_space("C1")
    screen.sees(".refusal", re.compile("tree", re.IGNORECASE))
    page.mouse.move(*screen.point("C2"))
    page.wait_for_selector("#route circle")
    with screen.acting():
        screen.click_space("C2")
    screen.press("#undo")
    assert piece(screen, "Titan1")["space"] == "A3"
    move(screen, "Titan1", "C2")
    screen.press('[data-action="done"]')

    screen.pick("Titan1")
    screen.sees(".card", "A foreigner striking out of bramble")
    assert page.locator(".card .total", has_text="Strike need").locator("b").inner_text() == "5"
    screen.press('[data-piece="Foe"][data-role="target"]')
    assert played(screen) == ["deploy Ogre1 A2", "deploy Titan1 A3", "move Titan1 C2", "done", "strike Titan1 Foe"]
    (roll,) = (event for event in screen.server.table.game.events(None) if event.kind == "roll")
    assert [int(die.get_attribute("aria-label")) for die in page.locator("#dice .die").all()] == roll.data["faces"]
    hits = piece(screen, "Foe")["attributes"]["hits"]
    assert page.locator('.counter[data-piece="Foe"] text').last.text_content() == str(hits) != "0"


@pytest.mark.slow
def test_going_down_a_cave_entrance(open_table):
    game = Game(shipped("colossus"), 1)
    game.apply(walker := game.to_act[0], "pick NorthRoad")
    entrance = next(link for link in game.program.describe()["links"] if link["through"])
    mouth, cave = entrance["from"], entrance["to"]
    centaur = next(p["name"] for p in game.view(None)["pieces"] if (p["kind"], p["owner"]) == ("Centaur", walker))
    while cave not in (reach := game.choices(walker, f"move {centaur}")):
        seat = game.to_act[0]
        surface = [space for space in reach if space.startswith("Surface")]
        nearest = min(surface, key=lambda space: game.value(None, f"range({space}, {mouth})"), default=None)
        declining = [word for word in game.choices(seat) if word in ("done", "pass")]
        entering = game.legal_actions(seat)
        game.apply(seat, f"move {centaur} {nearest}" if nearest else declining[0] if declining else next(entering))
        assert len(game.history) < 200

    screen = open_table(game)
    screen.pick(centaur)
    screen.page.click(f'#layers button:has-text("{cave.partition(".")[0]}"):not([data-count=""])')
    with screen.acting():
        screen.click_space(cave)
    assert piece(screen, centaur)["space"] == cave
    screen.sees("#log", f"move {centaur} {cave} (from Surface.")
    box, (x, y) = screen.page.locator(f'.counter[data-piece="{centaur}"]').bounding_box(), screen.point(cave)
    assert box["x"] < x < box["x"] + box["width"] and box["y"] < y < box["y"] + box["height"]


@pytest.mark.slow
def test_two_browsers_hand_in_plots_and_neither_receives_the_others(open_table):
    game = Game(shipped("ran"), dice="host")
    while not game.decision(seat := game.to_act[0]).sealed:
        game.apply(seat, "default_army" if "default_army" in game.choices(seat) else "done")
    tiro, jiro = open_table(game, "Tiro", "Jiro")
    for other in ("Saburo", "Ayabe", "Fujomaki"):
        Client(tiro.server.link(other), other).act("pass")

    tiro.pick("Kurogane")
    tiro.press('.card button:text-is("Bribe")')
    tiro.sees("#orders", "Your sealed orders: bribe Kurogane")
    jiro.press('[data-action="protect"]')
    # The bribe is taken, so the rules reveal nothing.
    Client(tiro.server.link(HOST), "chance").act("roll 1").raise_for_status()
    for screen in (tiro, jiro):
        screen.sees("#orders h2", "Move")
    assert {"bribe Kurogane", "protect"} <= set(played(tiro))

    plots = {
        "Tiro": r"Tiro: bribe|bribe Kurogane|\(the bribe\)|Your bribe to",
        "Jiro": r'Jiro: protect|\["Jiro"\],"value":true',
    }
    assert re.search(plots["Tiro"], tiro.received()) and re.search(plots["Jiro"], jiro.received())
    assert not re.search(plots["Jiro"], tiro.received())
    assert not re.search(plots["Tiro"], jiro.received())


@pytest.mark.slow
def test_a_shared_screen_hides_secrets_until_their_owner_asks(open_table):
    screen = open_table(Game(program(PLOTTERS)))
    screen.press('[data-action="done"]')
    for seat in ("Red", "Blue"):
        screen.sees("#orders", "Pass the screen")
        assert not re.search("70002|Poisoner", screen.page.inner_text("body") + screen.page.text_content("#counters"))
        screen.press(f'[data-seat="{seat}"]')
        assert ("Poisoner" in screen.page.text_content("#counters")) == (seat == "Blue")
        screen.press('[data-word="70002"]')
    screen.page.wait_for_selector('[data-seat="Green"]')
    assert "Poisoner" not in screen.page.text_content("#counters")


@pytest.mark.slow
def test_finishing_a_game_against_a_bot_and_replaying_it(open_table, tmp_path):
    duel = SKIRMISH.replace("Plain 6 by 4", "Plain 6 by 4; terrain Tree at B1..B4, E1..E4").replace("Ogre, ", "")
    duel = duel.replace("at D2", "at A1 with hits = 3").replace("= A1..A4", "= A1..A2")
    screen = open_table(Game(program(duel), 2), bots={"Blue": "random"})
    page = screen.page
    move(screen, "Titan1", "A2")
    while page.wait_for_selector('#ending, [data-piece="Titan1"][data-role="ready"]').get_attribute("id") != "ending":
        screen.pick("Titan1")
        screen.press('[data-piece="Foe"][data-role="target"]')
    game = screen.server.table.game
    assert ("Blue", "strike Foe Titan1") in [(seat, str(action)) for seat, action in game.history]
    assert page.inner_text("#ending .verdict") == f"{game.outcome.winners[0]} wins"
    assert page.locator(".counter").count() == 1

    page.locator("#slider").fill("1")
    screen.sees("#orders", "Red: deploy Titan1 A2")
    assert page.locator(".counter").count() == 2
    page.click("#now")
    page.wait_for_selector("#ending")

    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(tmp_path / "kept.json")
    page.click("#new")
    screen.press('dialog button:text-is("Start")')
    assert played(screen) == []
    page.set_input_files("#file", tmp_path / "kept.json")
    page.wait_for_selector("#ending")
    assert screen.server.table.game.history == game.history


def test_html_in_a_scenario_is_shown_as_text(open_table):
    tag = "<img src=x onerror=alert(1)>"
    scenario = f"""
        scenario "title{tag}"
        note "note{tag}"
        players Red
        terrain Wood symbol "<i>"
        mark Well symbol "<u>"
        board Field "board{tag}" hex flat {{
          fill Wood 3 by 3
          region Glade "region{tag}" = A1..B3
          mark Well at C3
        }}
        board Rear boxes {{ box Camp "<img src=x>" }}
        var motto: text = "motto{tag}" "label{tag}"
        piece Unit {{
          cry: text
          show cry
          | kind    | symbol | cry   |
          | Soldier | "<i>"  | "<u>" |
        }}
        place Soldier for Red at A1
        value luck(unit: Unit): number "value{tag}" = 2
        action charge(unit: Unit, space: Space in Field) "action{tag}" {{
          require "reason{tag}": space == B2
          roll luck(unit) dice as faces "roll{tag}"
          say "say{tag}"
          end Over
        }}
        play {{ allow Red to charge "prompt{tag}" }}
        ending Over "ending{tag}": Red wins
    """
    screen = open_table(Game(program(scenario)))
    page, shown = screen.page, []

    def look():
        assert page.locator("img, i, u, [onerror]").count() == 0
        shown.append(page.text_content("body"))

    screen.pick("Soldier1")
    screen.sees("#inspector", "value")
    look()
    screen.click_space("C1")
    screen.sees(".refusal", "reason")
    look()
    with screen.acting():
        screen.click_space("B2")
    page.wait_for_selector("#ending")
    look()
    places = "title note board region motto label value action reason roll say prompt ending"
    assert [place for place in places.split() if place + tag not in "".join(shown)] == []
    assert page.title() == f"title{tag}"
    assert {request.url.split("/")[2] for request in screen.requests} == {screen.server.origin.split("/")[2]}


@pytest.mark.slow
def test_a_set_is_chosen_one_member_at_a_time(open_table):
    scenario = """
        scenario "Sets"
        players Red
        board Field hex pointy { fill Open 3 by 1 }
        piece Unit {
          | kind |
          | Man  |
        }
        setup { for space in Field { place Man for Red at space } }
        action dismiss(men: set of Unit in Unit) { require "Two must go": count(men) == 2; remove men }
        play { make Red choose one of dismiss; end Over }
        ending Over "It is over": draw
    """
    screen = open_table(Game(program(scenario)))
    screen.pick("Man1")
    assert screen.page.is_disabled('[data-word="]"]')
    screen.page.click('.counter[data-piece="Man2"]')
    screen.page.wait_for_selector('[data-piece="Man2"][data-role="chosen"]')
    screen.page.click('.counter[data-piece="Man1"]')
    screen.page.click('[data-word="Man3"]')
    screen.press('[data-word="]"]:enabled')
    assert played(screen) == ["dismiss [Man2 Man3]"]


@pytest.mark.slow
def test_a_combined_attack_with_its_turn_its_reserves_and_its_log(open_table):
    game = Game(shipped("river_crossing"), 3)
    for action in ("march Infantry1 0604", "done"):
        game.apply("Red", action)
    screen = open_table(game)
    page = screen.page
    assert page.get_attribute("#drawn-tracks svg", "aria-label") == "Game turn: 1"
    assert page.locator("#reserves button small").all_inner_texts() == ["due 2", "due 2", "due 3", "due 3", "due 4"]
    assert "due: The turn on which it arrives" in page.inner_text("#reserves")
    assert re.findall(".*0604.*", page.inner_text("#log")) == ["Red march Infantry1 0604 (from 0505)"]
    assert not page.get_attribute("#aimed", "d")
    screen.click_space("0704")
    page.wait_for_selector('[data-word="Infantry1"]')
    box, (x, y) = page.locator("#aimed").bounding_box(), screen.point("0704")
    assert (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) == pytest.approx((x, y), abs=3)
    screen.pick("Infantry1")
    screen.sees("#orders .steps", "The defender is in a town")
    page.click("text=How it is worked out")
    screen.sees("#orders .number", "Odds is 1")


@pytest.mark.slow
def test_shift_click_chooses_the_route(open_table):
    screen = open_table(Game(program(PLOTTERS), options={"reach": 4}))
    screen.pick("Walker1")
    screen.page.keyboard.down("Shift")
    screen.click_space("A3")
    screen.page.keyboard.up("Shift")
    with screen.acting():
        screen.click_space("B1")
    assert played(screen) == ["walk Walker1 B1 via A3"]


@pytest.mark.slow
def test_the_page_follows_the_designers_file(open_table, tmp_path):
    file = tmp_path / "plotters.scn"
    file.write_text(source(PLOTTERS))
    screen = open_table(Game(compile_file(file)), source=file)
    move(screen, "Walker1", "A2")
    file.write_text(source(PLOTTERS).replace("Open 6", "Opne 6"))
    screen.sees("#troubles pre", "Opne")
    file.write_text(source(PLOTTERS).replace("6 by 4", "7 by 4"))
    screen.sees("#maps text", "G4")
    assert screen.page.inner_text("#troubles") == ""
    move(screen, "Walker1", "A3")
    assert played(screen) == ["walk Walker1 A2", "walk Walker1 A3"]


@pytest.mark.slow
def test_a_rewind_stays_until_it_is_dismissed_and_the_page_says_whose_rules_it_has(open_table, tmp_path):
    file, other = tmp_path / "plotters.scn", tmp_path / "other.json"
    file.write_text(source(PLOTTERS))
    screen = open_table(Game(compile_file(file)), source=file)
    screen.sees("#rules", "Following plotters.scn")
    move(screen, "Walker1", "A2")
    file.write_text(source(PLOTTERS) + 'forbid walk "A <b>bog</b>" if space == A2\n')
    screen.sees("#troubles pre", "walk Walker1 A2")
    screen.page.reload()
    screen.sees("#troubles pre", "A <b>bog</b>")
    screen.page.click("#troubles button")
    screen.page.wait_for_selector("#troubles div", state="detached")
    other.write_text(Game(program(PLOTTERS)).save())
    screen.page.set_input_files("#file", other)
    screen.sees("#rules", "not those of plotters.scn")


def test_an_undo_takes_only_its_own_lines_from_the_log(open_table):
    screen = open_table(Game(program(PLOTTERS)))
    screen.sees("#rules", "Following no file")
    move(screen, "Walker1", "A2")
    before, line = screen.page.inner_html("#log"), screen.page.query_selector("#log .action")
    move(screen, "Walker1", "A3")
    screen.press("#undo")
    assert screen.page.inner_html("#log") == before
    assert line.evaluate("line => line.isConnected")


@pytest.mark.slow
def test_a_click_on_a_map_of_7000_hexes_leaves_the_map_alone(open_table):
    screen = open_table(Game(program(PLOTTERS.replace("6 by 4", "100 by 70").replace("Red at A1", "Red at AX35"))))
    page = screen.page
    page.wait_for_selector(".labels > .near", state="attached")
    assert 0 < page.locator(".labels > .near text").count() < 2500
    # Labels are laid again as the page finds its size, which must be over before the click is watched.
    page.evaluate("""() => new Promise((settled) => {
        let timer = setTimeout(settled, 1500);
        new MutationObserver(() => { clearTimeout(timer); timer = setTimeout(settled, 1500); })
            .observe(document.getElementById("maps"), {subtree: true, childList: true, attributes: true});
    })""")
    page.evaluate("""() => {
        window.changed = [];
        const watch = {subtree: true, childList: true, attributes: true, characterData: true};
        new MutationObserver((found) => changed.push(...found)).observe(document.getElementById("maps"), watch);
        window.other = document.querySelector('.counter:not([data-piece="Walker1"])').lastChild;
    }""")
    screen.requests.clear()
    move(screen, "Walker1", "AX36")
    assert played(screen) == ["walk Walker1 AX36"]
    assert page.evaluate("[changed.length, other.isConnected]") == [0, True]
    assert len(screen.received()) < 30_000

    start = screen.point("AX36")
    page.mouse.move(300, 300)
    page.mouse.down()
    page.mouse.move(420, 350, steps=3)
    page.mouse.up()
    assert screen.point("AX36") == pytest.approx([start[0] + 120, start[1] + 50], abs=2)
    width = screen.point("AZ36")[0] - screen.point("AX36")[0]
    page.mouse.wheel(0, -200)
    until(lambda: screen.point("AZ36")[0] - screen.point("AX36")[0] > 1.2 * width)
    move(screen, "Walker1", "AX37")
    assert played(screen)[1:] == ["walk Walker1 AX37"]


def test_a_long_log_is_shown_a_window_at_a_time(open_table):
    counting = """
        players Red, Blue
        board Field hex flat { fill Open 2 by 1 }
        action call(n in 1..500) { }
        ending Over "Over": draw
        play { allow Red to call; end Over }
    """
    game = Game(program(counting))
    for number in range(1, 401):
        game.apply("Red", f"call {number}")
    page = open_table(game).page

    def shown():
        numbers = [int(number) for number in re.findall(r"call (\d+)", page.inner_text("#log"))]
        assert numbers == list(range(numbers[0], numbers[-1] + 1))
        return numbers[0], numbers[-1]

    page.wait_for_selector("#log .action")
    assert shown() == (101, 400)
    page.locator("#slider").fill("7")
    assert page.wait_for_selector("#log .current").inner_text() == "Red call 7"
    assert shown() == (1, 300)
    page.click("text=Show later lines")
    page.click("#log >> text=call 350")
    page.wait_for_selector("#log .current >> text=call 350")
    assert page.input_value("#slider") == "350"
    page.click("#now")
    page.click("#undo")
    until(lambda: shown() == (100, 399))
    page.click("text=Show earlier lines")
    assert shown() == (1, 399)


@pytest.mark.slow
def test_two_sets_and_a_space_are_chosen_one_after_another(open_table):
    scenario = """
        scenario "Sets"
        players Red
        board Field hex pointy { fill Open 3 by 1 }
        piece Unit { | kind |; | Man | }
        setup { for space in Field { place Man for Red at space } }
        action swap(men: set of Unit in Unit, relief: set of Unit in Unit where relief not in men, space in [A1, B1]) {
          require any(men) and any(relief)
        }
        play { make Red choose one of swap; end Over }
        ending Over "It is over": draw
    """
    screen = open_table(Game(program(scenario)))
    screen.pick("Man1")
    screen.page.click('[data-word="]"]:enabled')
    screen.sees("#orders", "Choose the relief")
    screen.page.click('[data-word="Man2"]')
    screen.page.click('[aria-label="Take out Man2"]')
    screen.page.wait_for_selector('[data-word="Man2"]')
    screen.page.click('[data-word="Man3"]')
    screen.page.click('[data-word="]"]:enabled')
    screen.press('[data-word="B1"]')
    assert played(screen) == ["swap [Man1] [Man3] B1"]


def hand(screen):
    return screen.page.locator("#piles .own .playing-card b").all_inner_texts()


def click_card(screen, title):
    screen.page.click(f'#piles [data-role="ready"]:has(b:text-is("{title}"))')


@pytest.mark.slow
def test_named_units_are_set_up_march_leave_and_arrive(open_table):
    screen = open_table(demo("salient"))
    page = screen.page
    assert page.get_attribute("#drawn-tracks svg", "aria-label") == "Game turn: 1"
    move(screen, "3rdArmoured", "0103")
    screen.pick("3rdArmoured")
    screen.press("#orders .card .primary")
    screen.sees("#reserves", "Left the map")
    move(screen, "Grossland", "0405")
    page.wait_for_selector('[data-piece="Grossland"] .spent')
    screen.click_space("0502")
    screen.sees("#inspector", "Victory towns: points 1. Held by East")
    screen.click_space("0504")
    screen.sees("#inspector", "16th Army East, 1 of 2 steps")
    assert "Attack 4" in page.inner_text("#inspector")
    assert "West deploy 3rd Armoured 0103" in page.inner_text("#log")
    while "arrive" not in screen.server.table.game.choices(screen.server.table.game.to_act[0]):
        screen.press('[data-action="done"]')
    assert page.get_attribute("#drawn-tracks svg", "aria-label") == "Game turn: 2"
    move(screen, "1stShockArmy", "0903")
    assert piece(screen, "1stShockArmy")["space"] == "0903"


@pytest.mark.slow
def test_cards_are_picked_from_a_hand_that_no_other_page_receives(open_table):
    english, scots = open_table(demo("marches"), "English", "Scots")
    assert hand(english) == ["Tax", "Truce", "Ransom", "Muster"]
    assert scots.page.inner_text('[data-heap="hand"][data-player="English"] .heap') == "4"
    assert "Rations 12 (0 to 40)" in english.page.inner_text("#tracks")
    click_card(english, "Truce")
    english.press("#orders .card .primary")
    scots.sees('[data-heap="in_play"]', "Nobody may attack")
    scots.sees("#log", "English use card (a card)")
    click_card(english, "Tax")
    english.sees("#orders .member", "Tax")
    click_card(english, "Muster")
    english.sees("#orders", "Confirm 2")
    assert "Hidden" not in english.page.inner_text("#orders")
    english.press('[data-word="]"]')
    assert hand(english) == ["Ransom"]
    scots.page.click('[data-heap="discards"] button:has(b:text-is("2"))')
    assert scots.page.locator("#dialog .playing-card b").all_inner_texts() == ["Tax", "Muster"]
    # Only the map, which lists every kind, speaks of the one Ransom or of Edward.
    positions = [request for request in scots.requests if "/api/" in request.url and "/api/map" not in request.url]
    assert positions
    assert not re.search("Ransom|Edward", "".join(request.response().text() for request in positions))


@pytest.mark.slow
def test_sealed_orders_are_reviewed_changed_and_cancelled(open_table):
    english, scots = open_table(demo("marches", "done", "done"), "English", "Scots")
    page, game = english.page, english.server.table.game
    page.click('.counter[data-role="ready"]:has-text("Edward")')
    english.press('[data-word="Lothian"]')
    english.press('[data-action="done"]')
    english.sees("#orders", "Your orders are in")
    english.sees(".sheet", "Edward I march Edinburgh")
    assert (page.locator("#plans circle").count(), scots.page.locator("#plans circle, .sheet li").count()) == (1, 0)
    page.click('[aria-label="Change the order of Edward I"]')
    english.press("#orders .card .primary")
    english.sees(".sheet", "Edward I hold")
    assert len(game.view("English")["orders"]) == 1
    english.press('[aria-label="Cancel the order of Edward I"]')
    assert game.view("English")["orders"] == []


@pytest.mark.slow
def test_a_click_plays_a_card_and_real_dice_are_entered_by_their_faces(open_table):
    screen = open_table(demo("hedgerows", dice="host"))
    page = screen.page
    assert hand(screen) == []
    page.click('[data-seat="Allies"]')
    screen.sees("#orders", "Choose the card")
    screen.press('#piles [data-role="ready"]')
    screen.pick("Rifles1")
    screen.sees("#orders .card", "Panzer troop 1")
    screen.press('[data-piece="Panzer12_1"][data-role="target"]')
    for number, face in enumerate(("Soldier", "Flag", "Soldier"), 1):
        screen.sees("#orders", f"die {number} of 3")
        page.click(f'[data-word="{face}"]')
    page.wait_for_selector("#log .die")
    assert page.locator("#log .die").all_inner_texts() == ["Soldier", "A flag", "Soldier"]
    assert piece(screen, "Panzer12_1")["steps_left"] == 1


@pytest.mark.slow
def test_html_on_cards_dice_places_and_tracks_is_shown_as_text(open_table):
    tag = "<i>"
    scenario = f"""
        scenario "Marks"
        players Red
        board Field hex flat {{ fill Open 3 by 3 }}
        piece Unit {{ | kind |; | Foot "unit{tag}" | }}
        places Towns "towns{tag}" {{ points: number; | place | points |; | B2 "town{tag}" | 1 | }}
        deck Fate "deck{tag}" {{ card "card{tag}": "text{tag}" }}
        die Omen: Good "face{tag}", Bad "face{tag}!"
        track points in 0..3 "track{tag}" with 1..3 "box{tag}"
        setup {{ place Foot for Red at A1; deal 1 from Fate to Red; roll Omen as omen }}
        action use_card(card in Fate of actor) {{ play card }}
        play {{ allow Red to use_card }}
    """
    screen = open_table(Game(program(scenario)))
    screen.page.wait_for_selector('#piles [data-role="ready"]')
    shown = screen.page.text_content("body")
    assert [
        word
        for word in ["unit", "towns", "town", "deck", "card", "text", "face", "track", "box"]
        if word + tag not in shown
    ] == []
    assert screen.page.locator("i").count() == 0


@pytest.mark.slow
def test_a_stack_is_gathered_and_then_sent_along_a_route(open_table):
    screen = open_table(Game(compile_file(ROOT / "tests" / "language" / "several_sets.scn")))
    page = screen.page
    page.click('[data-action="march"]')
    screen.sees("#orders", "Choose the stack")
    for count in (1, 2):
        page.click('.counter[data-piece="Foot1"]')
        screen.sees("#orders", f"Confirm {count}")
    page.click('[data-word="]"]')
    screen.sees("#orders", "the space")
    page.mouse.move(*screen.point("C2"))
    page.wait_for_selector("#route circle")
    with screen.acting():
        screen.click_space("C2")
    assert played(screen) == ["march [Foot1 Foot2] C2"]


COLUMN = """
players Red, Blue
option turns: number = 3 in 1..9 "Turns"
board Map hex flat { fill Open 4 by 4 }
piece Foot { }
setup { place 2 Foot for Red at A1 }
action advance "Advance for {turns} turns" { move Foot along [B1, C1, D1] }
action leave "Leave the map" { move Foot off the map }
play { allow Red to advance, leave; end Dusk }
ending Dusk "Night falls": draw
"""


def test_a_stack_leaves_a_trail_and_is_seen_off_the_map(open_table):
    screen = open_table(Game(program(COLUMN), options={"turns": 5}))
    page = screen.page
    assert "Advance for 5 turns" in [action["label"] for action in screen.server.table.scene.description["actions"]]
    page.emulate_media(reduced_motion="no-preference")
    screen.press('[data-action="advance"]')
    page.wait_for_selector("#trails circle", state="attached")
    page.evaluate(
        "document.addEventListener('transitionrun', (e) => (window.seenOff ||= e.target.matches('.leaving')))"
    )
    screen.press('[data-action="leave"]')
    page.wait_for_function("() => window.seenOff && !document.querySelector('#counters > g')")


@pytest.mark.slow
def test_a_game_is_played_over_a_picture_which_is_followed_as_it_changes(open_table, tmp_path):
    file = write_painted(tmp_path)
    screen = open_table(Game(compile_file(file)), source=file)

    def colour_at(space):
        shot = Image.open(io.BytesIO(screen.page.screenshot()))
        return shot.convert("RGB").getpixel(tuple(map(round, screen.point(space))))

    screen.press("text=I am Red")
    until(lambda: colour_at("D2") == (0xC0, 0xFF, 0xEE))
    screen.page.wait_for_selector(".playing-card use", state="attached")
    screen.pick("Scout1")
    with screen.acting():
        screen.click_space("A2")
    assert str(screen.server.table.game.history[-1][1]) == "walk Scout1 A2"
    (tmp_path / "field.png").write_bytes(raster(colour="#decade"))
    until(lambda: colour_at("D2") == (0xDE, 0xCA, 0xDE))
    (tmp_path / "field.png").unlink()
    screen.sees("#troubles", "There is no picture field.png")
    assert len(screen.server.table.game.history) == 1


@pytest.mark.slow
def test_an_area_is_clicked_by_its_outline_and_not_by_the_nearest_middle(open_table):
    game = Game(
        program("""
            scenario "Shires"
            players Red
            passage Border
            board Land boxes {
              legend { a Ash  b Birch  c Cove }
              map {
                a a a a a a b b
                a a a a a a b b
                c c c c c c c c
              }
              box Ash; box Birch; box Cove
              link Border across borders
            }
            piece Army {
              | kind |
              | Host |
            }
            setup { place Host for Red at Ash }
            action march(unit in Army, space in neighbours(unit)) { move unit to space }
            play { allow Red to march }
        """)
    )
    screen = open_table(game)
    screen.pick("Host1")
    with screen.acting():
        screen.page.mouse.click(screen.point("Birch")[0], screen.point("Cove")[1])
    assert str(game.history[-1][1]) == "march Host1 Cove"


def is_in_sight(screen, selector):
    """Whether a tap on the middle of it would reach it."""
    return screen.page.locator(selector).first.evaluate(
        """element => {
            const { x, y, width, height } = element.getBoundingClientRect();
            return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }"""
    )


@pytest.mark.slow
def test_a_stranger_on_a_phone_is_warned_told_the_odds_and_shown_the_rules(open_table):
    compilation = ford()
    screen = open_table(Game(compilation.program, 5))  # Its first die is a 3.
    page = screen.page
    page.set_viewport_size({"width": 375, "height": 667})
    page.click("#open-rulebook")
    screen.sees("#rulebook .entry", "Night falls")
    page.keyboard.press("Escape")
    screen.server.table.rulebook = Rulebook(compilation.program, lambda: rules_on_screen(compilation))
    page.click("#open-rulebook")
    page.fill("#rulebook input", "zzz")
    page.wait_for_selector("#rulebook .barren")
    page.fill("#rulebook input", "shift column")
    page.click("#rulebook .case a:visible")
    assert page.wait_for_selector("#rulebook .cited") and page.url == screen.server.link(HOST)
    page.click('#rulebook button:text-is("Close")')

    assert page.inner_text('[data-action="done"]') == "End Movement"
    screen.pick("Guard1")
    screen.click_space("E1")
    assert page.wait_for_selector(".refusal li").get_attribute("data-file") == "rules/hex_movement.scn"
    assert all(is_in_sight(screen, one) for one in (".refusal li", "#orders .back", "#undo", "#tabs", "#stage"))
    with screen.acting():
        screen.click_space("B1")
    move(screen, "Guard2", "C3")
    screen.sees(".skips", "Movement has ended by itself")
    page.click('button:text-is("End Combat")')
    screen.sees("#confirm", "you have done nothing yet")
    page.click("#orders .back")
    assert len(played(screen)) == 2

    for word in ("C2", "Guard1", "Guard2"):
        page.click(f'[data-word="{word}"]')
    screen.sees(".summary", "14 against 4, 3:1, shifted to 2:1")
    screen.sees(".chances li", "33%The defenders retreat")
    assert all(is_in_sight(screen, one) for one in (".summary", '[data-word="]"]', ".final"))
    screen.press('[data-word="]"]')
    page.wait_for_selector('.counter[data-piece="Guard3"][data-role="subject"]')
    tray, stage = (page.locator(one).bounding_box() for one in ("#dice", "#stage"))
    assert tray["y"] + tray["height"] <= stage["y"]
    assert page.evaluate("[document.body.scrollHeight, document.body.scrollWidth]") == [667, 375]


CELLARS = """
    players Red, Blue
    board Yard hex flat { fill Open 22 by 16 }
    board Cellar hex flat { fill Open 22 by 16 }
    piece Man { | kind |; | Thug |; | Boss | }
    place Boss as Chief for Red at Yard.A1
    setup { place 2 Thug for Red inside Chief }
    action send(unit in Thug where unit.holder == Chief, space in [Cellar.A1, Cellar.B1]) { place unit at space }
    action dare(space in [Cellar.C1]) { roll 1d6 as die; if die > 4 { say "Daring" } }
    play { allow Red to send, dare; allow each player to choose one of dare; end Over }
    ending Over "It is over": draw
"""


@pytest.mark.slow
def test_the_map_stays_put_a_roll_waits_for_a_yes_and_the_controls_keep_up(open_table):
    red, host = open_table(Game(program(CELLARS), 1), "Red", HOST, bots={"Blue": "random"})
    page = red.page
    host.page.click("#seats")
    assert host.page.locator('[aria-label="Link for Blue"]').count() == 0
    host.page.select_option('[aria-label="Who plays Blue"]', "")
    host.page.wait_for_selector('[aria-label="Link for Blue"]')

    page.click('[data-action="send"]')
    page.click('[data-word="Thug1"]')
    page.wait_for_selector('#layers [aria-pressed="true"]:text-is("Cellar")')
    with red.acting():
        red.click_space("Cellar.A1")
    where = red.point("Cellar.A1")
    page.click('[data-action="send"]')
    page.wait_for_selector('[data-word="Thug2"]')
    assert red.point("Cellar.A1") == where

    page.locator("#slider").fill("0")
    page.wait_for_selector("#undo:disabled")
    page.click("#now")
    page.wait_for_selector("#undo:enabled")

    page.wait_for_selector('[data-action="dare"]')
    red.click_space("Cellar.C1")
    red.sees("#confirm", re.compile("cannot be undone.*33%Daring"))
    assert len(played(red)) == 1
    page.check("#confirm input")
    red.press("#yes")
    with page.expect_request("**/api/act"):
        red.click_space("Cellar.C1")
    page.locator("#log .roll").nth(1).wait_for()
    red.press('[data-action="done"]')
    red.sees("#awaited", "Yet to hand in: Red and Blue.")
    Client(red.server.link("Blue"), "Blue").act("pass")
    red.sees("#awaited", "Yet to hand in: Red.")
