"""Writes what is painted on a map into the scenario's own text, which stays the only truth.

It has no rule of its own. It reads the map from the checker's model, edits the lines that the map came from, and
refuses a stroke if the compiler then finds a new error.
"""

from scnc.frontends.authoring.painting.canvas import Refusal
from scnc.frontends.authoring.painting.painter import Painted, paint

__all__ = ["Painted", "Refusal", "paint"]
