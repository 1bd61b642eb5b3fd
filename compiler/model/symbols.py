"""Files, and what every name that they declare has in common."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar, overload

import attrs

from scnc.compiler.types import Type
from scnc.dsl import syntax
from scnc.dsl.parser import Parsed
from scnc.dsl.source import Span

Signature = list[tuple[str, Type]]
D = TypeVar("D", bound=syntax.Node)
E = TypeVar("E", bound=syntax.Node)
F = TypeVar("F", bound=syntax.Node)


@attrs.define(eq=False, repr=False)
class Module:
    """One file. `stored_name` is how a Program refers to it, free of this machine's folders."""

    parsed: Parsed
    stored_name: str
    uses: list[Module] = attrs.Factory(list)  # Directly or not, rule sets before those that amend them.
    opened: dict[syntax.Use, Module] = attrs.Factory(dict)  # The file that each of its `use` lines found.
    own: dict[str, Symbol] = attrs.Factory(dict)
    public: set[str] | None = None  # None when everything is.
    visible: dict[str, Symbol] = attrs.Factory(dict)
    declared: dict[syntax.Node, Symbol] = attrs.Factory(dict)  # A declaration that repeats a name makes nothing.

    @overload
    def declarations(self, one: type[D], other: type[E], /) -> Sequence[D | E]: ...

    @overload
    def declarations(self, one: type[D], other: type[E], third: type[F], /) -> Sequence[D | E | F]: ...
    @overload
    def declarations(self, *classes: type[D]) -> Sequence[D]: ...

    def declarations(self, *classes: type[syntax.Node]) -> Sequence[syntax.Node]:
        return [node for node in self.parsed.declarations if isinstance(node, classes)]

    def is_headed(self, role: str) -> bool:
        """`role` is "scenario", "rules" or "campaign"."""
        return any(heading.role == role for heading in self.declarations(syntax.Heading))


@attrs.frozen
class Label:
    text: str = ""
    ruling: bool = False


@attrs.define(eq=False, repr=False)
class Symbol:
    name: str
    span: Span
    module: Module
    node: syntax.Node | None = attrs.field(default=None, kw_only=True)  # None for what no file declares.
    label: Label = attrs.field(default=Label(), kw_only=True)
    broken: bool = attrs.field(default=False, kw_only=True)
    # Where its line is. That is `module` too, but for an attribute that a later file has taken on with its family.
    written_in: Module = attrs.field(default=attrs.Factory(lambda self: self.module, takes_self=True), kw_only=True)

    @property
    def noun(self) -> str:
        """What a message calls this sort of thing."""
        return type(self).__name__.lower()

    def __repr__(self) -> str:
        return f"<{self.noun} {self.name}>"


def label_of(node: syntax.Label | None) -> Label:
    return Label(node.words.text, node.ruling is not None) if node else Label()


def label_on(node: syntax.Node) -> Label:
    """The label of a declaration or a line, of whatever sort. Not all have one."""
    return label_of(next((child for child in syntax.children(node) if isinstance(child, syntax.Label)), None))
