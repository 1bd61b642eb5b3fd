"""What an editor asks about a place in a file, which may be half written."""

from collections.abc import Iterator

import attrs

from scnc.compiler import ir, types
from scnc.compiler.check.attributes import DERIVED_ATTRIBUTES, SPACE_ATTRIBUTES, attribute
from scnc.compiler.check.labels import WAIVABLE
from scnc.compiler.check.names import PIECE_FIELDS
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Abandoned, Model, Module, Places, Symbol, Typed, Value, Variable, label_of, label_on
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


@attrs.define(eq=False, repr=False)
class PlaceValue(Symbol):
    """A column of a table of places, for which the checker keeps no symbol."""

    type: Type

    @property
    def noun(self) -> str:
        return "attribute of places"


def columns_of_places(model: Model) -> dict[str, PlaceValue]:
    """By name, since no two tables of places may share one."""
    found: dict[str, PlaceValue] = {}
    for module in model.modules:
        for table in module.declarations(syntax.Places, syntax.Extend):
            places = module.visible.get(table.name.text)
            for line in table.members if isinstance(places, Places) else ():
                if isinstance(line, syntax.Column) and isinstance(places, Places) and line.name.text in places.columns:
                    name, kind = line.name, places.columns[line.name.text].value.type
                    found.setdefault(
                        name.text, PlaceValue(name.text, name.span, module, kind, label=label_of(line.label))
                    )
    return found


def settings_of(used: Module) -> list[Variable]:
    """What may follow `use ... with`. The file's own come first."""
    symbols = (symbol for module in (used, *reversed(used.uses)) for symbol in module.own.values())
    return [symbol for symbol in symbols if isinstance(symbol, Variable) and symbol.role in ("option", "setting")]


def waivable_rules(user: Module) -> Iterator[tuple[str, syntax.Node, Module]]:
    """The label of each rule that a file can waive, with the rule and its file."""
    for module in (user, *reversed(user.uses)):
        for node in (part for declaration in module.parsed.declarations for part in syntax.walk(declaration)):
            lists_choices = isinstance(node, syntax.Parameter) and node.where is None
            if isinstance(node, WAIVABLE) and not lists_choices and (words := label_on(node).text):
                yield words, node, module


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
    columns = columns_of_places(model)
    for word in dict.fromkeys((*attributes, *PIECE_FIELDS, *SPACE_ATTRIBUTES, *values, *columns, *DERIVED_ATTRIBUTES)):
        try:
            found = attribute(scope, stand_in, syntax.Name(subject.span, word), subject)
        except (Mistake, Abandoned):
            continue
        if found:
            yield Suffix(word, found.type, attributes.get(word) or values.get(word) or columns.get(word))
