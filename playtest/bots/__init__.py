"""Players that need no person."""

from scnc.playtest.bots.base import Bot, BotError, random_action
from scnc.playtest.bots.seating import BOT_NAMES, make_bot

__all__ = ["BOT_NAMES", "Bot", "BotError", "make_bot", "random_action"]
