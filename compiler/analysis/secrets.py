"""Warns of the ways in which a secret gets out that play cannot prevent."""

from collections.abc import Iterator

import attrs

from scnc.compiler import ir
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.lower.program import taint_of
from scnc.compiler.model import Action, Offer
from scnc.compiler.secrecy.failures import telling_failures
from scnc.compiler.secrecy.legality import private_legality
from scnc.compiler.secrecy.reading import legal_clauses
from scnc.compiler.secrecy.steps import Step
from scnc.compiler.secrecy.taint import Taint
from scnc.dsl.diagnostics import Diagnostic, Related, warning


def given_away(survey: Survey) -> list[Diagnostic]:
    taint = taint_of(survey.model)
    if taint is None:
        return []
    found = [*_failures(taint), *_counts(taint), *_branches(taint), *_skips(taint)]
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
    help = (
        "Which pieces exist is never a secret: they can be counted, and later ones are numbered after them."
        " Make them all in the set-up, and only move them in secret."
    )
    for step, family in taint.unseen_changes():
        fate = "made" if isinstance(step.statement, ir.Create) else "removed"
        yield warning("secret-count", f"It cannot be kept secret that this {family.name} is {fate}", step.line, help)


def _branches(taint: Taint) -> Iterator[Diagnostic]:
    help = (
        "A bot's sample of the game shows which of them it is."
        " Ask the question once, whatever the secret, and test the secret in its effects."
    )
    for alike in taint.ambiguous_questions():
        first, *others = sorted(alike, key=lambda step: not taint.runs_in_secret(step))
        related = [Related("it looks like this one", other.line) for other in others[:1]]
        related += [Related("this decides", guard.line) for guard in _secret_guards(taint, first)[:1]]
        message = "A secret decides how play comes to this question, and the question does not show it"
        yield warning("secret-branch", message, first.line, help, related)


def _secret_guards(taint: Taint, step: Step) -> list[Step]:
    calls = [call for call in taint.steps if call.callee is step.procedure]
    return [guard for one in (step, *calls) for guard in one.guards if taint.branches_on_a_secret(guard)]


def _skips(taint: Taint) -> Iterator[Diagnostic]:
    for offer in taint.model.offers:
        if offer.optional and _may_be_passed_over(offer) and (leaks := private_legality(taint.reader, offer)):
            verb = "allow" if offer.actions[0].done else "offer"
            message = "A player who has nothing to do here is passed over, which shows the others a secret"
            help = f"Write `always {verb}`, which asks them even then."
            yield warning("secret-skip", message, offer.span, help, [Related("the secret", leaks[0].secret.span)])


def _may_be_passed_over(offer: Offer) -> bool:
    is_behind_a_screen = offer.sealed and offer.secret
    return not is_behind_a_screen and not any(map(_is_always_possible, offer.actions))


def _is_always_possible(action: Action) -> bool:
    domains = (parameter.domain for parameter in action.parameters)
    return not legal_clauses(action) and all(isinstance(one, ir.ListOf | ir.AllSpaces) for one in domains)
