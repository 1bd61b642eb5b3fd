"""The shelf of shipped rules, as read from their own files, and the manual's page about them."""

import functools
import pickle
import sys
from pathlib import Path

import attrs

import scnc.compiler
from scnc.compiler.tools.building import build
from scnc.compiler.tools.model import Module, Symbol
from scnc.dsl import syntax
from scnc.dsl.cache import cached
from scnc.dsl.formatter import on_one_line
from scnc.dsl.parse_cache import parser_files
from scnc.runtime import Program
from scnc.scenarios import RULE_SETS

FOUNDATIONS = ("rules/units.scn", "rules/turns.scn")
_INTRODUCTION = """# The shelf

These are the rules that many games share. Name those that yours has, and write only what is its own:

```scn
scn 1
scenario "The Two Farms"
use hex_movement
use zones_of_control with locking
use stacking with limit = 1
use odds_combat
use retreats with hexes = 2, chosen_by = enemy
use victory with turns = 6

players West, East
board Map hex flat numbered { fill Clear 8 by 5 }

extend Unit {
  show attack, movement
  | unit        | side | attack    | movement | starts |
  | "1st Guard" | West | 10 then 5 | 4        | 0103   |
  | "Militia"   | East | 4 then 2  | 3        | 0603   |
}

extend Objectives {
  | place             | points | holder |
  | 0502 "Upper Farm" | 1      | East   |
  | 0704 "Lower Farm" | 2      | East   |
}

test "West moves first" { expect waiting for West }
```

A rule set brings the others that it needs, and `scnc check` says so if two don't go together or one lacks something.
To add a phase, replace a step of [`turns`](#turns), as in `replace RallyStep "Ships refuel" { run Refuelling }`.
Any labelled rule in them can be [waived](language/settings.md), and any public value
[amended](language.md#amendments). The whole games to copy from are `winter_road.scn`, `border_lords.scn` and
`hedgerows.scn`.
"""


@attrs.frozen
class Setting:
    name: str
    default: str
    allowed: str
    label: str


@attrs.frozen
class Shelved:
    """`charts` has the tables that it makes or adds to, as they are written. `public` has each name with its label."""

    name: str
    title: str
    notes: tuple[str, ...]
    uses: tuple[str, ...]
    settings: tuple[Setting, ...]
    ground: tuple[str, ...]
    attributes: tuple[tuple[str, str], ...]
    markers: tuple[tuple[str, str], ...]
    charts: tuple[str, ...]
    public: tuple[tuple[str, str], ...]

    @property
    def use_line(self) -> str:
        settings = ", ".join(f"{one.name} = {one.default}" for one in self.settings if one.default != "[]")
        return f"use {self.name} with {settings}" if settings else f"use {self.name}"


@functools.cache
def shelf() -> tuple[Shelved, ...]:
    """Compiling every rule set takes seconds, so it is done again only when one of them or the compiler changes."""
    paths = sorted(path for path in RULE_SETS.glob("*.scn") if not path.name.endswith(".test.scn"))
    code = [Path(__file__), *sorted(Path(*scnc.compiler.__path__).rglob("*.py")), *parser_files()]
    recipe = [part for path in (*paths, *code) for part in (path.name.encode(), path.read_bytes())]

    def read_all() -> tuple[Shelved, ...]:
        return tuple(filter(None, (_read(path.stem) for path in paths)))

    shelved: tuple[Shelved, ...] = cached(RULE_SETS, recipe, read_all, pickle.dumps, pickle.loads)
    return shelved


def _read(name: str) -> Shelved | None:
    compilation = build(RULE_SETS / f"{name}.scn", analyse=False, optimise=False)
    model, program = compilation.model, compilation.require_program()
    assert model is not None
    module = model.main
    if all(one.stored_name not in FOUNDATIONS for one in (module, *module.uses)):
        return None
    members = {enum.name: [member.name for member in enum.members] for enum in model.enums.values() if enum.node}
    settings = (
        Setting(node.name.text, on_one_line(node.default), _allowed(node, members), node.label.words.text)
        for node in module.declarations(syntax.Option)
    )
    families = (one for one in module.declarations(syntax.Family, syntax.Extend) if one.name.text == "Unit")
    lines = [line for family in families for line in family.members]
    ground = (one for one in module.declarations(syntax.Roster) if one.role != "players")
    shared = (symbol for key, symbol in module.own.items() if key in (module.public or ()) and symbol.module is module)
    notes = [note.label.words.text for note in module.declarations(syntax.Note) if note.role == "note"][:1]
    return Shelved(
        name=name,
        title=model.title,
        notes=tuple(map(program.fill, notes)),
        uses=tuple(use.what.text for use in module.declarations(syntax.Use)),
        settings=tuple(settings),
        ground=tuple(f"{one.role} {', '.join(member.name.text for member in one.members)}" for one in ground),
        attributes=tuple(_described(line) for line in lines if isinstance(line, syntax.Column)),
        markers=tuple(_described(line) for line in lines if isinstance(line, syntax.Variable)),
        charts=tuple(node.span.text for node in module.parsed.declarations if _is_a_chart(node, module)),
        public=tuple((_heading_of(symbol), _label_of(symbol, program)) for symbol in shared),
    )


def _described(line: syntax.Column | syntax.Variable) -> tuple[str, str]:
    return line.name.text, line.label.words.text if line.label else ""


def _label_of(symbol: Symbol, program: Program) -> str:
    """An ending's figures stay as names, since a default of 0 may only mean that it is switched off."""
    return symbol.label.text if isinstance(symbol.node, syntax.Ending) else program.fill(symbol.label.text)


def _is_a_chart(node: syntax.Node, module: Module) -> bool:
    """Something that a scenario can `extend`, or that shows what it will find there."""
    if isinstance(node, syntax.Table | syntax.Deck | syntax.Places | syntax.Enum):
        types_of_settings = [setting.type.span.text for setting in module.declarations(syntax.Option)]
        return node.name.text in (module.public or ()) and node.name.text not in types_of_settings
    if isinstance(node, syntax.ExtendWith):
        return any(addition.label for addition in node.additions)
    return isinstance(node, syntax.Extend) and any(isinstance(member, syntax.Row) for member in node.members)


def _heading_of(symbol: Symbol) -> str:
    node = symbol.node
    if isinstance(node, syntax.Action):
        return f"action {symbol.name}({', '.join(parameter.name.text for parameter in node.parameters)})"
    if isinstance(node, syntax.Places):
        return f"places {symbol.name}"
    if isinstance(node, syntax.Die):
        return f"die {symbol.name}: {', '.join(face.span.text for face in node.faces)}"
    if not isinstance(node, syntax.Value | syntax.Table | syntax.Routine | syntax.Event | syntax.Movement):
        return f"{symbol.noun.split()[0]} {symbol.name}"
    parameters = ", ".join(parameter.span.text for parameter in node.parameters)
    heading = f"{symbol.noun} {symbol.name}({parameters})" if parameters else f"{symbol.noun} {symbol.name}"
    return f"{heading}: {node.type.span.text}" if isinstance(node, syntax.Value | syntax.Table) else heading


def _allowed(node: syntax.Option, members: dict[str, list[str]]) -> str:
    written = node.type.span.text
    if node.allowed is not None:
        return on_one_line(node.allowed)
    return ", ".join(members.get(written, {"flag": ["yes", "no"]}.get(written, [written])))


def manual_page() -> str:
    contents = ["| Rule set | Title |", "|---|---|"]
    contents += (f"| [`{rules.name}`](#{rules.name}) | {rules.title} |" for rules in shelf())
    origin = "`python -m scnc.frontends.authoring.shelf > docs/shelf.md` makes this page from the rule sets."
    return "\n\n".join([_INTRODUCTION.rstrip(), "\n".join(contents), *map(_section, shelf()), origin]) + "\n"


def _section(rules: Shelved) -> str:
    parts = [f"## {rules.name}", *rules.notes, f"```text\n{rules.use_line}\n```"]
    if rules.settings:
        rows = (f"| `{one.name}` | {one.allowed} | {one.label} |" for one in rules.settings)
        parts.append("\n".join(["| Setting, with its default above | Can be | Meaning |", "|---|---|---|", *rows]))
    facts = {
        "Brings": ", ".join(f"[`{name}`](#{name})" for name in rules.uses),
        "Declares": "; ".join(f"`{line}`" for line in rules.ground),
        "Columns of `Unit`": _with_labels(rules.attributes),
        "Kept on a `Unit` in play": _with_labels(rules.markers),
    }
    parts.append("\n".join(f"- {heading}: {text}" for heading, text in facts.items() if text))
    if rules.charts:
        parts += (
            "A scenario can `extend` these. Its own rows come first.",
            "```text\n" + "\n\n".join(rules.charts) + "\n```",
        )
    if rules.public:
        rows = (f"| `{heading}` | {label} |" for heading, label in rules.public)
        parts.append("\n".join(["| Public | Its label |", "|---|---|", *rows]))
    return "\n\n".join(filter(None, parts))


def _with_labels(names: tuple[tuple[str, str], ...]) -> str:
    return "; ".join(f"`{name}` ({label})" if label else f"`{name}`" for name, label in names)


if __name__ == "__main__":
    sys.stdout.write(manual_page())
