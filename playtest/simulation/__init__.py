"""Many games between bots, and what they say about a scenario."""

from scnc.playtest.simulation.games import Match, play
from scnc.playtest.simulation.study import Study, simulate, sweep
from scnc.playtest.simulation.workers import Workers, WorkersLost, cluster, local

__all__ = ["Match", "Study", "Workers", "WorkersLost", "cluster", "local", "play", "simulate", "sweep"]
