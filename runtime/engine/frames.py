"""Continuations: where a half-run procedure goes on."""

from collections.abc import Sequence
from typing import TypeAlias

from scnc.runtime.stored.values import Values

# Procedure, resume point, locals, and the frame to return to.
Frame: TypeAlias = tuple[int, int, Values, "Frame | None"]
# A frame without the last of those.
Link = tuple[int, int, Values]


def unchained(frame: Frame | None) -> list[Link]:
    """A continuation as a list, innermost first."""
    links: list[Link] = []
    while frame is not None:
        procedure, point, values, frame = frame
        links.append((procedure, point, values))
    return links


def chained(links: Sequence[Link]) -> Frame | None:
    frame: Frame | None = None
    for procedure, point, values in reversed(links):
        frame = (procedure, point, values, frame)
    return frame


def resumed_at(frame: Frame, point: int) -> Frame:
    procedure, _, values, parent = frame
    return procedure, point, values, parent
