"""Steers all players and the dice, to find a short game that reaches each ending and each trigger."""

from scnc.playtest.exploration.explorer import Exploration, explore
from scnc.playtest.exploration.findings import goals_of

__all__ = ["Exploration", "explore", "goals_of"]
