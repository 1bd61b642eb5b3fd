"""The server's end of a job that runs in a process of its own. The other end is `child`."""

import asyncio
import json
import sys
from contextlib import suppress
from pathlib import Path

from scnc.runtime.records import Json

_LONGEST_LINE = 2**30
_LONGEST_WAIT = 0.25
_PATIENCE = 30  # Seconds. A job that nobody asks after has lost its page.
_DIED = "The work ended without a result. The computer may have run out of memory"


class Process:
    """`news` is the last that it told. `reply` comes at the end, with an `answer` or a `refusal`."""

    def __init__(self, folder: Path, packages: Path | None, fields: Json) -> None:
        self.news: Json | None = None
        self.reply: Json | None = None
        order = {"folder": str(folder), "packages": packages and str(packages), "fields": fields}
        self._task = asyncio.ensure_future(self._run(json.dumps(order).encode()))
        self._abandoning = asyncio.get_running_loop().call_later(_PATIENCE, self._task.cancel)

    @property
    def has_ended(self) -> bool:
        return self._task.done()

    async def _run(self, order: bytes) -> None:
        # With -P, no file in the designer's folder can pass for a module. In a session of its own, it gets no Ctrl-C.
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", f"{__package__}.child"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            limit=_LONGEST_LINE,
            start_new_session=True,
        )
        assert child.stdin and child.stdout
        try:
            child.stdin.write(order + b"\n")
            while self.reply is None and (line := await child.stdout.readline()).endswith(b"\n"):
                message = json.loads(line)
                if "news" in message:
                    self.news = message["news"]
                else:
                    self.reply = message
        finally:
            child.stdin.close()  # It then ends at once, and its own workers with it.
            with suppress(ProcessLookupError):
                if self.reply is None:
                    child.kill()
            await child.communicate()

    async def standing(self) -> Json:
        """After a short wait for the end."""
        self._abandoning.cancel()
        self._abandoning = asyncio.get_running_loop().call_later(_PATIENCE, self._task.cancel)
        await asyncio.wait([self._task], timeout=_LONGEST_WAIT)
        if not self.has_ended:
            return {"news": self.news, "reply": None}
        failure = None if self._task.cancelled() else self._task.exception()
        return {"news": self.news, "reply": self.reply or {"refusal": f"{_DIED} ({failure})" if failure else _DIED}}

    async def stop(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])
