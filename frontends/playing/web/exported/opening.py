"""The game that a page offers."""

import json
from collections.abc import Iterable
from typing import Literal, Self

import attrs

from scnc.frontends.playing.sitting.names import Refusal
from scnc.frontends.playing.sitting.seats import NO_BOT, bot_for, requested_bots
from scnc.frontends.playing.web.scene import digest
from scnc.playtest.bots import BOT_NAMES, BotError
from scnc.runtime import Game, Program
from scnc.runtime.records import Json


@attrs.frozen(kw_only=True)
class Opening:
    program: Program
    name: str  # What to call the file of a save.
    rules: Json = attrs.Factory(dict)  # The text of a `Rulebook`. Without it, the table shows an outline.
    seed: int | None = None
    options: dict[str, str] = attrs.Factory(dict)
    dice: Literal["seed", "host"] = "seed"
    bots: dict[str, str] = attrs.Factory(dict)

    def game(self) -> Game:
        """Raises ValueError for a wrong option, and RuleError."""
        return Game(self.program, self.seed, self.options, self.dice)

    def with_bots(self, requests: Iterable[str]) -> Self:
        """Each request is `SEAT` or `SEAT=NAME`. Raises Refusal for a wrong one, and what `game` raises."""
        game = self.game()
        bots = {seat: name for seat, name in requested_bots(game, requests).items() if name != NO_BOT}
        for seat, name in bots.items():
            if name.partition(":")[0] not in BOT_NAMES:
                raise Refusal(f"A page has no bot called '{name}'. Use {', '.join(BOT_NAMES)} or search:BUDGET")
            try:
                bot_for(game, seat, name)
            except BotError as error:
                raise Refusal(str(error)) from None
        return attrs.evolve(self, bots=bots)

    @property
    def edition(self) -> str:
        """It changes when the page is exported again with anything else in it."""
        return digest(self.program.dumps(pictures=False), self.seed, self.options, self.dice, self.bots)

    def dumps(self) -> str:
        return json.dumps(attrs.asdict(self, recurse=False) | {"program": self.program.dumps()})

    @classmethod
    def loads(cls, text: bytes) -> Self:
        fields = json.loads(text)
        return cls(**fields | {"program": Program.loads(fields["program"])})
