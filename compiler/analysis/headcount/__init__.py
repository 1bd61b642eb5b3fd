"""What a game needs in its box: how many pieces of each kind, and what can become of them."""

import attrs

from scnc.compiler.analysis.forecast.budget import Budget, GaveUp
from scnc.compiler.analysis.headcount.counting import Counter, Tally
from scnc.compiler.analysis.headcount.fates import Alteration, Lot
from scnc.compiler.analysis.outlook import STEPS
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Attribute, Member, Model

__all__ = ["Alteration", "Headcount", "Lot", "headcount"]


@attrs.frozen
class Headcount:
    most: Tally  # Infinite where no limit was found.
    made_in_play: set[Member]  # The kinds of which more can come after the set-up.
    making: set[str]  # The actions that can lead to a new piece.
    masters: dict[Lot, set[Member]]  # The other players who can come to own or control it.
    marked: dict[Attribute, set[Lot]]
    alterations: dict[Alteration, int]  # Those made one at a time, and in how many places they can be.
    dice: dict[tuple[str, ...], float]  # By the faces of a die, the most that are rolled together.


def headcount(model: Model) -> Headcount | None:
    """None if the scenario is too much to forecast."""
    counter = Counter(Survey(model), Budget(2 * STEPS))
    try:
        counter.count()
    except GaveUp:
        return None
    masters = {lot: players for lot, players in counter.masters.items() if players and lot in counter.most}
    fates = masters, dict(counter.marked()), counter.alterations, counter.dice
    return Headcount(counter.most, counter.made_in_play, counter.making, *fates)
