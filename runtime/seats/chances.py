"""What a roll can lead to, in the scenario's own words, and how likely each result is."""

import functools
import random
import re
from collections import Counter
from collections.abc import Iterator

import attrs

from scnc.runtime.engine import secrecy
from scnc.runtime.engine.state import State
from scnc.runtime.engine.telling import sentence
from scnc.runtime.records import spoken
from scnc.runtime.seats.throws import Faces, every_throw, pooled_throws, some_throws
from scnc.runtime.seats.trials import SPEECH, Trial
from scnc.runtime.stored.tables import is_internal
from scnc.runtime.stored.values import FIELD_TYPES, GONE, KIND, NAME, STATUS

_MOST_THROWS = 240
_MOST_FOLLOWED_UP = 36
_MOST_STEPS = 1_000_000
_MOST_DICE = 100
_MOST_ROLLS = 4
_UNTOLD = ("roll", "phase", "preview", "action")


@attrs.frozen
class Chance:
    """`result` has a line for each thing that would happen, and none if nothing would."""

    result: tuple[str, ...]
    probability: float


@attrs.frozen
class _Result:
    lines: tuple[str, ...]
    changes: tuple[str, ...] | None = None  # What the log would not tell. None if the scenario says what happens.


class _Unknowable(Exception):
    """The result turns on a secret, or on more work than a preview is worth."""


def chances(waiting: Trial) -> tuple[tuple[Chance, ...], bool]:
    """For a trial that has stopped at a roll: its results, and whether every throw was tried.

    With few dice a result is all that follows. With more it is the first thing said, unless that is always the same.
    """
    assert waiting.dice is not None
    count, sides = waiting.dice
    has_many = count > _MOST_DICE or sides**count > _MOST_FOLLOWED_UP
    found, is_exact = _reckoned(waiting, is_brief=has_many)
    return (found, is_exact) if len(found) > 1 else _reckoned(waiting, is_brief=not has_many)


def _reckoned(waiting: Trial, is_brief: bool) -> tuple[tuple[Chance, ...], bool]:
    reckoning = _Reckoning(waiting, is_brief)
    try:
        spread = reckoning.spread(waiting, _MOST_THROWS, _MOST_ROLLS)
    except _Unknowable:
        return (), False
    changes = [set(result.changes) for result in spread if result.changes is not None]
    regardless = set.intersection(*changes) if changes else set()
    merged: dict[tuple[str, ...], float] = {}
    for result, probability in spread.items():
        lines = (*(change for change in result.changes or () if change not in regardless), *result.lines)
        merged[lines] = merged.get(lines, 0) + probability
    in_order = sorted(merged, key=_figures) if all(_figures(lines) for lines in merged if lines) else list(merged)
    return tuple(Chance(lines, merged[lines]) for lines in in_order), reckoning.is_exact


def _figures(lines: tuple[str, ...]) -> list[int]:
    """Results that count something are put in order by it. Others stay in that of the dice."""
    return [int(figure) for figure in re.findall(r"\b[0-9]{1,9}\b", lines[0])] if lines else []


class _Reckoning:
    def __init__(self, start: Trial, is_brief: bool) -> None:
        self._start, self._is_brief = start, is_brief
        self._steps = 0
        self._chance = random.Random(0)
        self.is_exact = True

    def spread(self, waiting: Trial, most: int, rolls: int) -> dict[_Result, float]:
        """A roll that follows with nothing said, such as the defender's, shares the `most` throws that may be tried."""
        assert waiting.dice is not None
        count, sides = waiting.dice
        if count > _MOST_DICE or not rolls:
            raise _Unknowable
        after = functools.cache(functools.partial(self._after, waiting))
        if sides**count <= most:
            throws = every_throw(count, sides)
        else:
            self.is_exact = False
            pooled = pooled_throws(count, sides, most, lambda faces: after(faces)[0])
            is_usable = pooled and not any(after(faces)[1] for faces in pooled)
            throws = pooled if pooled and is_usable else some_throws(count, sides, most, self._chance)
        found: dict[_Result, float] = {}
        for faces in sorted(throws, key=sum):
            result, next_roll = after(faces)
            further = self.spread(next_roll, max(1, most // len(throws)), rolls - 1) if next_roll else {result: 1.0}
            for each, share in further.items():
                found[each] = found.get(each, 0) + throws[faces] * share
        return found

    def _after(self, waiting: Trial, faces: Faces) -> tuple[_Result, Trial | None]:
        """What these faces lead to, and the trial if that is only another roll."""
        trial = waiting.after_rolling(faces, self._is_brief)
        state = trial.state
        self._steps += trial.steps + len(state.pieces)
        events = [state.rules.event_writers[message](state.pieces, values) for message, _, values in trial.seen]
        told = Counter(event.text for event in events if event.kind not in _UNTOLD)
        if self._steps > _MOST_STEPS or (trial.is_cut_short and not told):
            raise _Unknowable
        lines = [text if times == 1 else f"{text} ×{times}" for text, times in told.items()]
        if trial.dice and not lines:
            return _Result(()), trial
        if any(event.kind in SPEECH for event in events):
            return _Result(tuple(lines)), None
        return _Result((*lines, *self._sequel(trial)), tuple(_changes(self._start.state, state, trial.seat))), None

    def _sequel(self, trial: Trial) -> Iterator[str]:
        """The question that the result would put to someone, if it is put in the open."""
        state = trial.state
        if trial.is_cut_short:
            yield "Then something that you cannot see"
        elif state.offer is not None:
            offer = state.rules.tables.offers[state.offer]
            is_question = all(state.rules.tables.actions[action].effect is None for action in offer.actions)
            if is_question and not offer.secret:
                prompt = sentence(state, trial.seat, offer.prompt, state.context[len(offer.context) :])
                yield f"Then: {prompt or 'another roll'}"


def _changes(before: State, after: State, seat: int) -> Iterator[str]:
    """The attributes and the plain variables that differ, as far as this seat may know them."""
    rules, plain = after.rules, after.rules.notation.plain
    for piece, old in before.unarchived():
        new = after.pieces[piece]
        if new is old or new[STATUS] == GONE or not secrecy.knows_kind(after, seat, piece):
            continue
        for field, entry in enumerate(rules.family(new[KIND]).fields, len(FIELD_TYPES)):
            if new[field] != old[field] and not (entry.secret or is_internal(entry.name)):
                value = spoken(plain(after.pieces, entry.type, new[field]))
                yield f"{rules.titles.of_name(new[NAME])}: {entry.name.replace('_', ' ')} {value}"
    for index, variable in enumerate(rules.tables.variables):
        if variable.role != "variable" or variable.secret or after.variables[index] == before.variables[index]:
            continue
        name = variable.name.replace("_", " ")
        if not variable.keys:
            yield f"{name} {spoken(plain(after.pieces, variable.type, after.value_of(index)))}"
            continue
        was, now, default = before.entries(index), after.entries(index), rules.defaults[index]
        for key in (key for key in {**was, **now} if was.get(key) != now.get(key)):
            parts = zip(variable.keys, secrecy.key_parts(key, variable.keys), strict=True)
            whose = spoken([plain(after.pieces, *part) for part in parts])
            yield f"{whose}: {name} {spoken(plain(after.pieces, variable.type, now.get(key, default)))}"
