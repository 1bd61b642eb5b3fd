"""Puts the statements that wait for a player into words."""

import attrs

from scnc.compiler.tools.model import Action
from scnc.dsl import syntax
from scnc.frontends.printing.rulebook import words
from scnc.frontends.printing.rulebook.groups import group, restricted
from scnc.frontends.printing.rulebook.labels import is_ruling, requirements, spoken, worded
from scnc.frontends.printing.rulebook.page import Item
from scnc.frontends.printing.rulebook.steps import one_of, say_step, steps, under
from scnc.frontends.printing.rulebook.voice import Voice

_ALWAYS = " (wait for them even if they have no choice, so as to give nothing away)"


def _unless_waived(node: syntax.Parameter | syntax.Destination, voice: Voice) -> syntax.Parameter | syntax.Destination:
    if isinstance(node, syntax.Parameter) and node in voice.book.lifted:
        return syntax.Parameter(node.span, node.name, node.type, node.domain, where=None, label=None)
    return node


def choices(parameters: syntax.Parameters, voice: Voice) -> list[Item]:
    """What a player names in taking an action or answering a question."""
    found = []
    for parameter in (_unless_waived(one, voice) for one in parameters):
        name = voice.local(parameter.name.text)
        if isinstance(parameter, syntax.Destination):
            somewhere = words.a(name.removeprefix("the ")) if name in ("the space", "the hex") else f"{name}: a space"
            found.append(Item(f"choose {somewhere} that {voice.noun(parameter.movement)} can reach", is_step=True))
            continue
        several = isinstance(parameter.type, syntax.ContainerType) and parameter.type.container == "set of"
        if parameter.domain is None:
            what = "any " + words.common(parameter.type.span.text.removeprefix("set of") if parameter.type else "one")
        elif several:
            what = voice.noun(parameter.domain)
        elif parameter.where and not isinstance(parameter.domain, syntax.ListOf):
            what = restricted(group(parameter.domain, voice), parameter.where, voice, name).any
        else:
            what = one_of(parameter.domain, voice)
        if parameter.where and (several or parameter.domain is None or isinstance(parameter.domain, syntax.ListOf)):
            what += f", provided that {voice.claim(parameter.where)}"
        ruling = is_ruling(parameter.label)
        if several:
            what = f"any number of {what}"
        head = name.removeprefix("the ")
        # "Choose the unit: a unit next to it" says the name twice.
        says_name = what.startswith((f"{words.a(head)} ", f"one of the {words.plural(head)}"))
        text = f"choose {what}" if says_name else f"choose {name}: {what}"
        detail = worded(parameter.label, voice.book) if ruling else ""
        found.append(Item(text, detail=detail, ruling=ruling, is_step=True, detail_tells=True))
    return found


@say_step.register
def _ask(node: syntax.Ask, voice: Voice) -> list[Item]:
    is_optional = node.verb == "offer"
    if node.label:
        how = "is asked, and may pass" if is_optional else "must answer"
    else:
        how = f"{'may' if is_optional else 'must'} {words.common(node.name.text)}"
    lead = f"{voice.noun(node.player)} {how}"
    if node.secret:
        lead += " in secret"
    if node.always:
        lead += _ALWAYS
    offer = voice.book.offers.get(node.span)
    inner = voice.taking([(part.name, part.type) for part in offer.actions[0].parameters]) if offer else voice
    inside = choices(node.parameters, inner) + requirements(node.body, inner) + steps(node.body, inner)
    text = lead + (f": “{spoken(node.label, voice.book)}”" if node.label else "")
    failing = "if that is impossible or declined" if is_optional else "if that is impossible"
    asked = Item(
        text, [attrs.evolve(item, is_step=True) for item in inside], ruling=is_ruling(node.label), is_essential=True
    )
    return [asked, *under(failing, steps(node.otherwise or (), voice))]


@say_step.register
def _allow(node: syntax.Allow, voice: Voice) -> list[Item]:
    offer = voice.book.offers.get(node.span)
    actions = offer.actions if offer else [voice.symbol(name) for name in node.actions]
    named = words.listed((voice.book.term(action) for action in actions if isinstance(action, Action)), "or")
    named = f"choose {named}" if any("_" in action.name for action in actions if action) else named
    if node.one:
        how = f"must {named}, once" if node.verb == "make" else f"may {named} once, or pass"
    else:
        how = f"may {named}, as often as the rules allow"
    if isinstance(node.manner, syntax.Alternating):
        how = f"may {named} once, or pass, in turn until all pass in a row"
    elif isinstance(node.manner, syntax.OneOrderEach):
        how = f"may {named}, with one sealed order for each {words.common(node.manner.parameter.text)}"
    text = f"{voice.noun(node.who)} {how}"
    if node.secret:
        text += ", in secret"
    if node.always:
        text += _ALWAYS
    if sealed := bool(offer and offer.sealed):
        text += ". All write their orders unseen; then carry them out, by action as listed here and then by seat"
    return [
        Item(
            text,
            detail=spoken(node.label, voice.book),
            ruling=is_ruling(node.label),
            is_essential=True,
            is_worded=sealed,
        )
    ]
