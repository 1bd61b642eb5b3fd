"""Programs and saves that are damaged, foreign or too new."""

import json
import os
import pickle
import stat
import time

import attrs
import pytest

from scnc.runtime import FormatError, Game, Limits, Program
from scnc.runtime.stored.codec import read_checked, stored_fields
from scnc.runtime.stored.files import write_atomically
from support import ROOT, shipped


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
        (["program", "clauses", 0, "position"], 10**6, r"clauses\[0\].position is out of range"),
        (["program", "clauses", 0], {}, r"clauses\[0\].label is missing"),
        (["program", "positions", 0], [0], r"positions\[0\] should be a list of 3"),
        (["start", "options"], {"nonsense": 1}, "start has a wrong option"),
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


@pytest.mark.parametrize("name", ["ambush", "river_crossing", "two_towers"])
def test_a_program_is_written_as_it_was_read(name):
    text = (ROOT / "tests" / "released" / f"{name}.program.json").read_text("utf-8").strip()
    assert Program.loads(text).dumps() == text

    class FirstRelease:
        def __reduce__(self):
            return Program, (json.loads(text), Limits())

    assert pickle.loads(pickle.dumps(FirstRelease())).dumps() == text


def test_a_field_with_a_default_may_be_missing_and_is_left_out():
    @attrs.frozen(kw_only=True)
    class Record:
        name: str
        later: tuple[int, ...] = ()

    assert read_checked(Record, {"name": "a"}, {}) == Record(name="a")
    assert stored_fields(Record(name="a")) == {"name": "a"}
    assert stored_fields(read_checked(Record, {"name": "a", "later": [1]}, {})) == {"name": "a", "later": (1,)}


@pytest.mark.parametrize(("refusals", "content"), [(3, "new"), (99, "old")])
def test_a_file_that_is_held_open_is_waited_for_a_short_while(refusals, content, tmp_path, monkeypatch):
    """Windows neither replaces a file that is open nor deletes one that is read-only."""
    target, pauses, replace, unlink = tmp_path / "game.json", [], os.replace, os.unlink
    target.write_text("old")
    target.chmod(stat.S_IREAD)

    def replace_when_free(draft, target):
        if len(pauses) < refusals:
            raise PermissionError(13, "Access is denied")
        replace(draft, target)

    def unlink_if_writable(path):
        if not os.stat(path).st_mode & stat.S_IWRITE:
            raise PermissionError(13, "Access is denied")
        unlink(path)

    monkeypatch.setattr(os, "replace", replace_when_free)
    monkeypatch.setattr(os, "unlink", unlink_if_writable)
    monkeypatch.setattr(time, "sleep", pauses.append)
    if content == "new":
        write_atomically(target, "new")
    else:
        with pytest.raises(PermissionError, match="another program has it open"):
            write_atomically(target, "new")
    assert 0 < sum(pauses) < 2
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("game.json", content)]
