"""Checks conditions: comparisons, `is`, `in`, `has`, `can`, and what they prove about types."""

from collections.abc import Callable

from scnc.compiler import ir, types
from scnc.compiler.check import functions
from scnc.compiler.check.attributes import attribute, no_attribute
from scnc.compiler.check.expressions import is_settled
from scnc.compiler.check.scope import Scope, check_expression, quoted, wrong_count
from scnc.compiler.model import Action, Facts, Family, Member, Symbol, Typed, Value
from scnc.compiler.types import FLAG, NUMBER, SPACE
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.dsl.reading import is_blank
from scnc.dsl.source import Span
from scnc.dsl.syntax_errors import as_one_name, split_name

_ORDERINGS: dict[str, Callable[[ir.Expr, ir.Expr], ir.Expr]] = {"<": ir.Lt, "<=": ir.Le, ">": ir.Gt, ">=": ir.Ge}


def negated(typed: Typed) -> Typed:
    return Typed(FLAG, ir.negate(typed.code), typed.if_no, typed.if_yes)


@check_expression.register
def _not(node: syntax.Not, scope: Scope) -> Typed:
    return negated(scope.condition(node.operand))


def _each_in_turn(terms: tuple[syntax.Expr, ...], scope: Scope, while_they_hold: bool) -> tuple[list[ir.Expr], Facts]:
    """A term is only reached if those before it hold (`and`) or fail (`or`), so it may lean on that."""
    known: Facts = {}
    codes, is_over = [], False
    for term in terms:
        inner = scope.nested(known) if known else scope
        typed = inner.condition(term)
        proved = typed.if_yes if while_they_hold else typed.if_no
        known |= proved or {}
        if not is_over:
            codes.append(typed.code)
        is_over = is_over or (is_settled(term, typed.code) and typed.code == ir.Flag(not while_they_hold))
    return codes, known


@check_expression.register
def _and(node: syntax.And, scope: Scope) -> Typed:
    terms, known = _each_in_turn(node.terms, scope, while_they_hold=True)
    return Typed(FLAG, ir.all_of(*terms), if_yes=known)


@check_expression.register
def _or(node: syntax.Or, scope: Scope) -> Typed:
    terms, known = _each_in_turn(node.terms, scope, while_they_hold=False)
    return Typed(FLAG, ir.any_of(*terms), if_no=known)


def guard(scope: Scope, node: syntax.Condition) -> Typed:
    """`if A unless B`, either of which may be missing."""
    when = scope.condition(node.when) if node.when else Typed(FLAG, ir.YES)
    unless = scope.nested(when.if_yes).condition(node.unless) if node.unless else Typed(FLAG, ir.NO)
    return Typed(FLAG, ir.all_of(when.code, ir.negate(unless.code)), (when.if_yes or {}) | (unless.if_no or {}))


def of_family(scope: Scope, piece: Typed, family: Family) -> Typed:
    narrowed = {piece.code: types.Type(piece.type.name, family=family)}
    if piece.type.family is family or len(scope.model.families) == 1:
        return Typed(FLAG, ir.YES, narrowed)
    kind = piece.code if piece.type.name == "Kind" else ir.kind_of(piece.code)
    return Typed(FLAG, ir.is_of_family(kind, family), narrowed)


def equal(left: Typed, right: Typed, node: syntax.Expr) -> Typed:
    """Whether two things are the same. A piece may be compared with a kind, or with a space."""
    both_ways = ((left, right), (right, left))
    for one, other in both_ways:
        if other.type == types.NONE and one.type.name == "maybe":
            return Typed(FLAG, ir.Eq(one.code, ir.NONE), if_no={one.code: one.type.inner})
        if one.type.name == "piece" and other.type.name == "Kind":
            narrowed = types.piece_of(other.type.family or one.type.family)
            return Typed(FLAG, ir.Eq(ir.kind_of(one.code), other.code), {one.code: narrowed})
        if one.type.name == "piece" and other.type == SPACE:
            return Typed(FLAG, ir.Eq(ir.space_of(one.code), other.code))
        if other.type == types.NONE and one.type != types.NONE:
            message = f"This is {one.type.spoken()}, which is never absent"
            raise Mistake("wrong-type", message, node.span, _absent_hint(one))
    if types.common(left.type, right.type) is None:
        message = f"This compares {left.type.spoken()} with {right.type.spoken()}, which are never the same"
        raise Mistake("wrong-type", message, node.span)
    facts = {
        one.code: other.type
        for one, other in both_ways
        if one.type != other.type and types.accepts(one.type, other.type)
    }
    # To compare two lists takes as long as the shorter.
    first = left.code if isinstance(right.code, ir.ListOf) else ir.weighed(left.code, left.type)
    return Typed(FLAG, ir.Eq(first, right.code), facts)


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
        return Typed(FLAG, _ORDERINGS[operator](scope.expect(node.left, NUMBER), scope.expect(node.right, NUMBER)))
    left = scope.check_as_declared(node.left) if node.right.span.text == "none" else scope.check(node.left)
    if operator == "has":
        return Typed(FLAG, _has(scope, left, node))
    if operator in ("==", "!="):
        is_a_piece = scope.as_piece(left).type.name == "piece"
        typed = equal(*_comparable(scope, left, scope.check_as(node.right, SPACE if is_a_piece else left.type)), node)
    else:
        typed = Typed(FLAG, _within(scope, left, node))
    return negated(typed) if operator in ("!=", "not in") else typed


def _comparable(scope: Scope, left: Typed, right: Typed) -> tuple[Typed, Typed]:
    """A named unit is compared with a space as a piece is, and a name with a die's face as that face."""

    def suited(one: Typed, other: Typed) -> Typed:
        is_name = isinstance(one.code, ir.Named) and other.type.name not in ("piece", "Kind")
        return (is_name and scope.convert(one, other.type)) or one

    left = suited(left, right)
    return left, suited(right, left)


def _within(scope: Scope, left: Typed, node: syntax.Compare) -> ir.Expr:
    is_placed = scope.convert(left, SPACE) is not None
    if isinstance(node.right, syntax.Range) and not is_placed:
        low, high = scope.expect(node.right.low, NUMBER), scope.expect(node.right.high, NUMBER)
        scope.fit(left, NUMBER, node.left.span)
        return scope.sharing(left, lambda number: ir.And((ir.Le(low, number), ir.Le(number, high))))
    is_an_area = is_placed and isinstance(node.right, syntax.Range | syntax.Select)
    right = scope.check_as(node.right, SPACE if is_an_area else left.type)
    if right.type == types.TERRAIN and is_placed and not side_feature(right.code):
        return scope.space_has(scope.fit(left, SPACE, node.left.span), right.code)
    if is_placed and right.type in (types.TEXT, types.list_of(types.TERRAIN), types.list_of(types.list_of(SPACE))):
        right = scope.convert(right, types.list_of(SPACE)) or right
    if right.type == types.REGION:
        return ir.InRegion(scope.fit(left, SPACE, node.left.span), right.code)
    if right.type.name == "piece" and left.type.name == "piece":
        help = f"To ask whether it is held, write `{quoted(node.right.span)} has {quoted(node.left.span)}`."
        raise Mistake("wrong-type", "A piece is not a list or a region", node.right.span, help)
    listed = scope.listed(right)
    if listed is None:
        raise scope.mismatch(right, "a list or a region", node.right.span)
    return _member(scope, left, listed, node.left)


def _member(scope: Scope, item: Typed, listed: Typed, written: syntax.Expr) -> ir.Expr:
    wanted = listed.type.inner
    code: ir.Expr
    if item.type.name == "piece" and wanted.name == "Kind":
        code = ir.kind_of(item.code)
    elif item.type.name == "Kind" and wanted.name == "piece":
        return functions.exists(scope, listed, lambda piece: ir.Eq(ir.kind_of(piece), item.code))
    elif wanted == types.REGION and (space := scope.convert(item, SPACE)):
        return functions.exists(scope, listed, lambda region: ir.InRegion(space.code, region))
    elif types.common(wanted, item.type):
        code = item.code
    else:
        code = scope.fit(item, wanted, written.span)
    if isinstance(listed.code, ir.ListOf | ir.Column):
        return ir.Among(code, listed.code)
    return ir.In(code, listed.code)


def side_feature(feature: ir.Expr) -> Member | None:
    """The hexside or passage that a terrain expression names, if it does name one."""
    if isinstance(feature, ir.Named) and feature.member.role not in ("terrain", "mark"):
        return feature.member
    return None


def _has(scope: Scope, left: Typed, node: syntax.Compare) -> ir.Expr:
    left, right = scope.as_piece(left), scope.check(node.right)
    if left.type.is_list:
        help = f"Write `{quoted(node.right.span)} in {quoted(node.left.span)}`."
        raise Mistake("wrong-type", "`has` asks about a space or a piece, and this is a list", node.left.span, help)
    if right.type == types.TERRAIN:
        if feature := side_feature(right.code):
            help = f"Ask whether a step crosses it: crosses(here, there, {feature.name})."
            raise Mistake("wrong-sort", f"{feature.name} lies between spaces, not on one", node.right.span, help)
        return scope.space_has(scope.fit(left, SPACE, node.left.span), right.code)
    if left.type.name not in ("piece", "space"):
        raise scope.mismatch(left, "a space or a piece", node.left.span)
    if right.type.name not in ("piece", "Kind"):
        raise scope.mismatch(right, "a terrain, a mark or a piece", node.right.span)
    held = ir.Contents(left.code) if left.type.name == "piece" else ir.Occupants(left.code)
    return _member(scope, right, Typed(types.list_of(types.PIECE), held), node.right)


def how_to_ask_where(piece: str, place: str) -> str:
    return (
        f"To ask where it is, write `{piece} == {place}` for a space, `{piece} in {place}` for a region,"
        f" or `{piece} has {place}` for a terrain or a mark."
    )


@check_expression.register
def _is(node: syntax.Is, scope: Scope) -> Typed:
    if node.second and node.first.text not in ("a", "an", "the"):
        if (joined := as_one_name([node.first.text, node.second.text])) in scope.module.visible:
            raise split_name(Span(node.span.source, node.first.span.start, node.second.span.end), joined)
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


def _is_family_or_kind(symbol: Symbol | None) -> bool:
    return isinstance(symbol, Family) or (isinstance(symbol, Member) and symbol.role == "kind")


def _present_and_described(scope: Scope, subject: Typed, name: syntax.Name, node: syntax.Is) -> Typed:
    """A piece that may be absent is of a family or a kind only if it is there."""

    def if_present(piece: ir.Expr) -> Typed:
        return described(scope, Typed(subject.type.inner, piece), name, node)

    proved = if_present(subject.code).if_yes
    test = scope.sharing(subject, lambda piece: ir.all_of(ir.Ne(piece, ir.NONE), if_present(piece).code))
    return Typed(FLAG, test, proved)


def _could_describe(symbol: Symbol, subject: types.Type) -> bool:
    """Whether `x is NAME` would make sense, which makes it a name to suggest for a misspelt one."""
    subject = subject.inner if subject.name == "maybe" else subject
    if subject.name in ("piece", "Kind"):
        return _is_family_or_kind(symbol)
    return isinstance(symbol, Member) and types.common(symbol.type, subject) is not None


def described(scope: Scope, subject: Typed, name: syntax.Name, node: syntax.Is) -> Typed:
    """`subject is name`: a family, a yes-or-no attribute or value, or something to compare with."""
    kind = subject.type
    if name.text == "player" and node.second and kind == types.PLAYER:
        return Typed(FLAG, ir.Lt(subject.code, ir.Named(scope.model.nobody)))
    symbol = None if name.text in scope.names else scope.module.visible.get(name.text)
    if kind.name == "maybe" and kind.inner.name == "piece" and _is_family_or_kind(symbol):
        return _present_and_described(scope, subject, name, node)
    if isinstance(symbol, Family) and kind.name in ("piece", "Kind"):
        scope.find(name)
        return of_family(scope, subject, symbol)
    is_known = name.text in scope.names or name.text in ("none", "yes", "no", "nowhere") or symbol is not None
    comparable = is_known and not isinstance(symbol, Value)
    trait = None if kind.name == "maybe" and comparable else attribute(scope, subject, name, node.subject)
    if trait is not None and trait.type == FLAG:
        return trait
    if trait is not None and not comparable:
        help = f"Compare it: {quoted(node.subject.span)}.{name.text} == ..."
        raise Mistake("wrong-type", f"{name.text} is {trait.type.spoken()}, not yes or no", name.span, help)
    may_be_a_hex = name.text[-1].isdigit()
    if not is_known and not may_be_a_hex:
        others = tuple(other.name for other in scope.module.visible.values() if _could_describe(other, kind))
        raise no_attribute(scope, subject, name, node.subject, (*others, *scope.names))
    return equal(*_comparable(scope, subject, scope.check(name)), node)


@check_expression.register
def _deed(node: syntax.Deed, scope: Scope) -> Typed:
    action = scope.symbol(node.action, "action", Action)
    parameters = action.signature[1:]
    if len(node.arguments) > len(parameters):
        raise wrong_count(node.action, len(node.arguments), parameters)
    pattern = [
        ir.NONE if is_blank(argument) else scope.expect(argument, kind.item or kind)
        for argument, (_, kind) in zip(node.arguments, parameters, strict=False)
    ]
    player = scope.expect(node.player, types.PLAYER)
    if node.verb == "ordered":
        return Typed(FLAG, ir.Ordered(action, player, ir.list_of(*pattern)))
    can = ir.Can(action, player, ir.list_of(*pattern))
    return Typed(FLAG, ir.negate(can) if node.verb == "cannot" else can)
