"""The methods of the protocol. The schema is made from the names of their parameters and the types of their results."""

import base64
import inspect
import itertools
import os
import secrets
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Literal, Protocol, TypeVar

import attrs

from scnc.frontends.drawing.forms import Board, Hit, Looks
from scnc.frontends.playing.rpc import results
from scnc.frontends.playing.rpc.handles import Handles, InvalidParams
from scnc.frontends.playing.rpc.shapes import NUMBER, REAL, TEXT, list_of, maybe, one_of
from scnc.frontends.playing.sitting.seats import DEFAULT_BOT
from scnc.frontends.playing.validation import Shape
from scnc.playtest.bots import BOT_NAMES, make_bot
from scnc.runtime import Game, Program, forms
from scnc.runtime.limits import LARGEST_NUMBER
from scnc.runtime.records import Json

T = TypeVar("T")
PROTOCOL = 1
_LISTED = 1000
_HANDLES = ("program", "game", "handle")
_TEXTS = ("path", "text", "player", "action", "piece", "begun", "question", "cursor", "layer", "pictures")

# A parameter's name has one meaning, whichever method takes it.
PARAMETERS: dict[str, Json] = {
    **dict.fromkeys((*_HANDLES, *_TEXTS), TEXT),
    **dict.fromkeys(("x", "y"), REAL | {"minimum": -LARGEST_NUMBER, "maximum": LARGEST_NUMBER}),
    "paths": list_of(TEXT),
    "seed": NUMBER,
    "options": {"type": "object"},
    "dice": one_of("seed", "host"),
    "name": one_of(*BOT_NAMES),
    "since": NUMBER | {"minimum": 0},
    "limit": NUMBER | {"minimum": 0, "maximum": 100_000},
}


class FaultyScenario(Exception):
    """It stands for a CompileError, so that a server that only plays needs no compiler."""

    def __init__(self, message: str, diagnostics: list[results.Diagnostic]) -> None:
        super().__init__(message)
        self.diagnostics = diagnostics


@attrs.frozen
class Method:
    run: Callable[..., object]
    parameters: dict[str, Shape]
    required: tuple[str, ...]

    @property
    def result_type(self) -> object:
        return inspect.signature(self.run).return_annotation

    def call(self, handles: Handles, arguments: Json) -> object:
        named = (name for name in ("game", "program") if arguments.get(name) is not None)
        given = arguments | {name: handles.find(name, arguments[name]) for name in named}
        if "handles" in inspect.signature(self.run).parameters:
            given["handles"] = handles
        return self.run(**given)


METHODS: dict[str, Method] = {}


def _shape_of(parameter: inspect.Parameter) -> Shape:
    schema = PARAMETERS[parameter.name]
    return Shape(maybe(schema) if parameter.default is None else schema)


def _method(function: Callable[..., object]) -> None:
    taken = [part for name, part in inspect.signature(function).parameters.items() if name != "handles"]
    shapes = {part.name: _shape_of(part) for part in taken}
    required = tuple(part.name for part in taken if part.default is part.empty)
    METHODS[function.__name__.removeprefix("_")] = Method(function, shapes, required)


class _Record(Protocol):
    def to_json(self) -> Json: ...


def _form(record: _Record | None) -> Any:
    """Its type is the one that the method declares, which the tests check every answer against."""
    return None if record is None else record.to_json()


def _standing(game: Game) -> results.Status:
    return {"players": game.players, "to_act": game.to_act, "over": game.over, "outcome": _form(game.outcome)}


def _opened(handles: Handles, game: Game) -> results.Opened:
    return {"game": handles.keep(game), **_standing(game)}


def _kept(handles: Handles, program: Program) -> results.Loaded:
    return {"program": handles.keep(program), "title": program.title, "players": program.players}


def _source(path: str | None, text: str | None) -> Path | None:
    if (path is None) == (text is None):
        raise InvalidParams("Give either 'path' or 'text'")
    if path is None:
        return None
    # Anything else could be this server's own input, or never end.
    if not os.path.isfile(path):
        raise InvalidParams(f"There is no file {path}")
    return Path(path)


def _page(items: Iterable[T], limit: int) -> tuple[list[T], bool]:
    """The first so many, and whether there are more."""
    listed = list(itertools.islice(items, limit + 1))
    return listed[:limit], len(listed) > limit


def _seen(handles: Handles, handle: str, player: str | None) -> forms.View | None:
    """A Program has no view, so its boards are drawn as they are printed."""
    thing = handles.either(handle)
    return thing.view(player) if isinstance(thing, Game) else None


@_method
def _version() -> results.Version:
    """The protocol's number, the release of scnc, and its methods."""
    from importlib.metadata import version

    return {"protocol": PROTOCOL, "scnc": version("scnc"), "methods": list(METHODS)}


@_method
def _compile(
    handles: Handles, path: str | None = None, text: str | None = None, paths: list[str] | None = None
) -> results.Compiled:
    """Compile a .scn file or source text."""
    from scnc.compiler import CompileError
    from scnc.compiler.tools.building import build
    from scnc.scenarios import SCENARIOS

    if any("\0" in folder for folder in paths or ()):
        raise InvalidParams("The name of a folder cannot hold a null")
    if path and not os.path.exists(path) and Path(path).name == path and os.path.isfile(SCENARIOS / path):
        path = str(SCENARIOS / path)
    try:
        compilation = build(_source(path, text), text, paths=paths or ())
        program = compilation.require_program()
    except CompileError as error:
        raise FaultyScenario(str(error), list(map(_form, error.diagnostics))) from None
    return {**_kept(handles, program), "diagnostics": list(map(_form, compilation.diagnostics))}


@_method
def _load(handles: Handles, path: str | None = None, text: str | None = None) -> results.Loaded:
    """Open a built Program."""
    file = _source(path, text)
    return _kept(handles, Program.load(file) if file else Program.loads(text or ""))


@_method
def _dump(program: Program) -> str:
    """The Program as text, for `load`."""
    return program.dumps()


@_method
def _describe(program: Program, options: Json | None = None) -> forms.Description:
    """The maps, kinds, options, actions, values and endings. Labels give the figures of `options`."""
    return program.describe(options)


@_method
def _pictures(program: Program) -> dict[str, str]:
    """The designer's pictures in Base64, by their ids."""
    return {picture: base64.b64encode(data).decode() for picture, data in program.pictures.items()}


@_method
def _new_game(
    handles: Handles,
    program: Program,
    seed: int | None = None,
    options: Json | None = None,
    dice: Literal["seed", "host"] = "seed",
) -> results.Opened:
    """Set up a game."""
    return _opened(handles, Game(program, seed, options, dice))


@_method
def _save(game: Game) -> str:
    """The whole game as text, secrets included."""
    return game.save()


@_method
def _restore(
    handles: Handles, text: str, program: Program | None = None, pictures: str | None = None
) -> results.Opened:
    """Open a saved game. A save holds no pictures, so they come from an open `program` or the folder `pictures`."""
    if program is not None and pictures is not None:
        raise InvalidParams("Give 'program' or 'pictures', not both")
    return _opened(handles, Game.restore(text, pictures=pictures if program is None else program.pictures))


@_method
def _clone(handles: Handles, game: Game) -> results.Opened:
    """An independent copy."""
    return _opened(handles, game.clone())


@_method
def _sample(handles: Handles, game: Game, player: str, seed: int) -> results.Opened:
    """A copy that looks the same to this player, with dice and others' secrets redrawn."""
    return _opened(handles, game.sample(player, seed))


@_method
def _restarted(handles: Handles, game: Game) -> results.Opened:
    """The same game at its set-up."""
    return _opened(handles, game.restarted())


@_method
def _close(handles: Handles, handle: str) -> None:
    """Forget a game or a program."""
    handles.close(handle)


@_method
def _status(game: Game) -> results.Status:
    """Who is to act, or how the game ended."""
    return _standing(game)


@_method
def _history(game: Game) -> results.History:
    """The seed, the kind of dice, every action so far, and the triggers that have run."""
    actions: list[forms.Acted] = [{"player": seat, "action": str(action)} for seat, action in game.history]
    return {"seed": game.seed, "dice": game.dice, "actions": actions, "fired": sorted(game.fired)}


@_method
def _view(game: Game, player: str | None = None) -> forms.View:
    """What this player can see."""
    return game.view(player)


@_method
def _events(game: Game, player: str | None = None, since: int = 0) -> list[forms.Event]:
    """The events that this player has seen, leaving out the first `since`."""
    return list(map(_form, game.events(player, since)))


@_method
def _news(game: Game, player: str | None = None, cursor: str | None = None) -> forms.News:
    """This player's events, and every change to their view, since the call that gave them `cursor`."""
    return game.news(player, cursor)


@_method
def _decision(game: Game, player: str) -> forms.Decision | None:
    """What this seat is asked."""
    decision: forms.Decision | None = _form(game.decision(player))
    return decision


@_method
def _choices(game: Game, player: str, begun: str = "") -> tuple[str, ...]:
    """The words that may follow `begun`."""
    return game.choices(player, begun)


@_method
def _menu(game: Game, player: str, begun: str = "") -> forms.Menu:
    """Whether `begun` is whole, unfinished or wrong, the words that may follow, and what each stands for."""
    return game.menu(player, begun)


@_method
def _legal_actions(game: Game, player: str, limit: int = _LISTED) -> results.Actions:
    """The first `limit` legal actions."""
    actions, more = _page(map(_form, game.legal_actions(player)), limit)
    return {"actions": actions, "more": more}


@_method
def _why_not(game: Game, player: str, action: str) -> list[forms.Reason]:
    """Why an action would be refused."""
    return list(map(_form, game.why_not(player, action)))


@_method
def _route(game: Game, player: str, action: str) -> tuple[str, ...]:
    """The spaces that a move would pass through."""
    return game.route(player, action)


@_method
def _preview(game: Game, player: str, action: str) -> list[forms.Explanation]:
    """The numbers that an action would use."""
    return list(map(_form, game.preview(player, action)))


@_method
def _outlook(game: Game, player: str, piece: str) -> dict[str, dict[str, dict[str, int]]]:
    """What one piece can do to which targets, with the numbers of each."""
    return game.outlook(player, piece)


@_method
def _apply(game: Game, player: str, action: str) -> results.Applied:
    """Do an action and play on to the next decision."""
    return {"events": list(map(_form, game.apply(player, action))), **_standing(game)}


@_method
def _can_undo(game: Game, player: str) -> bool:
    """Whether this player can take back their last action."""
    return game.can_undo(player)


@_method
def _undo(game: Game, player: str) -> results.Status:
    """Take back this player's last action."""
    game.undo(player)
    return _standing(game)


@_method
def _explain(game: Game, question: str, player: str | None = None) -> forms.Explanation:
    """A value, and each line that made it."""
    explanation: forms.Explanation = _form(game.explain(player, question))
    return explanation


@_method
def _value(game: Game, question: str, player: str | None = None) -> forms.Value:
    """A value alone."""
    value: forms.Value = game.value(player, question)
    return value


@_method
def _advice(game: Game, player: str) -> int | None:
    """The scenario's score for the position."""
    return game.advice(player)


@_method
def _heading(game: Game, player: str) -> int | None:
    """A score for the position, worked out from the endings."""
    return game.heading(player)


@_method
def _advised(game: Game, player: str, begun: str = "", limit: int = _LISTED) -> results.ScoredActions:
    """The legal actions that start with `begun`, each with its score."""
    scored, more = _page(game.advised(player, begun), limit)
    return {"actions": [{"action": text, "advice": score} for text, score in scored], "more": more}


@_method
def _bot(game: Game, player: str, name: str = DEFAULT_BOT, seed: int | None = None) -> str:
    """The action that a bot would choose. It is not applied."""
    if game.decision(player) is None:
        raise InvalidParams(f"{player} has nothing to decide now")
    return make_bot(name, secrets.randbits(53) if seed is None else seed).choose(game, player)


@_method
def _layers(handles: Handles, handle: str) -> tuple[str, ...]:
    """The names of the boards."""
    return handles.maps(handle).layers


@_method
def _looks(handles: Handles, handle: str) -> Looks:
    """The colours and symbols of terrains, players and kinds, with the defaults filled in."""
    return handles.maps(handle).looks()


@_method
def _board(handles: Handles, handle: str, layer: str, player: str | None = None) -> Board:
    """One board as it now stands: its spaces, hexsides, links and counters, and where each lies."""
    return handles.maps(handle).board(layer, _seen(handles, handle, player))


@_method
def _hit(handles: Handles, handle: str, layer: str, x: float, y: float, player: str | None = None) -> Hit:
    """The space and the pieces at a point of a board."""
    return handles.maps(handle).hit(layer, x, y, _seen(handles, handle, player))


@_method
def _svg(handles: Handles, handle: str, layer: str | None = None, player: str | None = None) -> str:
    """One board as SVG, in its own units. With no layer, a sheet of them all, with a key and what is off the map."""
    return handles.maps(handle).svg(layer, _seen(handles, handle, player))


@_method
def _counter(handles: Handles, handle: str, piece: str, player: str | None = None) -> str:
    """The counter of a piece that this player can see, as SVG."""
    view = _seen(handles, handle, player)
    for seen in view["pieces"] if view else ():
        if seen["name"] == piece:
            return handles.maps(handle).counter(seen)
    raise InvalidParams(f"There is no piece called '{piece}' in this view")
