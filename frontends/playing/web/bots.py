"""Has the table's bots take their turns."""

import asyncio
from contextlib import suppress

from scnc.frontends.playing.web.table import BrowserTable, Stale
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
            stamp, seen = table.stamp(seat), len(table.sight(None).events)
            action = await asyncio.to_thread(bot.choose, game.clone(), seat)
            if table.bots.get(seat) is bot:
                with suppress(Stale):
                    table.act(seat, stamp, action)
            if len(table.sight(None).events) > seen:
                await asyncio.sleep(BOT_PAUSE)  # So that people can follow.
        except (BotError, IllegalAction, RuleError) as error:
            if table.game is game:
                # What went wrong can name the bot's secrets, so only the host is told.
                table.trouble("bot", f"The bot playing {seat} has stopped", str(error))
