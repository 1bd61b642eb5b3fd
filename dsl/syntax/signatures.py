"""Types and parameters."""

from __future__ import annotations

from scnc.dsl.syntax.expressions import Call
from scnc.dsl.syntax.nodes import Expr, Node, node
from scnc.dsl.syntax.words import Label, Name


@node
class NamedType(Node):
    name: Name
    kind: str | None


@node
class ContainerType(Node):
    container: str
    item: TypeName


@node
class Parameter(Node):
    name: Name
    type: TypeName | None
    domain: Expr | None
    where: Expr | None
    label: Label | None


@node
class Destination(Node):
    name: Name
    movement: Call


TypeName = NamedType | ContainerType
Parameters = tuple[Parameter | Destination, ...]
