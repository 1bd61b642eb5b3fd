"""The methods of the protocol. Each declares its parameters and result, and the schema is made from those."""

import inspect
import itertools
import os
import secrets
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal, Protocol

import attrs

from scnc.frontends.playing.rpc.shapes import (
    FLAG,
    NAMES,
    NOTHING,
    NUMBER,
    STATUS,
    TEXT,
    VALUE,
    list_of,
    map_of,
    maybe,
    one_of,
    record,
    ref,
)
from scnc.frontends.playing.sitting.seats import DEFAULT_BOT
from scnc.frontends.playing.validation import Shape
from scnc.playtest.bots import BOT_NAMES, make_bot
from scnc.runtime import Game, Program
from scnc.runtime.records import Json
from scnc.scenarios import SCENARIOS

PROTOCOL = 1
_LISTED = 1000

# A parameter's name has one meaning, whichever method takes it.
PARAMETERS: dict[str, Json] = {
    **dict.fromkeys(
        ("program", "game", "handle", "path", "text", "player", "action", "piece", "begun", "question"), TEXT
    ),
    "paths": NAMES,
    "seed": NUMBER,
    "options": {"type": "object"},
    "dice": one_of("seed", "host"),
    "name": one_of(*BOT_NAMES),
    "since": NUMBER | {"minimum": 0},
    "limit": NUMBER | {"minimum": 0, "maximum": 100_000},
}


class InvalidParams(Exception):
    """A request's parameters do not fit its method."""


class Handles:
    """The programs and games that one connection has open. A handle is never used twice."""

    def __init__(self) -> None:
        self.open: dict[str, Program | Game] = {}
        self._numbers = itertools.count(1)

    def keep(self, thing: Program | Game) -> str:
        handle = f"{'game' if isinstance(thing, Game) else 'program'}{next(self._numbers)}"
        self.open[handle] = thing
        return handle

    def find(self, what: str, handle: str) -> Program | Game:
        """A game's handle also stands for its program."""
        thing = self.open.get(handle)
        if thing is None or (what == "game" and not isinstance(thing, Game)):
            raise InvalidParams(f"There is no open {what} called '{handle}'")
        return thing.program if what == "program" and isinstance(thing, Game) else thing


@attrs.frozen
class Method:
    run: Callable[..., object]
    result: Json
    parameters: dict[str, Shape]
    required: tuple[str, ...]

    def call(self, handles: Handles, arguments: Json) -> object:
        found = {name: handles.find(name, arguments[name]) for name in ("game", "program") if name in arguments}
        given = arguments | found
        if "handles" in inspect.signature(self.run).parameters:
            given["handles"] = handles
        return self.run(**given)


METHODS: dict[str, Method] = {}


def _shape_of(parameter: inspect.Parameter) -> Shape:
    schema = PARAMETERS[parameter.name]
    return Shape(maybe(schema) if parameter.default is None else schema)


def _method(result: Json) -> Callable[[Callable[..., object]], None]:
    def register(function: Callable[..., object]) -> None:
        taken = [part for name, part in inspect.signature(function).parameters.items() if name != "handles"]
        shapes = {part.name: _shape_of(part) for part in taken}
        required = tuple(part.name for part in taken if part.default is part.empty)
        METHODS[function.__name__.removeprefix("_")] = Method(function, result, shapes, required)

    return register


class _Record(Protocol):
    def to_json(self) -> Json: ...


def _plain(records: Iterable[_Record]) -> list[Json]:
    return [item.to_json() for item in records]


def _standing(game: Game) -> Json:
    outcome = game.outcome
    return {"players": game.players, "to_act": game.to_act, "over": game.over, "outcome": outcome and outcome.to_json()}


def _opened(handles: Handles, game: Game) -> Json:
    return {"game": handles.keep(game), **_standing(game)}


def _kept(handles: Handles, program: Program) -> Json:
    return {"program": handles.keep(program), "title": program.title, "players": program.players}


def _source(path: str | None, text: str | None) -> Path | None:
    if (path is None) == (text is None):
        raise InvalidParams("Give either 'path' or 'text'")
    if path is None:
        return None
    if not os.path.exists(path) and Path(path).name == path and os.path.isfile(SCENARIOS / path):
        return SCENARIOS / path
    # Anything else could be this server's own input, or never end.
    if not os.path.isfile(path):
        raise InvalidParams(f"There is no file {path}")
    return Path(path)


def _page(items: Iterable[Json], limit: int) -> Json:
    listed = list(itertools.islice(items, limit + 1))
    return {"actions": listed[:limit], "more": len(listed) > limit}


_PROGRAM = {"program": TEXT, "title": TEXT, "players": NAMES}
_GAME = record(game=TEXT, **STATUS)


@_method(record(protocol=NUMBER, scnc=TEXT, methods=NAMES))
def _version() -> Json:
    """The protocol's number, the release of scnc, and its methods."""
    from importlib.metadata import version

    return {"protocol": PROTOCOL, "scnc": version("scnc"), "methods": list(METHODS)}


@_method(record(diagnostics=list_of(ref("Diagnostic")), **_PROGRAM))
def _compile(
    handles: Handles, path: str | None = None, text: str | None = None, paths: list[str] | None = None
) -> Json:
    """Compile a .scn file or source text."""
    from scnc.compiler.tools.building import build

    compilation = build(_source(path, text), text, paths=paths or ())
    return _kept(handles, compilation.require_program()) | {"diagnostics": _plain(compilation.diagnostics)}


@_method(record(**_PROGRAM))
def _load(handles: Handles, path: str | None = None, text: str | None = None) -> Json:
    """Open a built Program."""
    file = _source(path, text)
    return _kept(handles, Program.load(file) if file else Program.loads(text or ""))


@_method(TEXT)
def _dump(program: Program) -> str:
    """The Program as text, for `load`."""
    return program.dumps()


@_method(ref("Description"))
def _describe(program: Program) -> Json:
    """The maps, kinds, options, actions, values and endings."""
    return program.describe()


@_method(_GAME)
def _new_game(
    handles: Handles,
    program: Program,
    seed: int | None = None,
    options: Json | None = None,
    dice: Literal["seed", "host"] = "seed",
) -> Json:
    """Set up a game."""
    return _opened(handles, Game(program, seed, options, dice))


@_method(TEXT)
def _save(game: Game) -> str:
    """The whole game as text, secrets included."""
    return game.save()


@_method(_GAME)
def _restore(handles: Handles, text: str) -> Json:
    """Open a saved game."""
    return _opened(handles, Game.restore(text))


@_method(_GAME)
def _clone(handles: Handles, game: Game) -> Json:
    """An independent copy."""
    return _opened(handles, game.clone())


@_method(_GAME)
def _sample(handles: Handles, game: Game, player: str, seed: int) -> Json:
    """A copy that looks the same to this player, with dice and others' secrets redrawn."""
    return _opened(handles, game.sample(player, seed))


@_method(_GAME)
def _restarted(handles: Handles, game: Game) -> Json:
    """The same game at its set-up."""
    return _opened(handles, game.restarted())


@_method(NOTHING)
def _close(handles: Handles, handle: str) -> None:
    """Forget a game or a program."""
    handles.find("game or program", handle)
    del handles.open[handle]


@_method(record(**STATUS))
def _status(game: Game) -> Json:
    """Who is to act, or how the game ended."""
    return _standing(game)


@_method(
    record(
        seed=maybe(NUMBER),
        dice=PARAMETERS["dice"],
        actions=list_of(record(player=TEXT, action=TEXT)),
        fired=list_of(NUMBER),
    )
)
def _history(game: Game) -> Json:
    """The seed, the kind of dice, every action so far, and the triggers that have run."""
    actions = [{"player": seat, "action": str(action)} for seat, action in game.history]
    return {"seed": game.seed, "dice": game.dice, "actions": actions, "fired": sorted(game.fired)}


@_method(ref("View"))
def _view(game: Game, player: str | None = None) -> Json:
    """What this player can see."""
    return game.view(player)


@_method(list_of(ref("Event")))
def _events(game: Game, player: str | None = None, since: int = 0) -> list[Json]:
    """The events that this player has seen, leaving out the first `since`."""
    return _plain(game.events(player, since))


@_method(maybe(ref("Decision")))
def _decision(game: Game, player: str) -> Json | None:
    """What this seat is asked."""
    decision = game.decision(player)
    return decision.to_json() if decision else None


@_method(NAMES)
def _choices(game: Game, player: str, begun: str = "") -> tuple[str, ...]:
    """The words that may follow `begun`."""
    return game.choices(player, begun)


@_method(record(actions=list_of(ref("Action")), more=FLAG))
def _legal_actions(game: Game, player: str, limit: int = _LISTED) -> Json:
    """The first `limit` legal actions."""
    return _page((action.to_json() for action in game.legal_actions(player)), limit)


@_method(list_of(ref("Reason")))
def _why_not(game: Game, player: str, action: str) -> list[Json]:
    """Why an action would be refused."""
    return _plain(game.why_not(player, action))


@_method(NAMES)
def _route(game: Game, player: str, action: str) -> tuple[str, ...]:
    """The spaces that a move would pass through."""
    return game.route(player, action)


@_method(list_of(ref("Explanation")))
def _preview(game: Game, player: str, action: str) -> list[Json]:
    """The numbers that an action would use."""
    return _plain(game.preview(player, action))


@_method(map_of(map_of(map_of(NUMBER))))
def _outlook(game: Game, player: str, piece: str) -> Json:
    """What one piece can do to which targets, with the numbers of each."""
    return game.outlook(player, piece)


@_method(record(events=list_of(ref("Event")), **STATUS))
def _apply(game: Game, player: str, action: str) -> Json:
    """Do an action and play on to the next decision."""
    return {"events": _plain(game.apply(player, action)), **_standing(game)}


@_method(FLAG)
def _can_undo(game: Game, player: str) -> bool:
    """Whether this player can take back their last action."""
    return game.can_undo(player)


@_method(record(**STATUS))
def _undo(game: Game, player: str) -> Json:
    """Take back this player's last action."""
    game.undo(player)
    return _standing(game)


@_method(ref("Explanation"))
def _explain(game: Game, question: str, player: str | None = None) -> Json:
    """A value, and each line that made it."""
    return game.explain(player, question).to_json()


@_method(VALUE)
def _value(game: Game, question: str, player: str | None = None) -> object:
    """A value alone."""
    return game.value(player, question)


@_method(maybe(NUMBER))
def _advice(game: Game, player: str) -> int | None:
    """The scenario's score for the position."""
    return game.advice(player)


@_method(maybe(NUMBER))
def _heading(game: Game, player: str) -> int | None:
    """A score for the position, worked out from the endings."""
    return game.heading(player)


@_method(record(actions=list_of(record(action=TEXT, advice=maybe(NUMBER))), more=FLAG))
def _advised(game: Game, player: str, begun: str = "", limit: int = _LISTED) -> Json:
    """The legal actions that start with `begun`, each with its score."""
    return _page(({"action": text, "advice": score} for text, score in game.advised(player, begun)), limit)


@_method(TEXT)
def _bot(game: Game, player: str, name: str = DEFAULT_BOT, seed: int | None = None) -> str:
    """The action that a bot would choose. It is not applied."""
    if game.decision(player) is None:
        raise InvalidParams(f"{player} has nothing to decide now")
    return make_bot(name, secrets.randbits(53) if seed is None else seed).choose(game, player)
