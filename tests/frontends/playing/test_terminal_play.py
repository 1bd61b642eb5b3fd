"""`scnc play` and `scnc replay`, over pipes, at a scripted keyboard and on a real terminal."""

import json
import os
import re
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from scnc.frontends.playing.sitting.saving import SaveFile
from scnc.frontends.playing.terminal import session
from scnc.frontends.playing.terminal.console import Transcript
from scnc.runtime import Game
from support import PLAYABLE, program, scnc, shipped, slow_except, source
from support.small_games import PLOTS, SKIRMISH

WIN = ["shoot Grendel", "6", "shoot Grendel", "roll 5"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    Path("game.scn").write_text(source(SKIRMISH), "utf-8")
    Path("plots.scn").write_text(source(PLOTS), "utf-8")


def play(*lines, file="game.scn", options="", status=0):
    result = scnc("play", file, *options.split(), input="".join(f"{line}\n" for line in lines))
    assert result.exit_code == status, result.output
    return result.output


def history(name="game.save.json"):
    return [str(action) for _, action in Game.restore(Path(name).read_bytes()).history]


class Keys(Transcript):
    """A person at a terminal. `screens` are what stood between clearings; a function among the lines sees Tab."""

    interactive = True

    def __init__(self, text, *lines, dice="seed", bots=None, hiding=True):
        super().__init__()
        self.lines, self.screens = list(lines), []
        self.game = Game(program(text), seed=1, dice=dice)
        with SaveFile(self.game, Path("game.scn")) as saves:
            saves.seating.seat_bots(bots or {})
            session.Session(saves, self, hiding).run()
        self.screens.append(self.text)

    def ask(self, prompt, seat=None, suggest=None):
        line = self.lines.pop(0) if self.lines else None
        line = line(suggest) if callable(line) else line
        self.text += f"{prompt}{line}\n"
        return line

    def clear(self):
        self.screens.append(self.text)
        self.text = ""


def test_a_game_is_played_to_its_end_with_real_dice_and_replayed():
    output = play(*WIN, options="--dice host")
    assert "Roll 1d6: the shot" in output
    assert "Game over: The troll falls (Felled). Red wins.\nPoints: Red 1, Blue 0" in output
    assert "scnc replay game.save.json" in output
    replay = scnc("replay", "game.save.json")
    assert replay.exit_code == 0 and replay.output.count("Red: shoot Grendel") == 2 and "Red wins" in replay.output
    early = scnc("replay", "game.save.json", "--to", 2).output
    assert early.count("Red: shoot Grendel") == 1 and "The game is not over" in early


def test_the_turn_and_the_reserves_are_shown_and_a_move_is_told_once():
    output = play("march Infantry1 0604", "log", file="river_crossing.scn").partition("Red> log")
    assert "\nGame turn: 1 of 7\nRed: " in output[0] and "Tank3 (due 4)" in output[0]
    assert re.findall(".*Infantry1.*", output[2])[1:] == ["  Red: march Infantry1 0604 (from 0505)"]


def test_a_move_joins_the_line_of_an_action_that_names_only_its_space():
    lines = ["march Infantry1 0604", "done", "attack 0704 Infantry1", "4", "retreat 0603"]
    output = play(*lines, file="river_crossing.scn", options="--dice host")
    assert "  Red: retreat 0603 (Infantry1 from 0604 to 0603)\n" in output and "Infantry1 moves" not in output


def test_a_replay_is_stepped_through():
    play("walk Knight1 Top.A3", "tame", "done", "done")
    steps = "\nlook Knight1\nback\nlook Knight1\nphase\ngo x\nfly\nend\nhelp\n"
    output = scnc("replay", "game.save.json", "--step", input=steps).output
    assert re.findall(r"(\d)/4> ", output) == list("0110033344")
    assert re.findall(r"Knight, at Top.(..)", output) == ["A3", "A1"]


def test_a_replay_notices_actions_that_do_not_lead_to_the_position():
    play("walk Knight1 Top.A3", "shoot Grendel")
    text = Path("game.save.json").read_text("utf-8")
    for forged, words in (("Top.A2", "do not lead"), ("Top.D3", "action 1")):
        Path("forged.json").write_text(text.replace("walk Knight1 Top.A3", f"walk Knight1 {forged}"), "utf-8")
        result = scnc("replay", "forged.json")
        assert result.exit_code == 1 and words in result.output


def test_the_end_of_input_leaves_cleanly_and_saves_only_progress():
    play("help", "map")
    assert not list(Path().glob("*.json"))
    play("tame")
    play("drain", "quit", "tame")
    assert (history(), history("game-2.save.json")) == (["tame"], ["drain"])


def test_a_resumed_game_goes_on_as_the_unbroken_one():
    shots = ["shoot Knight2"] * 6
    play(*shots, "save whole.json", options="--seed 5")
    play(*shots[:3], "save half.json", options="--seed 5")
    play(*shots[3:], "save", file="half.json")
    whole, halves = (Game.restore(Path(name).read_bytes()) for name in ("whole.json", "half.json"))
    assert halves.events(None) == whole.events(None)


def test_a_built_program_and_an_option():
    program(SKIRMISH).save("built.json")
    assert "Red wins" in play(*WIN[:2], file="built.json", options="--dice host --set goal=1")


def test_refusals_and_explanations_speak_the_scenarios_words():
    output = play("walk Knight1 Top.B2", "why not walk Knight1 Top.C2?", "walk Knight2 Top.D1", "why tame", "dance")
    assert re.search(r"No: Knights fear the wood \(game.scn:\d+\)", output)
    assert "No: That is not your unit" in output and "That is allowed." in output and "Type `help` for the" in output
    assert history() == ["walk Knight1 Top.B2"]
    for line in ("explain need Grendel", "explain need(Grendel)", "preview shoot Grendel"):
        assert re.search(r"need\(Grendel\) = 3\n.*The usual need.*\n  -1: It is asleep", play(line))
    assert "Route: Top.A2 Top.A3" in play("preview walk Knight1 Top.A3")


def test_an_unfinished_action_shows_how_it_goes_on():
    output = play("walk", "walk knight1")
    assert "After `walk`: Knight1\n" in output
    assert "After `walk knight1`: Top.A2 Top.A3 Top.B1 Top.B2 Top.C1\n" in output
    assert output.count("<>") == 5 + 1  # The legend has one.


def test_completion_goes_word_by_word():
    seen = {}
    typed = ["wa", "walk ", "walk Knight1 b", "why not sh", "explain ne", "explain need(Gr", "look gro", "/stat"]

    def tab(suggest):
        seen.update({text: [word for word, _ in suggest(text)[1]] for text in typed})

    Keys(SKIRMISH, tab)
    expected = [["walk"], ["Knight1"], ["Top.B1", "Top.B2"], ["shoot"], ["need"], ["Grendel"], ["Grove"], ["/status"]]
    assert list(seen.values()) == expected


def test_undo_reaches_back_past_the_end_of_a_turn_but_not_past_a_roll():
    output = play("tame", "drain", "done", "undo", "undo", "shoot Knight2", "undo")
    assert history() == ["tame", "shoot Knight2"]
    assert "Undone: drain" in output and "nothing to undo" in output
    assert "Red: shoot Knight2" in output


def test_a_scenarios_action_wins_over_a_command_of_the_same_name():
    assert "The scenario's own status" in play("status")
    assert "option goal" in play("/status")


def test_a_failing_rule_saves_the_game_and_play_goes_on():
    output = play("tame", "divide 0", "drain", status=1)
    assert re.search(r"A rule of the scenario failed at game.scn:\d+", output)
    assert output.index("Saved.") < output.index("Red: drain")
    assert history() == ["tame", "drain"]


def test_a_bug_or_a_broken_bot_does_not_lose_the_game(monkeypatch):
    monkeypatch.setattr(session.Session, "_chosen_for", lambda *_: [][0])
    with pytest.raises(IndexError):
        play("tame", "done", options="--bot Blue")
    assert history() == ["tame", "done"]


def test_nothing_else_is_written_over():
    play("tame", "save other.json")
    output = play("drain", "save game.scn", "save .", "save missing/x.json", "save a\0b/c")
    assert output.count("left alone") == 2 and output.count("Cannot save") == 2
    assert "holds another game" in play("drain", options="--save other.json", status=2)
    Keys(SKIRMISH, "drain", "save other.json", "n", "quit")
    assert history("other.json") == ["tame"]
    assert Path("game.scn").read_text("utf-8") == source(SKIRMISH)


def test_every_action_is_on_disk_before_the_next_question_and_a_bots_too():
    seen = []

    def look(_):
        seen.append([seat for seat, _ in Game.restore(Path("game.save.json").read_bytes()).history])
        return "done"

    keys = Keys(SKIRMISH, "tame", look, look, bots={"Blue": "random"})
    assert seen[0] == ["Red"]
    assert seen[1][:2] == ["Red", "Red"] and set(seen[1][2:]) == {"Blue"}
    assert keys.text.count("Saving to game.save.json after every action") == 1


def test_a_resumed_game_stays_in_its_file_unless_another_is_chosen():
    play("tame")
    play("drain", file="game.save.json")
    play("done", file="game.save.json", options="--save fork.json")
    assert (history(), history("fork.json")) == (["tame", "drain"], ["tame", "drain", "done"])


@pytest.mark.parametrize(("answer", "copied"), [("", ["tame"]), ("y", ["tame", "drain"])])
def test_a_named_save_is_a_copy_that_later_actions_leave_alone(answer, copied):
    Keys(SKIRMISH, "tame", "save before.json", "drain", "quit", answer)
    assert (history("before.json"), history()) == (copied, ["tame", "drain"])


def test_a_script_ends_with_the_file_that_it_named_up_to_date():
    play("save named.json", "tame")
    assert history("named.json") == ["tame"]


@pytest.fixture
def held(monkeypatch):
    """Patterns of the files that cannot be replaced, as on Windows while a scanner has them open."""
    patterns, replace = [], os.replace

    def refusing(draft, target):
        if any(map(Path(target).match, patterns)):
            raise PermissionError(13, "Access is denied")
        replace(draft, target)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(time, "sleep", lambda _: None)
    return patterns


def test_while_its_file_is_held_the_game_is_kept_in_a_spare_one(held):
    def hold(_):
        held.append("game.save.json")
        return "drain"

    def let_go(_):
        assert (history(), history("game-2.save.json")) == (["tame"], ["tame", "drain", "done"])
        held.clear()
        return "quit"

    said = " ".join(Keys(SKIRMISH, "tame", hold, "done", let_go).text.split())
    assert said.count("another program has it open") == said.count("the game is kept in game-2.save.json") == 1
    assert history() == ["tame", "drain", "done"]
    assert sorted(os.listdir()) == ["game.save.json", "game.scn", "plots.scn"]


def test_a_folder_that_cannot_be_written_to_gives_way_to_the_data_folder(held, tmp_path):
    held.append(f"{tmp_path}/*")
    assert "data/scnc/game.save.json" in play("tame")
    assert history("data/scnc/game.save.json") == ["tame"]


def test_a_game_that_could_be_saved_nowhere_is_not_left_without_asking(held):
    held.append("*.save.json")
    Keys(SKIRMISH, "tame", "quit", "no")
    assert not list(Path().rglob("*.json"))
    Keys(SKIRMISH, "tame", "quit", "missing/x.json", "mine.json")
    assert history("mine.json") == ["tame"]


def test_a_resumed_game_keeps_its_bots_but_for_those_that_are_named():
    def bots():
        return json.loads(Path("plots.json.seats").read_text("utf-8"))["bots"]

    play(file="plots.scn", options="--bot Bob=random --seed 1 --save plots.json")
    output = play("brew Arsenic", file="plots.json", options="--bot referee")
    assert "Bob>" not in output and "--bot=Bob=random --bot=referee" in output
    assert bots() == {"Bob": "random", "referee": "greedy"}
    assert "Bob>" in play("toast", file="plots.json", options="--bot Bob=none")
    assert bots() == {"referee": "greedy"}


def test_a_new_game_does_not_inherit_the_bots_of_a_deleted_one():
    play("tame", options="--bot Blue")
    Path("game.save.json").unlink()
    play("tame")
    assert "Blue>" in play("done", file="game.save.json")


def test_save_option_keeps_the_file_current():
    play("tame", "drain", "undo", options="--save kept.json")
    assert history("kept.json") == ["tame"]


def test_bots_play_their_seats_and_endless_bots_are_stopped(monkeypatch):
    output = play("brew Arsenic", "toast", file="plots.scn", options="--bot bob --bot referee=greedy --seed 1")
    assert "Bob: toast" in output and "Game over" in output and "Bob>" not in output
    monkeypatch.setattr(session, "BOTS_RUN", 3)
    assert "3 decisions in a row" in play(file="plots.scn", options="--bot all --seed 1")


def test_the_referee_is_asked_and_validated():
    output = play("pass", "pass", "toast", "toast", "name []", "name [", "name [Ann, Bob]", file="plots.scn")
    assert "No: Somebody must win" in output and "After `name [`: Ann Bob" in output and "Ann and Bob win." in output


def test_no_screen_holds_two_players_secrets():
    ann, bob = ["", "brew Arsenic", ""], ["", "undo", "log", "/status", "brew Hemlock", ""]
    keys = Keys(PLOTS, *ann, *bob, "", "toast", "", "toast", "name [Ann]")
    assert keys.game.over and ("Ann", "brew Arsenic") in [(seat, str(action)) for seat, action in keys.game.history]
    assert any("Your Arsenic is ready" in screen for screen in keys.screens)
    assert any("Your Hemlock is ready" in screen for screen in keys.screens)
    for screen in keys.screens:
        assert not ("Arsenic" in screen and re.search("Bob[>,]|referee>|Game over", screen)), screen
        assert not ("Hemlock" in screen and re.search("Ann[>,]|referee>|Game over", screen)), screen


def test_the_next_player_cannot_undo_or_see_a_secret_order():
    keys = Keys(PLOTS, "", "brew Hemlock", "", "log", "undo", "quit")
    assert [str(action) for _, action in keys.game.history] == ["brew Hemlock"]
    assert "too late" in keys.screens[-1] and "Hemlock" not in keys.screens[-1]


def test_a_game_without_secrets_is_never_interrupted():
    assert len(Keys(SKIRMISH, "done", "map", "done", "quit").screens) == 1
    assert len(Keys(PLOTS, "brew Arsenic", "pass", hiding=False).screens) == 1


def test_real_dice_do_not_give_away_a_secret_roll():
    keys = Keys(PLOTS, "", "brew Arsenic", "", "", "pass", "", dice="host")
    assert keys.game.history[-1][0] == "chance" and "chance>" not in "".join(keys.screens)
    assert "chance>" in play("brew Arsenic", "pass", file="plots.scn", options="--dice host --no-hide")


def test_a_replay_keeps_secrets_unless_asked():
    play("seat Bob", "brew Hemlock", "brew Arsenic", file="plots.scn")
    assert history("plots.save.json") == ["brew Hemlock", "brew Arsenic"]
    assert not re.search("Arsenic|Hemlock", scnc("replay", "plots.save.json").output)
    assert set(re.findall("Arsenic|Hemlock", scnc("replay", "plots.save.json", "--player", "ann").output)) == {
        "Arsenic"
    }


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("play none.scn", 2, "There is no file"),
        ("play game.scn --bot Green", 2, "the players are Red, Blue"),
        ("play game.scn --bot Red=wise", 2, "no bot called"),
        ("play game.scn --set goal=99", 2, "from 1 to 9"),
        ("play game.scn --port 80", 2, "go with --web"),
        ("play game.save.json --watch game.scn", 2, "goes with --web"),
        ("play game.save.json --web --watch none.scn", 2, "There is no file"),
        ("play game.save.json --seed 1", 2, "keeps its own"),
        ("play titan.scn", 2, "cannot be played"),
        ("play cut.json", 1, "not a whole save"),
        ("replay cut.json", 1, "not a whole save"),
        ("replay game.scn", 2, "not a saved game"),
        ("replay game.save.json --player Green", 2, "no player called"),
    ],
)
def test_wrong_arguments(arguments, status, words):
    play("tame")
    Path("cut.json").write_bytes(Path("game.save.json").read_bytes()[:500])
    result = scnc(*arguments.split(), input="")
    assert (result.exit_code, words in result.output) == (status, True), result.output


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_input_from_windows(encoding):
    assert scnc("play", "game.scn", input="TAME\r# café\r\n\r\n  drain\t\r\n".encode(encoding)).exit_code == 0
    assert history() == ["tame", "drain"]


def test_no_text_can_steer_the_terminal():
    data = json.loads(program(SKIRMISH).dumps().replace("Do your worst", "\\u001b[2J").replace("Grendel", "G\\u0007"))
    Path("odd.json").write_text(json.dumps(data | {"title": "\x1b]0;title\x07"}), "utf-8")
    output = play("map", "pieces", "about", "\x1b[31m", "look \x9b", file="odd.json")
    assert "\ufffd[2J" in output and not re.search("[\x07\x1b\x9b]", output)


@pytest.mark.parametrize("path", slow_except(PLAYABLE, "two_towers"), ids=lambda path: path.stem)
def test_shipped_scenarios_are_played_against_bots(path):
    built = shipped(path.stem)
    built.save("shipped.json")
    bots = " ".join(f"--bot {player}" for player in built.players[1:])
    output = play("help", "hint", *["auto"] * 12, file="shipped.json", options=f"--seed 1 {bots}")
    assert "No:" not in output and len(history("shipped.save.json")) >= 12
    assert scnc("replay", "shipped.save.json").exit_code == 0


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_a_real_terminal_has_colour_and_completion_and_closing_it_saves():
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm-256color", "NO_COLOR": "", "PROMPT_TOOLKIT_NO_CPR": "1"}
    command = [sys.executable, "-m", "scnc.cli", "play", "game.scn"]
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)

    def until(words):
        screen, deadline = b"", time.monotonic() + 60
        while words not in screen:
            assert time.monotonic() < deadline and process.poll() is None, screen
            if select.select([ours], [], [], 0.2)[0]:
                screen += os.read(ours, 65536)
        return screen

    try:
        assert b"48;5;" in until(b"Red>")
        os.write(ours, b"wal\t\tTop.A2\r")
        until(b"(from Top.A1)")
        process.send_signal(signal.SIGHUP)
        assert process.wait(60) == 128 + signal.SIGHUP
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)
    assert history() == ["walk Knight1 Top.A2"]


def test_a_set_is_listed_and_taken_without_its_brackets():
    text = """
    scenario "Charge"
    players Red
    board Field hex flat { fill Open 2 by 2 }
    piece Unit { | kind |; | Pawn | }
    setup { place 3 Pawn for Red at A1 }
    action charge(target: Space in [B1, B2], units: set of Unit in Unit of actor) { remove units }
    play { repeat { allow Red to charge } }
    """
    keys = Keys(text, "charge B1", "why not charge B1 Pawn1", "charge B1 Pawn1 Pawn3")
    assert "After `charge B1 [`: Pawn1 Pawn2 Pawn3" in keys.text
    assert "That is allowed." in keys.text
    assert [action for _, action in keys.game.history] == ["charge B1 [Pawn1 Pawn3]"]


def test_the_map_tells_a_player_the_kinds_of_their_own_face_down_pieces():
    cards = """
players Red, Blue
board Table boxes { box Hands }
secret piece Card { | kind |; | Bribe |; | Riot | }
action wait { }
setup { place hidden Bribe for Red at Hands; place hidden Riot for Blue at Hands }
play { allow Red to wait; end Over }
ending Over "Over": draw
"""
    Path("cards.scn").write_text(source(cards), "utf-8")
    said = play("quit", file="cards.scn", options="--bot Blue")
    assert "Hidden1 Hands (Bribe, hidden)" in said
    assert "Riot" not in said


def test_two_sets_need_their_brackets():
    text = """
    scenario "Relief"
    players Red
    board Field hex flat { fill Open 2 by 2 }
    piece Unit { | kind |; | Pawn | }
    setup { place 2 Pawn for Red at A1 }
    action swap(men: set of Unit in Unit, relief: set of Unit in Unit where relief not in men) { say "Relieved" }
    play { repeat { allow Red to swap } }
    """
    keys = Keys(text, "swap [Pawn1]", "swap Pawn1 Pawn2", "swap [Pawn1] [Pawn2]")
    assert "After `swap [Pawn1] [`: Pawn2 ]" in keys.text
    assert "Write the men between brackets" in keys.text
    assert "Relieved" in keys.text
