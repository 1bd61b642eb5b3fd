"""What front ends show besides the map: the values on counters, and tracks."""

from scnc.compiler import ir, types
from scnc.compiler.check.attributes import attribute, no_attribute
from scnc.compiler.check.constants import constant_number
from scnc.compiler.check.quotas import spent
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Bounds, Family, Model, Symbol, Track, Typed, Value, Variable, label_of
from scnc.compiler.types import NUMBER, PLAYER
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.runtime.limits import LARGEST_NUMBER

_MOST_BOXES = 1000


def check_displays(model: Model) -> None:
    for module in model.modules:
        for node in module.declarations(syntax.Family, syntax.Deck, syntax.Extend):
            family = module.visible.get(node.name.text)
            names = [name for line in node.members if isinstance(line, syntax.Show) for name in line.names]
            for name in names if isinstance(family, Family) else ():
                with model.reporting():
                    assert isinstance(family, Family)
                    _shown(Scope(model, module), family, name)
        for track in module.declarations(syntax.Track):
            with model.reporting():
                model.box.tracks[track.name.text] = _track(Scope(model, module), track)


def show_what_is_spent(model: Model) -> None:
    """Once every limit on use is known."""
    for family in model.families:
        if (is_spent := spent(model, family, ir.Local(0))) is not None:
            parameters, typed = [("unit", types.piece_of(family))], Typed(types.FLAG, is_spent)
            model.box.spent[family] = model.internal_value(f"{family.name}#is_spent", family, parameters, typed)


def _shown(outer: Scope, family: Family, name: syntax.Name) -> None:
    parameters = [("unit", types.piece_of(family))]
    scope = Scope.taking(outer.model, outer.module, parameters)
    piece = scope.names["unit"]
    shown = attribute(scope, piece, name, name)
    if shown is None:
        raise no_attribute(scope, piece, name, name)
    if name.text != "facing" and name.text not in scope.attributes(family):
        place = Symbol(name.text, name.span, scope.module)
        value = scope.model.internal_value(f"{family.name}#{name.text}", place, parameters, shown)
        scope.model.box.shown.setdefault(family, {})[name.text] = value
    family.show.append(name.text)


def _track(scope: Scope, node: syntax.Track) -> Track:
    model, name = scope.model, node.name.text
    number = scope.symbol(node.name, "variable or value", Variable, Value)
    assert isinstance(number, Variable | Value)
    keys = number.keys if isinstance(number, Variable) else number.parameters
    if number.type != NUMBER or [kind for _, kind in keys] not in ([], [PLAYER]):
        raise Mistake("wrong-type", "A track shows one number, or one for each player", node.name.span)
    arguments = ir.local_values(range(len(keys)))
    code: ir.Expr
    if isinstance(number, Value):
        code = ir.Call(number, arguments)
    else:
        code = ir.Entry(number, arguments[0]) if keys else ir.Var(number)
    low, high = _ends(scope, node, number.bounds if isinstance(number, Variable) else None)
    place, stem = Symbol(name, node.name.span, scope.module), f"track#{len(model.values)}"
    return Track(
        name,
        label_of(node.label) if node.label else number.label,
        model.internal_value(stem, place, keys, Typed(NUMBER, code)),
        model.internal_value(f"{stem}#low", place, [], Typed(NUMBER, low)),
        model.internal_value(f"{stem}#high", place, [], Typed(NUMBER, high)),
        [titled for stop in node.stops or () for titled in _stops(scope, stop)],
    )


def _ends(scope: Scope, node: syntax.Track, own: Bounds | None) -> tuple[ir.Expr, ir.Expr]:
    bounds = own
    if isinstance(node.bounds, syntax.Range):
        bounds = Bounds(scope.expect(node.bounds.low, NUMBER), scope.expect(node.bounds.high, NUMBER))
    elif node.bounds is not None:
        bounds = None
    if bounds is None or bounds.low is None or bounds.high is None:
        help = f"Write `track {node.name.text} in 1..10`."
        raise Mistake("incomplete", "This track does not say where it starts and ends", node.name.span, help)
    low, high = bounds.low, bounds.high
    if isinstance(low, ir.Number) and isinstance(high, ir.Number) and high.value - low.value >= _MOST_BOXES:
        raise Mistake("too-large", f"A track has at most {_MOST_BOXES:,} boxes", node.span)
    return low, high


def _stops(scope: Scope, stop: syntax.Titled | syntax.Name) -> list[tuple[int, int, str]]:
    if isinstance(stop, syntax.Name):
        return _stops_from_table(scope, stop)
    first, last = (stop.key.low, stop.key.high) if isinstance(stop.key, syntax.Range) else (stop.key, stop.key)
    return [(constant_number(scope, first), constant_number(scope, last), stop.title.text)]


def _stops_from_table(scope: Scope, name: syntax.Name) -> list[tuple[int, int, str]]:
    """Each row of a table such as a calendar gives a title to the boxes that it names."""
    table = scope.symbol(name, "table", Value)
    if table.rows is None or [kind for _, kind in table.parameters] != [NUMBER]:
        raise Mistake("wrong-type", "A track takes its titles from a table that has one number for its key", name.span)
    stops = []
    for row in table.rows:
        if isinstance(row.result, ir.Named | ir.Text):
            result = row.result
            title = result.text if isinstance(result, ir.Text) else result.member.label.text or result.member.name
            for low, high in row.keys[0] or ():
                stops.append((-LARGEST_NUMBER if low is None else low, LARGEST_NUMBER if high is None else high, title))
    return stops
