"""A clock that runs off the track that is drawn for it."""

from collections.abc import Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.forecast import domain
from scnc.compiler.analysis.outlook import Outlook
from scnc.compiler.model import Action
from scnc.dsl.diagnostics import Diagnostic, warning


def overruns(seen: Outlook) -> Iterator[Diagnostic]:
    """Only a number that `play` itself counts is known well enough: one that players change has just a ceiling."""
    if seen.review is None or not seen.survey.model.box.tracks:
        return
    with seen.questioning():
        judge = seen.review.at_any_time(seen.free.budget)
        decisions = [moment for task, moment in judge.moments.items() if isinstance(task, Action)]
        for track in seen.survey.model.box.tracks.values():
            number = track.position.base.amount if track.position.base else None
            if not isinstance(number, ir.Var) or not seen.survey.owns(track.position.span):
                continue
            shown = domain.join_all(moment.get(number.variable, domain.TOP) for moment in decisions)
            if not isinstance(shown, frozenset) or not shown:
                continue
            low, high = (domain.bounds(judge.evaluate(ir.Call(end, ()), {})) for end in (track.low, track.high))
            most = domain.bounds(shown).high
            if most <= high.high:
                continue
            facts = f"It gets to {most:.0f}, and its track ends at {high.high:.0f}"
            help = "Check what is added to it, and how many turns there are. Or make the track longer."
            if domain.clipped(shown, low.low, high.high):
                message = f"Is {track.name} meant to run off its track? {facts}"
                yield Diagnostic("note", "off-track", message, track.position.span, help)
            else:
                yield warning("off-track", f"{track.name} is never on its track. {facts}", track.position.span, help)
