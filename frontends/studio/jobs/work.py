"""What all kinds of job share. Each is a module whose `work` takes the page's call, and reports through `call.tell`.

A piece of news replaces the one before it. So whoever stops a job has, in the last, all that it had found.
"""

import importlib
import time
from collections.abc import Callable, Iterable

from scnc.compiler.tools.building import Compilation, CompileError, build, companion_file
from scnc.dsl.diagnostics import Diagnostic
from scnc.frontends.studio.calls import Call, Refusal
from scnc.runtime import RuleError
from scnc.runtime.records import Json

_KINDS = ("testing", "playtesting", "printing", "importing", "exporting")
_MOST_MISTAKES = 20
_SHORTEST_GAP = 0.1  # Seconds between two pieces of news.
_WORK_PER_TELLING = 8


def carry_out(call: Call) -> Json:
    """The job's result, or the `mistakes` that keep it from starting."""
    kind = call.text("kind")
    if kind not in _KINDS:
        raise Refusal("There is no such job")
    work: Callable[[Call], Json] = importlib.import_module(f"{__package__}.{kind}").work
    try:
        return work(call)
    except CompileError as error:
        return {"mistakes": mistakes(call, error.diagnostics)}
    except RuleError as error:
        raise Refusal(f"A rule of the scenario failed at {error}") from None


def compiled(call: Call, *, with_tests: bool = False) -> Compilation:
    """With all the checks, as every command compiles it. Raises CompileError."""
    call.tell({"words": "Checking the rules"})
    with_tests = with_tests and call.project.may_read(companion_file(call.scenario))
    compilation = build(call.scenario, with_tests=with_tests, unsaved=call.project.open)
    compilation.require_program()
    return compilation


def compiled_game(call: Call) -> Compilation:
    compilation = compiled(call)
    if compilation.campaign:
        raise Refusal("This is a campaign. Open one of the scenarios that its chapters play")
    return compilation


def mistakes(call: Call, problems: Iterable[Diagnostic]) -> list[Json]:
    errors = [problem for problem in problems if problem.severity == "error"]
    return [placed(call, problem) for problem in errors[:_MOST_MISTAKES]]


def placed(call: Call, problem: Diagnostic) -> Json:
    return {"message": problem.message, "help": problem.help, "place": call.project.place(problem.span)}


def file_name(call: Call, ending: str) -> str:
    """What to call a download."""
    return call.scenario.stem + ending


class Newsreader:
    """Passes news on as often as it can without slowing the work much."""

    def __init__(self, call: Call) -> None:
        self._call, self._due = call, 0.0

    def offer(self, news: Callable[[], Json]) -> None:
        start = time.monotonic()
        if start >= self._due:
            self._call.tell(news())
            end = time.monotonic()
            self._due = end + max(_SHORTEST_GAP, _WORK_PER_TELLING * (end - start))
