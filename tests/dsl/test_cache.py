"""What is kept on disk between runs never changes a result."""

import os
import random
import subprocess
import sys
from pathlib import Path

import platformdirs
import pytest

from scnc.dsl.cache import cached
from scnc.dsl.parse_cache import parse_or_recall
from scnc.dsl.source import Source


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: tmp_path / name)
    return tmp_path / "scnc"


def fetch(built, recipe=(b"recipe",)):
    """`built` comes back only if the cache has nothing that it can trust."""
    return cached(Path("rules.scn"), recipe, lambda: built, str.encode, bytes.decode)


def test_an_entry_is_used_until_its_recipe_changes_and_then_replaced(folder):
    assert fetch("first", [b"ab", b"c"]) == "first"
    assert fetch("second", [b"ab", b"c"]) == "first"
    assert fetch("third", [b"a", b"bc"]) == "third"
    assert len(list(folder.iterdir())) == 1


def flipped(data, bit):
    damaged = bytearray(data)
    damaged[bit // 8] ^= 1 << bit % 8
    return bytes(damaged)


def test_any_flipped_bit_or_lost_end_is_found_and_mended(folder):
    fetch("kept")
    (entry,) = folder.iterdir()
    whole = entry.read_bytes()
    flips = [flipped(whole, bit) for bit in range(len(whole) * 8)]
    cuts = [whole[:length] for length in range(len(whole))]
    for damaged in [*flips, *cuts, whole + b"!"]:
        entry.write_bytes(damaged)
        assert fetch("rebuilt") == "rebuilt"
        assert fetch("again") == "rebuilt"


def test_a_write_that_fails_leaves_the_old_entry_and_no_draft(folder, monkeypatch):
    def fill_the_disk(path, data):
        path.write_text("half")
        raise OSError("No space left on device")

    fetch("old", [b"old"])
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    assert fetch("new", [b"new"]) == "new"
    assert len(list(folder.iterdir())) == 1
    assert fetch("rebuilt", [b"old"]) == "old"


def test_a_folder_that_cannot_be_made_is_done_without(folder):
    folder.write_text("in the way")
    assert [fetch("first"), fetch("second")] == ["first", "second"]


def test_a_parsed_file_follows_its_text_and_the_limit_on_nesting(folder):
    def codes(text, nesting):
        return [problem.code for problem in parse_or_recall(Source("caf\udce9.scn", text), nesting).diagnostics]

    assert codes("value a: flag = not not not yes", 100) == []
    assert codes("value a: flag = not not not yes", 2) == ["too-deep"]
    assert codes("value a: flag = not not not", 2) == ["syntax"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME moves the cache only on Linux")
def test_damaged_caches_give_the_same_program_without_a_word(tmp_path):
    (tmp_path / "house.scn").write_text(
        'scn 1\nrules "House"\npublic gold\nvar gold: number = 7 "Doubloons"\n' + "# Long.\n" * 300
    )
    (tmp_path / "game.scn").write_text(
        'scn 1\nscenario "Game"\nuse house\nplayers Red\nending Over "Over": draw\nplay { add 1 to gold; end Over }\n'
    )
    script = "from scnc.compiler import compile_file; print(compile_file('game.scn').dumps())"

    def program():
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
        done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout

    cold = program()
    assert b"Doubloons" in cold
    parsed, table = sorted((tmp_path / "cache/scnc").iterdir(), key=lambda entry: entry.stat().st_size)
    damaged_parse = parsed.read_bytes().replace(b"Doubloons", b"Doubloonr")
    damaged_table = flipped(table.read_bytes(), random.Random(1).randrange(table.stat().st_size * 8))
    parsed.write_bytes(damaged_parse)
    table.write_bytes(damaged_table)
    assert program() == cold
    assert b"Doubloonr" not in parsed.read_bytes() and table.read_bytes() != damaged_table
    assert program() == cold
