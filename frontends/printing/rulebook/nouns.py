"""Puts an expression that is a thing, a number or a list into words."""

import re

from scnc.compiler.tools import types
from scnc.compiler.tools.constants import figure_of
from scnc.compiler.tools.model import Bag, Box, Die, Enumeration, Family, Member, Places, Value, Variable
from scnc.dsl import syntax
from scnc.dsl.reading import is_blank, written_fraction
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import words
from scnc.frontends.printing.rulebook.groups import built_in_group, group, pile, place, selected
from scnc.frontends.printing.rulebook.voice import STEP, Voice, say_noun, type_noun

FUNCTION_NOUNS = {
    "abs": "the size of {0}, whatever its sign",
    "distance": "the distance from {0} to {1}",
    "steps": "the fewest steps from {0} to {1}",
    "beyond": "the space beyond {0} towards {1}",
    "direction": "the direction from {0} to {1}",
    "turned": "{1} turned {2} sides clockwise",
    "opponent": "the opponent of {0}",
    "supply": "the number of counters left for {0}",
    "distinct": "{0}, without repeats",
    "reversed": "{0}, in reverse order",
    "position": "the place of {0} in {1}",
    "sum": "the total of {0}",
    "reach": "the spaces within reach by {0}",
    "path": "the cheapest route to {1} by {0}",
    "path_cost": "the cost of reaching {1} by {0}",
    "journey": "the cost of the journey from {1} to {2} by {0}",
}
_DERIVED = {
    "came_from": "the space where {} began its last move",
    "entered_from": "the space where {} was before its last step",
    "steps_left": "the number of steps that {} has left",
    "figures_left": "the number of figures that {} has left",
    "due": "the turn on which {} is due",
    "entry": "the spaces where {} may enter",
}
_PLURAL = {"is": "that are", "has": "that have", "does": "that do"}
_OPERATORS = {"+": "+", "-": "−", "*": "×", "/": "÷", "mod": "modulo"}


@say_noun.register
def _name(node: syntax.Name, voice: Voice) -> str:
    symbol = voice.symbol(node)
    if isinstance(symbol, Family | Enumeration | Bag | Places) or (symbol is None and node.text in ("Space", "Piece")):
        return group(node, voice).many
    if isinstance(symbol, Value):
        return _value(symbol, (), voice)
    if isinstance(symbol, Variable) and isinstance(symbol.node, syntax.Option):
        default = voice.book.settings.default(symbol)
        return voice.book.term(symbol, f"the {words.common(symbol.name)}") + f" (normally {voice.noun(default)})"
    if isinstance(symbol, Variable) and symbol.role != "named piece":
        name = words.common(symbol.name)
        return f"the “{name}” record" if name.endswith(("ed", "ing")) else voice.local(symbol.name)
    if isinstance(symbol, Member | Box | Variable):
        return voice.proper(symbol)
    if symbol is not None:
        return spaced(symbol.name)
    is_label = node.text not in voice.names and voice.type(node) == types.SPACE and node.text[-1].isdigit()
    return node.text.upper() if is_label else voice.local(node.text)


@say_noun.register
def _number(node: syntax.Number, voice: Voice) -> str:
    return node.text


@say_noun.register
def _text(node: syntax.Text, voice: Voice) -> str:
    is_title = voice.type(node).name in ("Kind", "piece")
    return words.in_running_text(words.quoted(node.text)) if is_title else f"“{words.quoted(node.text)}”"


@say_noun.register
def _titled(node: syntax.Titled, voice: Voice) -> str:
    return words.quoted(node.title.text)


@say_noun.register
def _each_player(node: syntax.EachPlayer, voice: Voice) -> str:
    return "each player"


@say_noun.register
def _list(node: syntax.ListOf, voice: Voice) -> str:
    return words.listed(map(voice.noun, node.items))


@say_noun.register
def _range(node: syntax.Range, voice: Voice) -> str:
    return f"{voice.noun(node.low)} to {voice.noun(node.high)}"


@say_noun.register
def _open_range(node: syntax.OpenRange, voice: Voice) -> str:
    return f"{voice.noun(node.bound)} or {node.direction}"


@say_noun.register
def _select(node: syntax.Select, voice: Voice) -> str:
    return group(node, voice).many


@say_noun.register
def _portion(node: syntax.Portion, voice: Voice) -> str:
    if node.word.text == "within":
        return group(node, voice).many
    cards = "card" if node.count.text == "1" else f"{node.count.text} cards"
    return f"the top {cards} of {pile(node.whole, voice)}"


@say_noun.register
def _rim(node: syntax.Rim, voice: Voice) -> str:
    return f"the {node.side.text} edge"


@say_noun.register
def _succession(node: syntax.Succession, voice: Voice) -> str:
    return ", then ".join(map(voice.noun, node.values))


@say_noun.register
def _precedence(node: syntax.Precedence, voice: Voice) -> str:
    return f"{node.word.text} where {voice.claim(node.test)}"


@say_noun.register
def _anywhere(node: syntax.Anywhere, voice: Voice) -> str:
    return f"anywhere {place(node.area, voice)}"


@say_noun.register
def _due(node: syntax.Due, voice: Voice) -> str:
    return f"turn {node.turn.text}"


@say_noun.register
def _query(node: syntax.Query, voice: Voice) -> str:
    items, inner = selected(node, voice)
    if not node.sources or node.item.span.text == node.sources[-1].name.text:
        return items.many
    return f"{inner.noun(node.item)}, for each {items.one}"


@say_noun.register
def _choice(node: syntax.Choice, voice: Voice) -> str:
    rest = voice.noun(node.otherwise)
    last = rest if isinstance(voice.book.settings.simplified(node.otherwise), syntax.Choice) else f"otherwise {rest}"
    return f"{voice.noun(node.then)} if {voice.claim(node.condition)}; {last}"


@say_noun.register
def _otherwise(node: syntax.Otherwise, voice: Voice) -> str:
    return f"{voice.noun(node.preferred)} (or, if there is none, {voice.noun(node.fallback)})"


@say_noun.register
def _signed(node: syntax.Signed, voice: Voice) -> str:
    return _OPERATORS[node.sign] + operand(node.operand, voice)


def operand(node: syntax.Expr, voice: Voice) -> str:
    """A noun that other words will follow, in brackets if they could be read as part of it."""
    text = voice.noun(node)
    return f"({text})" if isinstance(node, syntax.Choice | syntax.Chain) or " for each " in text else text


@say_noun.register
def _chain(node: syntax.Chain, voice: Voice) -> str:
    if voice.type(node).is_list:
        joints = {"+": "together with", "-": "except"}
        rest = (f", {joints[term.operator]} {voice.noun(term.operand)}" for term in node.terms)
        return voice.noun(node.first) + "".join(rest)
    # Where a fraction is exact, as in a step's cost, it is never typed as a whole number.
    if voice.type(node) != types.NUMBER and (fraction := written_fraction(node)):
        return str(fraction)
    text = operand(node.first, voice)
    for term in node.terms:
        text += f" {_OPERATORS[term.operator]} {operand(term.operand, voice)}"
    divides = any(term.operator == "/" for term in node.terms)
    return f"{text}, rounded down" if divides else text


@say_noun.register
def _attribute(node: syntax.Attribute, voice: Voice) -> str:
    subject, symbol = voice.symbol(node.subject), voice.symbol(node.name)
    if subject is not None and isinstance(subject.node, syntax.Board) and voice.type(node) == types.SPACE:
        alone = sum(layer.shape != "boxes" for layer in voice.book.model.geometry.layers) == 1
        label = node.name.text.upper()
        return label if alone else f"{spaced(subject.name)} {label}"
    if isinstance(subject, Family) and subject.is_deck:
        return group(node, voice).many
    if isinstance(subject, Die):
        return spaced(node.name.text)
    if voice.type(node) == types.FLAG:
        return f"whether {voice.claim(node)}"
    if isinstance(symbol, Value):
        return _value(symbol, (node.subject,), voice)
    if symbol is None and node.name.text in _DERIVED:
        return _DERIVED[node.name.text].format(operand(node.subject, voice))
    name = {"layer": "map"}.get(node.name.text) or words.common(node.name.text)
    if symbol is not None and voice.type(node).is_list and not words.ends_in_s(name):
        name += " list"
    inner = node.subject
    if isinstance(inner, syntax.Attribute) and inner.name.text == "region":
        return f"the {name} of {voice.noun(inner)}"
    if name == "holder":
        return f"the {'player' if voice.type(node) == types.PLAYER else 'piece'} that holds {voice.noun(inner)}"
    return words.possessive(operand(inner, voice), name)


@say_noun.register
def _index(node: syntax.Index, voice: Voice) -> str:
    symbol, keys = voice.symbol(node.subject), [operand(key, voice) for key in node.keys]
    if isinstance(symbol, Variable) and symbol.keys:
        name = words.common(symbol.name)
        if re.search("(ed|ing|[ai]ses|fies)$", name):
            return f"the “{name}” record for {words.listed(keys)}"
        return words.possessive(keys[0], name) + words.trailing(" for ", keys[1:])
    (key,), whole, head = node.keys, voice.noun(node.subject), type_noun(voice.type(node))
    if isinstance(key, syntax.Call) and key.span.text == f"count({node.subject.span.text})":
        return f"the last {head} of {whole}"
    if words.ordinal(keys[0]):
        return f"the {words.ordinal(keys[0])} {head} of {whole}"
    return f"the {head} in {whole} whose place is {keys[0]}"


@say_noun.register
def _call(node: syntax.Call, voice: Voice) -> str:
    symbol, name = voice.symbol(node.name), node.name.text
    if voice.type(node) == types.FLAG:
        return f"whether {voice.claim(node)}"
    if isinstance(symbol, Value):
        return _value(symbol, node.arguments, voice)
    if symbol is not None:
        return words.possessive(words.listed(map(voice.noun, node.arguments)), voice.book.term(symbol))
    if name == "turned" and (sides := re.fullmatch(r"([-+]?)(\d+)", node.arguments[2].span.text)):
        way = "anticlockwise" if sides[1] == "-" else "clockwise"
        unit = "side" if sides[2] == "1" else "sides"
        return f"{operand(node.arguments[1], voice)} turned {sides[2]} {unit} {way}"
    if name in FUNCTION_NOUNS:
        return FUNCTION_NOUNS[name].format(*(operand(argument, voice) for argument in node.arguments))
    if name in ("min", "max") and len(node.arguments) > 1:
        degree = {"min": "lower", "max": "higher"}[name] if len(node.arguments) == 2 else f"{name}imum"
        return f"the {degree} of {words.listed(operand(argument, voice) for argument in node.arguments)}"
    if name in ("min", "max"):
        return f"the {'lowest' if name == 'min' else 'highest'} of {voice.noun(node.arguments[0])}"
    if name == "heading" and isinstance(lookup := node.arguments[0], syntax.Call):
        key = next(argument for argument in lookup.arguments if not is_blank(argument))
        table = voice.book.symbols[lookup.name.span]
        return f"the heading that the table {voice.book.term(table)} gives to {voice.noun(key)}"
    if name == "count":
        return _count(node.arguments[0], voice)
    if name == "first" and len(node.arguments) == 2:
        how_many, items = node.arguments
        if how_many.span.text == "1":
            return f"the first {group(items, voice).one}, if any"
        return f"as many as {operand(how_many, voice)} from the start of {operand(items, voice)}"
    if name in ("first", "last"):
        return f"the {name} {group(node.arguments[0], voice).one}"
    if listed := built_in_group(node, voice):
        return listed.many
    return f"the {words.common(name)} of {words.listed(map(voice.noun, node.arguments))}"


def _count(node: syntax.Expr, voice: Voice) -> str:
    if isinstance(node, syntax.Compare) and node.operator == "in":
        wanted = node.left.items if isinstance(node.left, syntax.ListOf) else (node.left,)
        return f"the number of {voice.noun(node.right)} that are {words.listed(map(voice.noun, wanted), 'or')}"
    if isinstance(node, syntax.Query) and node.sources:
        items, inner = selected(node, voice)
        tested = f" for which {inner.claim(node.item)}" if voice.type(node.item) == types.FLAG else ""
        many = items.many + tested
    else:
        many = group(node, voice).many
    if many.startswith("every "):
        head, _, rest = many.removeprefix("every ").partition(" ")
        many = f"{words.plural(head)} " + re.sub(r"that (is|has|does)\b", lambda verb: _PLURAL[verb[1]], rest)
    head, among, whole = many.removeprefix("the ").partition(" among ")
    if whole == f"the {head}":
        return f"the number of {head}"
    return f"the number of {head} in {whole}" if among else f"the number of {head}{whole}"


def given(value: Value, arguments: tuple[syntax.Expr, ...], voice: Voice) -> list[str]:
    """A value's arguments. A piece that stands for one end of a step means its space."""
    return [
        words.possessive(operand(argument, voice), "space")
        if name in ("from", "to") and kind == types.SPACE and voice.type(argument).name == "piece"
        else operand(argument, voice)
        for (name, kind), argument in zip(value.parameters, arguments, strict=False)
    ]


def _value(value: Value, arguments: tuple[syntax.Expr, ...], voice: Voice) -> str:
    phrase = value_phrase(value, given(value, arguments, voice), voice)
    key = voice.symbol(arguments[0]) if len(arguments) == 1 else None
    if value.rows and isinstance(key, Member) and value.type == types.NUMBER and not value.clauses:
        # A figure that is kept in a table by name is printed where it is used.
        for row in value.rows:
            if row.keys[0] is None or (key.index, key.index) in row.keys[0]:
                figure = figure_of(row)
                return phrase if figure is None else f"{figure} ({voice.proper(key)})".replace("-", "−")
    return phrase


def value_phrase(value: Value, arguments: list[str], voice: Voice) -> str:
    name = voice.book.term(value)
    if arguments[-2:] == STEP:
        return f"the {name} of the step" + words.trailing(" for ", arguments[:-2])
    if arguments and words.dangles(value.name):
        return f"the {name} {arguments[0]}" + words.trailing(" for ", arguments[1:])
    if len(arguments) == 1 and value.parameters[0][1].name in ("piece", "Player"):
        return words.possessive(arguments[0], name)
    return f"the {name}" + words.trailing(" for ", arguments)
