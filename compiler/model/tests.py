"""A scenario's own `test` blocks."""

from __future__ import annotations

import attrs

from scnc.compiler.model.components import Variable
from scnc.compiler.model.play import Body
from scnc.dsl import syntax
from scnc.dsl.source import Span


@attrs.frozen
class TestStep:
    """`values` names the Values made for an expectation: the thing itself, then the sides of a comparison."""

    node: syntax.Node
    values: tuple[str, ...] = ()


@attrs.define(eq=False)
class Test:
    name: str
    span: Span
    given: Body | None = None
    steps: list[TestStep] = attrs.Factory(list)
    skips: bool = False  # Whether its `given` has a `skip to`.
    pieces: dict[str, str] = attrs.Factory(dict)  # For each `as` name of a hidden piece, the Value that gives it.


@attrs.frozen
class TestSwitches:
    """The variables by which a Program that holds tests plays one of them."""

    skip_phase: Variable
    skip_player: Variable
    test: Variable
