"""Puts a list into words in a form that can follow "each", "a", "no" or "the number of"."""

import re

import attrs

from scnc.compiler.tools import types
from scnc.compiler.tools.model import Bag, Enumeration, Family, Member, Places
from scnc.dsl import syntax
from scnc.dsl.reading import as_query, head_of
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import words
from scnc.frontends.printing.rulebook.voice import Voice, family_noun, title_of, type_noun

FUNCTION_GROUPS = {
    "neighbours": ("space", " next to {0}"),
    "within": ("space", " within {0} of {1}"),
    "between": ("space", " between the ends of {0}"),
    "lines": ("straight line", " from {0} to {1}"),
    "directions": ("direction", " from {0}"),
    "turn_order": ("player", " in turn (starting with {0})"),
}
_PARTS_OF_DECKS = {"pile": " left in {}", "discards": " discarded from {}", "in_play": " kept in play from {}"}


@attrs.frozen
class Group:
    """ "creature", then " in the Keep", then what holds of each, such as " that is slain"."""

    head: str
    tail: str = ""
    clause: str = ""

    @property
    def one(self) -> str:
        return self.head + self.tail + self.clause

    @property
    def each(self) -> str:
        return (
            f"each of the {words.plural(self.head)}" if self._is_named_list and not self.clause else f"each {self.one}"
        )

    @property
    def any(self) -> str:
        return f"one of the {words.plural(self.head)}{self.clause}" if self._is_named_list else words.a(self.one)

    @property
    def _is_named_list(self) -> bool:
        """Whether `one` would be "unit among the units"."""
        return self.tail == f" among the {words.plural(self.head)}"

    @property
    def many(self) -> str:
        if re.search(r"(^| and) that ", self.clause):
            return f"every {self.one}"
        kind, of, family = self.head.partition(" of ")
        return f"the {words.plural(kind)}{of}{family}{self.tail}{self.clause}"


def group(node: syntax.Expr, voice: Voice) -> Group:
    symbol, kind = voice.symbol(node), voice.type(node)
    if isinstance(symbol, Family):
        return Group(family_noun(symbol))
    if isinstance(symbol, Enumeration):
        return Group(words.common(symbol.name))
    if isinstance(symbol, Bag):
        return Group(family_noun(symbol.family), f" in {pile(node, voice)}")
    if isinstance(symbol, Places):
        return Group("place", f" listed under {spaced(symbol.name)}")
    if isinstance(symbol, Member) and symbol.role == "kind":
        return Group(title_of(symbol))
    if kind == types.TERRAIN and isinstance(symbol, Member):
        return Group("space", f" with {spaced(symbol.name)}")
    if kind.name == "Kind":
        return Group("piece", f" of {voice.noun(node)}")
    if kind == types.REGION:
        return Group("space", f" in {voice.noun(node)}")
    match node:
        case syntax.Name(text="players") if symbol is None:
            return Group("player")
        case syntax.Name(text="Space" | "Piece") if symbol is None:
            return Group(node.text.lower())
        case syntax.Attribute() if _is_deck(voice.symbol(node.subject)):
            return Group("card", _PARTS_OF_DECKS[node.name.text].format(pile(node.subject, voice)))
        case syntax.Rim():
            return Group("space", f" on the {node.side.text} edge")
        case syntax.Portion() if node.word.text == "within":
            return Group("space", f" within {node.count.text} of {voice.noun(node.whole)}")
        case syntax.Portion():
            return Group("card", f" among the top {node.count.text} of {pile(node.whole, voice)}")
        case syntax.Select():
            pieces = group(node.pieces, voice)
            if voice.type(node.right) == types.RESERVE:
                return attrs.evolve(pieces, tail=f" in reserve and{pieces.tail}" if pieces.tail else " in reserve")
            return attrs.evolve(pieces, tail=pieces.tail + _selection(node, voice))
        case syntax.Range():
            return Group(
                "space" if kind.item == types.SPACE else "number",
                f" from {voice.noun(node.low)} to {voice.noun(node.high)}",
            )
        case syntax.Query() if not node.sources:
            return selected(node, voice)[0]
        case syntax.Call() if voice.symbol(node.name) is None and (found := built_in_group(node, voice)):
            return found
    return Group(type_noun(kind.item or kind), f" among {voice.noun(node)}")


def built_in_group(node: syntax.Call, voice: Voice) -> Group | None:
    if node.name.text == "kinds":
        return Group(f"kind of {group(node.arguments[0], voice).head}")
    if node.name.text not in FUNCTION_GROUPS:
        return None
    head, tail = FUNCTION_GROUPS[node.name.text]
    return Group(head, tail.format(*map(voice.noun, node.arguments)))


def _selection(node: syntax.Select, voice: Voice) -> str:
    if node.operator == "except":
        return f" (except {voice.noun(node.right)})"
    if node.operator == "of":
        named, held = voice.symbol(node.right), voice.type(node).item
        if isinstance(named, Member) and named.role == "layer":
            return f" of {voice.noun(node.right)}"
        if held == types.SPACE:
            return f" held by {voice.noun(node.right)}"
        if held and _is_deck(held.family) and not isinstance(node.pieces, syntax.Attribute):
            return f" in {words.possessive(voice.noun(node.right), 'hand')}"
        return f" {'held' if voice.type(node.right).name == 'piece' else 'controlled'} by {voice.noun(node.right)}"
    return " " + place(node.right, voice)


def _is_deck(symbol: object) -> bool:
    return isinstance(symbol, Family) and symbol.is_deck


def pile(node: syntax.Expr, voice: Voice) -> str:
    """ "the Command deck" or "the Chit bag"."""
    name, sort = spaced(node.span.text), "bag" if isinstance(voice.symbol(node), Bag) else "deck"
    return f"the {name}" if name.lower().endswith((sort, "cup", "pool")) else f"the {name} {sort}"


def place(node: syntax.Expr, voice: Voice) -> str:
    """ "in the Keep", "at C4" or "next to the unit"."""
    kind = voice.type(node)
    if kind == types.RESERVE:
        return "in reserve"
    if isinstance(node, syntax.Name) and node.text == "off_map" and voice.symbol(node) is None:
        return "off the map"
    is_around = isinstance(node, syntax.Call) and node.name.text in ("neighbours", "within")
    if is_around or isinstance(node, syntax.Rim | syntax.Portion):
        return group(node, voice).tail.strip()
    if kind.name == "piece":
        return f"at {words.possessive(voice.noun(node), 'space')}"
    return f"{'in' if kind in (types.REGION, types.TERRAIN) else 'at'} {voice.noun(node)}"


def bound(origin: syntax.Origin, voice: Voice) -> tuple[Group, Voice]:
    """The list that a name runs over, and the voice in which that name means one of its items."""
    items, name = group(origin.items, voice), words.common(origin.name.text)
    if items.head in ("number", "item", "space") or items.head.startswith("list of"):
        items = attrs.evolve(items, head=name if len(name) > 2 else items.head)
    phrase = f"that {items.head}"
    if phrase in voice.names.values():
        items, phrase = attrs.evolve(items, head=f"{items.head} (the {name})"), f"the {name}"
    return items, voice.naming(origin.name.text, phrase)


def selected(node: syntax.Expr, voice: Voice) -> tuple[Group, Voice]:
    """The items that a query or a `for` runs over, with its `where` and its order."""
    query = as_query(node)
    *outer, last = query.sources or (head_of(query),)
    around = ""
    for origin in outer:
        items, voice = bound(origin, voice)
        around += f" (for each {items.one})"
    items, voice = bound(last, voice)
    items = attrs.evolve(items, tail=items.tail + around)
    if query.where:
        items = restricted(items, query.where, voice, voice.local(last.name.text))
    if query.order:
        keys = query.order.values if isinstance(query.order, syntax.Succession) else (query.order,)
        order = ", then ".join(_order_by(key, voice) for key in keys)
        items = attrs.evolve(items, clause=f"{items.clause}, {order}")
    return items, voice


def _order_by(key: syntax.Expr, voice: Voice) -> str:
    if isinstance(key, syntax.Precedence):
        return voice.noun(key)
    return f"in rising order of {voice.noun(key)}"


def restricted(items: Group, condition: syntax.Expr, voice: Voice, each: str, holds: bool = True) -> Group:
    """The items of which a condition holds. `each` is what the condition calls one of them."""
    if voice.book.settings.holds(condition) is holds:
        return items
    if isinstance(condition, syntax.And) and holds:
        for term in condition.terms:
            items = restricted(items, term, voice, each)
        return items
    claim = voice.claim(condition, holds)
    if claim.subject == each and claim.rest == f"is not the {items.head}" and not items.clause:
        return attrs.evolve(items, head=f"other {items.head}")
    if claim.subject == each:
        clause = f" that {claim.rest}"
    elif claim.subject.startswith(each + "’s"):
        clause = f" whose{str(claim).removeprefix(each + '’s')}"
    else:
        clause = f" for which {claim}"
    if not clause.startswith(" for which") and not re.search(r"\b(it|its|that (is|has))\b", clause[6:]):
        clause = clause.replace(f"{each}’s", "its")
    return attrs.evolve(items, clause=f"{items.clause} and{clause}" if items.clause else clause)
