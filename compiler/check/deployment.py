"""Reads the `starts` cell of an order of battle."""

from scnc.compiler import ir
from scnc.compiler.check.scope import Scope, symbol_named
from scnc.compiler.model import Bag, Deployment, Member
from scnc.compiler.types import SPACE
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, unknown
from scnc.dsl.reading import whole_number

_FORMS = "Write a space or an area, `anywhere in` an area, `turn 4`, `reduced`, `revealed`, `reserve` or a bag."


def read_start(scope: Scope, unit: Deployment, cell: tuple[syntax.Expr, ...]) -> None:
    unit.spaces, unit.is_chosen, unit.is_reduced, unit.due, unit.bag = [], False, False, 0, None
    unit.span, unit.is_revealed = cell[0].span, False
    for entry in cell:
        named = symbol_named(scope, entry)
        match entry:
            case syntax.Due():
                _expect_word(entry.word, "turn")
                unit.due = whole_number(entry.turn)
            case syntax.Anywhere():
                _expect_word(entry.word, "anywhere")
                unit.is_chosen = True
                unit.spaces += printed_area(scope, entry.area)
            case syntax.Name(text="reduced") if named is None:
                unit.is_reduced = True
            case syntax.Name(text="revealed") if named is None:
                unit.is_revealed = True
            case syntax.Name(text="reserve") if named is None:
                pass
            case syntax.Name() if isinstance(named, Bag):
                if named.family is not unit.kind.type.family:
                    raise Mistake("wrong-type", f"{named.name} holds only {named.family.name} pieces", entry.span)
                unit.bag = named
            case _:
                unit.spaces += printed_area(scope, entry)
    if unit.bag and unit.spaces and not unit.due:
        raise Mistake("misplaced", "A unit starts in a bag or on the map, and this says both", unit.span)


def _expect_word(word: syntax.Name, wanted: str) -> None:
    if word.text != wanted:
        raise unknown("way to start", word.text, word.span, [wanted], _FORMS)


def printed_area(scope: Scope, node: syntax.Expr) -> list[int]:
    """The spaces of an area on the map as it is printed."""
    spaces = _printed(scope, scope.one_or_many(node, SPACE).code)
    if spaces is None:
        raise Mistake("not-fixed", "These spaces must be known before play begins", node.span)
    if not spaces:
        raise Mistake("empty-area", "This covers no space at all", node.span)
    return list(dict.fromkeys(spaces))


def _printed(scope: Scope, code: ir.Expr) -> list[int] | None:
    board, geometry = scope.model.board, scope.model.geometry
    match code:
        case ir.ListOf(items=items) if all(isinstance(item, ir.Space) for item in items):
            return [item.value for item in items if isinstance(item, ir.Space) and item.value]
        case ir.RegionSpaces(region=ir.Named(member=region)):
            return list(board.regions[region.index].spaces)
        case ir.Within(centre=ir.Space(value=centre), reach=ir.Number(value=reach)):
            return list(geometry.within(centre, reach))
        case ir.Collect(source=ir.AllSpaces(), condition=ir.Eq(left=ir.Terrain(), right=ir.Named(member=terrain))):
            return [space for space, index in enumerate(board.terrain) if index == terrain.index]
        case ir.Collect(source=ir.AllSpaces(), condition=ir.Among(item=ir.Named(member=Member(role="mark") as mark))):
            return sorted(space for space, index in board.marks if index == mark.index)
        case ir.Join() | ir.Without():
            left, right = _printed(scope, code.left), _printed(scope, code.right)
            if left is None or right is None:
                return None
            return left + right if isinstance(code, ir.Join) else [space for space in left if space not in set(right)]
    return None
