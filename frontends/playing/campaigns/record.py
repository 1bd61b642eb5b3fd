"""A campaign's record: a versioned file that is only ever changed at its end, under a lock, in one step."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import attrs
import filelock

from scnc.compiler.tools.building import CompileError, PathLike, build
from scnc.compiler.tools.campaigns import Campaign
from scnc.frontends.playing.campaigns.games import saved_game, set_aside_if_over
from scnc.frontends.playing.campaigns.stored_form import RECORD, entry_of
from scnc.frontends.playing.stored import CAMPAIGN_RECORD, pictures_beside
from scnc.playtest.campaigns.progress import Progress
from scnc.playtest.campaigns.refusals import CampaignError
from scnc.runtime import FormatError, Game, Limits
from scnc.runtime.records import Json
from scnc.runtime.stored.files import check_format, parse_stored, read_stored, write_atomically
from scnc.scenarios import SCENARIOS

RECORD_FORMAT = 1
_LOCK_SECONDS = 30


def compile_campaign(source: PathLike, paths: Sequence[PathLike] = ()) -> Campaign:
    compilation = build(source, paths=paths)
    if compilation.program is None:
        raise CompileError(compilation.diagnostics)
    if compilation.campaign is None:
        raise CampaignError(f'{source} is not a campaign. A campaign starts with `campaign "Title"`')
    return compilation.campaign


def _counted_once(chapter: str, game: Game, progress: Progress) -> Progress:
    """Another process may have counted the game since it was read."""
    return progress.after_game(chapter, game) if chapter in progress.open else progress


class CampaignRecord:
    """One group's way through a campaign. Any number of processes may use the same record at once.

    Methods raise CampaignError, having changed nothing, or FormatError if the file is damaged.
    """

    def __init__(self, path: PathLike, *, source: PathLike | None = None, paths: Sequence[PathLike] = ()) -> None:
        """Open a record. `source` names the campaign's file, if it has moved. Raises CompileError if that is broken."""
        self.path = Path(path).resolve()
        stored = self._read()
        folder = SCENARIOS if stored["shipped"] else self.path.parent
        self._campaign = compile_campaign(source or folder / stored["source"], paths)
        if source:
            with self._locked():
                self._write(self._read() | self._whereabouts(source, self.path))

    @classmethod
    def start(cls, source: PathLike, path: PathLike, *, paths: Sequence[PathLike] = ()) -> CampaignRecord:
        """Begin a new record, where there is no file yet."""
        record = cls.__new__(cls)
        record.path, record._campaign = Path(path).resolve(), compile_campaign(source, paths)
        with record._locked():
            if record.path.exists() or any(record.game_path(name).exists() for name in record._campaign.chapters):
                raise CampaignError(f"{path}, or a game that belongs to it, already exists. Choose another name")
            record._write(
                {
                    "scnc": CAMPAIGN_RECORD,
                    "format": RECORD_FORMAT,
                    **cls._whereabouts(source, record.path),
                    "entries": [],
                }
            )
        return record

    @property
    def progress(self) -> Progress:
        """Where the campaign stands now, as the file has it."""
        return self._progress(self._read())

    def game_path(self, chapter: str) -> Path:
        return self.path.with_name(f"{self.path.name.removesuffix('.json')}.{chapter}.save.json")

    def game(self, chapter: str, *, seed: int | None = None) -> Game:
        """The chapter's game: the one saved at `game_path`, or else a new one, which is saved there."""
        with self._locked():
            progress = self.progress
            played = progress.playable(chapter)
            path = self.game_path(played.name)
            if path.exists():
                return saved_game(path)
            try:
                game = Game(played.program, seed, progress.options(played.name))
            except ValueError as error:
                raise CampaignError(f"{played.name} cannot start with what has been carried: {error}") from None
            game.program.keep_pictures(pictures_beside(path))
            write_atomically(path, game.save())
            return game

    def finish(self, chapter: str, game: Game) -> Progress:
        """Count a finished game as the chapter's result."""

        def counted(progress: Progress) -> Progress:
            played = progress.playable(chapter)
            path = self.game_path(played.name)
            # The game keeps the rules that it began with, whatever has been edited since.
            begun = saved_game(path).program if path.exists() else played.program
            if game.program.dumps(pictures=False) != begun.dumps(pictures=False):
                raise CampaignError(f"That is not a game of {played.name}")
            return progress.after_game(chapter, game)

        return self._add(counted)

    def collect(self) -> Progress:
        """Count any game at a `game_path` that has ended without being counted."""
        for chapter in self.progress.open:
            path = self.game_path(chapter)
            if path.exists() and (game := saved_game(path)).over:
                self._add(partial(_counted_once, chapter, game))
        return self.progress

    def record(
        self,
        chapter: str,
        ending: str,
        *,
        winners: Sequence[str] = (),
        points: Mapping[str, int] | None = None,
        variables: Mapping[str, object] | None = None,
    ) -> Progress:
        """Enter a result that was played on a table. Winners and points that the ending fixes may be left out."""
        return self._add(lambda progress: progress.after_table(chapter, ending, winners, points or {}, variables or {}))

    def buy(self, player: str, advantage: str) -> Progress:
        def bought(progress: Progress) -> Progress:
            after = progress.buying(player, advantage)
            chapter = self._campaign.advantages[after.purchases[-1].advantage].chapter
            if self.game_path(chapter).exists():
                raise CampaignError(
                    f"{chapter} has begun, so it is too late to buy anything for it. {self._how_to_give_up(chapter)}"
                )
            return after

        return self._add(bought)

    def undo(self) -> Progress:
        """Take back the last result or purchase. A game that gave that result is kept, under another name."""
        with self._locked():
            stored = self._read()
            now = self._progress(stored)
            before = now.without_last()
            for chapter in now.open:
                would_change = chapter not in before.open or before.options(chapter) != now.options(chapter)
                if would_change and self.game_path(chapter).exists():
                    raise CampaignError(
                        f"{chapter} has begun, and its game depends on the last entry. {self._how_to_give_up(chapter)}"
                    )
            for chapter in now.results.keys() - before.results.keys():
                set_aside_if_over(self.game_path(chapter))
            self._write(stored | {"entries": stored["entries"][:-1]})
        return before

    def _how_to_give_up(self, chapter: str) -> str:
        return f"To give that game up, move or delete {self.game_path(chapter).name}"

    def _add(self, change: Callable[[Progress], Progress]) -> Progress:
        with self._locked():
            stored = self._read()
            after = change(self._progress(stored))
            stored["entries"] += map(attrs.asdict, after.entries[len(stored["entries"]) :])
            self._write(stored)
        return after

    @contextmanager
    def _locked(self) -> Iterator[None]:
        # The system frees this lock when its holder dies, so a kill cannot leave the record shut.
        try:
            with filelock.FileLock(self.path.with_name(f".{self.path.name}.lock"), timeout=_LOCK_SECONDS):
                yield
        except filelock.Timeout:
            raise CampaignError(f"Another program has held {self.path.name} for {_LOCK_SECONDS} seconds") from None

    @staticmethod
    def _whereabouts(source: PathLike, record: Path) -> Json:
        file = Path(source).resolve()
        if file.parent == SCENARIOS.resolve():
            return {"source": file.name, "shipped": True}
        same_drive = file.drive == record.drive
        return {
            "source": Path(os.path.relpath(file, record.parent) if same_drive else file).as_posix(),
            "shipped": False,
        }

    def _read(self) -> Json:
        parsed = parse_stored(read_stored(self.path, Limits()), CAMPAIGN_RECORD, Limits())
        stored = check_format(parsed, CAMPAIGN_RECORD, RECORD_FORMAT)
        if problem := RECORD.problem(stored):
            raise FormatError(f"this {CAMPAIGN_RECORD} is damaged: {problem}")
        return stored

    def _write(self, stored: Json) -> None:
        write_atomically(self.path, json.dumps(stored, indent=2, ensure_ascii=False) + "\n")

    def _progress(self, stored: Json) -> Progress:
        return Progress(self._campaign, tuple(map(entry_of, stored["entries"])))
