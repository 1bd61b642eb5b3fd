"""Puts limits on use, duties, and the bounds and lifetimes of variables into words."""

from scnc.compiler.tools.model import Attribute, Symbol, Variable
from scnc.dsl import syntax
from scnc.frontends.printing.rulebook import page, words
from scnc.frontends.printing.rulebook.claims import condition
from scnc.frontends.printing.rulebook.labels import is_retort, is_ruling, worded
from scnc.frontends.printing.rulebook.page import Item
from scnc.frontends.printing.rulebook.reach import Reach
from scnc.frontends.printing.rulebook.voice import Voice, family_noun


def quota(node: syntax.Quota, voice: Voice) -> Item:
    limit = next(one for one in voice.book.model.usage.quotas if one.clause.node is node)
    actions = words.listed((voice.book.term(role.action) for role in limit.roles), "or")
    period = f"per {voice.period(node.period)}" + (" in all" if len(limit.roles) > 1 else "")
    if isinstance(node.times, str):
        often = f"{node.times} {period}"
    elif isinstance(node.times, syntax.Number):
        often = f"{'once' if node.times.text == '1' else node.times.text + ' times'} {period}"
    else:
        often = f"as many times {period} as {voice.noun(node.times)}"
    if limit.subject == "actor":
        exact = f"each player may {actions} only {often}"
    else:
        exact = f"the same {words.common(limit.subject)} may be chosen for {actions} only {often}"
    return _under_its_label(node, exact, voice)


def duty(node: syntax.Duty, voice: Voice) -> Item:
    owed = next(one for one in voice.book.model.usage.duties if one.clause.node is node)
    action = voice.book.term(owed.role.action)
    if owed.subject == "actor":
        exact = f"a player who can {action} must do so before the phase ends"
    else:
        exact = f"each {words.common(owed.subject)} that can be chosen for {action} must be, before the phase ends"
    return _under_its_label(node, exact, voice)


def _under_its_label(node: syntax.Quota | syntax.Duty, exact: str, voice: Voice) -> Item:
    if when := condition(node.condition, voice):
        exact += f". This applies {when}"
    ruling = is_ruling(node.label)
    if node.label is None or is_retort(node.label):
        return Item(exact, ruling=ruling, is_worded=True)
    return Item(worded(node.label, voice.book), detail=exact, ruling=ruling, is_worded=True, detail_tells=True)


def records(voice: Voice, reach: Reach) -> str:
    """The variables that stay between bounds, or last only for a while."""
    model, found = voice.book.model, []
    stores: list[Variable | Attribute] = [*model.variables]
    stores += (attribute for family in model.families for attribute in family.declared_attributes)
    for stored in stores:
        if isinstance(stored.node, syntax.Variable) and reach.has_use_for(stored):
            facts = [_bounds(stored.node, voice) if stored.bounds else "", _lifetime(stored.node, voice)]
            if any(facts):
                if stored.label.text.casefold() != words.common(stored.name):
                    facts.insert(0, voice.book.filled(stored.label.text))
                text = " ".join(words.sentence(fact) for fact in facts if fact)
                found.append(page.rule(Item(text, title=_title(stored), ruling=stored.label.ruling)))
    return "".join(found)


def _title(stored: Symbol) -> str:
    name = words.common(stored.name)
    return f"{name} (of each {family_noun(stored.family)})" if isinstance(stored, Attribute) else name


def _bounds(node: syntax.Variable, voice: Voice) -> str:
    # In `= 4 in 0..20`, the bounds are parsed as part of the starting value.
    bounds = node.bounds or (node.initial.right if isinstance(node.initial, syntax.Compare) else None)
    if isinstance(bounds, syntax.OpenRange):
        return f"it never goes {'below' if bounds.direction == 'more' else 'above'} {voice.noun(bounds.bound)}"
    assert isinstance(bounds, syntax.Range)
    return f"it never goes below {voice.noun(bounds.low)} or above {voice.noun(bounds.high)}"


def _lifetime(node: syntax.Variable, voice: Voice) -> str:
    if node.until is None:
        return ""
    is_cleared = node.initial is None and node.bounds is None
    change = "it is cleared" if is_cleared else "it goes back to its starting value"
    if voice.symbol(node.until) is None and node.until.text == "phase":
        return f"{change} at the end of the phase in which it was changed"
    return f"{change} at the end of each {voice.period(node.until)}"
