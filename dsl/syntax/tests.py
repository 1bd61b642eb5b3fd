"""A `test` block and its steps."""

from __future__ import annotations

from scnc.dsl.syntax.nodes import Expr, Node, node
from scnc.dsl.syntax.statements import Block
from scnc.dsl.syntax.words import Name, Number, Text


@node
class Given(Node):
    body: Block


@node
class SetOption(Node):
    name: Name
    value: str


@node
class FixedDice(Node):
    mode: Name | None
    faces: tuple[Number, ...]


@node
class Do(Node):
    player: Name
    action: str


@node
class Refuse(Node):
    player: Name
    action: str
    because: Text


@node
class Reload(Node):
    pass


@node
class Expect(Node):
    condition: Expr


@node
class ExpectNames(Node):
    what: str
    names: tuple[Name, ...]


@node
class ExpectHeard(Node):
    player: Expr
    verb: str
    words: Text


@node
class Test(Node):
    title: Text
    steps: tuple[Node, ...]
