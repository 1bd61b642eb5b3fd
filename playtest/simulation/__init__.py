"""Many games between bots, and what they say about a scenario."""

from scnc.playtest.simulation.games import Match, play
from scnc.playtest.simulation.study import Run, simulate
from scnc.playtest.simulation.workers import Workers, WorkersLost, cluster, local

__all__ = ["Match", "Run", "Workers", "WorkersLost", "cluster", "local", "play", "simulate"]
