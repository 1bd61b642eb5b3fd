"""Two actions that undo each other and leave a gain, so that a player can take them in turn without end."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

from scnc.compiler import ir
from scnc.compiler.analysis.logic.changes import after, direction, gain, reading
from scnc.compiler.analysis.logic.rules import Rules
from scnc.compiler.analysis.logic.solver import can_hold, implies
from scnc.compiler.analysis.logic.steps import Cell, Rule, Write, key_of, store_of
from scnc.compiler.analysis.logic.terms import conjunction
from scnc.compiler.analysis.slips import words
from scnc.compiler.analysis.slips.inquiry import Inquiry
from scnc.compiler.analysis.slips.paths import consequences
from scnc.compiler.model import Action, Variable
from scnc.dsl.diagnostics import Diagnostic, Related, warning

_HELP = "Give one of them a limit, such as `only once per phase`, or let the other take back as much."


def swings(inquiry: Inquiry) -> Iterator[Diagnostic]:
    rules, model = inquiry.rules, inquiry.model
    limited = {role.action for quota in model.usage.quotas for role in quota.roles}
    plain = [
        (action, rule)
        for action, rule in inquiry.actions
        if action not in limited and inquiry.survey.owns(action.span) and _only_writes(rules, rule)
    ]
    offers = [offer for offer in model.offers if not offer.once and not offer.sealed]
    for (first, one), (second, other) in itertools.permutations(plain, 2):
        rules.budget.spend(1)
        if not any(first in offer.actions and second in offer.actions for offer in offers):
            continue
        if _is_farmed(rules, first, one, other):
            message = f"{second.name} undoes {first.name}, so a player can take them in turn and gain each time"
            yield warning("farmed-points", message, first.span, _HELP, [Related("this undoes it", second.span)])
            return


def _writes(rule: Rule) -> list[Write]:
    return [step.write for step in rule.steps if step.write]


def _only_writes(rules: Rules, rule: Rule) -> bool:
    """Whether all that it ever does is to change the same variables in the same way."""
    is_sure = all(step.write and not step.loops and step.conditions == rule.conditions for step in rule.changes)
    return is_sure and not any(other.changes for other in consequences(rules, rule))


def _is_farmed(rules: Rules, action: Action, first: Rule, second: Rule) -> bool:
    writes = [*_writes(first), *_writes(second)]
    if (gains := _net_gains(writes)) is None or any(amount < 0 for amount in gains.values()):
        return False
    prizes = [cell for cell, amount in gains.items() if amount and _is_a_prize(rules, action, cell)]
    if not any(write.cell in prizes and direction(write) > 0 for write in _writes(first)):
        return False
    lists = [listed for rule in (first, second) for listed in rule.domains.values()]
    lists = [one.source if isinstance(one, ir.Collect) and ir.is_selection(one) else one for one in lists]
    if not reading(rules, *lists).stores.isdisjoint(write.store for write in writes):
        return False
    round_of_both = [*first.conditions, *(_before(rules, _writes(first), term) for term in second.conditions)]
    next_round = conjunction(_before(rules, writes, term) for term in round_of_both)
    is_free_alone = implies(first.conditions, _before(rules, _writes(first), conjunction(first.conditions)))
    return can_hold(round_of_both) and implies(round_of_both, next_round) and not is_free_alone


def _net_gains(writes: Sequence[Write]) -> Counter[Cell] | None:
    """What they add to each number. None unless each write adds a figure or sets a constant."""
    gains: Counter[Cell] = Counter()
    for write in writes:
        if isinstance(amount := gain(write), ir.Number):
            gains[write.cell] += amount.value
        elif not ir.is_constant(write.value):
            return None
    return gains


def _is_a_prize(rules: Rules, action: Action, cell: Cell) -> bool:
    purse = store_of(cell)
    if not isinstance(purse, Variable) or key_of(cell) not in (ir.NONE, ir.Local(action.actor)):
        return False
    return purse is rules.model.built_in.points or bool(words.MONEY.search(words.words_of(purse)))


def _before(rules: Rules, writes: Sequence[Write], term: ir.Expr) -> ir.Expr:
    """What must hold before some writes for a term to hold after them."""
    for write in reversed(writes):
        term = after(rules, write, term)
    return term
