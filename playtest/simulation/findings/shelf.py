"""What belongs to the shelf's rule sets, and so is not the designer's to mend."""

from scnc.playtest.simulation.games import Match
from scnc.runtime import RuleError, inspection


def is_on_the_shelf(file: str) -> bool:
    """`file` is named as a Program stores it."""
    return file.startswith("rules/")


def shelf_questions(match: Match) -> set[str]:
    """The names of the actions that only answer an `ask` of the shelf."""
    try:
        rules = inspection.position(match.start(1)).rules
    except RuleError:
        return set()
    answers, others = set[str](), set[str]()
    for action in rules.tables.actions:
        # An answer has no effect of its own, and only its parameters say where it was written.
        files = [rules.reason(parameter.clause).file or "" for parameter in action.parameters]
        is_answer = action.effect is None and any(map(is_on_the_shelf, files))
        (answers if is_answer else others).add(action.name)
    return answers - others
