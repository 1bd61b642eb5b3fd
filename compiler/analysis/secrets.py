"""Warns of the ways in which a secret gets out that play cannot prevent."""

from collections.abc import Iterator

import attrs

from scnc.compiler import ir
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.lower.flow import FlowLowering
from scnc.compiler.lower.program import without_tests
from scnc.compiler.model import Action, Offer
from scnc.compiler.secrecy.branches import ambiguous_questions, unseen_consequences
from scnc.compiler.secrecy.census import follow_secrets, unseen_changes
from scnc.compiler.secrecy.failures import telling_failures
from scnc.compiler.secrecy.leaks import Leak
from scnc.compiler.secrecy.legality import private_legality, secret_precondition
from scnc.compiler.secrecy.reading import candidates, legal_clauses
from scnc.compiler.secrecy.steps import Step
from scnc.compiler.secrecy.taint import Taint
from scnc.dsl.diagnostics import Diagnostic, Related, warning
from scnc.runtime.stored.instructions import Secret


def given_away(survey: Survey) -> list[Diagnostic]:
    model = without_tests(survey.model)
    flow = FlowLowering(model)
    taint = follow_secrets(model, flow.procedures, flow.effects)
    found = [*_failures(taint), *_counts(taint), *_branches(taint), *_consequences(taint), *_skips(taint)]
    return [own for problem in found for own in _at_an_own_line(survey, problem)]


def _at_an_own_line(survey: Survey, problem: Diagnostic) -> list[Diagnostic]:
    """What shows in a rule set is reported at the scenario's own secret, and otherwise is the rule set's affair."""
    if survey.owns(problem.span):
        return [problem]
    shown = (Related("it shows here, in the rule set", problem.span),)
    own = [related.span for related in problem.related if survey.owns(related.span)]
    return [attrs.evolve(problem, span=span, related=shown) for span in own[:1]]


def _failures(taint: Taint) -> Iterator[Diagnostic]:
    help = (
        "A rule that fails leaves the game as it was, so a player could try it for nothing."
        " Test first with `if`, and say what happens in the other case."
    )
    for failure in telling_failures(taint):
        related = [Related("the secret", leak.secret.span) for leak in failure.leaks[:1]]
        yield warning("secret-failure", "Whether this fails can give a secret away", failure.span, help, related)


def _counts(taint: Taint) -> Iterator[Diagnostic]:
    for step, family, fate in unseen_changes(taint):
        if isinstance(step.statement, ir.Put):
            help = "A held piece is in play only while its holder is. Keep every holder on the board, or in a box."
        else:
            help = (
                "Which pieces exist is never a secret: they can be counted, and later ones are numbered after them."
                " Make them all in the set-up, and only move them in secret."
            )
        yield warning("secret-count", f"It cannot be kept secret that this {family.name} {fate}", step.line, help)


def _branches(taint: Taint) -> Iterator[Diagnostic]:
    help = (
        "A bot's sample of the game shows which of them it is."
        " Ask the question once, whatever the secret, and test the secret in its effects."
    )
    for alike in ambiguous_questions(taint):
        first, *others = sorted(alike, key=lambda step: not taint.runs_in_secret(step))
        related = [Related("it looks like this one", other.line) for other in others[:1]]
        related += [Related("this decides", guard.line) for guard in _secret_guards(taint, first)[:1]]
        message = "A secret decides how play comes to this question, and the question does not show it"
        yield warning("secret-branch", message, first.line, help, related)


def _secret_guards(taint: Taint, step: Step) -> list[Step]:
    calls = [call for call in taint.steps if call.callee is step.procedure]
    return [guard for one in (step, *calls) for guard in one.guards if guard in taint.branching]


def _consequences(taint: Taint) -> Iterator[Diagnostic]:
    message = "A secret decides whether this is still to take effect while a question is put"
    help = "A bot's sample of the game shows that it is. Put the question first."
    for step, branch in unseen_consequences(taint):
        yield warning("secret-branch", message, step.line, help, [Related("this decides", branch.line)])


def _skips(taint: Taint) -> Iterator[Diagnostic]:
    message = "A player who has nothing to do here is passed over, which shows the others a secret"
    for offer in taint.model.offers:
        if leaks := _passing_over(taint, offer):
            verb = "allow" if offer.actions[0].done else "offer"
            help = f"Write `always {verb}`, which asks them even then."
            if not offer.optional:
                help = "Give them an action that is possible even then."
            yield warning("secret-skip", message, offer.span, help, [Related("the secret", leaks[0].secret.span)])


def _passing_over(taint: Taint, offer: Offer) -> list[Leak]:
    """The secrets by which a player is seen to be passed over. A question's `otherwise` tells them on purpose."""
    is_behind_a_screen = offer.sealed and offer.secret
    if is_behind_a_screen or any(map(_is_always_possible, offer.actions)):
        return []
    if offer.optional:
        offer = attrs.evolve(offer, actions=[one for one in offer.actions if not _has_a_stand_in(one, offer)])
        # Nobody has any sealed orders yet when it is settled who is passed over.
        return [leak for leak in private_legality(taint.reader, offer) if leak.sort is not Secret.ORDERS]
    if len(offer.actions) == 1 and offer.actions[0].done:  # Of several, one may always be left.
        leak = secret_precondition(taint.reader, offer.actions[0])
        return [leak] if leak else []
    return []


def _has_a_stand_in(action: Action, offer: Offer) -> bool:
    """Whether another action is possible whenever this is, as to discard a card is when one could be played."""
    if not action.parameters:
        return False
    domain = candidates(action.parameters[0])
    wider = [domain] if legal_clauses(action) else []
    if isinstance(domain, ir.Collect) and ir.is_selection(domain):
        wider.append(domain.source)
    others = (other for other in offer.actions if len(other.parameters) == 1 and not legal_clauses(other))
    return any(candidates(other.parameters[0]) in wider for other in others)


def _is_always_possible(action: Action) -> bool:
    domains = (parameter.domain for parameter in action.parameters)
    return not legal_clauses(action) and all(isinstance(one, ir.ListOf | ir.AllSpaces) for one in domains)
