"""Puts a condition into words, as holding or as failing."""

import re
from collections.abc import Iterator

from scnc.compiler.tools import types
from scnc.compiler.tools.model import Attribute, Family, Member, Symbol, Value, Variable
from scnc.dsl import syntax
from scnc.dsl.reading import is_blank
from scnc.frontends.printing.rulebook import words
from scnc.frontends.printing.rulebook.groups import group, place, restricted, selected
from scnc.frontends.printing.rulebook.nouns import given, operand
from scnc.frontends.printing.rulebook.voice import STEP, Claim, Voice, say_claim

_ORDER = {
    "<": ("less than", "at least"),
    "<=": ("at most", "more than"),
    ">": ("more than", "at most"),
    ">=": ("at least", "less than"),
}
_CROSSINGS = {"crosses": ("crosses", "cross"), "climbs": ("goes up", "go up"), "descends": ("goes down", "go down")}
_GOING = ("retreat", "advance", "move", "go", "step", "march", "fly", "flee", "sail", "withdraw", "return")
_SHORT, _DEEPEST = 16, 2
_STATES = {
    "gone": "out of the game",
    "off_map": "off the map",
    "spent": "spent (its limits leave it nothing to do in this phase)",
}
_BUILT_IN_STATES = ("in_play", "in_reserve", "hidden", "reduced", "playable", *_STATES)


def _is(subject: str, holds: bool, rest: str, many: bool = False) -> Claim:
    verb = "are" if many else "is"
    return Claim(subject, f"{verb} {rest}" if holds else f"{verb} not {rest}")


def _does(subject: str, holds: bool, verb: str, rest: str = "") -> Claim:
    return Claim(subject, f"{verb if holds else 'does not ' + words.infinitive(verb)} {rest}".strip())


@say_claim.register
def _not(node: syntax.Not, voice: Voice, holds: bool) -> Claim:
    return voice.claim(node.operand, not holds)


@say_claim.register(syntax.And)
@say_claim.register(syntax.Or)
def _joined(node: syntax.And | syntax.Or, voice: Voice, holds: bool) -> Claim:
    conjunction = _conjunction(node, holds)
    claims = []
    for term in node.terms:
        claim = voice.claim(term, holds)
        if _conjunction(voice.book.settings.simplified(term), holds) not in (None, conjunction):
            claim = Claim("", f"({claim})")
        claims.append(claim)
    if conjunction == "and":  # "The unit is a unit" only narrows a type.
        claims = [claim for claim in claims if claim.rest != f"is {words.a(claim.subject[4:])}"] or claims
    return joined(claims, conjunction or "and")


def _conjunction(node: syntax.Node, holds: bool) -> str | None:
    if isinstance(node, syntax.Not):
        return _conjunction(node.operand, not holds)
    if isinstance(node, syntax.And | syntax.Or):
        return "and" if isinstance(node, syntax.And) == holds else "or"
    return None


def joined(claims: list[Claim], conjunction: str) -> Claim:
    subject = claims[0].subject
    if subject and all(claim.subject == subject for claim in claims):
        return Claim(subject, words.listed((claim.rest for claim in claims), conjunction))
    *most, last = map(str, claims)
    return Claim("", f"{', '.join(most)}, {conjunction} {last}" if most else last)


@say_claim.register
def _choice(node: syntax.Choice, voice: Voice, holds: bool) -> Claim:
    then, otherwise = voice.claim(node.then, holds), voice.claim(node.otherwise, holds)
    return Claim("", f"{then} (where {voice.claim(node.condition)}), or else {otherwise}")


@say_claim.register
def _compare(node: syntax.Compare, voice: Voice, holds: bool) -> Claim:
    if voice.type(node.left) == types.FLAG and node.operator in ("==", "!="):
        how = "both or neither" if holds == (node.operator == "==") else "just one"
        return Claim("", f"{how} of these is so: {voice.claim(node.left)}; {voice.claim(node.right)}")
    if isinstance(node.left, syntax.Chain) and [term.span.text.split() for term in node.left.terms] == [["mod", "2"]]:
        odd = {("==", "1"): True, ("!=", "0"): True, ("==", "0"): False, ("!=", "1"): False}
        if (test := (node.operator, node.right.span.text)) in odd:
            number = voice.noun(node.left.first)
            return Claim(number, f"{words.agrees(number)} {'odd' if odd[test] == holds else 'even'}")
    subject = operand(node.left, voice) if isinstance(node.left, syntax.Choice) else voice.noun(node.left)
    many = voice.type(node.left) == types.NUMBER and words.agrees(subject) == "are"
    option = voice.symbol(voice.book.settings.simplified(node.left))
    if isinstance(option, Variable) and option.role == "option" and option.type != types.NUMBER:
        subject = f"the option {voice.book.term(option)}"
    if node.operator in _ORDER:
        order, opposite = _ORDER[node.operator]
        return _is(subject, True, f"{order if holds else opposite} {voice.noun(node.right)}", many)
    holds = holds != (node.operator in ("!=", "not in"))
    if node.operator == "has":
        return _has(subject, node, voice, holds)
    if node.operator in ("in", "not in"):
        return _is(subject, holds, _among(node, voice), many)
    return _is(subject, holds, _same_as(node.left, node.right, voice), many)


def _same_as(left: syntax.Expr, right: syntax.Expr, voice: Voice) -> str:
    if voice.type(left).name == "piece" and voice.type(right) == types.SPACE:
        return place(right, voice)
    if isinstance(symbol := voice.symbol(right), Member) and symbol.role == "kind" and not symbol.is_named_unit:
        return words.a(voice.noun(right))
    if isinstance(left, syntax.Attribute) and isinstance(right, syntax.Attribute):
        return f"the same as {voice.noun(right)}"
    return voice.noun(right)


def _among(node: syntax.Compare, voice: Voice) -> str:
    left, right = voice.type(node.left), voice.type(node.right)
    if right in (types.REGION, types.TERRAIN) and left != right:
        return f"in {voice.noun(node.right)}"
    if isinstance(node.right, syntax.Range):
        return f"from {voice.noun(node.right)}"
    if isinstance(node.right, syntax.ListOf):
        inside = "in " if right.item == types.REGION and left != types.REGION else ""
        return inside + words.listed((_same_as(node.left, item, voice) for item in node.right.items), "or")
    if right.item == types.SPACE and left.name == "piece":
        return place(node.right, voice)
    return f"among {voice.noun(node.right)}"


def _has(subject: str, node: syntax.Compare, voice: Voice, holds: bool) -> Claim:
    thing, kind, on_piece = voice.noun(node.right), voice.type(node.right), voice.type(node.left).name == "piece"
    symbol = voice.symbol(node.right)
    if kind == types.TERRAIN and isinstance(symbol, Member) and symbol.role == "mark":
        return _is(subject, holds, f"on the {thing}") if on_piece else _does(subject, holds, "has", f"the {thing}")
    if kind == types.TERRAIN:
        return _does(subject, holds, "stands", f"in {thing}") if on_piece else _is(subject, holds, thing)
    if isinstance(symbol, Family | Member):
        thing = words.a(group(node.right, voice).one)
    return _does(subject, holds, "carries" if on_piece else "holds", thing)


@say_claim.register
def _described(node: syntax.Is, voice: Voice, holds: bool) -> Claim:
    name, subject = node.second or node.first, operand(node.subject, voice)
    symbol, holds = voice.symbol(name), holds != bool(node.negated)
    if isinstance(symbol, Value) or node.complement:
        arguments = [subject, *([voice.noun(node.complement)] if node.complement else [])]
        return _as_written(node, arguments, voice, holds)
    if name.text == "none":
        return _does(subject, not holds, "exists")
    if isinstance(symbol, Attribute):
        return trait(subject, name.text, symbol, holds)
    if isinstance(symbol, Family) or (
        isinstance(symbol, Member) and symbol.role == "kind" and not symbol.is_named_unit
    ):
        return _is(subject, holds, words.a(group(name, voice).one))
    if name.text == "player" and node.second:
        return _is(subject, holds, "a player")
    if name.text in _BUILT_IN_STATES and symbol is None and name.text not in voice.names:
        return trait(subject, name.text, None, holds)
    return _is(subject, holds, _same_as(node.subject, name, voice))


def _as_written(node: syntax.Is, arguments: list[str], voice: Voice, holds: bool) -> Claim:
    """ "is an enemy of", in the designer's own wording."""
    name = node.second or node.first
    symbol = voice.symbol(name)
    if symbol and not (node.second or node.complement):
        said, shown = words.common(name.text), voice.book.term(symbol)
        return _verbal(arguments[0], said, shown, holds) or _adjectival(arguments[0], said, shown, holds)
    rest = voice.book.term(symbol) if symbol else words.common(name.text)
    if node.second:
        rest = f"{node.first.text} {rest}"
    if node.complement:
        joint = node.span.source.text[name.span.end : node.complement.span.start].strip(" \n(")
        rest += f" {'of' if joint.startswith('of') else 'to'} {arguments[1]}"
    return _is(arguments[0], holds, rest)


def _adjectival(subject: str, name: str, shown: str, holds: bool) -> Claim:
    if " " not in name or re.match(r"(on|in|at|under|yet|free|out|off|un\w+) ", name):
        return _is(subject, holds, shown)
    return _does(subject, holds, "counts", f"as {shown}")


def trait(subject: str, name: str, attribute: Symbol | None, holds: bool) -> Claim:
    """A yes-or-no attribute. One that changes in play is a marker on the table."""
    text = words.common(name)
    if isinstance(attribute, Attribute) and not attribute.is_column:
        return _is(subject, holds, f"marked “{text}”")
    if claim := _verbal(subject, text, text, holds):
        return claim
    if attribute is None or (" " not in text and text.endswith(("ed", "ing", "ble", "ile", "ive", "al"))):
        return _is(subject, holds, _STATES.get(name, text))
    return Claim(subject, f"has {'' if holds else 'no '}“{text}”")


def _verbal(subject: str, name: str, shown: str, holds: bool) -> Claim | None:
    """A name that starts with a verb, such as "may stand" or "flies". `shown` is the name as it is printed."""
    first = name.split()[0]
    if first in ("may", "can", "must", "will", "is", "was"):
        denial = {"can": "cannot", "must": "need not"}.get(first, f"{first} not")
        return Claim(subject, shown if holds else shown.replace(first, denial, 1))
    if first == "has" or words.ends_in_s(first):
        return Claim(subject, shown if holds else "does not " + shown.replace(first, words.infinitive(first), 1))
    return None


@say_claim.register
def _attribute(node: syntax.Attribute, voice: Voice, holds: bool) -> Claim:
    symbol = voice.symbol(node.name)
    if isinstance(symbol, Value):
        return value_claim(symbol, [voice.noun(node.subject)], voice, holds)
    return trait(operand(node.subject, voice), node.name.text, symbol, holds)


@say_claim.register
def _name(node: syntax.Name, voice: Voice, holds: bool) -> Claim:
    symbol = voice.symbol(node)
    if isinstance(symbol, Value):
        return value_claim(symbol, [], voice, holds)
    if node.text in ("yes", "no"):
        return Claim("", "always" if (node.text == "yes") == holds else "never")
    if isinstance(symbol, Variable) and symbol.role == "option":
        return Claim(f"the option {voice.book.term(symbol)}", "is in use" if holds else "is not in use")
    return Claim(f"“{words.common(node.text)}”", "holds" if holds else "does not hold")


@say_claim.register
def _index(node: syntax.Index, voice: Voice, holds: bool) -> Claim:
    symbol = voice.symbol(node.subject)
    if not isinstance(symbol, Variable) or not symbol.keys:
        return _does(voice.noun(node), holds, "holds")
    subject, *others = map(voice.noun, node.keys)
    return _is(subject, holds, f"noted as “{words.common(symbol.name)}”{words.trailing(' for ', others)}")


@say_claim.register
def _deed(node: syntax.Deed, voice: Voice, holds: bool) -> Claim:
    action, holds = voice.symbol(node.action), holds != (node.verb == "cannot")
    named = [voice.noun(argument) for argument in node.arguments if not is_blank(argument)]
    deed = (voice.book.term(action) if action else "") + words.trailing(" with ", named)
    if node.verb == "ordered":
        return Claim(voice.noun(node.player), f"{'has' if holds else 'has not'} given the order {deed}")
    return Claim(voice.noun(node.player), f"{'can' if holds else 'cannot'} {deed}")


@say_claim.register
def _did(node: syntax.Did, voice: Voice, holds: bool) -> Claim:
    action = voice.book.term(voice.book.symbols[node.action.span])
    verb = "has" if holds != bool(node.negated) else "has not"
    deed = "carried out" if voice.type(node.subject) == types.PLAYER else "been chosen for"
    return Claim(voice.noun(node.subject), f"{verb} {deed} {action} in this {voice.period(node.period)}")


@say_claim.register
def _call(node: syntax.Call, voice: Voice, holds: bool) -> Claim:
    symbol, name = voice.symbol(node.name), node.name.text
    if isinstance(symbol, Value):
        simple = len(node.arguments) > 1 and not any(isinstance(part, syntax.Call) for part in _below(node))
        if simple and voice.depth < _DEEPEST and (formula := _short_formula(symbol, voice)):
            inner = voice.inside(symbol.parameters, node.arguments)
            claim = inner.claim(formula, holds)
            return Claim("", f"({claim})") if _conjunction(formula, holds) == "or" else claim
        return value_claim(symbol, given(symbol, node.arguments, voice), voice, holds)
    if name in ("any", "no", "all"):
        return _quantified(name, node.arguments[0], voice, holds)
    arguments = [operand(argument, voice) for argument in node.arguments]
    if name in _CROSSINGS:
        verb = _CROSSINGS[name][0] if holds else f"does not {_CROSSINGS[name][1]}"
        feature = words.a(arguments[2]) if isinstance(voice.symbol(node.arguments[2]), Member) else arguments[2]
        stepping = [argument.span.text for argument in node.arguments[:2]] == ["from", "to"]
        way = "the step" if stepping else f"the way from {arguments[0]} to {arguments[1]}"
        return Claim(way, f"{verb} {feature}")
    if name == "adjacent":
        return _is(arguments[0], holds, f"next to {arguments[1]}")
    if name == "during" and (routine := voice.symbol(node.arguments[0])):
        return _is(f"the {voice.book.term(routine)}", holds, "under way")
    return Claim(f"“{words.common(name)}”", f"{'holds' if holds else 'does not hold'} for {words.listed(arguments)}")


def _below(node: syntax.Call) -> Iterator[syntax.Node]:
    return (part for argument in node.arguments for part in syntax.walk(argument))


def _short_formula(value: Value, voice: Voice) -> syntax.Expr | None:
    """A value's formula, if it reads better spelt out than by its name."""
    if not isinstance(value.node, syntax.Value) or not voice.book.is_helper(value) or value in voice.book.usage:
        return None
    formula = value.node.base
    return formula if len(list(syntax.walk(formula))) <= _SHORT else None


def _quantified(name: str, node: syntax.Expr, voice: Voice, holds: bool) -> Claim:
    if isinstance(node, syntax.Query) and node.sources:
        items, inner = selected(node, voice)
        each = inner.local(node.sources[-1].name.text)
        if voice.type(node.item) == types.FLAG:
            if name == "all" and holds:
                return Claim("", f"{inner.claim(node.item)}, for every {items.one}")
            items = restricted(items, node.item, inner, each, name != "all")
    elif voice.type(node).item == types.FLAG:
        how_many = {"any": "at least one", "no": "none", "all": "all"}[name]
        return Claim("", f"it is {'true' if holds else 'false'} of {how_many} of these: {voice.noun(node)}")
    else:
        items = group(node, voice)
    exists = holds == (name == "any")
    placed = items.tail or items.clause or voice.type(node).name not in ("Kind", "list")
    claim = f"there is {words.a(items.one) if exists else 'no ' + items.one}"
    return Claim("", claim if placed else f"{claim} in play")


def value_claim(value: Value, arguments: list[str], voice: Voice, holds: bool) -> Claim:
    name, shown = words.common(value.name), voice.book.term(value)
    verdict = "holds" if holds else "does not hold"
    if usage := voice.book.usage.get(value):
        return _as_written(usage, arguments, voice, holds)
    if not arguments:
        return Claim(shown, verdict)
    subject, rest = ("the step", "") if arguments == STEP else (arguments[0], _objects(value, arguments))
    if rest is not None and (claim := _verbal(subject, name, shown, holds)):
        return Claim(subject, claim.rest + (" from one space to the next" if arguments[1:] == STEP else rest))
    if rest is not None and (re.search(r"(ed|ing|ile|ive|ly|ble)$|^(on|in|at|under|yet) ", name) or not rest):
        alike = len(arguments) == 2 and value.parameters[0][1] == value.parameters[1][1]
        joint = "" if name.endswith("ing") or re.match(rf"$| ({'|'.join(words.PREPOSITIONS)}) ", rest) else " for"
        return _adjectival(subject, name, shown + (" to" if joint and alike else joint) + rest, holds)
    alike = len(arguments) == 2 and value.parameters[0][1] == value.parameters[1][1]
    return Claim(shown, f"{verdict} {'between' if alike else 'for'} {words.listed(arguments)}")


def _objects(value: Value, arguments: list[str]) -> str | None:
    """What follows a value's name when it is read as a verb, or None if that would not be clear."""
    if arguments[1:] == STEP:
        return " on the step"
    direct, others = [], []
    takes_place = value.name.startswith(("may_", "can_", "must_")) or value.name.endswith("ly")
    takes_place |= value.name.endswith("ed") and value.parameters[0][1].name == "piece"
    takes_place = takes_place and not value.name.endswith("enter")
    for (name, kind), argument in zip(value.parameters[1:], arguments[1:], strict=True):
        if name in words.PREPOSITIONS:
            others.append(f" {name} {argument}")
        elif kind == types.SPACE and takes_place and not words.dangles(value.name):
            others.append(f" {'to' if value.name.rpartition('_')[2] in _GOING else 'at'} {argument}")
        else:
            direct.append(f" {argument}")
    return "".join(direct + others) if len(direct) <= 1 else None


def condition(node: syntax.Condition, voice: Voice) -> str:
    """ "if ..., unless ...", or nothing."""
    parts = (("if", node.when), ("unless", node.unless))
    still_open = ((word, part) for word, part in parts if part and voice.book.settings.holds(part) is None)
    return ", ".join(f"{word} {voice.claim(part)}" for word, part in still_open)
