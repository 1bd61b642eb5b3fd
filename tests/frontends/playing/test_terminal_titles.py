"""Cards, titles, steps, faces, places, tracks and sealed orders in the terminal."""

import re

import pytest

from scnc.frontends.playing.sitting.saving import SaveFile
from scnc.frontends.playing.terminal.console import Transcript
from scnc.frontends.playing.terminal.replay import Replay
from scnc.frontends.playing.terminal.session import Session
from scnc.runtime import Game
from support.boxed_games import BLOCKS, CARDS, SEALED, boxed


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "120")


class Sitting(Transcript):
    """`answers` has what followed each line. A line that ends in a tab only asks for completions."""

    interactive = True

    def __init__(self, path, *lines, bot=None, dice="seed", hiding=False):
        super().__init__()
        self.lines, self.completions, self.screens = list(lines), [], []
        self.game = Game(boxed(path), seed=1, dice=dice)
        with SaveFile(self.game, path) as saves:
            saves.seating.seat_bots({bot: "random"} if bot else {})
            Session(saves, self, hiding).run()
        self.opening, *self.answers = self.text.split("\0")
        self.actions = [str(action) for _, action in self.game.history]

    def ask(self, prompt, seat=None, suggest=None):
        while self.lines and self.lines[0].endswith("\t"):
            length, words = suggest(self.lines.pop(0)[:-1])
            self.completions.append((length, dict(words)))
        self.text += "\0"
        return self.lines.pop(0) if self.lines else None

    def clear(self):
        self.screens.append(self.text)
        self.text = ""


def test_a_hand_is_listed_by_title_and_text_and_a_deal_is_one_line():
    sitting = Sitting(CARDS, "lead", "hand", "piles", "look dig in", "hint", bot="Axis")
    listed, hand, piles, card, hint = sitting.answers[:5]
    assert re.search(r"Your hand \(Command cards\)\n  Forced march +Order one unit", sitting.opening)
    assert sitting.opening.count("Dealt") == 1
    assert re.search(r"2\. Probe +Order two units on one flank \(orders 2\)", listed) and "General advance" in hand
    assert re.search(r"pile +4\n.*held by Axis +3\n", piles, re.DOTALL)
    assert "Stays in play" in card and hint.startswith("A bot would play")
    assert not re.search("Hidden|Panzer4|Rifles", sitting.text)


@pytest.mark.parametrize("typed", ["general advance", '"General advance"', "GeneralAdvance", "3"])
def test_a_card_is_played_by_its_title_its_kind_or_its_number(typed):
    played, piles = Sitting(CARDS, f"lead {typed}", "piles", bot="Axis").answers[:2]
    assert "Allies plays General advance" in played and "1: General advance" in piles


def test_completion_offers_titles_and_finishes_one_of_several_words():
    sitting = Sitting(CARDS, "lead \t", "lead Forced m\t", "lead 1", "fire Rifle squad 1 Panzer p\t", bot="Axis")
    (_, cards), forced, (length, targets) = sitting.completions
    assert list(cards) == ["Forced march", "Probe", "General advance"]
    assert forced == (8, {"Forced march": "Order one unit, which moves again (orders 1)"})
    assert length == 8 and list(targets) == ["Panzer platoon 1", "Panzer platoon 2"]


def test_a_hand_is_off_the_screen_before_the_next_player_sits_down():
    sitting = Sitting(CARDS, "", "pass", "done", "", "", hiding=True)
    assert "Forced march" in sitting.screens[0] and "Your hand" in sitting.screens[1]
    assert "You get Forced march, Probe, General advance" not in sitting.screens[1]


def test_real_dice_are_entered_by_face_and_a_counter_shows_its_losses():
    lines = ["lead 1", "fire rifle squad 1 panzer platoon 2", "So\t", "soldier a flag", "go Rifle squad 1 B1"]
    sitting = Sitting(
        CARDS, *lines, "fire Rifle squad 1 Panzer platoon 1", "go Panzer platoon 1 F1", bot="Axis", dice="host"
    )
    assert sitting.actions[1:3] == ["fire Rifles1 Panzer4_2", "roll Soldier Flag"]
    assert list(sitting.completions[0][1]) == ["Soldier"]
    assert "Roll: Soldier, A flag" in sitting.answers[2] and "G2 (2 of 3 figures)" in sitting.answers[2]
    assert "Rifle squad 1 B1 (4 of 4 figures, spent)" in sitting.answers[3]
    assert "No: A squad battles once" in sitting.answers[4]
    assert "No: Panzer platoon 1 cannot be the squad here" in sitting.answers[5]


def test_tracks_stand_above_the_question_with_their_stops():
    sitting = Sitting(CARDS, *["pass", "done"] * 4)
    assert "Game turn: 1 of 6; Medals: Allies 0 of 4, Axis 0 of 4" in sitting.opening
    assert "Game turn: 3 (Mud) of 6" in sitting.answers[7]


def test_blocks_that_look_alike_are_told_apart():
    sitting = Sitting(BLOCKS, "muster", "muster", "winter levy", "winter levy \t", "march 2 Annan", bot="Scots")
    first, second = re.search(r"Say which you mean: Levy #(\d+) or Levy #(\d+)", sitting.answers[2]).groups()
    assert sitting.actions[2:] == [f"march Hidden{second} Annan"] and f"Levy #{second} Annan" in sitting.answers[3]
    again = Sitting(BLOCKS, "muster", "muster", f"winter levy #{second}", "winter levy", bot="Scots")
    assert again.actions[2:] == [f"winter Hidden{second}", f"winter Hidden{first}"]


def test_places_have_their_values_and_holders_and_a_bag_its_size():
    lines = ["march King Edward Annan", "places", "look stirling castle", "piles"]
    _, places, castle, piles = Sitting(BLOCKS, *lines, bot="Scots").answers[:4]
    assert re.search(r"Annan +worth 1, held by English\n  Stirling Castle \(Stirling\) +worth 3, held by Scots", places)
    assert "worth 3, held by Scots" in castle and "Levy" not in castle
    assert "in the bag  7" in piles


def test_a_counter_shows_the_side_that_is_up():
    sitting = Sitting(SEALED, "look 16th army", "explain punch(3rd Armoured)", bot="East")
    assert "3rd Armoured 0101 (12-4)" in sitting.opening and "16th Army 0202 (4-4, 1 of 2 steps)" in sitting.opening
    assert "•1" in sitting.opening and "attack 4; movement 4" in sitting.answers[0]
    assert "punch(3rd Armoured) = 13" in sitting.answers[1]


def test_sealed_orders_are_reviewed_replaced_and_cancelled_even_after_done():
    lines = ["march 3rd armoured 0201", "hold 1st foot", "march 1st foot 0103", "cancel 3rd armoured", "done"]
    sitting = Sitting(SEALED, *lines, "seat West", "hold 3rd armoured", "done", "done")
    assert "Your sealed orders\n  march 3rd Armoured 0201\n  march 1st Foot 0103\nWest" in sitting.answers[2]
    assert "Your sealed orders\n  march 1st Foot 0103\nWest" in sitting.answers[3]
    assert "Your sealed orders" not in sitting.answers[4] and "Your orders are in" in sitting.answers[5]
    assert sitting.game.history[-2:] == (("West", "hold 3rdArmoured"), ("East", "done"))


def test_a_piece_that_has_left_the_map_is_not_in_reserve():
    assert "1st Foot off the map" in Sitting(SEALED, "done", "done", "withdraw 1st foot").answers[2]


def test_the_members_of_a_set_keep_their_numbers():
    sitting = Sitting(SEALED, "done", "done", "assault [1", "assault [1 2] [16th army, Guards]")
    assert "2. 1st Foot" in sitting.answers[2] and "1. " not in sitting.answers[2]
    assert sitting.actions[-1] == "assault [3rdArmoured 1stFoot] [16thArmy Guards]"
    assert "assault [3rd Armoured, 1st Foot] [16th Army, Guards]" in sitting.answers[3]


@pytest.mark.parametrize(
    "line", ['lead "', 'lead ""', "lead 0", "lead 99", "lead [ 1", "lead ( )", "look (", "explain ("]
)
def test_a_garbled_title_changes_nothing(line):
    sitting = Sitting(CARDS, f"{line}\t", line, bot="Axis")
    assert sitting.actions == [] and sitting.answers[0]


@pytest.mark.parametrize("seat", ["Allies", None])
def test_a_replay_shows_only_the_hand_of_its_seat(seat):
    screen = Transcript()
    Replay(Sitting(CARDS, "lead probe", bot="Axis").game, screen, seat).print_to(1)
    assert "Allies plays Probe" in screen.text and ("Forced march" in screen.text) == (seat is not None)
