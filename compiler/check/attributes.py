"""Checks `subject.name`: what pieces, kinds, spaces, places, decks and dice have."""

from collections.abc import Callable

from scnc.compiler import ir, types
from scnc.compiler.check.expressions import call_value
from scnc.compiler.check.functions import result_type
from scnc.compiler.check.hands import kept_in_play, part_of_deck
from scnc.compiler.check.scope import Scope, check_expression, quoted, symbol_named
from scnc.compiler.check.whereabouts import is_in_reserve
from scnc.compiler.model import Abandoned, Attribute, Box, Die, Family, Typed, Value
from scnc.compiler.types import FLAG, NUMBER, SPACE, Type
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake

_PIECE_FIELDS = {
    "owner": (types.PLAYER, ir.PieceField.OWNER),
    "controller": (types.PLAYER, ir.PieceField.CONTROLLER),
    "space": (SPACE, ir.PieceField.SPACE),
    "holder": (types.maybe(types.PIECE), ir.PieceField.HOLDER),
    "facing": (types.DIRECTION, ir.PieceField.FACING),
    "hidden": (FLAG, ir.PieceField.HIDDEN),
}
_STATUSES = {"in_play": ir.Status.IN_PLAY, "in_reserve": ir.Status.RESERVE, "gone": ir.Status.GONE}
_SPACE_FIELDS: dict[str, Callable[[ir.Expr], ir.Expr]] = {
    "terrain": ir.Terrain,
    "elevation": ir.Elevation,
    "region": ir.Region,
    "layer": ir.Layer,
}
_PLACE_IN_CELL = {"column": 1, "row": 2}
SPACE_ATTRIBUTES = (*_SPACE_FIELDS, *_PLACE_IN_CELL)
# The attributes that a word of the language brings with it. Each gives None for a subject that lacks it, and each
# comes after a scenario's own attributes and values, so that no older file changes its meaning.
DERIVED_ATTRIBUTES: dict[str, Callable[[Scope, Typed], Typed | None]] = {}


@check_expression.register
def _attribute(node: syntax.Attribute, scope: Scope) -> Typed:
    name = syntax.Name(node.name.span, node.name.text)
    named = symbol_named(scope, node.subject)
    if isinstance(named, Family) and (deck := scope.model.box.deck_of(named)):
        return part_of_deck(scope, deck, name)
    if isinstance(named, Die):
        return _face(scope, named, name)
    is_of_a_place = any(name.text in ("holder", *places.columns) for places in scope.model.box.places)
    subject = scope.check_as(node.subject, SPACE) if is_of_a_place else scope.check(node.subject)
    if isinstance(subject.code, ir.Named) and subject.code.member.role == "layer":
        box = scope.module.visible.get(name.text)
        if isinstance(box, Box):
            return Typed(SPACE, ir.Space(box.space))
        if name.text[-1].isdigit():
            return Typed(SPACE, ir.Space(scope.space(name, subject.code.member.name)))
    found = attribute(scope, subject, name, node.subject)
    if found is None:
        raise no_attribute(scope, subject, name, node.subject)
    return found


def _face(scope: Scope, die: Die, name: syntax.Name) -> Typed:
    faces = {face.name: face for face in die.members}
    if name.text not in faces:
        raise scope.unknown(f"face of {die.name}", name, faces, f"It has: {', '.join(faces) or 'only numbers'}.")
    return Typed(die.type, ir.Named(faces[name.text]))


def attribute(scope: Scope, subject: Typed, name: syntax.Name, written: syntax.Expr) -> Typed | None:
    """`subject.name`: a built-in, an attribute of a piece or kind, or a value that takes just the subject."""
    subject = scope.as_piece(subject)
    kind, text = subject.type, name.text
    if kind.name == "maybe":
        raise scope.mismatch(subject, "", written.span)
    if kind.name in ("piece", "Kind") and (found := _of_piece(scope, subject, name)):
        return found
    if kind == types.REGION and text == "terrain":
        return Typed(types.TERRAIN, ir.RegionTerrain(subject.code))
    space = scope.convert(subject, SPACE)
    if space and text in _SPACE_FIELDS:
        code = _SPACE_FIELDS[text](space.code)
        return Typed(result_type(code), code)
    if space and text in _PLACE_IN_CELL:
        from_zero = ir.Item(ir.Cell(space.code), ir.Number(_PLACE_IN_CELL[text]))
        return Typed(NUMBER, ir.Add((from_zero, ir.Number(1))))
    value = scope.module.visible.get(text)
    if isinstance(value, Value) and scope.find(name) and len(value.parameters) == 1:
        [(_, wanted)] = value.parameters
        return call_value(value, (scope.fit(subject, wanted, written.span),))
    if found := _of_place(scope, subject, text):
        return found
    return DERIVED_ATTRIBUTES[text](scope, subject) if text in DERIVED_ATTRIBUTES else None


def _of_place(scope: Scope, subject: Typed, name: str) -> Typed | None:
    """A column of a table of places, or who holds one. A region of one space stands for that space."""
    box = scope.model.box
    columns = (places.columns[name].value for places in box.places if name in places.columns)
    value = box.holder if name == "holder" else next(columns, None)
    space = scope.convert(subject, SPACE)
    if isinstance(subject.code, ir.Named) and subject.type == types.REGION:
        spaces = scope.model.board.regions[subject.code.member.index].spaces
        space = Typed(SPACE, ir.Space(spaces[0])) if len(spaces) == 1 else None
    return call_value(value, (space.code,)) if value and space else None


def _on_this_step(scope: Scope, column: Attribute, piece: Typed) -> ir.Expr:
    lost = column.family.steps_lost

    def read(one: ir.Expr) -> ir.Expr:
        *earlier, last = (ir.Column(side, ir.kind_of(one)) for side in (column, *column.later))
        code: ir.Expr = last
        for steps, side in reversed(list(enumerate(earlier))):
            assert lost is not None
            code = ir.If(ir.Eq(ir.Field(lost, one), ir.Number(steps)), side, code)
        return code

    return scope.sharing(piece, read) if column.later else read(piece.code)


def _of_piece(scope: Scope, subject: Typed, name: syntax.Name) -> Typed | None:
    is_piece, code, text = subject.type.name == "piece", subject.code, name.text
    declared = scope.attributes(subject.type.family).get(text)
    if declared is not None:
        scope.model.references.append((name.span, declared))
        if declared.broken:
            raise Abandoned
        if declared.is_column:
            return Typed(
                declared.type, _on_this_step(scope, declared, subject) if is_piece else ir.Column(declared, code)
            )
        return Typed(declared.type, ir.Field(declared, code)) if is_piece else None
    if text == "in_play" and (deck := scope.model.box.deck_of(subject.type.family)):
        return kept_in_play(scope, deck, subject)
    if not is_piece:
        return None
    if text == "kind":
        return Typed(types.kind_of(subject.type.family), ir.kind_of(code))
    if text == "in_reserve":
        return Typed(FLAG, is_in_reserve(scope.model, code))
    if text in _STATUSES:
        return Typed(FLAG, ir.has_status(code, _STATUSES[text]))
    if text in _PIECE_FIELDS:
        kind, field = _PIECE_FIELDS[text]
        return Typed(kind, ir.Field(field, code))
    return None


def _not_of_family(scope: Scope, subject: Typed, name: syntax.Name, written: syntax.Expr, family: Family) -> Mistake:
    """The attribute belongs to the pieces of a family, and the subject is not known to be one."""
    kind, text = subject.type, quoted(written.span)
    if kind == types.kind_of(family):
        return scope.mismatch(subject, types.piece_of(family).spoken(), written.span, types.piece_of(family))
    help = f"Test it first with `if {text} is a {family.name}`." if kind.family is None else None
    return Mistake(
        "wrong-type", f"Only a {family.name} has {name.text}, and {text} is {kind.spoken()}", name.span, help
    )


def _attribute_names(scope: Scope, kind: Type) -> list[str]:
    names = list(scope.attributes(kind.family))
    if kind.name == "piece":
        names += [*_PIECE_FIELDS, *_STATUSES, "kind"]
    if kind == types.REGION:
        names.append("terrain")
    if kind.name in ("piece", "space"):
        names += SPACE_ATTRIBUTES
        names += (name for places in scope.model.box.places for name in ("holder", *places.columns))
    if kind.name == "piece":
        names += DERIVED_ATTRIBUTES
    for value in scope.module.visible.values():
        if isinstance(value, Value) and len(value.parameters) == 1 and types.accepts(value.parameters[0][1], kind):
            names.append(value.name)
    return names


def no_attribute(
    scope: Scope, subject: Typed, name: syntax.Name, written: syntax.Expr, others: tuple[str, ...] = ()
) -> Exception:
    kind = subject.type
    if kind.name in ("piece", "Kind"):
        for family in scope.model.families:
            if name.text in scope.attributes(family):
                return _not_of_family(scope, subject, name, written, family)
    if name.text == "holder" and kind in (SPACE, types.REGION):
        help = "List the spaces that can be held in a table of `places`, and ask about one space."
        return Mistake("wrong-type", f"Nothing says who holds {quoted(written.span)}", name.span, help)
    known = [*others, *_attribute_names(scope, kind)]
    hint = f"It has: {', '.join(known[:25])}." if known else None
    return scope.unknown(f"attribute of {kind.spoken()}", name, known, hint)
