"""Has the table's bots take their turns."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from scnc.frontends.playing.web.table import BrowserTable, Stale, Trouble
from scnc.playtest.bots import Bot, BotError
from scnc.runtime import Game, IllegalAction, RuleError

BOT_PAUSE = 0.3
# Has a bot choose for a seat, in a game that is its own copy.
Thinker = Callable[[Bot, Game, str], Awaitable[str]]


async def think_here(bot: Bot, game: Game, seat: str) -> str:
    """Nothing else is answered meanwhile, so the calls that are waiting go first."""
    await asyncio.sleep(0)
    return bot.choose(game, seat)


async def think_in_a_thread(bot: Bot, game: Game, seat: str) -> str:
    return await asyncio.to_thread(bot.choose, game, seat)


async def play_bots(table: BrowserTable, think: Thinker) -> None:
    while True:
        seat = next((seat for seat in table.game.to_act if seat in table.bots), None)
        if seat is None or "bot" in table.troubles:
            await table.change()
            continue
        bot, game = table.bots[seat], table.game
        try:
            stamp, seen = table.stamp(seat), len(table.log(None))
            action = await think(bot, game.clone(), seat)
            if table.bots.get(seat) is bot:
                with suppress(Stale):
                    table.act(seat, stamp, action)
            if len(table.log(None)) > seen:
                await asyncio.sleep(BOT_PAUSE)  # So that people can follow.
        except (BotError, IllegalAction, RuleError) as error:
            if table.game is game:
                table.report("bot", Trouble(f"The bot playing {seat} has stopped", str(error)))
