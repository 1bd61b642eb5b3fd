"""Types what each declaration takes and gives, so that any rule can then refer to any other."""

from scnc.compiler import types
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import (
    Action,
    Attribute,
    Ending,
    Event,
    Family,
    Member,
    Model,
    Movement,
    Routine,
    Signature,
    Variable,
)
from scnc.compiler.types import Type
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake


def type_declarations(model: Model) -> None:
    for family in model.families:
        for attribute in family.attributes:
            with model.reporting(attribute):
                _type_attribute(Scope(model, attribute.written_in), attribute)
    for variable in model.variables:
        with model.reporting(variable):
            _type_variable(Scope(model, variable.module), variable)
    for value in model.values:
        assert value.node is not None
        with model.reporting(value):
            scope = Scope(model, value.module)
            value.parameters = signature(scope, value.node.parameters)
            value.type = scope.type(value.node.type)
    takers: list[Movement | Event | Routine | Ending] = [
        *model.movements,
        *model.events,
        *model.routines,
        *model.endings,
    ]
    for symbol in takers:
        if symbol.node is not None:
            with model.reporting(symbol):
                symbol.parameters = signature(Scope(model, symbol.module), symbol.node.parameters)
    for routine in model.routines:
        if routine.role != "procedure":
            routine.starts = _event(model, routine, "starts", routine.parameters)
            routine.ends = _event(model, routine, "ends", routine.parameters)


def type_actions(model: Model) -> None:
    """This comes after the board, since a parameter can take its type from its list of choices."""
    for action in model.actions:
        assert action.node is not None
        with model.reporting(action):
            parameters = signature(Scope(model, action.module), action.node.parameters, chosen=True)
            action.signature = [("actor", types.PLAYER), *parameters]
            told = action.signature.copy()
            if any(isinstance(node, syntax.Destination) for node in action.node.parameters):
                told.append(("route", types.list_of(types.SPACE)))
            action.done = _event(model, action, "is done", told)


def _event(model: Model, owner: Routine | Action, verb: str, parameters: Signature) -> Event:
    model.events.append(Event(f"{owner.name} {verb}", owner.span, owner.module, parameters))
    return model.events[-1]


def signature(scope: Scope, nodes: syntax.Parameters, chosen: bool = False) -> Signature:
    """The names and types of parameters. Those that a player fills in are `chosen`."""
    typed: Signature = []
    for node in nodes:
        name = node.name
        if name.text in dict(typed) or (chosen and name.text in ("actor", "route")):
            raise Mistake("duplicate-name", f"The name {name.text} is already taken here", name.span, "Choose another.")
        if not chosen and (isinstance(node, syntax.Destination) or node.domain or node.where or node.label):
            raise Mistake(
                "misplaced", "Only what a player chooses can be limited with `in`, `where` or `by`", node.span
            )
        if isinstance(node, syntax.Destination):
            typed.append((name.text, types.SPACE))
        elif node.type is None and node.domain is not None:
            earlier = Scope.taking(scope.model, scope.module, [("actor", types.PLAYER), *typed])
            typed.append((name.text, earlier.list(node.domain).type.inner))
        elif node.type is None:
            raise Mistake(
                "missing-type",
                f"Say what sort of thing {name.text} is",
                name.span,
                f"For example, `{name.text}: number` or `{name.text}: Space`.",
            )
        else:
            typed.append((name.text, scope.type(node.type)))
    return typed


def _type_attribute(scope: Scope, attribute: Attribute) -> None:
    node = attribute.node
    assert node is not None
    attribute.type = scope.type(node.type)
    if isinstance(node, syntax.Variable):
        attribute.secret = node.secret is not None
        if node.keys:
            help = "Declare it outside, with the piece as its first key."
            raise Mistake("misplaced", "A piece's variable cannot have keys", attribute.span, help)


def _type_variable(scope: Scope, variable: Variable) -> None:
    match variable.node:
        case syntax.Place() as node:
            variable.type = named_piece_type(scope, node)
        case syntax.Option() as option:
            variable.type = scope.type(option.type)
            single = variable.type.inner if variable.type.name == "set" else variable.type
            is_an_area = variable.role == "setting" and variable.type == types.list_of(types.SPACE)
            if not is_an_area and (not single.is_single or single.name == "piece"):
                help = "Use a number, a flag or an enumeration."
                raise Mistake("wrong-type", f"An option cannot be {variable.type.spoken()}", option.type.span, help)
        case syntax.Variable() as declared:
            variable.type = scope.type(declared.type)
            variable.keys = signature(scope, declared.keys)
            variable.secret = declared.secret is not None
            for (name, kind), key in zip(variable.keys, declared.keys, strict=True):
                if not kind.is_single:
                    raise Mistake("wrong-type", f"The key {name} cannot be {kind.spoken()}", key.span)


def named_piece_type(scope: Scope, node: syntax.Place) -> Type:
    lot = node.lots[0]
    if len(node.lots) > 1 or not isinstance(lot, syntax.SingleLot) or not isinstance(lot.what, syntax.Name):
        raise Mistake("misplaced", "`as` names one new piece, so this must place just one kind", node.span)
    if isinstance(family := scope.find(lot.what), Family) and family.sole_kind:
        return types.piece_of(family)
    kind = scope.symbol(lot.what, "kind of piece", Member)
    if kind.role != "kind":
        raise scope.mismatch(scope.check(lot.what), "a kind of piece", lot.span)
    return types.piece_of(kind.type.family)
