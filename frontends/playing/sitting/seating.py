"""Who sits where: the bots, and the key in each link to a browser table. It is kept beside the save."""

import json
import os
import secrets
from collections.abc import Mapping
from pathlib import Path

import attrs
from attrs import validators

from scnc.frontends.playing.sitting.seats import NO_BOT, OFFICIALS
from scnc.playtest.bots import BOT_NAMES
from scnc.runtime.stored.files import is_stream, write_atomically

HOST, SPECTATOR = "(host)", "(spectator)"
_LARGEST_FILE = 100_000


@attrs.frozen
class Guest:
    """Whoever holds one key."""

    seats: tuple[str, ...]
    is_host: bool = False


@attrs.define
class Seating:
    private: bool = attrs.field(default=False, validator=validators.instance_of(bool))
    port: int = attrs.field(default=0, validator=[validators.instance_of(int), validators.in_(range(65536))])
    bots: dict[str, str] = attrs.field(
        factory=dict,
        validator=validators.deep_mapping(
            validators.instance_of(str), validators.instance_of(str), validators.instance_of(dict)
        ),
    )
    keys: dict[str, str] = attrs.field(
        factory=dict,
        validator=validators.deep_mapping(
            validators.instance_of(str), validators.matches_re(r"[A-Za-z0-9_-]{22,64}"), validators.instance_of(dict)
        ),
    )

    def key(self, holder: str) -> str:
        return self.keys.setdefault(holder, secrets.token_urlsafe(16))

    def holders(self, players: tuple[str, ...]) -> list[str]:
        if self.private:
            return [HOST, *self.people(players), SPECTATOR]
        return [HOST, SPECTATOR]

    def people(self, players: tuple[str, ...]) -> list[str]:
        return [player for player in players if player not in self.bots]

    def guest(self, key: str, players: tuple[str, ...]) -> Guest | None:
        given = key.encode(errors="replace")
        holder = next(
            (holder for holder, known in self.keys.items() if secrets.compare_digest(known.encode(), given)), None
        )
        if holder is None:
            return None
        if holder == HOST:
            return Guest(tuple(self.people(OFFICIALS if self.private else (*players, *OFFICIALS))), is_host=True)
        return Guest((holder,) if self.private and holder in self.people(players) else ())

    def seat_bots(self, requested: Mapping[str, str]) -> None:
        """The seats that are not named stay as they were."""
        self.bots = {seat: name for seat, name in {**self.bots, **requested}.items() if name != NO_BOT}

    def make_private(self) -> None:
        if not self.private:
            self.keys.clear()  # Everyone at the shared screen has had the host's key.
        self.private = True

    def store(self, save: Path) -> None:
        """With nothing to keep, it removes what some other game may have left."""
        if is_stream(save):
            return
        path = seating_file(save)
        if self == Seating():
            path.unlink(missing_ok=True)
        else:
            path.touch(mode=0o600)
            write_atomically(path, json.dumps(attrs.asdict(self), indent=2) + "\n")

    @classmethod
    def read(cls, save: Path) -> "Seating":
        """The seating that this save last had. A damaged file only costs the links and the bots."""
        try:
            with seating_file(save).open("rb") as stream:
                seating = cls(**json.loads(stream.read(_LARGEST_FILE)))
        except (OSError, ValueError, TypeError, RecursionError):
            return cls()
        # Any other name could import Python, which only the command line may ask for.
        seating.bots = {seat: name for seat, name in seating.bots.items() if name in BOT_NAMES}
        return seating


def seating_file(save: Path) -> Path:
    return Path(f"{os.path.realpath(save)}.seats")
