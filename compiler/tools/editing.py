"""What an editor asks about a place in a file, which may be half written."""

from collections.abc import Iterator

import attrs

from scnc.compiler import ir, types
from scnc.compiler.check.expressions import SPACE_ATTRIBUTES, attribute
from scnc.compiler.check.names import PIECE_FIELDS
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Abandoned, Model, Module, Symbol, Typed, Value
from scnc.compiler.types import Type
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake


def locals_at(model: Model, name: syntax.Name) -> dict[str, Type] | None:
    """The locals that are in scope where a name is written. None if the checker did not get that far."""
    if name not in model.locals:
        return None
    return {word: local.type for word, local in model.locals[name].items()}


def uses_of_locals(model: Model) -> Iterator[tuple[syntax.Name, Type]]:
    """Each name that stands for a local, with that local's type."""
    for name, in_scope in model.locals.items():
        if name.text in in_scope:
            yield name, in_scope[name.text].type


@attrs.frozen
class Suffix:
    """A word that may follow a dot. One that is built in has no `symbol`."""

    word: str
    type: Type
    symbol: Symbol | None


def suffixes_of(model: Model, module: Module, subject: syntax.Expr, kind: Type) -> Iterator[Suffix]:
    """The attributes, and the values of one parameter, that the checker accepts of a subject of this type."""
    if kind == types.UNKNOWN:
        return
    scope, stand_in = Scope(model, module), Typed(kind, ir.Local(0))
    attributes = scope.attributes(kind.family)
    values = {word: symbol for word, symbol in module.visible.items() if isinstance(symbol, Value)}
    for word in (*attributes, *PIECE_FIELDS, *SPACE_ATTRIBUTES, *values):
        try:
            found = attribute(scope, stand_in, syntax.Name(subject.span, word), subject)
        except (Mistake, Abandoned):
            continue
        if found:
            yield Suffix(word, found.type, attributes.get(word) or values.get(word))
