"""Lets a slow bot think in a second Worker, so that the table goes on answering."""

import json
import time

from scnc.frontends.browser.bridge import ask
from scnc.frontends.playing.sitting.seating import Seating
from scnc.frontends.playing.sitting.seats import bot_for
from scnc.frontends.playing.web.bots import think_here
from scnc.playtest.bots import Bot, BotError
from scnc.runtime import Game, IllegalAction, RuleError

LONG_THOUGHT = 1.0  # Seconds.
_seated: dict[str, Bot] = {}


def choose(question: str) -> str:
    """This runs in the second Worker."""
    seat, name, is_new, save = json.loads(question)
    game = Game.restore(save)
    try:
        if is_new or seat not in _seated:
            _seated[seat] = bot_for(game, seat, name)
        return json.dumps({"action": _seated[seat].choose(game, seat)})
    except (BotError, IllegalAction, RuleError) as error:
        return json.dumps({"error": str(error)})


class Thinking:
    """The table's end. A second Python takes seconds to start, so only slow bots are given a twin there."""

    def __init__(self, seating: Seating) -> None:
        self._seating = seating
        self._twinned: dict[str, Bot] = {}
        self._slow = {"search"}

    async def think(self, bot: Bot, game: Game, seat: str) -> str:
        kind = self._seating.bots[seat].partition(":")[0]
        if kind in self._slow:
            return await self._think_elsewhere(bot, game, seat)
        began = time.monotonic()
        action = await think_here(bot, game, seat)
        if time.monotonic() - began > LONG_THOUGHT:
            self._slow.add(kind)
        return action

    async def _think_elsewhere(self, bot: Bot, game: Game, seat: str) -> str:
        is_new = self._twinned.get(seat) is not bot
        self._twinned[seat] = bot
        answer = json.loads(await ask("choose", json.dumps([seat, self._seating.bots[seat], is_new, game.save()])))
        if "error" in answer:
            raise BotError(answer["error"])
        return str(answer["action"])
