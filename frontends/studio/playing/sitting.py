"""One scenario's table, which follows its rules as they are edited.

Rules pass through many versions while they are typed, and some refuse an action that was played. The game then goes
back to that action, but the rest is *withheld*, and returns if the rules allow it again before anyone plays on.
"""

import asyncio
import functools
import random
from collections.abc import Callable

import attrs

from scnc.compiler.tools.building import Compilation
from scnc.frontends.playing.sitting.seating import HOST
from scnc.frontends.playing.web.bots import Thinker
from scnc.frontends.playing.web.keeping import MemoryKeeper
from scnc.frontends.playing.web.rematch import afresh
from scnc.frontends.playing.web.rulebook import Rulebook
from scnc.frontends.playing.web.service import Answer, TableService
from scnc.frontends.playing.web.table import BrowserTable, FollowedFile, Trouble, same_rules
from scnc.frontends.studio.calls import Refusal
from scnc.frontends.studio.folder import Folder
from scnc.frontends.studio.playing.records import Record, Records
from scnc.playtest.replaying import steps_of
from scnc.runtime import Game, Program, RuleError
from scnc.runtime.records import Json

_LARGEST_SEED = 9999  # A recorded test may have to name its seed.


def new_seed() -> int:
    return random.randint(1, _LARGEST_SEED)


@attrs.frozen
class Withheld:
    record: Record
    allowed: int  # How many of its steps the rules allow.
    refusal: str


class _Keeper(MemoryKeeper):
    def __init__(self, game: Game, folder: Folder, scenario: str, records: Records) -> None:
        super().__init__(game, f"{scenario.rpartition('/')[2].removesuffix('.scn')}.save.json")
        self.folder, self.scenario, self.records = folder, scenario, records
        self.seating.bots = records.bots
        self.place_of_copies = "under Earlier games"
        self.withheld: Withheld | None = None
        self.on_overtaken: Callable[[Withheld], None] = lambda withheld: None
        self._start: tuple[Game, Record] | None = None

    def record(self) -> Record:
        """Of the whole game, with what is withheld."""
        if self.withheld:
            return self.withheld.record
        if self._start is None or self._start[0] is not self.game:
            self._start = self.game, Record.of(self.game)  # It sets the game up again, so not after every action.
        start = self._start[1]
        return Record(start.seed, start.options, steps_of(self.game), start.dice)

    def keep(self) -> None:
        if withheld := self.withheld:
            stands = withheld.record.seed, withheld.record.steps[: withheld.allowed]
            if (self.game.seed, steps_of(self.game)) != stands:
                self.set_aside()
                self.on_overtaken(withheld)
        self.records.now = self.record()
        self.records.write(self.folder, self.scenario)

    def set_aside(self) -> str | None:
        if (record := self.record()).steps:
            self.records.set_aside(record)
        self.withheld = None
        return self.place_of_copies


class Sitting:
    """Raises Refusal wherever the rules cannot set a game up. The table is then as it was."""

    def __init__(self, folder: Folder, scenario: str, compilation: Compilation, think: Thinker) -> None:
        records, program = Records.read(folder, scenario), compilation.require_program()
        record = records.now or Record(new_seed())
        game, withheld = _played(record, program)
        self.keeper = _Keeper(game, folder, scenario, records)
        self.keeper.withheld = withheld
        self.keeper.on_overtaken = self._explain_a_bots_rewind
        self.table = BrowserTable(self.keeper)
        self.table.new_game = lambda: afresh(self.table.game, self.table.game.program, new_seed())
        self._service = TableService(self.table, think)
        self._take_rules(compilation)
        self._running = asyncio.ensure_future(self._run())

    async def _run(self) -> None:
        try:
            await self._service.run()
        except* Exception as faults:
            self.table.report("fault", Trouble("The bots have stopped", repr(faults.exceptions[0])))

    def _explain_a_bots_rewind(self, withheld: Withheld) -> None:
        """A bot plays on at once, before anyone has read why the game went back."""
        history = self.table.game.history
        if history and history[-1][0] in self.table.bots:
            title = "The rules refused an action, so a bot played on from there"
            details = f"{withheld.refusal}\nThe game as it was is kept {self.keeper.place_of_copies}."
            self.table.report("rewind", Trouble(title, details, "warning"))

    def close(self) -> None:
        self._running.cancel()

    def follow(self, compilation: Compilation) -> None:
        if compilation is not self.compilation:
            if not same_rules(compilation.require_program(), self.table.game.program):
                self._lay(*_played(self.keeper.record(), compilation.require_program()))
            self._take_rules(compilation)

    def _take_rules(self, compilation: Compilation) -> None:
        self.compilation = compilation
        self.table.followed = FollowedFile(self.keeper.scenario, compilation.program)
        text = functools.cache(functools.partial(_rules_to_read, compilation))
        self.table.rulebook = Rulebook(compilation.require_program(), text)

    def take(self, record: Record) -> None:
        """Put another game on the table."""
        game, withheld = _played(record, self.compilation.require_program())
        self.keeper.set_aside()
        self.keeper.records.earlier = [other for other in self.keeper.records.earlier if other != record]
        self._lay(game, withheld)

    def _lay(self, game: Game, withheld: Withheld | None) -> None:
        self.keeper.withheld = withheld
        self.table.take(game, "")
        self.table.notice = None

    async def answer(self, call: str, body: bytes) -> Answer:
        game = self.table.game
        answer = await self._service.answer(call, self.keeper.seating.key(HOST), body)
        if call.startswith("load") and self.table.game is not game:
            try:  # A save has rules of its own.
                self._lay(*_played(self.keeper.record(), self.compilation.require_program()))
            except Refusal:
                self._lay(game, None)
                raise
        return answer


def _rules_to_read(compilation: Compilation) -> Json:
    from scnc.frontends.printing.rulebook.screen import rules_on_screen  # Slow to import, and not needed to play.

    return rules_on_screen(compilation)


def _played(record: Record, program: Program) -> tuple[Game, Withheld | None]:
    """Options that the rules no longer accept give way to the defaults."""
    try:
        game, refusal = record.played(program)
    except RuleError as error:
        raise Refusal(f"The game cannot be set up. A rule failed at {error}") from None
    except ValueError as error:
        if record.options:
            return _played(attrs.evolve(record, options={}), program)
        raise Refusal(str(error)) from None
    return game, Withheld(record, len(game.history), refusal) if refusal else None
