"""Puts one declaration into words: the designer's label first, and then what the rule really does."""

import bisect
import re

import attrs

from scnc.compiler.tools import types
from scnc.compiler.tools.model import Action, Clause, Ending, Event, Member, Movement, Routine, Symbol, Value
from scnc.compiler.tools.rules import STAGES
from scnc.dsl import syntax
from scnc.dsl.reading import head_of
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import limits, words
from scnc.frontends.printing.rulebook.claims import condition, value_claim
from scnc.frontends.printing.rulebook.decisions import choices
from scnc.frontends.printing.rulebook.digest import reads_plainly
from scnc.frontends.printing.rulebook.groups import group, selected
from scnc.frontends.printing.rulebook.labels import (
    as_prohibition,
    is_retort,
    is_ruling,
    labelled,
    leaves_out,
    requirements,
    worded,
)
from scnc.frontends.printing.rulebook.nouns import value_phrase
from scnc.frontends.printing.rulebook.page import Item
from scnc.frontends.printing.rulebook.steps import points, steps, under
from scnc.frontends.printing.rulebook.voice import Book, Voice, type_noun

Amendment = syntax.Forbid | syntax.Oblige | syntax.Duty | syntax.Modify | syntax.Waive
_LONGEST_EFFECT = 60
_PARTS = {
    "allowance": "the move may cost up to {}",
    "exactly": "the distance from the move's start to its end must be exactly {}",
    "start": "the move starts from {}",
    "step_cost": "each step costs {}",
    "end_cost": "ending the move in a space costs a further {}",
    "may_cross": "a step is allowed only if {}",
    "may_enter": "a space can be entered only if {}",
    "may_end": "the move can end in a space only if {}",
    "must_stop": "the move must end in a space if {}",
}


def definition(symbol: Symbol, voice: Voice) -> Item:
    """A value, movement, action, event or routine, under its name."""
    node, voice = symbol.node, _about(symbol, voice)
    if isinstance(symbol, Value):
        item = _value(symbol, voice)
    elif isinstance(node, syntax.Movement):
        item = Item(
            worded(node.label, voice.book),
            [said for part in node.parts for said in movement_part(part, voice)],
            is_worded=True,
        )
    elif isinstance(symbol, Action):
        assert isinstance(node, syntax.Action)
        terms = requirements(node.body, voice) + amendments(symbol, voice)
        doing = choices(node.parameters, voice) + steps(voice.book.body(node), voice)
        item = Item(worded(node.label, voice.book), terms + doing, is_worded=True)
    else:
        assert isinstance(node, syntax.Routine | syntax.Event)
        before, after = (_sequels(moment, event, voice) for moment, event in _moments(symbol))
        item = Item(
            worded(node.label, voice.book), before + steps(voice.book.body(node), voice) + after, is_worded=True
        )
    title = spaced(symbol.name)
    if isinstance(symbol, Routine) and symbol.role == "phase":
        title += " phase"
    if item.text.casefold() == title.casefold():
        item = attrs.evolve(item, text="")
    return attrs.evolve(item, title=title, ruling=item.ruling or symbol.label.ruling, anchor=voice.book.anchor(symbol))


def _about(symbol: Symbol, voice: Voice) -> Voice:
    """The voice for the rules that speak of this one's parameters."""
    if isinstance(symbol, Action):
        return voice.taking(symbol.signature[1:])
    if isinstance(symbol, Clause | Ending | Event | Movement | Routine | Value):
        return voice.taking(symbol.parameters)
    return voice


def members(nodes: tuple[syntax.Labelled, ...], voice: Voice) -> list[Item]:
    """What the members of an enumeration mean."""
    return [
        Item(worded(node.label, voice.book), title=spaced(node.name.text), ruling=is_ruling(node.label), is_worded=True)
        for node in nodes
        if node.label
    ]


def _moments(symbol: Symbol) -> list[tuple[str, Event | None]]:
    if isinstance(symbol, Routine):
        return [("as it starts", symbol.starts), ("as it ends", symbol.ends)]
    return [("first", None), ("then", symbol if isinstance(symbol, Event) else None)]


def _sequels(moment: str, event: Event | None, voice: Voice) -> list[Item]:
    """Reminders of the rules that wait for a phase or an event."""
    waiting = [trigger.node for trigger in event.triggers if trigger.node not in voice.book.lifted] if event else []
    found = [
        Item(
            f"{'but instead' if node.instead else moment}: {worded(node.label, voice.book)}",
            ruling=is_ruling(node.label),
            is_worded=True,
        )
        for node in waiting
        if isinstance(node, syntax.Trigger) and node.label
    ]
    endings = [voice.book.term(end, spaced(end.name)) for end in voice.book.endings if end.node in waiting]
    if endings:
        found.append(Item(f"{moment}, the game may end: see {words.listed(endings)}", is_worded=True))
    return found


def movement_part(part: syntax.Part, voice: Voice) -> list[Item]:
    if part in voice.book.lifted:
        return []
    name = part.name.text
    said = voice.claim(part.value) if name.startswith(("may", "must")) else voice.noun(part.value)
    if part.label:
        return [labelled(part.label, worded(part.label, voice.book), _PARTS[name].format(said), part.value, voice)]
    if own := re.fullmatch("the (\x02.*\x04) of the step", str(said)):
        said = f"its {own[1]}"
    goes_without_saying = "never" if name == "must_stop" else "always"
    return [] if str(said) == goes_without_saying else [Item(_PARTS[name].format(said))]


def _value(value: Value, voice: Voice) -> Item:
    stated = voice.book.replacements.get(value.node, value.node)
    assert isinstance(stated, syntax.Value | syntax.ReplaceValue)
    label, changes, base = stated.label, amendments(value, voice), voice.book.settings.simplified(stated.base)
    assert isinstance(base, syntax.Expr)
    if (answer := voice.book.settings.holds(stated.base)) is not None:
        claim = _claim_of(value, voice, answer)
        return Item(f"{claim}, except as follows:" if changes else claim, changes)
    if value.type == types.FLAG and base.span.text in ("yes", "no"):
        claim = _claim_of(value, voice)
        if not changes:
            return Item(worded(label, voice.book) or f"{voice.claim(base)}: {claim}", is_worded=bool(label))
        if base.span.text == "no":
            return Item(f"{claim} only in these cases:", changes, ruling=is_ruling(label))
        states = bool(label) and not is_retort(label) and not worded(label, voice.book).startswith("Whether")
        usual = worded(label, voice.book).rstrip(".") if states else claim
        return Item(f"{usual}, except as follows:", changes, ruling=is_ruling(label), is_worded=states)
    if isinstance(base, syntax.Choice) and isinstance(base.otherwise, syntax.Choice):
        return Item(
            worded(label, voice.book), _cases(value, base, voice) + changes, ruling=is_ruling(label), is_worded=True
        )
    exact = meaning(value, base, voice)
    if not label or is_retort(label):
        return Item(exact, changes, ruling=is_ruling(label))
    tells = leaves_out(label, base, voice) or (
        base.span.text == "1" and not re.search(r"\b(1|one)\b", worded(label, voice.book))
    )
    tells |= value.span.source in voice.book.own and value.type == types.NUMBER and not isinstance(base, syntax.Number)
    return Item(worded(label, voice.book), changes, exact, ruling=is_ruling(label), is_worded=True, detail_tells=tells)


def _cases(value: Value, rest: syntax.Expr, voice: Voice) -> list[Item]:
    """A chain of `if ... then ... else`, a case to a line."""

    def answer(node: syntax.Expr) -> str:
        return f"only if {voice.claim(node)}" if value.type == types.FLAG else voice.noun(node)

    found = []
    while isinstance(rest, syntax.Choice):
        found.append(Item(f"where {voice.claim(rest.condition)}: {answer(rest.then)}", is_worded=True))
        rest = rest.otherwise
    return [*found, Item(f"otherwise: {answer(rest)}", is_worded=True)]


def _subject(value: Value) -> str:
    """What a value is about: "a creature", "a line"."""
    name, kind = value.parameters[0]
    by_type = kind.name in ("piece", "Kind", "space") or words.ends_in_s(name)
    return words.a(type_noun(kind) if by_type else words.common(name))


def _claim_of(value: Value, voice: Voice, holds: bool = True) -> str:
    arguments = [voice.local(name) for name, _ in value.parameters]
    if arguments:
        arguments[0] = _subject(value)
    return str(value_claim(value, arguments, voice, holds))


def meaning(value: Value, base: syntax.Expr, voice: Voice) -> str:
    """A value's definition as a sentence."""
    arguments = [voice.local(name) for name, _ in value.parameters]
    if len(arguments) == 1 and value.parameters[0][1] != types.PLAYER:
        arguments, voice = [_subject(value)], voice.naming(value.parameters[0][0], "it")
    if value.type == types.FLAG:
        return f"{value_claim(value, arguments, voice, True)} if {voice.claim(base)}"
    head = value.name.rpartition("_")[0] if words.dangles(value.name) else value.name
    verb = "are" if words.ends_in_s(head) else "is"
    return f"{value_phrase(value, arguments, voice)} {verb} {voice.noun(base)}"


def amendments(target: Value | Action, voice: Voice) -> list[Item]:
    """All that any file says about a value or an action. What is given elsewhere in full is only recalled."""
    found = []
    for clause in sorted(target.clauses, key=_place_in_list):
        if not isinstance(clause.node, Amendment | syntax.Quota) or clause.node in voice.book.lifted:
            continue
        item = (
            limits.quota(clause.node, voice) if isinstance(clause.node, syntax.Quota) else amendment(clause.node, voice)
        )
        waived_by = [waiver.node for waiver in clause.waivers if isinstance(waiver.node, syntax.Waive)]
        waived_by = [waiver for waiver in waived_by if waiver not in voice.book.lifted]
        waivers = [attrs.evolve(amendment(waiver, voice), detail="") for waiver in waived_by]
        by_label = (waiver.node for waiver in voice.book.model.waived.get(clause.node, ()))
        waivers += [exception(waiver, voice) for waiver in by_label if waiver not in voice.book.lifted]
        detail = item.detail if is_beside(clause.node, target, voice.book) or item.detail_tells else ""
        found.append(attrs.evolve(item, detail=detail, children=waivers))
    return found


def _place_in_list(clause: Clause) -> int:
    """Modifiers are given last, in the order in which they apply."""
    return STAGES.index(clause.effect) if isinstance(clause.node, syntax.Modify) else -1


def is_beside(node: syntax.Node, target: Symbol, book: Book) -> bool:
    """Whether an amendment stands in the same section of the same file as what it amends."""
    starts = book.section_starts[target.module]
    same = bisect.bisect(starts, node.span.start) == bisect.bisect(starts, target.span.start)
    return node.span.source is target.span.source and same


def effect(node: syntax.Modify, voice: Voice) -> str:
    """What a modifier does, in brief: "attack dice +2". Nothing, for a yes or no that its label gives."""
    target, amount = voice.symbol(node.target.name), node.change.amount
    assert isinstance(target, Value)
    name, said = voice.book.term(target), voice.noun(amount)
    if target.type == types.FLAG:
        return ""
    if node.change.effect == "by" and target.type.is_list:
        return f"add {said} to the {name}"
    if node.change.effect == "by":
        if re.match(r"[−+]?\d", said) and not isinstance(amount, syntax.Chain):
            return f"{name} +{said}" if said[0].isdigit() else f"{name} {said}"
        return f"add to the {name} {said}"
    if node.change.effect == "times":
        return f"{name} × {said.removesuffix(', rounded down').replace(' ÷ ', '/')}, rounded down"
    return f"{name} {'is' if node.change.effect == 'to' else node.change.effect} {said}"


def exception(node: syntax.WaiveByLabel, voice: Voice, rule: str = "this") -> Item:
    """That a rule does not apply, with the reason if one is given."""
    text = f"{rule} does not apply {condition(node.condition, voice) or 'in this game'}"
    if node.label:
        text = f"{words.sentence(worded(node.label, voice.book))} {words.capital(text)}"
    return Item(text, ruling=is_ruling(node.label), is_worded=True)


def waiver_by_label(node: syntax.WaiveByLabel, voice: Voice) -> Item:
    """It quotes the whole of the rule's label, of which the waiver may give only a part."""
    rule = next(rule for rule, waivers in voice.book.model.waived.items() if any(one.node is node for one in waivers))
    label = next(child for child in syntax.children(rule) if isinstance(child, syntax.Label))
    return exception(node, voice, f"the rule “{worded(label, voice.book)}”")


def amendment(node: Amendment, voice: Voice) -> Item:
    if isinstance(node, syntax.Duty):
        return limits.duty(node, voice)
    target, text = voice.symbol(node.target.name), worded(node.label, voice.book)
    assert target is not None
    voice = _about(target, voice)
    when = condition(node.condition, voice)
    if isinstance(node, syntax.Modify):
        assert isinstance(target, Value)
        change = effect(node, voice)
        brief = reads_plainly(change) and len(words.bare(change)) < _LONGEST_EFFECT
        if not brief:
            return Item(text, detail=f"{change} {when}".strip(), ruling=is_ruling(node.label), is_worded=True)
        if change:
            text += f": {change}"
            exact = f"applies {when}"
        else:
            amount = node.change.amount
            exact = _verdict(target, amount.span.text != "no", when, voice)
            if amount.span.text not in ("yes", "no"):
                exact += f", provided that {voice.claim(amount)}"
    elif isinstance(node, syntax.Waive):
        assert isinstance(target, Clause) and target.node is not None
        exact = f"the rule “{worded(target.node.label, voice.book) or words.common(target.name)}” does not apply {when}"
    elif isinstance(node, syntax.Oblige):
        exact = f"a player who can {voice.book.term(target)} must do so {when}"
        if node.goal:
            exact += f", and in such a way that {voice.claim(node.goal)}, where that is possible"
    elif isinstance(target, Value):
        exact = _verdict(target, False, when, voice)
    else:
        exact = f"a player may not {voice.book.term(target)} {when}"
    if isinstance(node, syntax.Forbid):
        text = as_prohibition(node.label, voice.book)
    is_qualified = when or (isinstance(node, syntax.Oblige) and node.goal)
    return labelled(node.label, text, exact if is_qualified else "", node.condition, voice)


def _verdict(value: Value, holds: bool, when: str, voice: Voice) -> str:
    return f"{value_claim(value, [voice.local(name) for name, _ in value.parameters], voice, holds)} {when}"


def happening(node: syntax.Happening, voice: Voice) -> tuple[str, Voice]:
    """When a trigger fires, and the voice in which its subject has a name."""
    first, *rest = node.subject
    exits = node.verb is None and bool(rest)
    rest = rest[:-1] if exits else rest
    symbol = voice.symbol(rest[0] if rest else first)
    voice = _about(symbol, voice) if isinstance(symbol, Routine | Action | Event) else voice
    if isinstance(symbol, Routine):
        return f"the {voice.book.term(symbol)} {symbol.role} {node.verb}", voice
    if isinstance(symbol, Action):
        return f"a player has carried out {words.a(voice.book.term(symbol))}", voice
    if isinstance(symbol, Event):
        return f"{voice.book.term(symbol)} happens", voice
    event = voice.symbol(node.object) if node.object else None
    if rest:
        head = group(rest[0], voice).head if symbol else words.common(rest[0].text)
        subject, known = words.a(head), f"the {head}"
    else:
        subject = known = voice.noun(first)
    for name in (event.parameters[0][0] if isinstance(event, Event) else "unit", *(alias.text for alias in rest[1:])):
        voice = voice.naming(name, known)
    if exits:
        return f"{subject} leaves the map", voice
    if isinstance(event, Event):
        return f"{subject} is {words.common(event.name)}", voice
    verb = "ends a move in" if node.verb in ("stops", "stops in") else node.verb
    where = voice.noun(node.object) if node.object else "a space"
    if isinstance(event, Member) and event.role == "mark":
        where = f"the {where}"
    return f"{subject} {verb} {where}", voice


def trigger(node: syntax.Trigger, voice: Voice) -> Item:
    replacement = voice.book.replacements.get(node)
    label = replacement.label if replacement else node.label
    event, voice = happening(node.happening, voice)
    when = condition(node.condition, voice)
    lead = f"the first time that {event}" if node.once else f"when {event}"
    if when:
        lead += f", {when}"
    inside = steps(voice.book.body(node), voice) or [Item("nothing happens")]
    (exact,) = under(lead + (", do this instead" if node.instead else ""), inside, ": ")
    if not label:
        return exact
    ruling = is_ruling(label) or exact.ruling
    return Item(worded(label, voice.book), exact.children, exact.text, ruling=ruling, is_worded=True, detail_tells=True)


def replacement(node: syntax.ReplaceBlock | syntax.ReplaceValue, voice: Voice) -> Item:
    target = voice.symbol(node.name)
    assert target is not None
    voice = _about(target, voice)
    if isinstance(node, syntax.ReplaceValue):
        assert isinstance(target, Value) and node.label is not None
        return labelled(node.label, worded(node.label, voice.book), meaning(target, node.base, voice), node.base, voice)
    if isinstance(target.node, syntax.Trigger):
        return trigger(target.node, voice)
    detail = f"these are the steps of {voice.book.term(target)}:"
    return Item(
        worded(node.label, voice.book), steps(node.body, voice), detail, ruling=is_ruling(node.label), is_worded=True
    )


def ending(symbol: Ending, voice: Voice) -> Item:
    node: syntax.Ending = symbol.node
    parts = []
    if node.happening:
        event, voice = happening(node.happening, voice)
        parts.append(f"when {event}")
    when = condition(node.condition, voice)
    if node.query:
        items, voice = selected(node.query, voice)
        when = (f"{when}, and " if when else "if ") + f"there is {words.a(items.one)}"
        cases = voice.type(head_of(node.query).items)
        if not items.clause and (cases.item or cases).name in ("piece", "Kind"):
            # After a label such as "The enemy king is dead", "that king" would name the loser.
            voice = voice.naming(head_of(node.query).name.text, f"{words.a(items.one)} that is still in play")
    if when:
        parts.append(when)
    detail = f"the game ends {', '.join(parts)}" if parts else ""
    text = words.sentence(worded(node.label, voice.book)) + " " + words.sentence(_outcome(node.outcome, voice))
    anchor = voice.book.anchor(symbol)
    item = Item(text, detail=detail, title=spaced(symbol.name), ruling=symbol.label.ruling, anchor=anchor)
    return attrs.evolve(item, is_worded=True, detail_tells=True)


def _outcome(node: syntax.SharedOutcome | syntax.PlayerOutcome, voice: Voice) -> str:
    if isinstance(node, syntax.SharedOutcome):
        most = "the player with the most points wins"
        return {"draw": "the game is a draw", "most points wins": most}.get(node.result, node.result)
    several = voice.type(node.players).is_list
    who = f"each of {voice.noun(node.players)}" if several else voice.noun(node.players)
    plural = isinstance(voice.symbol(node.players), Member) and words.ends_in_s(who)
    fate, scores = (node.fate[:-1], "score") if plural else (node.fate, "scores")
    return f"{who} {fate}" + (f", and {scores} {points(node.points, voice)}" if node.points else "")
