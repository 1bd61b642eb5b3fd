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
class SetSeed(Node):
    number: Number


@node
class FixedDice(Node):
    words: tuple[Name | Number, ...]

    @property
    def mode(self) -> str | None:
        return self.words[0].text if self.words and self.words[0].text in ("always", "random") else None

    @property
    def faces(self) -> tuple[Name | Number, ...]:
        return self.words[1:] if self.mode else self.words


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
