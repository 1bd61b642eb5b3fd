"""Checks `use stacking with limit = 1`, which fixes a setting of a used file, or gives an option another default."""

from typing import NamedTuple

from scnc.compiler import ir, types
from scnc.compiler.check.constants import constant, plain
from scnc.compiler.check.deployment import printed_area
from scnc.compiler.check.scope import Scope, quoted, spaces_listed, wrong_sort
from scnc.compiler.model import Abandoned, Model, Module, Variable
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, Related, either, warning


class _Choice(NamedTuple):
    module: Module
    node: syntax.Setting
    value: ir.Expr


def apply_settings(model: Model) -> None:
    chosen: dict[Variable, list[_Choice]] = {}
    for module in model.modules:
        for use, used in module.opened.items():
            for setting in use.settings or ():
                with model.reporting():
                    scope = Scope(model, module)
                    option = _option(scope, used, setting.name)
                    choice = _Choice(module, setting, _value(scope, option, setting))
                    chosen.setdefault(option, []).append(choice)
        for node in module.declarations(syntax.Option):
            _warn_if_declared_again(model, module, node)
    for option, choices in chosen.items():
        with model.reporting():
            option.initial = _outermost(option, choices)


def _options_of(used: Module) -> list[Variable]:
    """The options of a file and of all that it uses, public or not."""
    symbols = (symbol for module in (used, *used.uses) for symbol in module.own.values())
    return [symbol for symbol in symbols if isinstance(symbol, Variable) and symbol.role in ("option", "setting")]


def _option(scope: Scope, used: Module, name: syntax.Name) -> Variable:
    options = _options_of(used)
    named = [option for option in options if option.name == name.text]
    nearest = [option for option in named if not any(option.module in other.module.uses for other in named)]
    if not nearest:
        if other := used.own.get(name.text):
            raise wrong_sort(name, other, "option")
        names = list(dict.fromkeys(option.name for option in options))
        hint = f"Its settings are: {', '.join(names)}." if names else "It has no options, so there is nothing to set."
        raise scope.unknown(f"setting of {used.stored_name}", name, names, hint)
    if len(nearest) > 1:
        message = f"More than one file that {used.stored_name} uses has an option called {name.text}"
        help = "Give the one that you mean a `use` line of its own, and put the setting there."
        raise Mistake("bad-setting", message, name.span, help, [Related("this one", one.span) for one in nearest])
    (option,) = nearest
    scope.model.references.append((name.span, option))
    if option.broken:
        raise Abandoned
    return option


def _value(scope: Scope, option: Variable, setting: syntax.Setting) -> ir.Expr:
    if setting.value is None and option.type != types.FLAG:
        message = f"{option.name} is {option.type.spoken()}, so it needs a value"
        raise Mistake("wrong-type", message, setting.span, f"Write {option.name} = ...")
    if setting.value is not None and option.role == "setting":
        if option.type == types.list_of(types.SPACE):
            return spaces_listed(printed_area(scope, setting.value))
        given = scope.expect(setting.value, option.type)
        if isinstance(given, ir.Var) and given.variable.role == "option":  # The players choose it, then.
            return given
    value = constant(scope, setting.value, option.type) if setting.value else ir.YES
    if not _is_allowed(option, value):
        assert isinstance(option.node, syntax.Option) and option.node.allowed is not None
        message = f"{option.name} must be in {quoted(option.node.allowed.span)}"
        related = [Related("the option", option.span)]
        raise Mistake("bad-setting", message, (setting.value or setting).span, related=related)
    return value


def _is_allowed(option: Variable, value: ir.Expr) -> bool:
    given = plain(value)
    if option.range is not None:
        low, high = option.range
        return isinstance(given, int) and low <= given <= high
    items = given if isinstance(given, list) else [given]
    return option.choices is None or all(item in option.choices for item in items)


def _outermost(option: Variable, choices: list[_Choice]) -> ir.Expr:
    """A file overrules those that it uses. Any that are left must agree."""
    first, *others = (one for one in choices if not any(one.module in other.module.uses for other in choices))
    for other in others:
        if other.value != first.value:
            help = "Remove one." if other.module is first.module else "Set it in the file that uses them both."
            related = [Related("the other setting", first.node.span)]
            raise Mistake(
                "bad-setting", f"{option.name} is set to two different things", other.node.span, help, related
            )
    return first.value


def _warn_if_declared_again(model: Model, module: Module, node: syntax.Option) -> None:
    name = node.name.text
    for use, used in module.opened.items():
        if earlier := [option for option in _options_of(used) if option.name == name and option.role == "option"]:
            files = either([option.module.stored_name for option in earlier])
            message = f"This is a new option, which the rules in {files} do not read. They have their own {name}"
            joint = "," if use.settings else " with"
            line = f"{' '.join(use.span.text.split())}{joint} {name} = {quoted(node.default.span)}"
            help = f"To set theirs, remove this line and write: {line}"
            related = [Related("theirs", earlier[0].span)]
            model.warnings.append(warning("option-again", message, node.name.span, help, related))
            return
