"""Answers the page's calls, whether they come over HTTP or as messages to a Worker."""

import asyncio
import json
from typing import NamedTuple
from urllib.parse import parse_qs

from scnc.frontends.playing.sitting.names import Refusal
from scnc.frontends.playing.stored import with_pictures
from scnc.frontends.playing.web.bots import Thinker, play_bots, think_here
from scnc.frontends.playing.web.calls import FOR_ALL, FOR_THE_HOST, Call, guest_with
from scnc.frontends.playing.web.fields import Fields, Refused
from scnc.frontends.playing.web.table import BrowserTable, Stale
from scnc.runtime import FormatError, IllegalAction, Limits, RuleError
from scnc.runtime.records import Json

_LARGEST_REQUEST = 64 * 1024


class Answer(NamedTuple):
    status: int
    text: str  # JSON.


def _answer(content: Json, status: int = 200) -> Answer:
    """In ASCII, which can spell even a file's name that is not UTF-8."""
    return Answer(status, json.dumps(content, separators=(",", ":")))


def refusal(status: int, words: str) -> Answer:
    return _answer({"error": words}, status)


class TableService:
    """A *call* is a name, which may have a query, as in "load?name=old.json". `key` is that of the caller's link."""

    def __init__(self, table: BrowserTable, think: Thinker = think_here) -> None:
        self.table, self._think = table, think

    async def run(self) -> None:
        """Plays the bots and prepares the replay, until it is cancelled."""
        async with asyncio.TaskGroup() as group:
            group.create_task(play_bots(self.table, self._think))
            group.create_task(self.table.prepare_replay())

    def admit(self, call: str, key: str) -> int:
        """How large a body this call may bring. Raises Refused, so that a transport need not read one."""
        name = call.partition("?")[0]
        if not guest_with(self.table, key).is_host and name in (*FOR_THE_HOST, "save", "load"):
            raise Refused(403, "Only the host can do that")
        if self.table.on_end and name in ("new", "load"):
            raise Refused(409, "This game belongs to a campaign, so no other can take its place")
        if name not in (*FOR_ALL, *FOR_THE_HOST, "save", "load"):
            raise Refused(404, "There is no such call")
        return Limits().stored_bytes if name == "load" else _LARGEST_REQUEST

    async def answer(self, call: str, key: str, body: bytes) -> Answer:
        try:
            return await self._carry_out(call, key, body)
        except Refused as error:
            return refusal(error.status, str(error))
        except Stale:
            return refusal(409, "The game has moved on, so that was not done")
        except IllegalAction as error:
            return _answer({"error": str(error), "reasons": [reason.to_json() for reason in error.reasons]}, 422)
        except RuleError as error:
            return refusal(422, f"A rule of the scenario failed at {error}. The game is as it was")
        except FormatError as error:
            return refusal(422, f"That file cannot be loaded: {error}")
        except Refusal as error:
            return refusal(507, f"The present game could not be kept first. {error}")

    async def _carry_out(self, call: str, key: str, body: bytes) -> Answer:
        self.admit(call, key)
        name, _, query = call.partition("?")
        if name == "save":
            return Answer(200, with_pictures(self.table.game))
        if name == "load":
            self._load(parse_qs(query).get("name", [""])[0], body)
            return _answer({})
        return _answer(await (FOR_ALL | FOR_THE_HOST)[name](Call(self.table, key, Fields(body))))

    def _load(self, name: str, content: bytes) -> None:
        saves = self.table.saves
        try:
            saves.check_not_in_play(name, content)
        except Refusal as in_use:
            raise Refused(409, str(in_use)) from None
        self.table.replace(saves.restored(content), "A saved game was loaded.")
