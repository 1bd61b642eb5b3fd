"""The printed map, in the records that a Program stores."""

from __future__ import annotations

import attrs

from scnc.dsl import syntax
from scnc.dsl.source import Span
from scnc.runtime.stored import tables


@attrs.define(eq=False, repr=False)
class BoardDraft:
    """A Program's board while it is being read, with the places where its parts are written."""

    layers: list[tables.Layer] = attrs.Factory(list)
    terrain: list[int] = attrs.Factory(lambda: [0])  # Of each space, as is `elevation`. The first is `nowhere`.
    elevation: list[int] = attrs.Factory(lambda: [0])
    regions: list[tables.Region] = attrs.Factory(list)
    marks: list[tables.Mark] = attrs.Factory(list)
    sides: list[tables.Side] = attrs.Factory(list)
    links: list[tables.Link] = attrs.Factory(list)
    side_spans: list[Span] = attrs.Factory(list)  # One for each of `sides`.
    link_spans: list[Span] = attrs.Factory(list)
    covered: dict[syntax.Node, list[int]] = attrs.Factory(dict)  # The spaces of each patch of an area, as it was read.
    letters: dict[str, list[int]] = attrs.Factory(dict)  # The spaces under each letter of the `regions` grids.
    not_laid_out: set[int] = attrs.Factory(set)  # The regions whose areas have not been read.

    def finished(self) -> tables.Board:
        return tables.Board(
            layers=tuple(self.layers),
            terrain=tuple(self.terrain),
            elevation=tuple(self.elevation),
            regions=tuple(self.regions),
            marks=tuple(self.marks),
            sides=tuple(self.sides),
            links=tuple(self.links),
        )
