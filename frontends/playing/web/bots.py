"""Has the table's bots take their turns."""

import asyncio
from contextlib import suppress

from scnc.frontends.playing.web.table import BrowserTable, Stale, Trouble
from scnc.playtest.bots import BotError
from scnc.runtime import IllegalAction, RuleError

BOT_PAUSE = 0.3


async def play_bots(table: BrowserTable) -> None:
    while True:
        seat = next((seat for seat in table.game.to_act if seat in table.bots), None)
        if seat is None or "bot" in table.troubles:
            await table.change()
            continue
        bot, game = table.bots[seat], table.game
        try:
            stamp, seen = table.stamp(seat), len(table.log(None))
            action = await asyncio.to_thread(bot.choose, game.clone(), seat)
            if table.bots.get(seat) is bot:
                with suppress(Stale):
                    table.act(seat, stamp, action)
            if len(table.log(None)) > seen:
                await asyncio.sleep(BOT_PAUSE)  # So that people can follow.
        except (BotError, IllegalAction, RuleError) as error:
            if table.game is game:
                table.report("bot", Trouble(f"The bot playing {seat} has stopped", str(error)))
