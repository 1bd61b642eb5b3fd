"""One rule as one line: its label, and the little that can always be added to it."""

import re

from scnc.compiler.tools import types
from scnc.compiler.tools.model import Clause, Routine, Value, Variable
from scnc.dsl import syntax
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import words
from scnc.frontends.printing.rulebook.labels import as_prohibition, is_retort, is_ruling, label_of, spoken, worded
from scnc.frontends.printing.rulebook.page import Item
from scnc.frontends.printing.rulebook.phrases import NeedsWords, Phrases
from scnc.frontends.printing.rulebook.voice import Book

_REFUSALS = (syntax.Forbid, syntax.Require, syntax.Parameter, syntax.Spend)
_RESULT = re.compile(r"\b(wins?\b|winner|won\b|victor|loses the game)", re.IGNORECASE)


def line(rule: syntax.Node, book: Book) -> Item:
    label = label_of(rule)
    text = as_prohibition(label, book) if isinstance(rule, _REFUSALS) else spoken(label, book)
    match rule:
        case syntax.Modify() if effect := _effect(rule, text, book):
            text = f"{text.rstrip('.')}: {effect}"
        case syntax.Value() | syntax.ReplaceValue() if label and (figure := _figure(rule.base, book)):
            text += f": {figure}" * (not _states(text, figure) and figure not in ("0", "yes", "no"))
        case syntax.Part() if label and (figure := _figure(rule.value, book)).isdigit():
            text += f": {figure}" * (not _states(text, figure))
        case syntax.Limit() | syntax.Only() if not label or is_retort(label):
            text = _quota(rule.quota, book) or as_prohibition(label, book)
        case syntax.Trigger() if label and (moment := happening(rule, book)):
            text = f"{moment}: {text}"
        case syntax.WaiveByLabel() | syntax.Waive():
            text = _waiver(rule, book)
    mentioned = [symbol for symbol in book.mentions(rule) if isinstance(symbol, Variable) and symbol.role == "option"]
    if text and (switches := _switches(rule, book)):
        text = f"{words.sentence(text)} Only if {words.listed(switches)}"
    return Item(text, ruling=is_ruling(label), see=[option.node for option in mentioned])


def _states(text: str, figure: str) -> bool:
    """`figure` may go on to name the option that it comes from."""
    figure = figure.partition(" (")[0]
    return words.states(text, int(figure)) if figure.isdecimal() else figure in text.replace("-", "−")


def _figure(node: syntax.Node, book: Book) -> str:
    try:
        return Phrases(book).noun(node) if book.type(node) != types.FLAG else ""
    except NeedsWords:
        return ""


def _effect(rule: syntax.Modify, text: str, book: Book) -> str:
    """What a modifier does to a number, if that is a plain figure."""
    target, amount, effect = book.symbol(rule.target.name), rule.change.amount, rule.change.effect
    if not isinstance(target, Value) or target.type != types.NUMBER:
        return ""
    if effect == "times" and re.fullmatch(r"[\d/ ]+", amount.span.text):
        return f"× {amount.span.text.replace(' ', '')}" + ", rounded down" * ("/" in amount.span.text)
    figure = _figure(amount, book)
    if not figure or effect == "times":
        return figure and f"× {figure}"
    if effect == "by":
        signed = figure if figure[0] in "+−" else f"+{figure}"
        return "" if _states(text, signed) else signed
    is_written = not isinstance(amount, syntax.Name) and figure not in ("0", "1")
    return f"{effect.replace('to', 'it is')} {figure}" if is_written and not _states(text, figure) else ""


def _switches(rule: syntax.Node, book: Book) -> list[str]:
    """The yes-or-no options without which a rule never applies."""
    phrases, found = Phrases(book), []
    for condition in (part for part in syntax.children(rule) if isinstance(part, syntax.Condition)):
        for test, joint, holds in ((condition.when, syntax.And, True), (condition.unless, syntax.Or, False)):
            terms = test.terms if isinstance(test, syntax.And | syntax.Or) and isinstance(test, joint) else [test]
            found += [phrases.switch(term, holds) for term in terms if term]
    return [switch for switch in found if switch]


def is_unconditional(condition: syntax.Condition, book: Book) -> bool:
    holds = book.settings.holds
    return (not condition.when or holds(condition.when) is True) and (
        not condition.unless or holds(condition.unless) is False
    )


def _quota(node: syntax.Quota, book: Book) -> str:
    limit = next(one for one in book.model.usage.quotas if one.clause.node is node)
    times = node.times if isinstance(node.times, str) else _figure(node.times, book)
    if not times or not is_unconditional(node.condition, book):
        return ""
    period = book.symbol(node.period)
    often = f"{times}{' times' * (not isinstance(node.times, str))} per "
    often += f"{spaced(period.name)} {period.role}" if isinstance(period, Routine) else node.period.text
    who = "player" if limit.subject == "actor" else words.common(limit.subject)
    shared = words.listed(words.common(role.action.name) for role in limit.roles)
    return f"at most {often} for each {who}" + f", counting {shared} together" * (len(limit.roles) > 1)


def waived_by(waiver: syntax.Waive | syntax.WaiveByLabel, book: Book) -> syntax.Node | None:
    if isinstance(waiver, syntax.Waive):
        clause = book.symbol(waiver.target.name)
        return clause.node if clause else None
    return next((rule for rule, its in book.model.waived.items() if any(one.node is waiver for one in its)), None)


def waivers_of(rule: syntax.Node, book: Book) -> list[syntax.Node]:
    rule = rule.quota if isinstance(rule, syntax.Limit | syntax.Only) else rule
    name = getattr(rule, "name", None)
    clause = book.symbol(name) if name else None
    named = [waiver.node for waiver in clause.waivers if waiver.node] if isinstance(clause, Clause) else []
    return [one for one in (*named, *(one.node for one in book.model.waived.get(rule, ()))) if one not in book.lifted]


def _waiver(waiver: syntax.Waive | syntax.WaiveByLabel, book: Book) -> str:
    rule = waived_by(waiver, book)
    quoted = spoken(label_of(rule), book) if rule else ""
    named = f"the rule “{quoted}”" if quoted else "another rule"
    reason = words.sentence(worded(waiver.label, book))
    if is_unconditional(waiver.condition, book):
        return f"{reason} {words.capital(named)} does not apply in this game".strip()
    return f"{reason} This is an exception to {named}" if reason else f"there is an exception to {named}"


def happening(rule: syntax.Trigger | syntax.Ending, book: Book) -> str:
    """When a rule applies, if it waits for a phase."""
    if rule.happening is None:
        return ""
    awaited = book.symbol(rule.happening.subject[-1])
    if isinstance(awaited, Routine) and awaited.role == "phase":
        return f"as the {spaced(awaited.name)} phase {rule.happening.verb}"
    return ""


def names_the_result(text: str) -> bool:
    return bool(_RESULT.search(text))


def outcome(ending: syntax.Node, book: Book, said: str = "") -> str:
    """Who wins, if this is an ending and that is always the same. `said` are the words that this will follow."""
    if not isinstance(ending, syntax.Ending):
        return ""
    result = ending.outcome
    if isinstance(result, syntax.SharedOutcome):
        most = "the player with the most points wins"
        return {"draw": "the game is a draw", "most points wins": most}.get(result.result, result.result)
    try:
        phrases = Phrases(book)
        points = f"Points scored: {phrases.noun(result.points)}" if result.points else ""
        role = book.symbol(result.players)
        if isinstance(role, Variable) and role.role == "option" and names_the_result(said):
            return points  # The designer's name for the role is better than its usual player's.
        fate = f"{'victory' if result.fate == 'wins' else 'defeat'} for {phrases.noun(result.players)}"
        return f"{fate}. {points}" if points else fate
    except NeedsWords:
        return ""
