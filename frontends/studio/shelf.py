"""The shelf of rules, for picking from, and the edits that put a choice into a scenario's `use` lines.

The list is read from the rule sets' syntax alone, since to compile them all takes ten times as long.
"""

import functools
import re
from collections import Counter

import attrs

from scnc.compiler.tools.building import TEST_SUFFIX
from scnc.compiler.tools.model import Model, Module
from scnc.dsl import syntax
from scnc.dsl.formatter import on_one_line
from scnc.dsl.parse_cache import parse_or_recall
from scnc.dsl.parser import Parsed
from scnc.dsl.source import Source
from scnc.frontends.authoring import needs, uses
from scnc.frontends.authoring.lsp.figures import Figures, defaults_in, with_defaults
from scnc.frontends.authoring.lsp.rule_sets import title_in
from scnc.frontends.authoring.shelf import FOUNDATIONS
from scnc.frontends.studio import special_rules
from scnc.frontends.studio.calls import Call, Handler, Refusal
from scnc.runtime.limits import DEFAULT_LIMITS
from scnc.runtime.records import Json
from scnc.scenarios import RULE_SETS


@functools.cache
def _parsed(name: str) -> Parsed:
    path = RULE_SETS / f"{name}.scn"
    return parse_or_recall(Source(str(path), path.read_text("utf-8")), DEFAULT_LIMITS.nesting)


def _used_by(name: str) -> list[str]:
    return [node.what.text for node in _parsed(name).declarations if isinstance(node, syntax.Use)]


def _is_on_the_shelf(name: str) -> bool:
    return f"rules/{name}.scn" in FOUNDATIONS or any(map(_is_on_the_shelf, _used_by(name)))


def listing() -> Json:
    names = sorted(path.stem for path in RULE_SETS.glob("*.scn") if not path.name.endswith(TEST_SUFFIX))
    return {"ruleSets": [_rule_set(name) for name in names if _is_on_the_shelf(name)]}


def _rule_set(name: str) -> Json:
    nodes = _parsed(name).declarations
    defaults = defaults_in(nodes)
    notes = (node.label.words.text for node in nodes if isinstance(node, syntax.Note) and node.role == "note")
    enums = {node.name.text: node for node in nodes if isinstance(node, syntax.Enum)}
    return {
        "name": name,
        "title": title_in(nodes),
        "note": with_defaults(next(notes, ""), defaults),
        "brings": _used_by(name),
        "settings": [_setting(node, enums, defaults) for node in nodes if isinstance(node, syntax.Option)],
        "hooks": [attrs.asdict(hook) for hook in special_rules.hooks(nodes)],
        "allWords": " ".join(sorted(set(re.findall(r"[a-z]+", _parsed(name).source.text.lower())))),
    }


def _setting(node: syntax.Option, enums: dict[str, syntax.Enum], defaults: dict[str, str]) -> Json:
    kind = node.type.span.text
    return {
        "name": node.name.text,
        "label": with_defaults(node.label.words.text, defaults),
        "default": defaults[node.name.text],
        "type": kind,
        "allowed": on_one_line(node.allowed) if node.allowed else None,
        "members": [member.name.text for member in enums[kind].members] if kind in enums else None,
    }


def _used(call: Call) -> Json:
    """Each shipped rule set that the scenario has, with what brings it, and its words and settings as they stand."""
    model = call.project.analysis(call.scenario).model
    if model is None:
        return {"used": {}, "players": []}
    figures, main = Figures(model), model.main
    program = call.compiled().program
    used = {}
    for module in main.uses:
        if module.stored_name.startswith("rules/"):
            notes = (node.label.words.text for node in module.declarations(syntax.Note) if node.role == "note")
            options = (node.name.text for node in module.declarations(syntax.Option))
            used[_name_of(module)] = {
                "named": module in main.opened.values(),
                "broughtBy": [_name_of(other) for other in main.uses if module in other.opened.values()],
                "note": Figures(model, program).fill(next(notes, ""), module),
                "values": {name: figures.value_of(module.own.get(name)) for name in options},
                "needs": [_need(need) for need in _needs(model, module)],
            }
    return {"used": used, "players": [player.name for player in model.players]}


def _needs(model: Model, module: Module) -> list[needs.Need]:
    return [] if model.has_errors else list(needs.of_rule_set(model, module))


def _need(need: needs.Need) -> Json:
    return {"name": need.name, "label": need.label, "title": need.title}


def _supply(call: Call) -> Json:
    """Gives a rule set the `need` of that name."""
    model, name, wanted = call.project.analysis(call.scenario).model, call.text("name"), call.text("need")
    if model is None or model.has_errors:
        raise Refusal("Mend the mistakes in the text first")
    found = (need for module in model.main.uses if _name_of(module) == name for need in _needs(model, module))
    return {"edits": call.project.edits(next((need.edits for need in found if need.name == wanted), ()))}


def _name_of(module: Module) -> str:
    return module.stored_name.removeprefix("rules/").removesuffix(".scn")


def _choice(call: Call) -> tuple[Source, str]:
    name = call.text("name")
    if not name.isidentifier() or not (RULE_SETS / f"{name}.scn").is_file():
        raise Refusal("There is no such rule set")
    return Source(str(call.scenario), call.project.text_of(call.scenario)), name


def _add(call: Call) -> Json:
    return {"edits": call.project.edits(uses.adding(*_choice(call)))}


def _drop(call: Call) -> Json:
    return {"edits": call.project.edits(uses.dropping(*_choice(call)))}


def _set(call: Call) -> Json:
    """A setting is left out of the line when that comes to the same."""
    (source, name), setting, value = _choice(call), call.text("setting"), call.text("value").strip()
    default = defaults_in(_parsed(name).declarations).get(setting)
    if default is None:
        raise Refusal(f"{name} has no setting called {setting}")
    if not value or (value == default and not _is_set_elsewhere(call, name, setting)):
        return {"edits": call.project.edits(uses.unsetting(source, name, setting))}
    try:
        return {"edits": call.project.edits(uses.setting(source, name, setting, value))}
    except ValueError as error:
        raise Refusal(str(error)) from None


def _amend(call: Call) -> Json:
    source, name = _choice(call)
    hook = next((one for one in special_rules.hooks(_parsed(name).declarations) if one.name == call.text("hook")), None)
    if hook is None:
        raise Refusal(f"{name} has no such rule to change")
    if not re.fullmatch(r"[-+]?[0-9]{1,9}", call.text("amount")):
        raise Refusal("The amount must be a whole number, of at most nine figures")
    rule = special_rules.written(hook, call.text("words"), call.text("condition"), int(call.text("amount")))
    edit = special_rules.adding(source, rule)
    _insist_no_new_error(call, source.text[: edit.span.start] + edit.text + source.text[edit.span.end :])
    return {"edits": call.project.edits([edit])}


def _insist_no_new_error(call: Call, text: str) -> None:
    """Mistakes that the scenario has already do not stand in the way."""
    project, scenario = call.project, call.scenario
    before, after = (
        [problem for problem in analysis.compilation.diagnostics if problem.severity == "error"]
        for analysis in (project.analysis(scenario), project.trial(scenario, {scenario: text}))
    )
    new = Counter(problem.message for problem in after) - Counter(problem.message for problem in before)
    if mistake := next((problem for problem in after if problem.message in new), None):
        raise Refusal("\n".join(filter(None, (mistake.message, mistake.help))))


def _is_set_elsewhere(call: Call, name: str, setting: str) -> bool:
    model = call.project.analysis(call.scenario).model
    if model is None:
        return False
    options = (module.own.get(setting) for module in model.main.uses if module.stored_name == f"rules/{name}.scn")
    givers = (user for option in options if option for user, _ in Figures(model).settings_given(option))
    return any(user in model.main.uses for user in givers)


CALLS: dict[str, Handler] = {
    "list": lambda _: listing(),
    "used": _used,
    "add": _add,
    "drop": _drop,
    "set": _set,
    "amend": _amend,
    "supply": _supply,
}
