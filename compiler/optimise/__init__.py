"""Gives each function a second, faster body for play. Explanations keep to the first, line by line.

Small functions are inlined, constants are folded and loops fused. A slow result is cached: with the map if it depends
on little else, and otherwise with the position.
"""

from scnc.compiler.optimise.optimiser import optimise

__all__ = ["optimise"]
