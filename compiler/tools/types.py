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
]
