"""Fills in the figures of labels, such as "A hex holds {limit} units", even while a file is half written."""

import re
from collections.abc import Callable, Iterable, Mapping

from scnc.compiler.tools.model import Model, Module, Symbol
from scnc.dsl import syntax
from scnc.dsl.formatter import on_one_line
from scnc.runtime import Program

_HOLE = re.compile(r"\{([^{}\s][^{}\n]*)\}")


def defaults_in(declarations: Iterable[syntax.Node]) -> dict[str, str]:
    return {node.name.text: on_one_line(node.default) for node in declarations if isinstance(node, syntax.Option)}


def with_defaults(text: str, defaults: Mapping[str, str]) -> str:
    """For a file that has only been parsed."""
    return _filled(text, defaults.get)


def _filled(text: str, figure: Callable[[str], str | None]) -> str:
    """What cannot be worked out here is shown as a named blank."""
    return _HOLE.sub(lambda hole: figure(hole[1]) or f"[{hole[1]}]", text)


class Figures:
    """Without a Program, only a figure that is just the name of an option or a setting is known."""

    def __init__(self, model: Model, program: Program | None = None) -> None:
        self.model, self.program = model, program

    def fill(self, text: str, module: Module) -> str:
        if self.program:
            text = self.program.fill(text)
        return _filled(text, lambda name: self.value_of(module.visible.get(name)))

    def value_of(self, option: Symbol | None) -> str | None:
        if option is None or not isinstance(option.node, syntax.Option):
            return None
        # A file comes after those that it uses, and overrules them.
        given = self.settings_given(option)
        if not given:
            return on_one_line(option.node.default)
        user, setting = given[-1]
        if setting.value is None:
            return "yes"
        passed_on = user.own.get(setting.value.span.text)
        return (self.value_of(passed_on) if user is not option.module else None) or on_one_line(setting.value)

    def settings_given(self, option: Symbol) -> list[tuple[Module, syntax.Setting]]:
        mentions = {span for span, symbol in self.model.references if symbol is option}
        return [
            (module, setting)
            for module in self.model.modules
            for use in module.declarations(syntax.Use)
            for setting in use.settings or ()
            if setting.name.span in mentions
        ]
