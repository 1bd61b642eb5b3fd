"""What runs in an exported page's Workers, run here with a list in place of the page."""

import asyncio
import json

import pytest

from scnc.compiler import compile_file
from scnc.frontends.playing.web import bots
from scnc.frontends.playing.web.exported import keeper, thinker, worker
from scnc.frontends.playing.web.exported.opening import Opening
from scnc.runtime import Game
from scnc.runtime.stored.files import nests_too_deeply
from support import program
from support.exported import write_race
from support.web import PLOTTERS


@pytest.fixture
def told(monkeypatch, tmp_path):
    told = []
    monkeypatch.setattr(worker, "tell", lambda text: told.append(json.loads(text)))
    monkeypatch.setattr(keeper, "PICTURES", tmp_path / "pictures")
    monkeypatch.setattr(bots, "BOT_PAUSE", 0)
    return told


@pytest.fixture
def race(tmp_path):
    return compile_file(write_race(tmp_path))


def start(rules, kept=None, **settings):
    return worker.start(Opening(program=rules, name="race.save.json", **settings).dumps().encode(), kept)


async def call(name, **fields):
    status, text = await worker.answer(1, name, json.dumps(fields).encode())
    assert status == 200, text
    return json.loads(text)


async def act(action, seat="Red"):
    return await call("act", seat=seat, stamp=(await call("state", seat=seat))["stamp"], action=action)


def lent(news, **changes):
    record = news["record"]
    return json.dumps(
        {"sitting": news["sitting"], "save": record["save"], "bots": record["bots"], "pictures": None} | changes
    )


def test_a_new_game_has_the_pages_options_and_leaves_the_old_one_in_its_record(told, race):
    async def visit():
        start(race, seed=5, options={"stride": "3"})
        await act("step")
        await worker.answer(1, "load", Game(program(PLOTTERS)).save().encode())
        assert "other rules" in json.dumps((await call("state"))["troubles"])
        await call("new")
        assert "other rules" not in json.dumps((await call("state"))["troubles"])

    asyncio.run(visit())
    records = {news["sitting"]: Game.restore(news["record"]["save"]) for news in told}
    old, new = records.values()
    assert (old.seed, len(old.history)) == (5, 1)
    assert new.seed != 5 and new.view(None)["options"] == {"stride": 3}


def test_a_save_from_the_terminal_takes_the_pages_pictures(told, race):
    async def visit():
        start(race)
        assert (await worker.answer(1, "load", Game(race, 1).save().encode()))[0] == 200
        return await call("save")

    assert Game.restore(json.dumps(asyncio.run(visit()))).program.pictures == race.pictures


def test_a_kept_game_that_is_damaged_is_not_written_over(told, race):
    async def visit():
        start(race)
        await act("step")
        damaged = lent(told[-1], save=told[-1]["record"]["save"][:-9])
        told.clear()
        assert "breaks off" in worker.resume(damaged, "")
        assert "breaks off" in start(race, damaged)

    asyncio.run(visit())
    assert not told


@pytest.mark.parametrize(("bot", "turns"), [("search:20", 1), ("greedy", 2)])
def test_the_table_answers_while_a_slow_bot_thinks_elsewhere(told, race, monkeypatch, bot, turns):
    """The greedy bot is sent there once it has been slow."""
    monkeypatch.setattr(thinker, "LONG_THOUGHT", -1)

    async def visit():
        asked, may_answer = asyncio.Event(), asyncio.Event()

        async def ask(name, question):
            asked.set()
            await may_answer.wait()
            return getattr(thinker, name)(question)

        monkeypatch.setattr(thinker, "ask", ask)
        start(race, bots={"Blue": bot})
        for _ in range(turns - 1):
            await act("done")
            if (state := await call("state"))["view"]["waiting_for"] != ["Red"]:
                await call("state", version=state["version"])
        await act("done")
        await asked.wait()
        state = await call("state")
        assert state["view"]["waiting_for"] == ["Blue"]
        may_answer.set()
        assert (await call("state", version=state["version"]))["view"]["waiting_for"] == ["Red"]

    asyncio.run(asyncio.wait_for(visit(), 60))
    assert [str(action) for _, action in Game.restore(told[-1]["record"]["save"]).history] == ["done", "dash"] * turns


def test_a_wait_that_is_given_up_ends_at_once(told, race):
    async def visit():
        start(race)
        body = json.dumps({"version": (await call("state"))["version"]}).encode()
        waiting = asyncio.ensure_future(worker.answer(2, "state", body))
        await asyncio.sleep(0)
        worker.give_up(2)
        return await waiting

    assert asyncio.run(visit()) is None


def test_the_edition_changes_with_anything_that_is_exported(race):
    changes = [{}, {"seed": 1}, {"options": {"stride": "2"}}, {"dice": "host"}, {"bots": {"Red": "random"}}]
    openings = [Opening(program=race, name="", **change) for change in changes]
    assert len({opening.edition for opening in [*openings, Opening(program=program(PLOTTERS), name="")]}) == 6
    assert [Opening.loads(opening.dumps()).edition for opening in openings] == [one.edition for one in openings]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_depth_is_counted_outside_strings(encoding):
    decoys = json.dumps(["]" * 800, "\\", '"' + "[" * 800, "嬢"], ensure_ascii=False)
    assert not nests_too_deeply(f"[{decoys},{'[' * 699}{']' * 699}]".encode(encoding))
    assert nests_too_deeply(f"[{decoys},{'[' * 700}{']' * 700}]".encode(encoding))
