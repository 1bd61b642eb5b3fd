"""Tables whose rows miss a result or claim it twice, and rolls that decide nothing."""

import itertools
import math
from collections.abc import Iterable, Iterator

import attrs

from scnc.compiler import ir, types
from scnc.compiler.analysis.forecast.domain import AbstractValue, Rolled, bounds, integers, one
from scnc.compiler.analysis.forecast.operations import fitting, ranges_of
from scnc.compiler.analysis.forecast.record import Arguments
from scnc.compiler.analysis.forecast.rows import RowIndex, values_named
from scnc.compiler.analysis.inspection import through_values, values_called
from scnc.compiler.analysis.outlook import Outlook
from scnc.compiler.analysis.survey import Survey, abridged, reachable
from scnc.compiler.model import Body, Row, Value
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Related, either, warning
from scnc.dsl.source import Span

_MOST_COMPARISONS = 100_000
_BUILT_IN = ("Player", "Terrain", "Phase", "Region", "Kind", "Direction", "space")
_MOST_ROWS = 1000


def overlaps(survey: Survey) -> Iterator[Diagnostic]:
    """A later row with `any` is a fallback, and rows added by `extend` are meant to overrule."""
    for table in survey.model.values:
        if not isinstance(table.node, syntax.Table):
            continue
        rows = [row for row in table.rows or () if survey.owns(row.span) and row.span.source is table.span.source]
        rows = [row for row in rows if table.node.span.contains(row.span)]
        for first, second in itertools.islice(_rivals(table, rows), _MOST_COMPARISONS):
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


def _rivals(table: Value, rows: list[Row]) -> Iterator[tuple[Row, Row]]:
    """Each row with those after it that may match the same case."""
    if not rows or not table.parameters:
        return
    index = RowIndex.best(rows)
    for place, row in enumerate(rows):
        yield from ((row, rows[other]) for other in index.candidates(values_named(row, index.key)) if other > place)


def _shared(table: Value, first: Row, second: Row) -> dict[int, int] | None:
    """For each key that the second row names, a value that both rows match. None if they share no case."""
    found = {}
    for key in range(len(table.parameters)):
        if second.keys[key] is None:
            if first.keys[key] is not None:
                return None
            continue
        for one_range, other in itertools.product(ranges_of(first.keys[key]), ranges_of(second.keys[key])):
            low, high = max(one_range.low, other.low), min(one_range.high, other.high)
            if low <= high:
                found[key] = int(high if math.isinf(low) else low)
                break
        else:
            return None
    return found


def _runs(numbers: list[int]) -> Iterator[str]:
    """Sorted numbers, with those that follow each other written as a range."""
    members = set(numbers)
    starts = [number for number in numbers if number - 1 not in members]
    ends = [number for number in numbers if number + 1 not in members]
    for start, end in zip(starts, ends, strict=True):
        yield str(start) if start == end else f"{start}..{end}"


def _words(survey: Survey, table: Value, key: int, values: Iterable[int]) -> str:
    name, kind = table.parameters[key]
    listed = sorted(values)
    if kind.name in survey.model.enums:
        words = [survey.model.enums[kind.name].members[value].name for value in listed]
    elif kind == types.NUMBER:
        words = list(_runs(listed))
    elif kind == types.SPACE:
        words = [survey.model.geometry.name(space) for space in listed]
    else:
        words = ["yes" if flag else "no" for flag in listed]
    return f"{name} {either(abridged(words, 5))}"


def _case(survey: Survey, table: Value, keys: dict[int, int]) -> str:
    return " with ".join(_words(survey, table, key, [value]) for key, value in keys.items())


def _missing(rows: list[Row], key: int, asked: AbstractValue) -> set[int]:
    """Of a range that is not known exactly, only the holes between rows count."""
    if isinstance(asked, frozenset):
        return {value for value in integers(asked) if not any(fitting(row.keys[key], one(value)) for row in rows)}
    low, high = bounds(asked)
    ranges = sorted(limits for row in rows for limits in ranges_of(row.keys[key]))
    covered_to = itertools.accumulate((limits.high for limits in ranges), max)
    holes = zip(covered_to, ranges[1:], strict=False)
    return {int(end + 1) for end, following in holes if low <= end + 1 < following.low <= high + 1}


def _is_trusted(kind: types.Type, asked: AbstractValue) -> bool:
    """A key of a built-in type is often guarded in ways that the forecast does not follow, unless there is just one."""
    if kind == types.NUMBER:
        return True
    return isinstance(asked, frozenset) and (len(asked) == 1 or isinstance(asked, Rolled) or kind.name not in _BUILT_IN)


def gaps(seen: Outlook) -> Iterator[Diagnostic]:
    for table, found in _gaps(seen).items():
        rough = _gaps(seen.roughly).get(table) if found.severity == "error" and seen.roughly else None
        yield attrs.evolve(found, severity=rough.severity if rough else "warning")


def _gaps(seen: Outlook) -> dict[Value, Diagnostic]:
    """The review has every lookup in the scenario's own tables, and knows better what `turn` can be there."""
    owns, found = seen.survey.owns, dict[Value, Diagnostic]()
    lookups = [lookup for lookup in seen.free.record.lookups if not owns(lookup[0].span)]
    lookups += (lookup for lookup in seen.record.lookups if owns(lookup[0].span))
    for table, line, keys in reversed(lookups):  # The latest are the widest.
        if table not in found and (gap := _gap_in_lookup(seen.survey, table, line, keys)):
            found[table] = gap
    return found


def _gap_in_lookup(survey: Survey, table: Value, line: Span, keys: Arguments) -> Diagnostic | None:
    rows = table.rows
    if rows is None or len(rows) > _MOST_ROWS:
        return None
    rolls_last = sorted(range(len(keys)), key=lambda key: isinstance(keys[key], Rolled))
    for key in rolls_last:
        asked = keys[key]
        _, kind = table.parameters[key]
        if _is_trusted(kind, asked) and (missing := _missing(rows, key, asked)):
            return _gap(survey, table, line, _words(survey, table, key, missing), rolled=isinstance(asked, Rolled))
        if isinstance(asked, frozenset) and len(asked) == 1:
            rows = [row for row in rows if fitting(row.keys[key], asked)]
    return None


def _gap(survey: Survey, table: Value, line: Span, case: str, rolled: bool) -> Diagnostic | None:
    the_table, the_lookup = Related("the table", table.span), Related("looked up here", line)
    if survey.owns(table.span):
        places = [the_table, the_lookup]
    elif survey.owns(line):
        places = [the_lookup, the_table]
    else:
        # A rule set's table was whole until the scenario changed what goes into it.
        changes = [
            Related("this changes what is looked up", clause.span)
            for value in _values_behind(survey, table)
            for clause in value.clauses
            if survey.owns(clause.span)
        ]
        if not changes:
            return None
        places = [*changes[:3], the_lookup, the_table]
    main, *related = places
    help = "Add a row for it. A first or last row can be left open, as in `2 or less` and `6 or more`."
    if rolled:
        message = f"{table.name} has no row for {case}, which the roll can come to"
        return Diagnostic("error", "table-gap", message, main.span, help, tuple(related))
    message = f"{table.name} has no row for {case}, which it may be asked for"
    return warning("table-gap", message, main.span, help, related)


def _values_behind(survey: Survey, table: Value) -> list[Value]:
    """The values called in the same blocks as a table, those in its own brackets first."""
    calls = [node for node in survey.instructions if isinstance(node, ir.Call) and node.function is table]
    bodies = [body for body in survey.model.bodies if table in values_called(ir.walk(body.code))]
    statements = [statement for body in bodies for statement in body.code]
    for code in (calls, statements):
        values = [value for value in values_called(through_values(code)) if value.type == types.NUMBER]
        if any(survey.owns(clause.span) for value in values for clause in value.clauses):
            return values
    return []


def unread_rolls(survey: Survey) -> Iterator[Diagnostic]:
    help = "Say what it must reach, as in `if die >= 5 { ... }`, or look it up in a table."
    if not any(isinstance(node, ir.Dice) and survey.owns(node.offer.span) for node in survey.instructions):
        return
    for body in survey.own_bodies:
        for roll in _unread_in(body):
            message = "This roll has no target: nothing depends on its result"
            yield Diagnostic("error", "roll-unused", message, roll, help)


def _unread_in(body: Body) -> list[Span]:
    """A roll counts as read if it, or a name worked out from it, is used for more than making another name."""
    statements = [node for node in ir.walk(body.code) if _is_statement(node)]
    rolls = {
        naming.slot: roll.offer.span
        for roll, naming in itertools.pairwise(statements)
        if isinstance(roll, ir.Dice) and isinstance(naming, ir.Let)
    }
    if not rolls:
        return []
    used: set[int] = set()
    made_from: list[tuple[int, int]] = []
    for statement in statements:
        read = ir.slots_read(child for child in statement.children() if not _is_statement(child))
        if isinstance(statement, ir.Let):
            made_from += [(statement.slot, source) for source in read]
        else:
            used |= read
    if not used.issuperset(rolls):
        used = reachable(used, made_from)
    return [span for slot, span in rolls.items() if slot not in used]


def _is_statement(node: ir.Node) -> bool:
    return node.instruction.result is None
