"""Finds a bot by name, and sees to it that it knows no more than its player."""

import importlib
import inspect
import os
import random
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

from scnc.playtest.bots.base import Bot, BotError, RandomBot
from scnc.playtest.bots.greedy import GreedyBot
from scnc.playtest.bots.search import SearchBot
from scnc.playtest.bots.terms import read_weights
from scnc.runtime import Action, Game, RuleError

BOT_NAMES = ("random", "greedy", "search")


def make_bot(name: str, seed: int) -> Bot:
    """A bot for one seat of one game: one of BOT_NAMES, `greedy:WEIGHTS`, `search:BUDGET` or `module:Class`.

    Give it the real game, of which it looks only at a `sample`. Raises BotError.
    """
    module, colon, rest = name.partition(":")
    if name == "random":
        return _Blindfolded(RandomBot(seed), seed)
    if name == "greedy":
        return _Blindfolded(GreedyBot(seed), seed)
    if module == "greedy" and "=" in rest:
        return _Blindfolded(GreedyBot(seed, read_weights(rest)), seed)
    if name == "search":
        return _Blindfolded(SearchBot(seed), seed)
    if module == "search" and re.fullmatch("[0-9]{1,9}", rest):
        return _Blindfolded(SearchBot(seed, int(rest)), seed)
    if colon and rest.isidentifier() and all(part.isidentifier() for part in module.split(".")):
        return _Blindfolded(_Guest(name, seed), seed)
    raise BotError(f"There is no bot called '{name}'. Use {', '.join(BOT_NAMES)}, search:BUDGET or module:Class")


class _Blindfolded:
    def __init__(self, bot: Bot, seed: int) -> None:
        self.bot, self.chance = bot, random.Random(f"samples {seed}")

    def choose(self, game: Game, player: str) -> str:
        return self.bot.choose(game.sample(player, self.chance.getrandbits(53)), player)


class _Guest:
    """A user's own class, whose faults are reported as its own."""

    def __init__(self, name: str, seed: int) -> None:
        self.name = name
        module, _, attribute = name.partition(":")
        if os.getcwd() not in sys.path:
            sys.path.append(os.getcwd())
        with self._blamed():
            make = getattr(importlib.import_module(module), attribute)
            self.bot = make(seed) if inspect.signature(make).parameters else make()
        if not callable(getattr(self.bot, "choose", None)):
            raise BotError(f"the bot {name} needs a method choose(self, game, player)")

    def choose(self, game: Game, player: str) -> str:
        with self._blamed():
            action = self.bot.choose(game.clone(), player)
        if not isinstance(action, str | Action):
            raise BotError(f"the bot {self.name} must return an action or its text, not {action!r}")
        if reasons := game.why_not(player, action):
            raise BotError(f"the bot {self.name} chose '{action}', which is refused: {'; '.join(map(str, reasons))}")
        return str(action)

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            # What it prints must not end up inside a report or a protocol.
            with redirect_stdout(sys.stderr):
                yield
        except RuleError:
            raise
        except (Exception, SystemExit) as error:
            source = getattr(sys.modules.get(self.name.partition(":")[0]), "__file__", None)
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if frame.filename == source or frame.name == "<module>"]
            place = f" at {own[-1].filename}:{own[-1].lineno}" if own else ""
            raise BotError(f"the bot {self.name} failed{place}: {type(error).__name__}: {error}") from None
