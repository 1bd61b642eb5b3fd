"""Boards, and the areas on them."""

from __future__ import annotations

from typing import Literal

from scnc.dsl.syntax.nodes import Node, node
from scnc.dsl.syntax.words import Grid, Name, Number, Text


@node
class Spot(Node):
    first: Name | Number
    second: Name | Number | None


@node
class Rectangle(Node):
    corner: Spot
    opposite: Spot


@node
class Within(Node):
    reach: Number
    centre: Spot


@node
class Edge(Node):
    side: Name
    layer: Name | None


@node
class Area(Node):
    patches: tuple[Node, ...]
    excepted: tuple[Node, ...] | None


@node
class LinkEnd(Node):
    area: Area
    through: Name | None


@node
class Hop(Node):
    arrow: str
    end: LinkEnd


@node
class Link(Node):
    kind: Name
    start: LinkEnd
    hops: tuple[Hop, ...]


@node
class Drawing(Node):
    role: str
    grid: Grid


@node
class Fill(Node):
    terrain: Name
    columns: Number
    rows: Number


@node
class Region(Node):
    role: Literal["region", "zone"]
    name: Name
    title: Text | None
    terrain: Name | None
    area: Area


@node
class Paint(Node):
    role: str
    feature: Name
    area: Area


@node
class SideLine(Node):
    feature: Name
    way: str
    area: Area


@node
class SideBetween(Node):
    feature: Name
    atop: Area
    below: Area


@node
class SideFacing(Node):
    feature: Name
    area: Area
    directions: tuple[Name, ...]


@node
class Box(Node):
    name: Name
    title: Text | None
    terrain: Name | None
    x: Number | None
    y: Number | None


@node
class Outlines(Node):
    file: Text


@node
class Pin(Node):
    hex: Spot
    x: Number
    y: Number


@node
class Picture(Node):
    file: Text
    pins: tuple[Pin, ...] | None
    alone: str | None


@node
class Pair(Node):
    one: Spot
    other: Spot


@node
class Borders(Node):
    kind: Name
    excepted: tuple[Pair, ...] | None


@node
class Board(Node):
    name: Name
    title: Text | None
    words: tuple[Name, ...]
    items: tuple[Node, ...]
