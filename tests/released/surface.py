"""Everything that programs and scenarios may name, as JSON. A release freezes it, and later ones may only add."""

import importlib
import inspect

import click

from scnc.cli.main import main
from scnc.compiler.model import Box, Member
from scnc.compiler.pipeline import build
from scnc.dsl.parser import RESERVED
from scnc.scenarios import RULE_SETS

PACKAGES = (
    "scnc.compiler",
    "scnc.frontends.campaigns",
    "scnc.frontends.pettingzoo",
    "scnc.playtest.bots",
    "scnc.runtime",
    "scnc.scenarios",
)
# Members that scnc's own tools use, which the manual does not promise.
UNPROMISED = {"Diagnostic": {"span", "related", "replacement", "render"}, "CampaignRecord": {"collect"}}


def signature(function):
    """Each parameter, with its place if it can be given without its name, and its default."""
    return {
        part.name: {
            "place": None if part.kind is part.KEYWORD_ONLY else place,
            "default": None if part.default is part.empty else repr(part.default).partition("(")[0] or "()",
        }
        for place, part in enumerate(inspect.signature(function).parameters.values())
    }


def members(thing):
    if not inspect.isclass(thing):
        return signature(thing) if callable(thing) else {}
    names = {name for base in thing.__mro__ if base.__module__.startswith("scnc.") for name in vars(base)}
    names = {name for name in names if not name.startswith("_")} - UNPROMISED.get(thing.__name__, set())
    if thing.__name__ in ("Game", "Limits", "CampaignRecord"):  # The others are made by scnc.
        names.add("__init__")
    return {name: members(part) if inspect.isroutine(part := getattr(thing, name)) else {} for name in sorted(names)}


def python_names():
    modules = map(importlib.import_module, PACKAGES)
    return {
        f"{module.__name__}.{name}": members(getattr(module, name)) for module in modules for name in module.__all__
    }


def commands(command=main, name="scnc"):
    context = click.Context(command)
    words = {}
    for part in command.params:
        choices = dict.fromkeys(getattr(part.type, "choices", ()), True)
        spellings = [*part.opts, *part.secondary_opts] if isinstance(part, click.Option) else []
        words |= dict.fromkeys(spellings, {"takes_a_value": not getattr(part, "is_flag", False), "choices": choices})
    found = {name: words}
    for inner in command.list_commands(context) if isinstance(command, click.Group) else ():
        found |= commands(command.get_command(context, inner), f"{name} {inner}")
    return found


def typed(symbol):
    """What a scenario can tell of a name: its type, and its parameters, whose names amendments use."""
    parameters = getattr(symbol, "signature", None) or getattr(symbol, "parameters", getattr(symbol, "keys", ()))
    return f"({', '.join(f'{name}: {kind}' for name, kind in parameters)}) {getattr(symbol, 'type', '')}".strip()


def rule_sets():
    found = {}
    for path in sorted(RULE_SETS.glob("*.scn")):
        if not path.name.endswith(".test.scn"):
            model = build(path, runnable=False).model
            public = model.main.public or ()
            shared = [one for key, one in model.main.own.items() if key in public or isinstance(one, Member | Box)]
            found[path.stem] = {f"{symbol.noun} {symbol.name}": typed(symbol) for symbol in shared} | {
                f"{family.name}.{attribute.name}": typed(attribute)
                for family in model.families
                for attribute in family.attributes
                if attribute.module is model.main
            }
    return found


def surface():
    return {
        "python": python_names(),
        "commands": commands(),
        "rule sets": rule_sets(),
        "reserved words": sorted(RESERVED),
    }
