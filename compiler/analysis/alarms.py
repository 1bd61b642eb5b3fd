"""Makes the checks that rule sets ask for with `warn` and `reject`, on the game as it stands once it is set up."""

from collections.abc import Iterator

from scnc.compiler.analysis.survey import Survey
from scnc.compiler.blame import use_line_of
from scnc.compiler.model import Alarm, Value
from scnc.dsl.diagnostics import Diagnostic, Related
from scnc.runtime import Game, RuleError, inspection
from scnc.runtime.records import spoken

_MOST_CASES = 3


def raised(survey: Survey, game: Game) -> Iterator[Diagnostic]:
    for alarm in survey.model.alarms:
        asked = alarm.node.label.span
        span = asked if survey.owns(asked) else use_line_of(survey.model, alarm.module) or asked
        related = () if span is asked else (Related("the rule set asks for this here", asked),)
        try:
            first, *others = _sentences(survey, game, alarm) or [""]
        except RuleError as error:
            yield Diagnostic("warning", "rules-warn", f"This check fails to run: {error.message}", span, None, related)
            continue
        if first:
            help = "\n".join(others[: _MOST_CASES - 1])
            help += f"\nAnd {len(others) - _MOST_CASES + 1} more" if len(others) >= _MOST_CASES else ""
            if alarm.node.verb == "reject":
                yield Diagnostic("error", "rules-reject", first, span, help or None, related)
            else:
                yield Diagnostic("warning", "rules-warn", first, span, help or None, related)


def _sentences(survey: Survey, game: Game, alarm: Alarm) -> list[str]:
    def read(value: Value) -> list[object]:
        return inspection.listed(game, survey.model.values.index(value))

    cases = range(len(read(alarm.cases)))
    holes = [read(hole) for hole in alarm.holes] if cases else []
    words = (
        "".join(part if isinstance(part, str) else spoken(holes[part][case]) for part in alarm.text) for case in cases
    )
    return list(dict.fromkeys(words))
