"""What the studio keeps of a scenario's games: no rules, but enough to play each again under whatever they now are."""

import json
import time
from contextlib import suppress
from typing import Literal, Self

import attrs
from attrs import validators

from scnc.frontends.playing.web.rematch import begun, changed_options, played_again
from scnc.frontends.studio.calls import Refusal
from scnc.frontends.studio.folder import Folder
from scnc.playtest.bots import BOT_NAMES
from scnc.playtest.replaying import Step, steps_of
from scnc.runtime import Game, Program

MOST_EARLIER = 20
_TEXT = validators.instance_of(str)


def _steps(pairs: list[Step]) -> list[Step]:
    return [(str(seat), str(action)) for seat, action in pairs]


@attrs.frozen
class Record:
    """Its `options` are those that were changed from their defaults. `time` is when it was last played."""

    seed: int = attrs.field(validator=validators.instance_of(int))
    options: dict[str, object] = attrs.field(factory=dict, validator=validators.instance_of(dict))
    steps: list[Step] = attrs.field(factory=list, converter=_steps)
    dice: Literal["seed", "host"] = attrs.field(default="seed", validator=validators.in_(("seed", "host")))
    time: float = attrs.field(factory=time.time, validator=validators.instance_of((int, float)), eq=False)

    @classmethod
    def of(cls, game: Game) -> Self:
        return cls(game.seed or 0, changed_options(game), steps_of(game), game.dice)

    def played(self, program: Program) -> tuple[Game, str | None]:
        """The game as far as these rules allow it, and why they stop it. Raises ValueError and RuleError."""
        return played_again(begun(program, self.seed, self.options, self.dice), self.steps)


@attrs.define
class Records:
    """The game on the table, its bots, and the games that it replaced, newest first."""

    now: Record | None = None
    bots: dict[str, str] = attrs.field(
        factory=dict, validator=validators.deep_mapping(_TEXT, validators.in_(BOT_NAMES), validators.instance_of(dict))
    )
    earlier: list[Record] = attrs.Factory(list)

    @classmethod
    def read(cls, folder: Folder, scenario: str) -> Self:
        """A damaged file counts as none."""
        with suppress(Refusal, ValueError, TypeError, KeyError, RecursionError):
            stored = json.loads(folder.read(folder.note("games", scenario)) or b"")
            return cls(Record(**stored["now"]), stored["bots"], [Record(**one) for one in stored["earlier"]])
        return cls()

    def write(self, folder: Folder, scenario: str) -> None:
        """Raises Refusal."""
        folder.write(folder.note("games", scenario), json.dumps(attrs.asdict(self)).encode())

    def set_aside(self, record: Record) -> None:
        self.earlier = [record, *(other for other in self.earlier if other != record)][:MOST_EARLIER]
