"""Tables whose rows miss a result or claim it twice, and rolls that decide nothing."""

import itertools
import math
from collections.abc import Iterable, Iterator

from scnc.compiler import ir, types
from scnc.compiler.analysis.forecast.expressions import fitting
from scnc.compiler.analysis.forecast.guesses import Guess, Rolled, bounds, one
from scnc.compiler.analysis.outlook import Outlook
from scnc.compiler.analysis.survey import Survey, reachable, through_values
from scnc.compiler.model import Body, Row, Value
from scnc.dsl.diagnostics import Diagnostic, Related, either, warning
from scnc.dsl.source import Span

_MOST_COMPARISONS = 100_000
_BUILT_IN = ("Player", "Terrain", "Phase", "Region", "Kind", "Direction", "space")
Range = tuple[float, float]


def _ranges(row: Row, key: int) -> list[Range]:
    pattern = row.keys[key] or ((None, None),)
    return [(-math.inf if low is None else low, math.inf if high is None else high) for low, high in pattern]


def overlaps(survey: Survey) -> Iterator[Diagnostic]:
    """A later row with `any` is a fallback, and rows added by `extend` are meant to overrule."""
    for table in survey.model.values:
        rows = [row for row in table.rows or () if survey.owns(row.span) and row.span.source is table.span.source]
        rows = [row for row in rows if table.node.span.start <= row.span.start < table.node.span.end]
        for first, second in itertools.islice(itertools.combinations(rows, 2), _MOST_COMPARISONS):
            if shared := _shared(table, first, second):
                case = _case(survey, table, shared)
                across = first.span == second.span
                yield Diagnostic(
                    "error",
                    "table-overlap",
                    f"{table.name} has two {'columns' if across else 'rows'} for {case}",
                    table.node.members[0].span if across else second.span,
                    "Only the first would ever be used. Change one, so that each case has its own.",
                    () if across else (Related("the first", first.span),),
                )
                break


def _shared(table: Value, first: Row, second: Row) -> dict[int, float] | None:
    found = {}
    for key in range(len(table.parameters)):
        if second.keys[key] is None:
            if first.keys[key] is not None:
                return None
            continue
        pairs = itertools.product(_ranges(first, key), _ranges(second, key))
        common = [(max(a[0], b[0]), min(a[1], b[1])) for a, b in pairs if max(a[0], b[0]) <= min(a[1], b[1])]
        if not common:
            return None
        found[key] = common[0][math.isinf(common[0][0])]
    return found


def _words(survey: Survey, table: Value, key: int, values: Iterable[float]) -> str:
    name, kind = table.parameters[key]
    listed = sorted(map(int, values))
    if kind.name in survey.model.enums:
        words = [survey.model.enums[kind.name].members[value].name for value in listed]
    elif kind == types.NUMBER:
        runs = [[*run] for _, run in itertools.groupby(enumerate(listed), lambda pair: pair[1] - pair[0])]
        words = [f"{run[0][1]}" + f"..{run[-1][1]}" * (len(run) > 1) for run in runs]
    else:
        words = [survey.model.geometry.name(v) if kind == types.SPACE else ("no", "yes")[v] for v in listed]
    return f"{name} {either(words[:5] + ['others'] * (len(words) > 5))}"


def _case(survey: Survey, table: Value, keys: dict[int, float]) -> str:
    return " with ".join(_words(survey, table, key, [value]) for key, value in keys.items())


def _missing(rows: list[Row], key: int, guess: Guess) -> set[int]:
    """Of a range that is not known exactly, only the holes between rows count."""
    if isinstance(guess, frozenset):
        return {value for value in guess - {None} if not any(fitting(row.keys[key], one(value)) for row in rows)}
    low, high = bounds(guess)
    ranges = sorted(limits for row in rows for limits in _ranges(row, key))
    ends = itertools.accumulate((end for _, end in ranges), max)
    return {
        int(end + 1) for end, (start, _) in zip(ends, ranges[1:], strict=False) if low <= end + 1 < start <= high + 1
    }


def gaps(seen: Outlook) -> Iterator[Diagnostic]:
    survey, reported = seen.survey, set[Value]()
    # The latest lookups are the widest.
    for table, line, keys in reversed(seen.free.lookups):
        if table in reported or table.rows is None or len(table.rows) > 1000:
            continue
        rows = table.rows
        for key in sorted(range(len(keys)), key=lambda key: type(keys[key]) is Rolled):
            guess, is_number = keys[key], table.parameters[key][1] == types.NUMBER
            missing = _missing(rows, key, guess) if is_number or isinstance(guess, frozenset) else None
            # Other keys are often guarded in ways that the forecast does not follow, unless there is just one.
            if missing and (
                is_number or len(guess) == 1 or type(guess) is Rolled or table.parameters[key][1].name not in _BUILT_IN
            ):
                if found := _gap(survey, table, line, _words(survey, table, key, missing), type(guess) is Rolled):
                    reported.add(table)
                    yield found
                break
            if isinstance(guess, frozenset) and len(guess) == 1:
                rows = [row for row in rows if fitting(row.keys[key], guess)]


def _gap(survey: Survey, table: Value, line: Span, case: str, rolled: bool) -> Diagnostic | None:
    places = [Related("the table", table.span), Related("looked up here", line)]
    if not survey.owns(table.span):
        # A rule set's table was whole until the scenario changed what goes into it.
        changes = [
            Related("this changes what is looked up", clause.span)
            for value in _values_behind(survey, table)
            for clause in value.clauses
            if survey.owns(clause.span)
        ]
        places = [*([] if survey.owns(line) else changes[:3]), *reversed(places)]
        if not survey.owns(places[0].span):
            return None
    help = "Add a row for it. A first or last row can be left open, as in `2 or less` and `6 or more`."
    if rolled:
        message = f"{table.name} has no row for {case}, which the roll can come to"
        return Diagnostic("error", "table-gap", message, places[0].span, help, tuple(places[1:]))
    return warning(
        "table-gap", f"{table.name} has no row for {case}, which it may be asked for", places[0].span, help, places[1:]
    )


def _values_behind(survey: Survey, table: Value) -> list[Value]:
    """The values called in the same blocks as a table, those in its own brackets first."""
    calls = [part for part in survey.instructions if part[0] == "call" and part[1] is table]
    blocks = [body.code for body in survey.bodies if any(part in calls for part in ir.walk(body.code))]
    for code in (tuple(calls), tuple(blocks)):
        values = [part[1] for part in through_values(code) if part[0] == "call" and part[1].type == types.NUMBER]
        if any(survey.owns(clause.span) for value in values for clause in value.clauses):
            return list(dict.fromkeys(values))
    return []


def unread_rolls(survey: Survey) -> Iterator[Diagnostic]:
    for body in survey.bodies:
        if survey.owns(body.span) and any(part[0] == "dice" for part in ir.walk(body.code)):
            yield from _unread_in(body)


def _unread_in(body: Body) -> Iterator[Diagnostic]:
    """A roll counts as read if it, or a name worked out from it, is used for more than making another name."""
    rolls, feeds, used = dict[int, Span](), dict[int, set[int]](), set[int]()
    pending = [body.code]
    for code in pending:
        for place, statement in enumerate(code):
            name = statement[0]
            if name == "let":
                feeds.setdefault(statement[1], set()).update(ir.slots_read(statement[2]))
                if place and code[place - 1][0] == "dice":
                    rolls[statement[1]] = code[place - 1][1].span
                continue
            blocks = {"when": 2, "question": 2, "for": 1, "loop": 1}.get(name, 0)
            pending += statement[len(statement) - blocks :]
            used |= ir.slots_read(statement[: len(statement) - blocks])
    used = reachable(used, feeds)
    for slot, span in rolls.items():
        if slot not in used:
            help = "Say what it must reach, as in `if die >= 5 { ... }`, or look it up in a table."
            yield Diagnostic(
                "error", "roll-unused", "This roll has no target: nothing depends on its result", span, help
            )
