"""What names mean at one place in a file, and how a value is made to fit the type wanted there."""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import attrs

from scnc.compiler import ir, types
from scnc.compiler.model import (
    Abandoned,
    Attribute,
    Die,
    Enumeration,
    Facts,
    Family,
    Member,
    Model,
    Module,
    Signature,
    Symbol,
    Typed,
)
from scnc.compiler.types import Type, counted, with_article
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, Related, either, unknown
from scnc.dsl.source import Span

S = TypeVar("S", bound=Symbol)
_MOST_REPEATED_INSTRUCTIONS = 4
_WHERE_TO_LOOK = (ir.Status.IN_PLAY, ir.Status.RESERVE, ir.Status.GONE)


def of_type(kind: Type) -> Typed:
    """A stand-in, where only the type matters."""
    return Typed(kind, ir.Unknown())


BROKEN = of_type(types.UNKNOWN)


@functools.singledispatch
def check_expression(node: syntax.Expr, scope: Scope) -> Typed:
    """Each class of expression registers its own checker."""
    raise NotImplementedError(f"syntax.{type(node).__name__} has no checker")


@attrs.define
class Scope:
    """`slots` holds the type of each local, and is shared by all the scopes of one piece of code."""

    model: Model
    module: Module
    slots: list[Type] = attrs.Factory(list)
    names: dict[str, Typed] = attrs.Factory(dict)
    facts: Facts = attrs.Factory(dict)
    wanted: dict[syntax.Node, Type] = attrs.Factory(dict)  # For the nearest name to a misspelt one.

    @classmethod
    def taking(cls, model: Model, module: Module, parameters: Signature) -> Scope:
        scope = cls(model, module)
        for name, kind in parameters:
            scope.bind(name, kind)
        return scope

    def nested(self, facts: Facts | None = None) -> Scope:
        return Scope(self.model, self.module, self.slots, self.names.copy(), self.facts | (facts or {}))

    def slot(self, kind: Type) -> int:
        self.slots.append(kind)
        return len(self.slots) - 1

    def bind(self, name: str, kind: Type) -> int:
        slot = self.slot(kind)
        self.names[name] = Typed(kind, ir.Local(slot))
        return slot

    # Names

    def find(self, name: syntax.Name, prefix: str = "") -> Symbol | None:
        symbol = self.module.visible.get(prefix + name.text)
        if symbol is not None:
            self.model.references.append((name.span, symbol))
            if symbol.broken:
                raise Abandoned
        return symbol

    def symbol(self, name: syntax.Name, what: str, *classes: type[S], prefix: str = "") -> S:
        symbol = self.find(name, prefix)
        if symbol is None:
            fitting = [other.name for other in self.module.visible.values() if isinstance(other, classes)]
            raise self.unknown(what, name, fitting, prefix=prefix)
        if not isinstance(symbol, classes):
            raise wrong_sort(name, symbol, what)
        return symbol

    def unknown(
        self, what: str, name: syntax.Name, candidates: Iterable[str], hint: str | None = None, prefix: str = ""
    ) -> Exception:
        modules = (*self.module.uses, self.module)
        if self.model.incomplete or any(name.text in module.parsed.doubtful_names for module in modules):
            return Abandoned()
        key = prefix + name.text
        for module in self.module.uses:
            private = module.own.get(key)
            if private and key not in self.module.visible:
                help = (
                    "A rule set shares only the names in its `public` lines."
                    f" If it is yours, add `public {name.text}` to {module.stored_name}."
                )
                return Mistake(
                    "private-name",
                    f"{name.text} is private to {module.stored_name}",
                    name.span,
                    help,
                    [Related("declared here", private.span)],
                )
        return unknown(what, name.text, name.span, candidates, hint)

    def attributes(self, family: Family | None) -> dict[str, Attribute]:
        modules = (*self.module.uses, self.module)
        declared = family.declared_attributes if family else []
        return {entry.name: entry for entry in declared if entry.written_in in modules}

    def type(self, node: syntax.TypeName) -> Type:
        if isinstance(node, syntax.ContainerType):
            item = self.type(node.item)
            if node.container == "set of" and not item.is_single:
                raise Mistake("wrong-type", f"A set cannot hold {item.spoken()}", node.span, "Use a list.")
            if item.is_too_deep:
                raise Mistake("too-deep", "This type nests too deeply", node.span)
            return types.maybe(item) if node.container == "maybe" else Type(node.container.split()[0], item)
        symbol = self.find(node.name)
        if isinstance(symbol, Family) or (symbol is None and node.name.text == "Piece"):
            return types.kind_of(symbol) if node.kind else types.piece_of(symbol)
        named = symbol.type if isinstance(symbol, Enumeration) else SIMPLE_TYPES.get(node.name.text)
        if named is None:
            raise wrong_sort(node.name, symbol, "type") if symbol else self._unknown_type(node.name)
        if node.kind:
            message = f"Only pieces come in kinds, and {node.name.text} is not a family of pieces"
            raise Mistake("wrong-type", message, node.span)
        return named

    def _unknown_type(self, name: syntax.Name) -> Exception:
        if hint := _TYPE_HINTS.get(name.text.lower()):
            return self.unknown("type", name, (), hint)
        declared = [word for word, other in self.module.visible.items() if isinstance(other, Family | Enumeration)]
        hint = "Types include number, flag, Player, Space and your families of pieces."
        return self.unknown("type", name, [*SIMPLE_TYPES, "Piece", *declared], hint)

    # Expressions

    def narrowed_type(self, code: ir.Expr) -> Type | None:
        """What a condition has proved about an expression. A constant always has its own type."""
        if not self.facts or ir.is_constant(code):
            return None
        return self.facts.get(code)

    def check(self, node: syntax.Expr) -> Typed:
        typed = check_expression(node, self)
        if narrowed := self.narrowed_type(typed.code):
            typed = Typed(narrowed, typed.code)
        self.model.type_of[node] = typed.type
        return typed

    def check_as_declared(self, node: syntax.Expr) -> Typed:
        """For a test of absence, which may be needless here and still be sensible to write."""
        known = self.check(node)
        if self.narrowed_type(known.code) is None:
            return known
        return Typed(types.maybe(known.type), known.code)

    def expect(self, node: syntax.Expr, wanted: Type) -> ir.Expr:
        return self.fit(self.check_as(node, wanted), wanted, node.span)

    def check_as(self, node: syntax.Expr, hint: Type) -> Typed:
        """Like `check`, but where spaces are wanted, 0304 is a hex and not a number."""
        self.wanted[node] = hint
        while hint.item is not None:
            hint = hint.item
        if hint == types.SPACE:
            self.model.hex_numbers.update(_possible_results(node))
        return self.check(node)

    def condition(self, node: syntax.Expr) -> Typed:
        typed = self.check_as(node, types.FLAG)
        self.fit(typed, types.FLAG, node.span)
        return typed

    def space(self, label: syntax.Name | syntax.Number, layer_name: str | None = None) -> int:
        geometry = self.model.geometry
        layers = [layer for layer in geometry.layers if layer_name in (None, layer.name) and layer.shape != "boxes"]
        found = [space for layer in layers if geometry.terrain[space := layer.find(label.text)]]
        # A board that a later file adds must not unsettle the hexes that this one names.
        found = [space for space in found if geometry.layer_of[space].name in self.module.visible] or found
        if len(found) > 1:
            names = either(map(geometry.name, found))
            raise Mistake(
                "ambiguous-hex", f"More than one map has a hex {label.text}", label.span, f"Say which: {names}."
            )
        if found:
            return found[0]
        if self.model.board_broken or self.model.incomplete:
            raise Abandoned
        if any(layer.find(label.text) for layer in layers):
            raise Mistake(
                "off-map",
                f"{label.text} is a hole in the map",
                label.span,
                "Draw a terrain there, or name another hex.",
            )
        sizes = [
            f"{layer.name} runs from {layer.label(layer.first)} to {layer.label(layer.spaces[-1])}." for layer in layers
        ]
        raise Mistake(
            "off-map",
            f"There is no hex {label.text[:20]}",
            label.span,
            " ".join(sizes[:5]) or "Draw a map with `board`.",
        )

    def convert(self, typed: Typed, wanted: Type) -> Typed | None:
        """The value as the wanted type, where there is one obvious way: a piece's space, a region's spaces."""
        given = typed.type
        if types.accepts(wanted, given):
            return typed
        if wanted.name == "maybe":
            return self.convert(typed, wanted.inner)
        if wanted == types.SPACE and given.name == "piece":
            return Typed(wanted, ir.space_of(typed.code))
        if converted := self._by_name(typed, wanted):
            return converted
        if wanted.is_list and wanted.inner == types.SPACE and (area := self._area(typed)):
            return Typed(wanted, ir.Distinct(area) if wanted.name == "set" else area)
        if wanted.is_list and isinstance(typed.code, ir.ListOf) and (items := self._each_by_name(typed, wanted.inner)):
            return Typed(wanted, ir.Distinct(items) if wanted.name == "set" else items)
        listed = self.listed(typed) if wanted.is_list else None
        if listed is None:
            return None
        code = listed.code
        if not types.accepts(wanted.inner, listed.type.inner):
            slot = self.slot(listed.type.inner)
            item = self.convert(Typed(listed.type.inner, ir.Local(slot)), wanted.inner)
            if item is None:
                return None
            code = ir.Collect(slot, code, ir.YES, item.code)
        return Typed(wanted, ir.Distinct(code) if wanted.name == "set" else code)

    def as_piece(self, typed: Typed) -> Typed:
        """The one piece that a named unit's kind stands for. Anything else is left as it is."""
        if not isinstance(typed.code, ir.Named) or not typed.code.member.is_named_unit:
            return typed
        kind, piece_type = typed.code.member, types.piece_of(typed.type.family)
        if kind.piece is not None:
            return Typed(piece_type, ir.Var(kind.piece))
        # A hidden unit is made anew by each shuffle, so it is looked for. The latest that has gone was the real one.
        in_play, waiting, gone = (ir.Roster(typed.type.family, ir.NONE, status) for status in _WHERE_TO_LOOK)
        piece = ir.Local(self.slot(piece_type))
        is_it, places = ir.Eq(ir.kind_of(piece), typed.code), (ir.Join(in_play, waiting), ir.Reversed(gone))
        return Typed(piece_type, ir.Otherwise(*(ir.Find(piece.slot, pieces, is_it, piece) for pieces in places)))

    def _by_name(self, typed: Typed, wanted: Type) -> Typed | None:
        """A name or a title can stand for several things: a kind, its one piece, its words, a face of a die."""
        if not isinstance(typed.code, ir.Named):
            return None
        member, die = typed.code.member, self.model.enums.get(wanted.name)
        if isinstance(die, Die):
            return next((Typed(wanted, ir.Named(face)) for face in die.members if face.name == member.name), None)
        if wanted == types.TEXT and member in self.model.box.titled.get(member.label.text, ()):
            return Typed(wanted, ir.Text(member.label.text))
        if member.is_named_unit and wanted.name in ("piece", "space"):
            return self.convert(self.as_piece(typed), wanted)
        return None

    def _each_by_name(self, listed: Typed, wanted: Type) -> ir.ListOf | None:
        assert isinstance(listed.code, ir.ListOf)
        items = [self._by_name(Typed(listed.type.inner, item), wanted) for item in listed.code.items]
        return ir.ListOf(tuple(item.code for item in items if item)) if items and all(items) else None

    def _area(self, typed: Typed) -> ir.Expr | None:
        """The spaces of what only a board used to take as an area: a terrain, a letter of a grid, several areas."""
        given = typed.type
        if isinstance(typed.code, ir.Text) and typed.code.text in self.model.board.letters:
            return spaces_listed(self.model.board.letters[typed.code.text])
        if isinstance(typed.code, ir.Named) and typed.code.member.role in ("terrain", "mark"):
            space = ir.Local(self.slot(types.SPACE))
            return ir.Collect(space.slot, ir.AllSpaces(), self.space_has(space, typed.code), space)
        if given.is_list and given.inner in (types.REGION, types.TERRAIN, types.list_of(types.SPACE)):
            if isinstance(typed.code, ir.ListOf):
                return self.joined_areas([Typed(given.inner, item) for item in typed.code.items])
            part = ir.Local(self.slot(given.inner))
            spaces = self.convert(Typed(given.inner, part), types.list_of(types.SPACE))
            return ir.Flatten(part.slot, typed.code, ir.YES, spaces.code) if spaces else None
        return None

    def joined_areas(self, parts: Iterable[Typed]) -> ir.Expr | None:
        """The spaces of each in turn, if each is a space or an area."""
        joined: ir.Expr = ir.EMPTY
        for part in parts:
            spaces = self.several(part, types.SPACE)
            if spaces is None:
                return None
            joined = spaces.code if joined == ir.EMPTY else ir.Join(joined, spaces.code)
        return joined

    def space_has(self, space: ir.Expr, feature: ir.Expr) -> ir.Expr:
        match feature:
            case ir.Named(member=Member(role="terrain")):
                return ir.Eq(ir.Terrain(space), feature)
            case ir.Named(member=Member(role="mark")):
                return ir.Among(feature, ir.Marks(space))
        return self.sharing(
            Typed(types.SPACE, space),
            lambda here: ir.Among(feature, ir.Join(ir.list_of(ir.Terrain(here)), ir.Marks(here))),
        )

    def fit(self, typed: Typed, wanted: Type, span: Span) -> ir.Expr:
        converted = self.convert(typed, wanted)
        if converted is None:
            raise self.mismatch(typed, wanted.spoken(), span, wanted)
        return converted.code

    def mismatch(self, typed: Typed, wanted: str, span: Span, wanted_type: Type | None = None) -> Mistake:
        given, text = typed.type, quoted(span)
        if given.name == "maybe" and (wanted_type is None or self.convert(of_type(given.inner), wanted_type)):
            advice = f"Test it first with `if {text} is not none`, or give a stand-in: `({text} otherwise ...)`."
            return Mistake("may-be-absent", f"{text} may be absent here", span, advice)
        help = None
        if given.name == "Kind" and given.family and given.family.is_deck and wanted_type is None:
            help = f"For those in a hand, write `{text} of` and a player."
            help += f" To ask whether one is kept in play, `{text} is in_play`."
        elif wanted_type is not None and wanted_type.name == "piece" and wanted_type.family and given == types.PIECE:
            help = f"Test it first with `if {text} is a {wanted_type.family.name}`."
        elif wanted_type is not None and wanted_type.name == "piece" and given.name == "Kind":
            help = f"{text} is a kind. Pick one piece with `for` or `first`, or name one with `place ... as`."
        elif wanted_type == types.FLAG and given.is_list:
            help = "To ask whether the list has anything in it, write any(...)."
        elif wanted_type is not None and wanted_type.is_list and types.accepts(wanted_type.inner, given):
            help = f"For a list of one, write [{text}]."
        return Mistake("wrong-type", f"{text} is {given.spoken()}, but {wanted} is needed here", span, help)

    def listed(self, typed: Typed) -> Typed | None:
        """A list as it is, a region as its spaces, a kind as its pieces in play."""
        kind = typed.type
        if kind.is_list:
            return typed
        if kind == types.REGION:
            return Typed(types.list_of(types.SPACE), ir.RegionSpaces(typed.code))
        if kind == types.TERRAIN and (area := self._area(typed)):
            return Typed(types.list_of(types.SPACE), area)
        if kind.name != "Kind" or (kind.family and kind.family.is_deck):
            return None
        everyone = Typed(types.list_of(types.piece_of(kind.family)), roster(kind.family))
        return self.filtered(everyone, lambda piece: ir.Eq(ir.kind_of(piece), typed.code))

    def list(self, node: syntax.Expr) -> Typed:
        typed = self.check(node)
        listed = self.listed(typed)
        if listed is None:
            raise self.mismatch(typed, "a list", node.span)
        return listed

    def one_or_many(self, node: syntax.Expr, item: Type) -> Typed:
        typed = self.check_as(node, item)
        several = self.several(typed, item)
        if several is None:
            raise self.mismatch(typed, item.spoken(), node.span, item)
        return several

    def several(self, typed: Typed, item: Type) -> Typed | None:
        """One thing or a list of them, as a list."""
        single = self.convert(typed, item)
        if single is not None:
            return Typed(types.list_of(single.type), ir.list_of(single.code))
        many = self.convert(typed, types.list_of(item))
        if many is not None and item == types.PIECE and typed.type.is_list and typed.type.inner.name == "Kind":
            return Typed(types.list_of(types.piece_of(typed.type.inner.family)), many.code)
        return many

    def filtered(self, source: Typed, keep: Callable[[ir.Expr], ir.Expr], item: Type | None = None) -> Typed:
        slot, items, condition = self.loop_over(source)
        condition = ir.all_of(condition, keep(ir.Local(slot)))
        code = items if condition == ir.YES else ir.Collect(slot, items, condition, ir.Local(slot))
        return Typed(types.list_of(item or source.type.inner), code)

    def loop_over(self, source: Typed) -> tuple[int, ir.Expr, ir.Expr]:
        """A slot, what fills it and a condition. A filter of a filter shares one loop."""
        code = source.code
        if isinstance(code, ir.Collect) and ir.is_selection(code):
            return code.slot, code.source, code.condition
        return self.slot(source.type.inner), code, ir.YES

    def sharing(self, typed: Typed, build: Callable[[ir.Expr], ir.Expr]) -> ir.Expr:
        """Use a value more than once without writing its code more than once."""
        size = sum(not isinstance(part, ir.Constant) for part in ir.walk(typed.code))
        if size <= _MOST_REPEATED_INSTRUCTIONS:
            return build(typed.code)
        slot = self.slot(typed.type)
        return ir.Find(slot, ir.list_of(typed.code), ir.YES, build(ir.Local(slot)))

    def arguments(
        self, name: syntax.Name, given: tuple[syntax.Expr, ...], parameters: Signature
    ) -> tuple[ir.Expr, ...]:
        if len(given) != len(parameters):
            for node in given:  # An editor needs their types while the call is still being typed.
                with contextlib.suppress(Mistake, Abandoned):
                    self.check(node)
            raise wrong_count(name, len(given), parameters)
        return tuple(self.expect(node, kind) for node, (_, kind) in zip(given, parameters, strict=True))


SIMPLE_TYPES = {"number": types.NUMBER, "flag": types.FLAG, "text": types.TEXT, "Space": types.SPACE}
_TYPE_HINTS = {
    "int": "Write number.",
    "integer": "Write number.",
    "bool": "Write flag.",
    "hex": "Write Space.",
    "string": "Write text.",
}


def as_item(typed: Typed) -> ir.Expr:
    """The code for something that is being put in a list."""
    return ir.weighed(typed.code, typed.type)


def _possible_results(node: syntax.Expr) -> Iterator[syntax.Number]:
    """The bare numbers that an expression may come to, or list."""
    parts: tuple[syntax.Expr, ...] = ()
    match node:
        case syntax.Number():
            yield node
        case syntax.Choice():
            parts = (node.then, node.otherwise)
        case syntax.Otherwise():
            parts = (node.preferred, node.fallback)
        case syntax.ListOf():
            parts = node.items
        case syntax.Range():
            parts = (node.low, node.high)
        case syntax.Select(operator="except"):
            parts = (node.pieces, node.right)
        case syntax.Chain():
            parts = tuple(
                part for part in (node.first, *(term.operand for term in node.terms)) if isinstance(part, syntax.ListOf)
            )
    for part in parts:
        yield from _possible_results(part)


def symbol_named(scope: Scope, node: syntax.Expr) -> Symbol | None:
    """The declaration that an expression is only the name of."""
    return scope.find(node) if isinstance(node, syntax.Name) and node.text not in scope.names else None


def spaces_listed(spaces: Iterable[int]) -> ir.ListOf:
    return ir.ListOf(tuple(map(ir.Space, spaces)))


def roster(family: Family | None) -> ir.Roster:
    """The pieces in play of one family, or of all."""
    return ir.Roster(family, ir.NONE, ir.Status.IN_PLAY)


def quoted(span: Span) -> str:
    text = re.sub(r"\s+", " ", span.text[:200])
    return text if len(text) <= 50 else text[:47] + "..."


def wrong_sort(name: syntax.Name, symbol: Symbol, what: str) -> Mistake:
    related = [Related("declared here", symbol.span)] if symbol.span.end else []
    return Mistake(
        "wrong-sort",
        f"{name.text} is {with_article(symbol.noun)}, but {with_article(what)} is needed here",
        name.span,
        related=related,
    )


def wrong_count(name: syntax.Name, given: int, parameters: Signature) -> Mistake:
    things, usage = "no things", name.text
    if parameters:
        things = counted(len(parameters), "thing")
        usage += f"({', '.join(f'{word}: {kind}' for word, kind in parameters)})"
    message = f"{name.text} takes {things} in brackets, but is given {given or 'none'}"
    return Mistake("wrong-count", message, name.span, f"Write {usage}.")
