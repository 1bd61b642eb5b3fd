"""A whole game as JSON text, and back."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypedDict, cast

from scnc.runtime.engine import saves
from scnc.runtime.engine.options import WrongOption, set_options
from scnc.runtime.engine.rules import Rules
from scnc.runtime.engine.state import Entry, State
from scnc.runtime.history import UNDO_DEPTH, Dice, Moment, Start, compact_json
from scnc.runtime.program import Program
from scnc.runtime.stored.schema import Damage, Maybe, anything, check, is_text, need, one_of
from scnc.runtime.stored.values import frozen

SAVE_FORMAT = 1


class Snapshot(NamedTuple):
    """A game at the earliest point that undo can reach. Restoring replays the actions `since`, so undo survives."""

    start: Start | None
    past: Moment
    state: State
    since: Sequence[tuple[int, str]]


class _SavedStart(TypedDict):
    seed: str
    options: dict[str, object]


class _Saved(TypedDict):
    dice: Dice
    start: _SavedStart | None
    past: Sequence[tuple[int, str, object]]
    state: object
    since: Sequence[tuple[int, str]]


def write(program: Program, snapshot: Snapshot) -> str:
    start = snapshot.start
    saved_start: _SavedStart | None = None if start is None else {"seed": str(start.seed), "options": start.options}
    # The past and the Program are most of a save, and already have their text.
    fields = {
        "scnc": compact_json("save"),
        "format": compact_json(SAVE_FORMAT),
        "dice": compact_json("host" if snapshot.state.host_dice else "seed"),
        "start": compact_json(saved_start),
        "past": snapshot.past.past_as_json(),
        "state": compact_json(saves.encode(snapshot.state)),
        "since": compact_json(snapshot.since),
        "program": program.dumps(pictures=False),
    }
    members = ",".join(f'"{name}":{text}' for name, text in fields.items())
    return f"{{{members}}}"


def read(rules: Rules, stored: Mapping[str, object]) -> Snapshot:
    """Raises Damage for anything wrong."""
    try:
        return _read(rules, stored)
    except RecursionError:
        raise Damage("nests too deeply") from None


def _read(rules: Rules, stored: Mapping[str, object]) -> Snapshot:
    start_shape = Maybe({"seed": saves.is_dice_state, "options": lambda options: isinstance(options, dict)})
    check(stored, {"dice": one_of("seed", "host"), "start": start_shape, "state": anything})
    saved = cast("_Saved", stored)
    state = _read_state(rules, saved)
    shapes = saves.Shapes(rules, len(state.pieces))
    check(stored, {"past": [(shapes.seats, is_text, shapes.log())], "since": [(shapes.seats, is_text)]})
    past = None
    for seat, text, entries in saved["past"]:
        past = Moment(past, seat, text, list(cast("Sequence[Entry]", frozen(entries))))
    if past is None:
        raise Damage("has the wrong length", "past")
    need(len(saved["since"]) <= UNDO_DEPTH, "has the wrong length", "since")
    return Snapshot(_read_start(saved, state), past, state, saved["since"])


def _read_state(rules: Rules, saved: _Saved) -> State:
    try:
        return saves.decode(rules, saved["state"], host_dice=saved["dice"] == "host")
    except Damage as damage:
        raise Damage(damage.problem, "state", *damage.path) from None


def _read_start(saved: _Saved, state: State) -> Start | None:
    start = saved["start"]
    if start is None:
        return None
    try:
        set_options(state.copy(), start["options"])
    except WrongOption as error:
        raise Damage(f"has a wrong option: {error}", "start") from None
    return Start(int(start["seed"]), start["options"], saved["dice"])
