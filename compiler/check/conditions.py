"""Checks conditions: comparisons, `is`, `in`, `has`, `can`, and what they prove about types."""

from scnc.compiler import ir, types
from scnc.compiler.check import functions
from scnc.compiler.check.expressions import attribute, no_attribute
from scnc.compiler.check.scope import Facts, Scope, Typed, check_expression, quoted, wrong_count
from scnc.compiler.model import Action, Family, Member, Value
from scnc.compiler.types import FLAG, NUMBER, SPACE
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake

_ORDERINGS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


def negated(typed: Typed) -> Typed:
    return Typed(FLAG, ir.negate(typed.code), typed.if_no, typed.if_yes)


@check_expression.register
def _not(node: syntax.Not, scope: Scope) -> Typed:
    return negated(scope.condition(node.operand))


@check_expression.register
def _and_or(node: syntax.And | syntax.Or, scope: Scope) -> Typed:
    both = isinstance(node, syntax.And)
    known: Facts = {}
    terms = []
    for term in node.terms:
        typed = (scope.nested(known) if known else scope).condition(term)
        known |= (typed.if_yes if both else typed.if_no) or {}
        terms.append(typed.code)
    return Typed(FLAG, ir.all_of(*terms), if_yes=known) if both else Typed(FLAG, ir.any_of(*terms), if_no=known)


def guard(scope: Scope, node: syntax.Condition) -> Typed:
    """`if A unless B`, either of which may be missing."""
    when = scope.condition(node.when) if node.when else Typed(FLAG, True)
    unless = scope.nested(when.if_yes).condition(node.unless) if node.unless else Typed(FLAG, False)
    return Typed(FLAG, ir.all_of(when.code, ir.negate(unless.code)), (when.if_yes or {}) | (unless.if_no or {}))


def of_family(scope: Scope, piece: Typed, family: Family) -> Typed:
    certain = piece.type.family is family or len(scope.model.families) == 1
    kind = piece.code if piece.type.name == "Kind" else ir.kind_of(piece.code)
    narrowed = types.Type(piece.type.name, family=family)
    return Typed(FLAG, True if certain else ("eq", ("family", kind), family.index), {piece.code: narrowed})


def equal(scope: Scope, left: Typed, right: Typed, node: syntax.Expr) -> Typed:
    """Whether two things are the same. A piece may be compared with a kind, or with a space."""
    for one, other in ((left, right), (right, left)):
        if other.type == types.NONE and one.type.name == "maybe":
            return Typed(FLAG, ("eq", one.code, None), if_no={one.code: one.type.inner})
        if one.type.name == "piece" and other.type.name == "Kind":
            return Typed(
                FLAG,
                ("eq", ir.kind_of(one.code), other.code),
                {one.code: types.piece_of(other.type.family or one.type.family)},
            )
        if one.type.name == "piece" and other.type == SPACE:
            return Typed(FLAG, ("eq", ir.space_of(one.code), other.code))
        if other.type == types.NONE and one.type != types.NONE:
            raise Mistake(
                "wrong-type", f"This is {one.type.spoken()}, which is never absent", node.span, _absent_hint(one)
            )
    if types.common(left.type, right.type) is None:
        raise Mistake(
            "wrong-type",
            f"This compares {left.type.spoken()} with {right.type.spoken()}, which are never the same",
            node.span,
        )
    facts = {
        one.code: other.type
        for one, other in ((left, right), (right, left))
        if one.type != other.type and types.accepts(one.type, other.type)
    }
    # To compare two lists takes as long as the shorter.
    first = left.code if ir.is_op(right.code, "list") else ir.weighed(left.code, left.type)
    return Typed(FLAG, ("eq", first, right.code), facts)


def _absent_hint(typed: Typed) -> str | None:
    hints = {
        "Player": "Compare it with nobody.",
        "space": "Compare it with nowhere.",
        "piece": "Ask whether it `is in_play`.",
    }
    return hints.get(typed.type.name)


@check_expression.register
def _compare(node: syntax.Compare, scope: Scope) -> Typed:
    operator = node.operator
    if operator in _ORDERINGS:
        return Typed(FLAG, (_ORDERINGS[operator], scope.expect(node.left, NUMBER), scope.expect(node.right, NUMBER)))
    left = scope.check_as_declared(node.left) if node.right.span.text == "none" else scope.check(node.left)
    if operator == "has":
        return Typed(FLAG, _has(scope, left, node))
    if operator in ("==", "!="):
        typed = equal(scope, left, scope.check_as(node.right, SPACE if left.type.name == "piece" else left.type), node)
    else:
        typed = Typed(FLAG, _within(scope, left, node))
    return negated(typed) if operator in ("!=", "not in") else typed


def _within(scope: Scope, left: Typed, node: syntax.Compare) -> ir.Expr:
    if isinstance(node.right, syntax.Range):
        low, high = scope.expect(node.right.low, NUMBER), scope.expect(node.right.high, NUMBER)
        scope.fit(left, NUMBER, node.left.span)
        return scope.sharing(left, lambda number: ("and", ("le", low, number), ("le", number, high)))
    right = scope.check_as(node.right, left.type)
    if right.type == types.REGION:
        return ("in_region", scope.fit(left, SPACE, node.left.span), right.code)
    if right.type.name == "piece" and left.type.name == "piece":
        help = f"To ask whether it is held, write `{quoted(node.right.span)} has {quoted(node.left.span)}`."
        raise Mistake("wrong-type", "A piece is not a list or a region", node.right.span, help)
    listed = scope.listed(right)
    if listed is None:
        raise scope.mismatch(right, "a list or a region", node.right.span)
    return _member(scope, left, listed, node.left)


def _member(scope: Scope, item: Typed, listed: Typed, written: syntax.Expr) -> ir.Expr:
    wanted = listed.type.inner
    if item.type.name == "piece" and wanted.name == "Kind":
        code = ir.kind_of(item.code)
    elif item.type.name == "Kind" and wanted.name == "piece":
        return functions.exists(scope, listed, lambda piece: ("eq", ir.kind_of(piece), item.code))
    elif wanted == types.REGION and (space := scope.convert(item, SPACE)):
        return functions.exists(scope, listed, lambda region: ("in_region", space.code, region))
    else:
        code = item.code if types.common(wanted, item.type) else scope.fit(item, wanted, written.span)
    return ("among" if ir.is_op(listed.code, "list", "column") else "in", code, listed.code)


def space_has(scope: Scope, space: ir.Expr, feature: ir.Expr) -> ir.Expr:
    role = feature.role if isinstance(feature, Member) else None
    if role in ("terrain", "mark"):
        return ("eq", ("terrain", space), feature) if role == "terrain" else ("among", feature, ("marks", space))
    return scope.sharing(
        Typed(SPACE, space), lambda here: ("among", feature, ("join", ("list", ("terrain", here)), ("marks", here)))
    )


def _has(scope: Scope, left: Typed, node: syntax.Compare) -> ir.Expr:
    right = scope.check(node.right)
    if left.type.is_list:
        help = f"Write `{quoted(node.right.span)} in {quoted(node.left.span)}`."
        raise Mistake("wrong-type", "`has` asks about a space or a piece, and this is a list", node.left.span, help)
    if right.type == types.TERRAIN:
        if isinstance(right.code, Member) and right.code.role not in ("terrain", "mark"):
            help = f"Ask whether a step crosses it: crosses(here, there, {right.code.name})."
            raise Mistake("wrong-sort", f"{right.code.name} lies between spaces, not on one", node.right.span, help)
        return space_has(scope, scope.fit(left, SPACE, node.left.span), right.code)
    if left.type.name in ("piece", "space") and right.type.name in ("piece", "Kind"):
        held = Typed(types.list_of(types.PIECE), ("contents" if left.type.name == "piece" else "occupants", left.code))
        return _member(scope, right, held, node.right)
    if left.type.name not in ("piece", "space"):
        raise scope.mismatch(left, "a space or a piece", node.left.span)
    raise scope.mismatch(right, "a terrain, a mark or a piece", node.right.span)


def how_to_ask_where(piece: str, place: str) -> str:
    return (
        f"To ask where it is, write `{piece} == {place}` for a space, `{piece} in {place}` for a region,"
        f" or `{piece} has {place}` for a terrain or a mark."
    )


@check_expression.register
def _is(node: syntax.Is, scope: Scope) -> Typed:
    if node.second and node.first.text not in ("a", "an", "the"):
        help = "Join two conditions with `and`."
        if node.first.text in ("at", "on"):
            help = how_to_ask_where(quoted(node.subject.span), node.second.text)
        message = f"Expected one word after `is`, but found {node.first.text} {node.second.text}"
        raise Mistake("syntax", message, node.second.span, help)
    name = node.second or node.first
    if node.complement:
        typed = scope.condition(syntax.Call(node.span, name, (node.subject, node.complement)))
    else:
        subject = scope.check_as_declared(node.subject) if name.text == "none" else scope.check(node.subject)
        typed = described(scope, subject, name, node)
    return negated(typed) if node.negated else typed


def described(scope: Scope, subject: Typed, name: syntax.Name, node: syntax.Is) -> Typed:
    """`subject is name`: a family, a yes-or-no attribute or value, or something to compare with."""
    kind = subject.type
    if name.text == "player" and node.second and kind == types.PLAYER:
        return Typed(FLAG, ("lt", subject.code, scope.model.nobody))
    symbol = None if name.text in scope.names else scope.module.visible.get(name.text)
    if (
        kind.name == "maybe"
        and (isinstance(symbol, Family) or (isinstance(symbol, Member) and symbol.role == "kind"))
        and kind.inner.name == "piece"
    ):
        present = described(scope, Typed(kind.inner, subject.code), name, node)
        test = scope.sharing(
            subject,
            lambda piece: ir.all_of(("ne", piece, None), described(scope, Typed(kind.inner, piece), name, node).code),
        )
        return Typed(FLAG, test, present.if_yes)
    if isinstance(symbol, Family) and kind.name in ("piece", "Kind"):
        scope.find(name)
        return of_family(scope, subject, symbol)
    comparable = name.text in scope.names or name.text in ("none", "yes", "no", "nowhere") or symbol is not None
    trait = (
        None
        if kind.name == "maybe" and comparable and not isinstance(symbol, Value)
        else attribute(scope, subject, name, node.subject)
    )
    if trait is not None and (trait.type == FLAG or not comparable or isinstance(symbol, Value)):
        if trait.type != FLAG:
            raise Mistake(
                "wrong-type",
                f"{name.text} is {trait.type.spoken()}, not yes or no",
                name.span,
                f"Compare it: {quoted(node.subject.span)}.{name.text} == ...",
            )
        return trait
    if not comparable and not name.text[-1].isdigit():
        others = tuple(other.name for other in scope.module.visible.values() if isinstance(other, Member | Family))
        raise no_attribute(scope, subject, name, node.subject, (*others, *scope.names))
    return equal(scope, subject, scope.check(name), node)


@check_expression.register
def _deed(node: syntax.Deed, scope: Scope) -> Typed:
    action = scope.symbol(node.action, "action", Action)
    parameters = action.signature[1:]
    if len(node.arguments) > len(parameters):
        raise wrong_count(node.action, len(node.arguments), parameters)
    pattern = ir.items(
        None if functions.is_blank(argument) else scope.expect(argument, kind.item or kind)
        for argument, (_, kind) in zip(node.arguments, parameters, strict=False)
    )
    code = ("ordered" if node.verb == "ordered" else "can", action, scope.expect(node.player, types.PLAYER), pattern)
    return Typed(FLAG, ir.negate(code) if node.verb == "cannot" else code)
