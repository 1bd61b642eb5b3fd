"""What a game needs in its box."""

from scnc.compiler import ir
from scnc.compiler.analysis.headcount import Alteration, Headcount, Lot, headcount
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Model

__all__ = ["Alteration", "Headcount", "Lot", "has_shuffles", "headcount"]


def has_shuffles(model: Model) -> bool:
    """Whether anything but the dice follows a game's seed."""
    return any(isinstance(part, ir.Shuffle) for part in Survey(model).instructions)
