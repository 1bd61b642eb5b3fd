"""Players that need no person. The names outside `__all__` are for scnc's own front ends."""

from scnc.playtest.bots.base import Bot, BotError
from scnc.playtest.bots.base import random_action as random_action
from scnc.playtest.bots.seating import BOT_NAMES as BOT_NAMES
from scnc.playtest.bots.seating import make_bot

__all__ = ["Bot", "BotError", "make_bot"]
