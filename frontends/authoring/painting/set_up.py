"""The pieces that a scenario starts with, and the line that puts each where it is."""

import functools
import itertools
from collections.abc import Iterator

import attrs

from scnc.compiler.tools.building import Compilation
from scnc.compiler.tools.maps import fixed_spaces
from scnc.compiler.tools.model import Family, Member, Model, Module
from scnc.dsl import syntax
from scnc.dsl.source import Span
from scnc.frontends.authoring.painting.canvas import starts_in
from scnc.runtime import Game, RuleError
from scnc.runtime.inspection import identify
from scnc.runtime.records import Json

_MOST_IN_A_LINE = 10_000


@attrs.frozen(eq=False)
class Placing:
    """A `place` line that says outright what goes where, and that is run just once."""

    node: syntax.Place
    kinds: tuple[str, ...]
    owner: str | None
    spaces: tuple[int, ...]
    is_in_setup: bool


@attrs.frozen(eq=False)
class Standing:
    """`seen` is the piece in a game's view. One that the game has not reached yet stands where its line says."""

    kind: str
    owner: str | None
    space: int
    placing: Placing | None = None
    seen: Json | None = None


@attrs.frozen
class SetUp:
    pieces: list[Standing]
    placings: list[Placing]
    view: Json | None
    failure: RuleError | None


@functools.lru_cache(maxsize=1)  # A stroke's result is drawn, and is what the next stroke starts from.
def read_set_up(compilation: Compilation) -> SetUp:
    """As the game stands at its first decision. One that can't be played that far is read from its lines alone."""
    model, failure = compilation.model, None
    view: Json | None = None
    assert model is not None
    unclaimed, placings = [], list(_placings(model))
    if compilation.program and model.play and model.players:
        try:
            game = Game(compilation.program, seed=1)
            view = dict(game.view(None))
            unclaimed = list(_on_the_map(model, game, view))
        except RuleError as error:
            failure = error
    claimed = [piece for placing in placings for piece in _claim(placing, unclaimed)]
    units = [] if view else [*_units_as_written(model)]
    return SetUp(units + unclaimed + claimed, placings, view, failure)


def _on_the_map(model: Model, game: Game, view: Json) -> Iterator[Standing]:
    """The designer may know what the hidden ones are."""
    numbers = {model.geometry.name(space): space for space in model.geometry.spaces()}
    for piece in view["pieces"]:
        if piece["space"] and not piece["holder"] and (identity := identify(game, piece["name"])):
            yield Standing(*identity, numbers[piece["space"]], seen=piece)


def _claim(placing: Placing, unclaimed: list[Standing]) -> Iterator[Standing]:
    spaces = set(placing.spaces)
    for kind, written in zip(placing.kinds, itertools.cycle(placing.spaces)):
        fitting = (one for one in unclaimed if one.kind == kind and one.owner == placing.owner and one.space in spaces)
        if piece := next(fitting, None):
            unclaimed.remove(piece)
            yield attrs.evolve(piece, placing=placing)
        else:
            yield Standing(kind, placing.owner, written, placing)


def _units_as_written(model: Model) -> Iterator[Standing]:
    players = [player.name for player in model.players]
    for kind, row in model.box.order_of_battle.items():
        if row.spaces and not (row.due or row.is_chosen):
            yield Standing(kind.name, dict(enumerate(players)).get(kind.details.get("side", -1)), row.spaces[0])


def setups(module: Module) -> list[syntax.Main]:
    return [node for node in module.declarations(syntax.Main) if node.role == "setup"]


def _placings(model: Model) -> Iterator[Placing]:
    """In the order in which they are run."""
    printed = [(module, node, False) for module in model.modules for node in module.declarations(syntax.Place)]
    in_setups = [(module, node, True) for module in model.modules for block in setups(module) for node in block.body]
    for module, node, is_in_setup in (*printed, *in_setups):
        if isinstance(node, syntax.Place) and (placing := _placing(model, module, node, is_in_setup)):
            yield placing


def _placing(model: Model, module: Module, node: syntax.Place, is_in_setup: bool) -> Placing | None:
    def named(word: syntax.Expr | None) -> Member | None:
        symbol = module.visible.get(word.text) if isinstance(word, syntax.Name) else None
        member = symbol.sole_kind if isinstance(symbol, Family) else symbol
        return member if isinstance(member, Member) else None

    kinds: list[str] = []
    for lot in node.lots:
        kind, count = named(lot.what), int(lot.count.text) if isinstance(lot, syntax.Lot) else 1
        if kind is None or kind.type.name != "Kind" or kind.is_named_unit or count > _MOST_IN_A_LINE:
            return None
        kinds += [kind.name] * count
    owner = named(node.owner)
    is_shuffled = node.hidden and len(node.lots) > 1
    if node.way != "at" or node.where is None or (node.owner and not owner) or is_shuffled:
        return None
    spaces = fixed_spaces(model, module, node.where)
    player = owner.name if owner in model.players and owner else None
    return Placing(node, tuple(kinds), player, tuple(spaces), is_in_setup) if spaces else None


def unit_named(model: Model, kind: str) -> Member | None:
    return next((unit for unit in model.box.order_of_battle if unit.name == kind), None)


def line_of(model: Model, piece: Standing) -> Span:
    """For a piece that the rules place, the likeliest line: a `place` that names its kind, or else the `setup`."""
    if piece.placing:
        return piece.placing.node.span
    if unit := unit_named(model, piece.kind):
        return model.box.order_of_battle[unit].span
    blocks = [block.span for module in reversed(model.modules) for block in setups(module)]
    rules = (top for module in reversed(model.modules) for top in module.parsed.declarations)
    nodes = (node for top in rules if not isinstance(top, syntax.Test) for node in syntax.walk(top))
    placed = [node for node in nodes if isinstance(node, syntax.Place) and _names(node, piece.kind)]
    placed.sort(key=lambda node: (node.way != "at", not any(starts_in(node.span, block) for block in blocks)))
    return next(iter([node.span for node in placed] + blocks), model.main.parsed.declarations[0].span)


def _names(node: syntax.Place, kind: str) -> bool:
    return any(isinstance(word, syntax.Name) and word.text == kind for lot in node.lots for word in syntax.walk(lot))
