"""How `greedy` plays from the rules alone. Scores are in points, of which a whole unit of average strength has 100.

`gauges` reads the values that the compiler derived. `ledger` prices units and the lead, and `ground` where a unit
stands, given the `atlas` of the board, the `lore` of its kind, the `front` and the `escort` of key units.
`forecasts` plays an action out over the dice, and `weighing` picks the actions worth that. `judge` plans a phase.
"""

from scnc.playtest.bots.judgement.gauges import gauges_of
from scnc.playtest.bots.judgement.judge import Judge
from scnc.playtest.bots.judgement.ledger import Ledger

__all__ = ["Judge", "Ledger", "gauges_of"]
