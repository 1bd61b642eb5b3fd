"""Does one job. It reads its order as a line of JSON, and writes a line for each piece of news and for its reply."""

import json
import os
import sys
import threading
from pathlib import Path

from scnc.frontends.studio.calls import Call, Host, Refusal, our_fault
from scnc.frontends.studio.folder import Folder
from scnc.frontends.studio.jobs.work import carry_out
from scnc.frontends.studio.project import Project
from scnc.runtime.records import Json


def _send(message: Json) -> None:
    print(json.dumps(message), flush=True)


def _leave_with_the_studio() -> None:
    """Its pipe is taken off the standard input, since on Windows a wait there hangs imports and new processes."""
    pipe = os.dup(sys.stdin.fileno())
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())

    def wait_for_its_end() -> None:
        os.read(pipe, 1)
        os._exit(0)

    threading.Thread(target=wait_for_its_end, daemon=True).start()


def main() -> None:
    order = json.loads(sys.stdin.buffer.readline())
    _leave_with_the_studio()
    packages = order["packages"] and Path(order["packages"])
    host = Host(Project(Folder(Path(order["folder"]))), lambda news: _send({"news": news}), packages=packages)
    try:
        _send({"answer": carry_out(Call(host, order["fields"]))})
    except Refusal as refusal:
        _send({"refusal": str(refusal)})
    except Exception as error:
        _send({"refusal": our_fault(error)})
        raise


if __name__ == "__main__":
    main()
