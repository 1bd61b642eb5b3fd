"""What a file does with labels: waiving a rule by its words, and giving figures in them."""

from typing import NamedTuple

from scnc.compiler import ir
from scnc.compiler.model.play import Message
from scnc.compiler.model.symbols import Module
from scnc.dsl import syntax
from scnc.dsl.source import Span


class Waiver(NamedTuple):
    """A `waive "..."` line, and the file that it is in."""

    node: syntax.WaiveByLabel
    module: Module


class Wording(NamedTuple):
    """A label with figures between braces. `values` fill the holes of `message`, and only options can change them."""

    span: Span
    message: Message
    values: ir.ListOf
