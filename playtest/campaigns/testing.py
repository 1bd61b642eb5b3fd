"""Runs a campaign's `test` blocks, whose steps enter results and purchases."""

from scnc.compiler.tools.campaigns import Campaign
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.playtest.campaigns.progress import Progress
from scnc.playtest.campaigns.refusals import CampaignError, named
from scnc.runtime.records import spoken, words_of

_STEPS = "Write `do referee: record CHAPTER ENDING WINNER PLAYER POINTS ...` or `do PLAYER: buy ADVANTAGE`."
_FACTS = "Write `CHAPTER is open`, or compare `points[P]`, `unspent[P]`, `CHAPTER.option` or a carried value."


def run_campaign_test(campaign: Campaign, test: syntax.Test) -> None:
    """Raises Mistake at the first step that fails."""
    progress = Progress(campaign)
    if not test.steps:
        raise Mistake("test-failed", "This test checks nothing", test.title.span, _STEPS)
    for step in test.steps:
        try:
            if isinstance(step, syntax.Expect):
                _expect(progress, step.condition)
            elif isinstance(step, syntax.Do | syntax.Refuse):
                progress = _done(progress, step)
            else:
                raise Mistake(
                    "test-failed", "A campaign's test has only `do`, `refuse` and `expect`", step.span, _STEPS
                )
        except CampaignError as refusal:
            if not isinstance(step, syntax.Refuse) or step.because.text.casefold() not in str(refusal).casefold():
                raise Mistake("test-failed", f"This was refused: {refusal}", step.span) from None
        else:
            if isinstance(step, syntax.Refuse):
                raise Mistake("test-failed", "This should have been refused, but it is allowed", step.span)


def _done(progress: Progress, step: syntax.Do | syntax.Refuse) -> Progress:
    match step.player.text, words_of(step.action):
        case player, ["buy", advantage]:
            return progress.buying(player, advantage)
        case "referee", ["record", chapter, ending, winner, *rest] if len(rest) % 2 == 0:
            pairs = dict(zip(rest[::2], rest[1::2], strict=True))
            scores = {name: pairs.pop(name) for name in progress.campaign.players if name in pairs}
            if all(score.removeprefix("-").isdecimal() and len(score) < 16 for score in scores.values()):
                points = {player: int(score) for player, score in scores.items()}
                return progress.after_table(chapter, ending, [winner], points, pairs)
    raise Mistake("test-failed", "This is not something that happens in a campaign", step.span, _STEPS)


def _expect(progress: Progress, node: syntax.Expr) -> None:
    found: object
    match node:
        case syntax.And():
            for term in node.terms:
                _expect(progress, term)
            return
        case syntax.Is(negated=None, second=None, complement=None):
            subject, wanted = node.subject, node.first.text
            found = progress.state(named(subject.span.text, "chapter", progress.campaign.chapters))
        case syntax.Compare(operator="=="):
            subject, wanted, found = node.left, node.right.span.text, _fact(progress, node.left)
        case _:
            raise Mistake("test-failed", "A campaign's test cannot expect this", node.span, _FACTS)
    if words_of(spoken(found)) != ([word for word in words_of(wanted) if word not in "[]"] or ["none"]):
        raise Mistake("test-failed", "This does not hold", node.span, f"{subject.span.text} is {spoken(found)}.")


def _fact(progress: Progress, node: syntax.Expr) -> object:
    campaign = progress.campaign
    if isinstance(node, syntax.Index) and node.subject.span.text in ("points", "unspent") and len(node.keys) == 1:
        scores = progress.earned if node.subject.span.text == "points" else progress.unspent
        return scores[named(node.keys[0].span.text, "player", scores)]
    if isinstance(node, syntax.Attribute):
        options = progress.options_with_defaults(named(node.subject.span.text, "chapter", campaign.chapters))
        return options[named(node.name.text, "option", options)]
    return progress.carried[named(node.span.text, "carried value", campaign.carried)]
