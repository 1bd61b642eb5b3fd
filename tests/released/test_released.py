"""The promises in docs/promises.md, tried on what releases have stored. The files here are never edited."""

import io
import json
import re
import runpy
import shutil
from pathlib import Path

import pytest
from released.surface import surface

from scnc.compiler import CompileError, compile_text
from scnc.compiler.pipeline import build
from scnc.frontends.campaigns import CampaignRecord
from scnc.frontends.rpc.server import serve
from scnc.runtime import FormatError, Game, Program
from support import ROOT, assert_tests_pass, scnc

HERE = Path(__file__).parent
# What an answer says to people, a Program or a save as text, and a bot's taste may all change.
UNPINNED = ("message", "help", "scnc")
UNPINNED_METHODS = ("save", "dump", "bot")


def each(pattern):
    paths = sorted(path for path in HERE.glob(pattern) if not path.name.endswith(".test.scn"))
    assert paths, pattern
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.relative_to(HERE).as_posix())


def read(path):
    return json.loads(path.read_text("utf-8"))


def assert_kept(then, now, place="it", loose=()):
    """Objects may have gained fields. All else is as it was, but that `loose` fields keep only their type."""
    if isinstance(then, dict) and isinstance(now, dict):
        for field, value in then.items():
            assert field in now, f"{place} has lost {field!r}"
            if field in loose:
                assert value is None or type(now[field]) is type(value), f"{place}.{field}"
            else:
                assert_kept(value, now[field], f"{place}.{field}", loose)
    elif isinstance(then, list) and isinstance(now, list | tuple) and len(then) == len(now):
        for number, pair in enumerate(zip(then, now, strict=True)):
            assert_kept(*pair, f"{place}[{number}]", loose)
    else:
        assert now == then, place


@pytest.mark.parametrize("now", [{}, {"a": [1]}, {"a": [1, {"b": 3}]}, {"a": [1, {}]}])
def test_a_loss_or_a_change_is_noticed(now):
    assert_kept({"a": [1, {"b": 2}]}, {"a": [1, {"b": 2, "new": 0}], "new": 0})
    with pytest.raises(AssertionError):
        assert_kept({"a": [1, {"b": 2}]}, now)


def assert_looks(game, then):
    assert_kept(then["views"], {seat: game.view(seat) for seat in game.players}, "the view")
    assert {seat: len(game.events(seat)) for seat in game.players} == then["events seen"]
    assert [seat for seat in game.players if game.can_undo(seat)] == then["can undo"]


def assert_goes_on_as_it_did(game, path):
    sequel = read(path.with_suffix(".sequel.json"))
    assert_looks(game, sequel["before"])
    for step in sequel["steps"]:
        assert (list(game.to_act), game.decision(step["seat"]).prompt) == (step["to_act"], step["prompt"])
        events = game.apply(step["seat"], step["action"])
        assert_kept(step["events"], [event.to_json() for event in events], step["action"])
    assert_looks(Game.restore(game.save()), sequel["after"])


@each("*.program.json")
def test_a_program_plays_as_it_did(path):
    assert_goes_on_as_it_did(Game(Program.load(path), seed=1), path)


@each("*.save.json")
def test_a_save_goes_on_as_it_did(path):
    assert_goes_on_as_it_did(Game.restore(path.read_bytes()), path)


@each("*.save.json")
def test_a_save_replays_from_its_set_up(path):
    saved = Game.restore(path.read_bytes())
    game = saved.restarted()
    for seat, action in saved.history:
        game.apply(seat, action)
    assert_kept(read(path.with_suffix(".sequel.json"))["before"]["views"], {p: game.view(p) for p in game.players})


@each("*scn/**/*.scn")
def test_a_source_compiles_and_passes_its_tests(path):
    compilation = build(path, with_tests=True, analyse=False)
    assert compilation.program, str(CompileError(compilation.diagnostics))
    assert_tests_pass(compilation)


@each("*scn/shipped/*.scn")
def test_a_scenario_checks_against_todays_rule_sets(path, tmp_path):
    shutil.copytree(path.parent, tmp_path / "own", ignore=shutil.ignore_patterns("rules"))
    result = scnc("check", tmp_path / "own" / path.name)
    assert result.exit_code == 0, result.output


@each("*.campaign.json")
def test_a_campaign_goes_on(path, tmp_path):
    record = CampaignRecord(shutil.copy(path, tmp_path))
    progress = record.progress
    assert (progress.open, progress.carried["champion"]) == (("Quest", "Island"), "Blue")
    assert (progress.earned["Blue"], progress.unspent["Blue"]) == (2, 0)
    record.record("Island", "Escaped", winners=["Blue"], points={"Blue": 3})
    options = record.game("Finale", seed=1).view(None)["options"]
    assert (options["champion"], options["veterans"]) == ("Blue", ["Blue"])
    assert_kept(read(path)["entries"], read(record.path)["entries"][:-1])


@each("*exchange.jsonl")
def test_a_host_gets_the_same_answers(path, monkeypatch):
    monkeypatch.chdir(HERE)
    pairs, answers = [json.loads(line) for line in path.read_text("utf-8").splitlines()], io.BytesIO()
    serve(io.BytesIO("".join(json.dumps(pair["request"]) + "\n" for pair in pairs).encode()), answers)
    for pair, line in zip(pairs, answers.getvalue().splitlines(), strict=True):
        method, then, now = pair["request"]["method"], pair["response"], json.loads(line)
        if method == "version":
            called = {pair["request"]["method"] for pair in pairs}
            assert set(then["result"].pop("methods")) <= called & set(now["result"]["methods"])
        assert_kept(then, now, method, ("result",) if method in UNPINNED_METHODS else UNPINNED)


@each("*public_api.py")
def test_a_program_that_uses_the_whole_api_still_runs(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(path))
    promised = read(path.with_name(path.name.replace("public_api.py", "surface.json")))["python"]
    words = set(re.findall(r"\w+", path.read_text("utf-8")))
    for name, members in promised.items():
        assert {name.rpartition(".")[2], *members} - {"__init__", "settings"} <= words, name


@each("*surface.json")
def test_every_public_name_and_option_is_kept(path):
    assert_kept(read(path), surface(), "the surface")


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("ambush.program.json", ["play"]),
        ("mid-trigger.save.json", ["play"]),
        ("mid-trigger.save.json", ["replay"]),
        ("mid-trigger.save.json", ["render", "-o", "map.svg"]),
        ("club.campaign.json", ["campaign", "status"]),
    ],
)
def test_a_file_from_a_newer_release_says_so(name, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path(name).write_text(json.dumps(read(HERE / name) | {"format": 99}), "utf-8")
    result = scnc(*command, name)
    assert result.exit_code == 1
    assert "has format 99, from a newer release" in result.output
    assert "Upgrade scnc" in result.output


def test_a_newer_program_inside_a_save_or_a_newer_language_says_so():
    saved = read(HERE / "mid-trigger.save.json")
    saved["program"]["format"] = 99
    with pytest.raises(FormatError, match="program has format 99, from a newer release"):
        Game.restore(json.dumps(saved))
    with pytest.raises(CompileError, match=r"(?s)written in scn 99.*Upgrade scnc"):
        compile_text("scn 99\nsomething that scn 1 cannot read\n")


def test_the_manual_gives_each_formats_number(tmp_path):
    game = Game(compile_text('scn 1\nscenario "A"\nplayers Red\nending Over "Over": draw\nplay { end Over }'))
    record = CampaignRecord.start(ROOT / "scenarios" / "cloak_and_crown.scn", tmp_path / "club.json")
    stored = {"Program": game.program.dumps(), "Save": game.save(), "Campaign record": record.path.read_text("utf-8")}
    manual = (ROOT / "docs" / "promises.md").read_text("utf-8")
    for name, text in stored.items():
        assert f"| {name} | {json.loads(text)['format']} |" in manual
