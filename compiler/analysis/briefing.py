"""Words that give one figure where the rules have another. A number in prose can mean anything, so these only ask."""

import math
import re
from collections.abc import Iterator

from scnc.compiler import ir, types
from scnc.compiler.analysis.forecast.domain import bounds
from scnc.compiler.analysis.inspection import stores_read, through_values
from scnc.compiler.analysis.outlook import Outlook
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Variable
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Related
from scnc.dsl.reading import whole_number

# "One" is left out, since it is seldom a figure.
_WORDS = "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_NUMBERS = {word: number for number, word in enumerate(_WORDS.split(), 2)} | {"twenty": 20}
_FIGURE = rf"(?<![\w{{:.,/-])([1-9][0-9]{{0,3}}|(?a:{'|'.join(_NUMBERS)}))(?![\w}}:/-]|[.,][0-9])"
_LASTS = r"\b(?:game|battle|scenario|play) (?:lasts|is|runs|ends after)(?: for| at most| up to)*"
_LENGTH = rf"{_LASTS} {_FIGURE} (?:game )?(\w+)s\b"
_HELP = "Mend one. To keep them alike, name the number with `value`, and put that name in braces in the words."


def _number(figure: str) -> int:
    return _NUMBERS.get(figure.lower()) or int(figure)


def thresholds(survey: Survey) -> Iterator[Diagnostic]:
    """An ending or a trigger with just one figure in its label, and just one number, which it or its values test."""
    values = {one.name.text: one for one in survey.declarations if isinstance(one, syntax.Value)}
    for node in survey.declarations:
        if not isinstance(node, syntax.Ending | syntax.Trigger) or node.label is None:
            continue
        stated = re.findall(_FIGURE, node.label.words.text, re.IGNORECASE)
        if len(stated) != 1:
            continue
        names = {one.text for one in syntax.walk(node) if isinstance(one, syntax.Name)}
        parts = [one for root in (node, *(values[name] for name in names & values.keys())) for one in syntax.walk(root)]
        numbers = [one for one in parts if isinstance(one, syntax.Number) and one not in survey.model.hex_numbers]
        tests = [one for one in parts if isinstance(one, syntax.Compare) and one.right in numbers]
        if len(numbers) != 1 or not tests or (written := whole_number(numbers[0])) < 2:
            continue
        # "More than 4" may be worded as 5, and "at least 5" as more than 4.
        beside = {">": 1, "<=": 1, "<": -1, ">=": -1}.get(tests[0].operator, 0)
        is_loose = tests[0].operator in ("<", ">") or re.search(
            r"\b(than|after|over|under|before)\b", node.label.words.text
        )
        if _number(stated[0]) not in (written, written + beside if is_loose else written):
            message = f"These words say {stated[0]}, and the rule tests for {written}. Which is meant?"
            related = (Related("the rule", numbers[0].span),)
            yield Diagnostic("note", "label-drift", message, node.label.words.span, _HELP, related)


def lengths(seen: Outlook) -> Iterator[Diagnostic]:
    """A note that says how many turns or rounds the game lasts, against the variable of that name."""
    finish = seen.review.last_moment if seen.review else None
    for note in seen.survey.declarations:
        if finish and isinstance(note, syntax.Note):
            for figure, noun in re.findall(_LENGTH, note.label.words.text, re.IGNORECASE):
                for clock in (one for one in finish if one.name == noun.lower() and one.type == types.NUMBER):
                    last = bounds(finish[clock]).high
                    if math.isfinite(last) and not _may_be_meant(seen.survey, clock, _number(figure), last):
                        message = (
                            f"These words say {figure} {noun}s, and {clock.name} runs to {last:.0f}. Which is meant?"
                        )
                        yield Diagnostic("note", "label-drift", message, note.label.words.span, _HELP)


def _may_be_meant(survey: Survey, clock: Variable, stated: int, last: float) -> bool:
    """An option may shorten the game, and a count may run one past the last turn that is played."""
    model = survey.model
    states = [ending.cases for ending in model.endings if ending.cases is not None]
    runs_over = clock in stores_read(through_values(states)) or clock.initial == ir.Number(1)
    defaults = [one.initial for one in model.variables if one.role == "option"]
    return stated == last or (runs_over and stated == last - 1) or (stated < last and ir.Number(stated) in defaults)
