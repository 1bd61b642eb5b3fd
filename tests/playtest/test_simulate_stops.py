"""However a simulation is stopped, it ends, and keeps the games so far."""

import itertools
import json
import multiprocessing
import os
import signal
import sys
import threading

import pytest

from scnc.playtest.simulation import ctrl_c
from scnc.playtest.simulation.processes import WorkersLost
from scnc.playtest.simulation.workers import local
from support import scnc, source
from support.failing_workers import die_while_answering, interrupt_while_answering
from support.playtest_games import RACE

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses signals and a pipe's file descriptor")


@pytest.mark.parametrize(
    ("job", "reason"), [(die_while_answering, WorkersLost), (interrupt_while_answering, KeyboardInterrupt)]
)
def test_half_an_answer_is_not_waited_for(job, reason):
    others, counted = multiprocessing.active_children(), []
    with local(2) as workers:
        assert isinstance(workers.gather(job, 100, counted.append), reason)
    assert counted == [] and set(multiprocessing.active_children()) <= set(others)


def test_tasks_and_answers_larger_than_a_pipe_arrive_in_order():
    sizes = []
    with local(2) as workers:
        assert workers.gather(bytes(1_000_000).__mul__, 6, lambda answer: sizes.append(len(answer))) is None
    assert sizes == [1_000_000 * number for number in range(1, 7)]


def test_ctrl_c_waits_until_it_is_allowed():
    steps = []
    with pytest.raises(KeyboardInterrupt), ctrl_c.held():
        with ctrl_c.held():
            signal.raise_signal(signal.SIGINT)
        steps.append("held")
        with pytest.raises(KeyboardInterrupt), ctrl_c.allowed():
            steps.append("too far")
        signal.raise_signal(signal.SIGINT)
        steps.append("held again")
    assert steps == ["held", "held again"] and signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_ctrl_c_in_a_finaliser_is_not_lost():
    class Pressing:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    def job(number):
        if number == 2:
            Pressing()
        return number

    counted = []
    with local(1) as workers:
        assert isinstance(workers.gather(job, 5, counted.append), KeyboardInterrupt)
    assert counted == [1, 2]


def test_a_simulation_runs_outside_the_main_thread():
    counted = []
    with local(1) as workers:
        thread = threading.Thread(target=workers.gather, args=(abs, 3, counted.append))
        thread.start()
        thread.join()
    assert counted == [1, 2, 3]


def pressing_ctrl_c(first_call, *arguments):
    """Presses at each call in the simulation package, from that one on, between the first game and the exit."""
    calls, running = itertools.count(), False

    def trace(frame, event, _):
        nonlocal running
        if frame.f_code.co_name in ("_in_brief", "leave"):
            running = frame.f_code.co_name == "_in_brief"
        # A generator expression may be running only to be finalised, which has its own test.
        watched = f"{os.sep}simulation{os.sep}" in frame.f_code.co_filename and frame.f_code.co_name != "<genexpr>"
        if running and watched and next(calls) >= first_call:
            signal.raise_signal(signal.SIGINT)

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        return scnc(*arguments), next(calls)
    finally:
        sys.settrace(before)


@pytest.mark.slow
def test_ctrl_c_at_any_moment_of_a_sweep_keeps_the_games_so_far(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "race.scn").write_text(source(RACE), "utf-8")
    command = "simulate race.scn -n 2 -j 1 --bots random --set handicap=0,1 --format json --each each.csv -o kept.json"
    _, calls = pressing_ctrl_c(float("inf"), *command.split())
    totals = set()
    for first_call in range(0, calls, 13):
        result, _ = pressing_ctrl_c(first_call, *command.split())
        report = json.loads(result.stdout)
        assert result.exit_code == (130 if report["interrupted"] else 0)
        assert report == json.loads((tmp_path / "kept.json").read_text("utf-8"))
        assert report["games"] == len((tmp_path / "each.csv").read_text("utf-8").splitlines()) - 1
        totals.add(report["games"])
    assert totals == {0, 1, 2, 3, 4}
