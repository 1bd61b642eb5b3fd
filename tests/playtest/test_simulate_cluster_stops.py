"""A simulation on a real Dask cluster, on loopback, keeps its games and prints no traceback when it is stopped."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from support import source
from support.playtest_games import RACE

pytest.importorskip("distributed")
pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends signals")
ON_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def wait_until_written(path, process):
    deadline = time.monotonic() + 120
    while not (path.exists() and path.read_bytes().strip()):
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def start(tmp_path):
    with ExitStack() as stack:

        def start(module, *arguments, output=subprocess.DEVNULL):
            process = subprocess.Popen(
                [sys.executable, "-m", module, *arguments],
                cwd=tmp_path,
                stdout=output,
                stderr=output,
                text=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


@pytest.mark.slow
def test_ctrl_c_and_then_a_killed_scheduler(tmp_path, start):
    (tmp_path / "race.scn").write_text(source(RACE), "utf-8")
    scheduler = start("distributed.cli.dask_scheduler", "--port", "0", "--scheduler-file", "dask.json", *ON_LOOPBACK)
    wait_until_written(tmp_path / "dask.json", scheduler)
    address = json.loads((tmp_path / "dask.json").read_text("utf-8"))["address"]
    start("distributed.cli.dask_worker", address, "--nthreads", "1", "--no-nanny", *ON_LOOPBACK)
    with pytest.importorskip("distributed").Client(address, set_as_default=False) as client:
        client.wait_for_workers(1, timeout=120)

    def stopped(stop, rows):
        command = f"simulate race.scn -n 100000000 --format json --each {rows} --scheduler {address}"
        process = start("scnc.cli", *command.split(), output=subprocess.PIPE)
        wait_until_written(tmp_path / rows, process)
        stop(process)
        output, errors = process.communicate(timeout=120)
        assert json.loads(output)["games"] == len((tmp_path / rows).read_text("utf-8").splitlines()) - 1 > 0
        return process.returncode, errors

    assert stopped(lambda process: process.send_signal(signal.SIGINT), "first.csv") == (130, "")
    assert stopped(lambda _: scheduler.kill(), "second.csv") == (
        1,
        f"Error: The scheduler at {address} stopped answering\n",
    )
