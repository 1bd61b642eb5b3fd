"""The plan of a campaign: its chapters, what opens them, and what is carried between them."""

from scnc.compiler.campaigns.plan import (
    OVER_PLAYERS,
    Campaign,
    Carried,
    Chapter,
    Earned,
    Ended,
    FromOption,
    Source,
    Verdict,
    holds,
    leaves,
)

__all__ = [
    "OVER_PLAYERS",
    "Campaign",
    "Carried",
    "Chapter",
    "Earned",
    "Ended",
    "FromOption",
    "Source",
    "Verdict",
    "holds",
    "leaves",
]
