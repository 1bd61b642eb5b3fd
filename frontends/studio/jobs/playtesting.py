"""Has bots play many games, as `scnc simulate` does."""

import json
import sys
import time

from scnc.compiler.tools.building import Compilation, build
from scnc.frontends.printing.report.page import simulation_page
from scnc.frontends.studio.calls import Call, Refusal
from scnc.frontends.studio.jobs.work import Newsreader, compiled_game, file_name
from scnc.frontends.studio.offers import check_playable, chosen_options, files_of
from scnc.playtest.bots import BOT_NAMES
from scnc.playtest.replaying import Step, steps_of
from scnc.playtest.simulation.games import Match, Played, play
from scnc.playtest.simulation.study import Plan, Watcher, carry_out
from scnc.playtest.simulation.tally import Tally
from scnc.playtest.simulation.workers import cores, local
from scnc.runtime.records import Json


class _Teller(Watcher):
    """Each piece of news has a whole report, since the job may be ended at any moment."""

    def __init__(self, call: Call, match: Match, total: int) -> None:
        self.tally, self.total = Tally(match), total
        self._newsreader, self._start = Newsreader(call), time.perf_counter()

    def played(self, match: Match, played: Played) -> None:
        self.tally.add(played)
        self._newsreader.offer(self._news)

    def _news(self) -> Json:
        report = self.tally.report() | {"seconds": round(time.perf_counter() - self._start, 3), "interrupted": True}
        return {"words": "Playing", "total": self.total, "report": json.dumps(report)} | self.brief(report)

    def brief(self, report: Json) -> Json:
        """With each failure comes the game up to it, for the table."""
        match, failures = self.tally.match, []
        for played, failure in self.tally.failures.values():
            game = _for_the_table(match, played.number, failure.history)
            failures.append({"message": f"{failure.place}: {failure.message}", "game": game})
        return {"done": report["games"], "wins": report["wins"], "failures": failures}


def work(call: Call) -> Json:
    """With a `number`, it plays only that game of the playtest, and gives it for the table."""
    bot, games = call.text("bot"), call.number("games")
    if bot not in BOT_NAMES or games < 1:
        raise Refusal("A playtest takes one of the bots that come with scnc, and at least one game")
    compilation = compiled_game(call)
    check_playable(compilation)
    match = Match(compilation.require_program(), (bot,), options=chosen_options(call))
    try:
        match.check_options()
    except ValueError as error:
        raise Refusal(str(error)) from None
    if "number" in call.fields:
        _, game = play(match, call.number("number"))
        return {"game": _for_the_table(match, call.number("number"), steps_of(game) if game else None)}
    call.tell({"words": "Playing", "done": 0, "total": games})
    teller = _Teller(call, match, games)
    spare_cores = 1 if sys.platform == "emscripten" else max(1, cores() - 1)  # One is left for typing.
    with local(min(spare_cores, games)) as workers:
        study = carry_out(Plan([match], games), workers, teller)
    if study.stopped and not study.report["games"]:
        raise Refusal(str(study.stopped))
    return teller.brief(study.report) | _page(call, study.report, compilation)


def _for_the_table(match: Match, number: int, steps: list[Step] | None) -> Json | None:
    """A game whose set-up failed has no steps, and cannot be shown."""
    if steps is None:
        return None
    return {"seed": str(match.start(number).seed), "options": dict(match.options), "steps": steps}


def report_so_far(call: Call) -> Json:
    """The page for the `report` in a stopped playtest's last news. The call brings the texts that it had."""
    compilation = build(call.scenario, analyse=False, unsaved=call.project.open)
    if compilation.program is None:
        raise Refusal("The scenario has changed too much for the report to be drawn")
    return _page(call, json.loads(call.text("report")), compilation)


def _page(call: Call, report: Json, compilation: Compilation) -> Json:
    return {
        "html": simulation_page(report, (), compilation.require_program()),
        "files": files_of(call.project, compilation),
        "name": file_name(call, "_playtest.html"),
    }
