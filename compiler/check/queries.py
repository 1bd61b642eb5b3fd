"""Checks lists that are picked out: `x in ... where ...`, `Ship of Red`, `Ship at Harbour`."""

import attrs

from scnc.compiler import ir, types
from scnc.compiler.check.areas import edge
from scnc.compiler.check.conditions import how_to_ask_where, of_family, side_feature
from scnc.compiler.check.hands import hand
from scnc.compiler.check.scope import Scope, as_item, check_expression, quoted, roster, symbol_named
from scnc.compiler.check.sorting import sort_key
from scnc.compiler.check.whereabouts import is_in_reserve, is_off_map, means_off_map
from scnc.compiler.model import Family, Member, Typed
from scnc.compiler.types import PLAYER, SPACE, list_of
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, unknown
from scnc.dsl.reading import head_of, whole_number


@check_expression.register
def _query(node: syntax.Query, scope: Scope) -> Typed:
    origins = node.sources or (head_of(node),)
    inner = scope.nested()
    loops = []
    for origin in origins:
        source = inner.list(origin.items)
        slot, items, condition = inner.loop_over(source)
        inner.names[origin.name.text] = Typed(source.type.inner, ir.Local(slot))
        loops.append((slot, items, condition))
    where = inner.condition(node.where) if node.where else Typed(types.FLAG, ir.YES)
    inner = inner.nested(where.if_yes)
    if node.sources:
        item = inner.check(node.item)
        element = as_item(item)
    else:
        item = inner.check(origins[0].name)
        element = item.code
    if node.order:
        element = ir.list_of(sort_key(inner, node.order), element)
    slot, items, condition = loops.pop()
    code: ir.Expr = ir.Collect(slot, items, ir.all_of(condition, where.code), element)
    for slot, items, condition in reversed(loops):
        code = ir.Flatten(slot, items, condition, code)
    return Typed(list_of(item.type), ir.SortedBy(code) if node.order else code)


@attrs.frozen
class _Sort:
    """A family or a kind, and perhaps a controller: pieces that an index can find without a search."""

    family: Family | None
    kind: ir.Expr | None = None
    controller: ir.Expr | None = None

    def among(self, scope: Scope, pieces: ir.Expr, from_roster: bool = False) -> Typed:
        """A roster has already picked by family and controller."""

        def keep(piece: ir.Expr) -> ir.Expr:
            tests: list[ir.Expr] = []
            if self.kind is not None:
                tests.append(ir.Eq(ir.kind_of(piece), self.kind))
            elif self.family is not None and not from_roster:
                tests.append(of_family(scope, Typed(types.PIECE, piece), self.family).code)
            if self.controller is not None and not from_roster:
                tests.append(ir.Eq(ir.controller_of(piece), self.controller))
            return ir.all_of(*tests)

        return scope.filtered(Typed(list_of(types.PIECE), pieces), keep, types.piece_of(self.family))

    def everywhere(self, scope: Scope, status: ir.Status = ir.Status.IN_PLAY) -> Typed:
        return self.among(scope, ir.Roster(self.family, self.controller or ir.NONE, status), from_roster=True)


def _pieces(scope: Scope, selection: syntax.Select) -> _Sort | Typed:
    node = selection.pieces
    if isinstance(node, syntax.Select) and node.operator != "except":
        return _selected(node, scope)
    typed = scope.check(node)
    if typed.type.name == "Kind":
        return _Sort(typed.type.family, typed.code)
    if typed.type.name == "piece" and selection.operator == "at":
        help = how_to_ask_where(quoted(node.span), quoted(selection.right.span))
        raise Mistake("wrong-type", f"`at` picks from a list, and {quoted(node.span)} is one piece", node.span, help)
    if not typed.type.is_list or typed.type.inner.name != "piece":
        raise scope.mismatch(typed, "a family, a kind or a list of pieces", node.span)
    return _Sort(typed.type.inner.family) if typed.code == roster(typed.type.inner.family) else typed


def _selected(node: syntax.Select, scope: Scope) -> _Sort | Typed:
    node = _with_its_edge(node, scope)
    if node.operator == "of" and (held := _held_by(scope, node)):
        return held
    pieces = _pieces(scope, node)
    if node.operator == "at" and means_off_map(scope, node.right):
        return scope.filtered(_out_of_play(scope, pieces), lambda piece: is_off_map(scope.model, piece))
    right = scope.check_as(node.right, SPACE if node.operator == "at" else PLAYER)
    right = scope.as_piece(right)
    if node.operator == "at" and right.type == types.TERRAIN:
        if feature := side_feature(right.code):
            raise Mistake("wrong-sort", f"{feature.name} lies between spaces, not on one", node.right.span)
        return scope.filtered(_listed(scope, pieces), lambda piece: scope.space_has(ir.space_of(piece), right.code))
    if node.operator == "at":
        return _at(scope, pieces, right, node.right)
    if right.type.name == "piece":
        if isinstance(pieces, _Sort):
            return pieces.among(scope, ir.Contents(right.code))
        return scope.filtered(pieces, lambda piece: ir.Eq(ir.holder_of(piece), right.code))
    player = scope.fit(right, PLAYER, node.right.span)
    if isinstance(pieces, _Sort) and pieces.controller is None:
        return attrs.evolve(pieces, controller=player)
    return scope.filtered(_listed(scope, pieces), lambda piece: ir.Eq(ir.controller_of(piece), player))


def _with_its_edge(node: syntax.Select, scope: Scope) -> syntax.Select:
    """In `Unit at east edge of Map`, the board belongs to the edge."""
    match node:
        case syntax.Select(operator="of", pieces=syntax.Select(right=syntax.Rim() as rim) as inner):
            if _names_a_board(scope, node.right):
                whole_edge = syntax.Select(node.span, rim, "of", node.right)
                return syntax.Select(node.span, inner.pieces, inner.operator, whole_edge)
    return node


def _names_a_board(scope: Scope, node: syntax.Expr) -> bool:
    symbol = symbol_named(scope, node)
    return isinstance(symbol, Member) and symbol.role == "layer"


def _held_by(scope: Scope, node: syntax.Select) -> Typed | None:
    """`Command of Red`, `Ambush of Red` and `Towns of Red`: a hand, some of its cards, and places held."""
    named = symbol_named(scope, node.pieces)
    if isinstance(named, Family) and (deck := scope.model.box.deck_of(named)):
        return hand(deck, scope.expect(node.right, PLAYER))
    if isinstance(node.pieces, syntax.Select):
        return None
    left, holder = scope.check(node.pieces), scope.model.box.holder
    if left.type.name == "Kind" and (deck := scope.model.box.deck_of(left.type.family)):
        cards = hand(deck, scope.expect(node.right, PLAYER))
        return scope.filtered(cards, lambda card: ir.Eq(ir.kind_of(card), left.code))
    is_of_spaces = left.type == types.REGION or (left.type.is_list and left.type.inner == SPACE)
    if holder and is_of_spaces:
        player = scope.expect(node.right, PLAYER)
        return scope.filtered(scope.list(node.pieces), lambda space: ir.Eq(ir.Call(holder, (space,)), player))
    return None


def _except(scope: Scope, node: syntax.Select) -> Typed:
    whole = scope.check(node.pieces)
    listed = scope.listed(whole) or scope.several(whole, SPACE)
    if listed is None:
        raise scope.mismatch(whole, "a list or an area", node.pieces.span)
    if listed.type.inner in (types.REGION, list_of(SPACE)) and (spaces := scope.convert(listed, list_of(SPACE))):
        listed = spaces
    return Typed(listed.type, ir.Without(listed.code, scope.one_or_many(node.right, listed.type.inner).code))


@check_expression.register
def _rim(node: syntax.Rim, scope: Scope) -> Typed:
    return edge(scope, node, None)


@check_expression.register
def _portion(node: syntax.Portion, scope: Scope) -> Typed:
    count = ir.Number(whole_number(node.count))
    if node.word.text == "within":
        return Typed(list_of(SPACE), ir.Within(scope.expect(node.whole, SPACE), count))
    if node.word.text != "top":
        help = "Write `within 2 of` and a space, or `top 3 of` and a deck."
        raise unknown("phrase", node.word.text, node.word.span, ("within", "top"), help)
    named = symbol_named(scope, node.whole)
    deck = scope.model.box.deck_of(named) if isinstance(named, Family) else None
    if deck is None:
        raise Mistake("wrong-sort", "Only a deck has a top", node.whole.span, "Of a list, write first(3, list).")
    return Typed(deck.contents.type, ir.Slice(ir.Var(deck.contents), ir.Number(0), count))


def _listed(scope: Scope, pieces: _Sort | Typed) -> Typed:
    return pieces.everywhere(scope) if isinstance(pieces, _Sort) else pieces


def _out_of_play(scope: Scope, pieces: _Sort | Typed) -> Typed:
    """Where to look for those that are in reserve, or have left the map."""
    return pieces.everywhere(scope, ir.Status.RESERVE) if isinstance(pieces, _Sort) else pieces


def _at(scope: Scope, pieces: _Sort | Typed, place: Typed, written: syntax.Expr) -> Typed:
    if place.type == types.RESERVE:
        if isinstance(pieces, _Sort) and scope.model.exited is None:
            return _out_of_play(scope, pieces)
        return scope.filtered(_out_of_play(scope, pieces), lambda piece: is_in_reserve(scope.model, piece))
    if place.type == types.REGION:
        return scope.filtered(_listed(scope, pieces), lambda piece: ir.InRegion(ir.space_of(piece), place.code))
    spaces: ir.Expr
    occupants: ir.Expr
    if space := scope.convert(place, SPACE):
        spaces = ir.list_of(space.code)
        occupants = ir.Occupants(space.code)
    else:
        spaces = scope.fit(
            place, list_of(SPACE) if place.type.is_list or place.type == types.TEXT else SPACE, written.span
        )
        occupants = ir.OccupantsOf(spaces)
    if isinstance(pieces, _Sort):
        return pieces.among(scope, occupants)
    return scope.filtered(pieces, lambda piece: ir.In(ir.space_of(piece), spaces))


@check_expression.register
def _select(node: syntax.Select, scope: Scope) -> Typed:
    node = _with_its_edge(node, scope)
    if node.operator == "except":
        return _except(scope, node)
    match node:
        case syntax.Select(pieces=syntax.Rim() as rim, operator="of", right=syntax.Name() as board):
            if _names_a_board(scope, board):
                return edge(scope, rim, board)
    return _listed(scope, _selected(node, scope))
