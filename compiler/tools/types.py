"""The types of the language."""

from scnc.compiler.types import (
    FLAG,
    NUMBER,
    PLAYER,
    REGION,
    RESERVE,
    SPACE,
    TERRAIN,
    TEXT,
    UNKNOWN,
    Type,
    accepts,
    article,
    piece_of,
)

__all__ = [
    "FLAG",
    "NUMBER",
    "PLAYER",
    "REGION",
    "RESERVE",
    "SPACE",
    "TERRAIN",
    "TEXT",
    "UNKNOWN",
    "Type",
    "accepts",
    "article",
    "piece_of",
]
