"""Programs and saves that are damaged, foreign or too new."""

import json
import os

import pytest

from scnc.runtime import FormatError, Game, Limits, Program
from scnc.runtime.stored.files import write_atomically
from support import shipped


@pytest.fixture(scope="module")
def saved():
    game = Game(shipped("two_towers"), seed=1)
    for _ in range(20):
        game.apply(game.to_act[0], next(game.legal_actions(game.to_act[0])))
    return game.save()


def changed(text, path, value):
    data = holder = json.loads(text)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return json.dumps(data)


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        (["format"], 99, "from a newer release"),
        (["program", "format"], 99, "from a newer release"),
        (["scnc"], "program", "not a scnc save"),
        (["state", "pieces", 0, 4], 10**6, r"state.pieces\[0\]\[4\]"),
        (["state", "pieces", 0, 5], 0, "inside itself"),
        (["state", "pieces", 1, 1], "Titan1", "one name"),
        (["state", "variables", 0], "Red", r"state.variables\[0\] is out of range"),
        (["state", "frames"], [], "where play resumes"),
        (["state", "waiting"], [], "neither over nor waiting"),
        (["state", "dice"], 5, "state.dice"),
        (["since"], [[0, "move Nobody A1"]], "damaged"),
        (["program", "functions", 0, "code"], [["return", ["eval", "1"]]], "unknown instruction"),
        (["program", "functions", 0, "code"], [["set", 0, 1], ["return", 1]], "unknown instruction"),
        (["program", "functions", 0, "code"], [["return", ["variable", 10**6]]], "wrong operand"),
        (["program", "procedures", 0, "blocks"], [[["goto", 5]]], "wrong operand"),
        (["program", "procedures", 0, "blocks"], [[["run", 1, 0, ["list"]]], [["leave"]]], "calls itself"),
        (["program", "board", "layers", 0, "columns"], 10**9, "out of range"),
    ],
)
def test_damage_is_named(saved, path, value, words):
    with pytest.raises(FormatError, match=words):
        Game.restore(changed(saved, path, value))


@pytest.mark.parametrize("text", ["", "[]", "null", '{"scnc": "save"', "[" * 100_000, b"\xff\xfe\x00", "9" * 10_000])
def test_other_text_is_refused(text):
    for read in (Game.restore, Program.loads):
        with pytest.raises(FormatError):
            read(text)


def test_size_is_limited(saved):
    with pytest.raises(FormatError, match="larger than the limit"):
        Game.restore(saved, limits=Limits(stored_bytes=1000))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_save_that_an_editor_rewrote_still_opens(saved, encoding):
    rewritten = json.dumps(json.loads(saved), indent=1).replace("\n", "\r\n").encode(encoding)
    assert Game.restore(rewritten).save() == saved


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    target = tmp_path / "game.json"
    target.write_text("old")

    def full_disk(descriptor):
        raise OSError("No space left")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        write_atomically(target, "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("game.json", "old")]
