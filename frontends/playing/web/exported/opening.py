"""The game that a page offers."""

import json
from typing import Literal, Self

import attrs

from scnc.frontends.playing.web.scene import digest
from scnc.runtime import Game, Program


@attrs.frozen(kw_only=True)
class Opening:
    program: Program
    name: str  # What to call the file of a save.
    seed: int | None = None
    options: dict[str, str] = attrs.Factory(dict)
    dice: Literal["seed", "host"] = "seed"
    bots: dict[str, str] = attrs.Factory(dict)

    def game(self) -> Game:
        """Raises ValueError for a wrong option, and RuleError."""
        return Game(self.program, self.seed, self.options, self.dice)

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
