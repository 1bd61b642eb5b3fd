"""Offers the keywords that the grammar allows at the cursor, and the names that make sense there."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from scnc.compiler.tools import types
from scnc.compiler.tools.editing import columns_of_places, locals_at, settings_of, suffixes_of, waivable_rules
from scnc.compiler.tools.model import (
    Action,
    Clause,
    Die,
    Ending,
    Enumeration,
    Event,
    Family,
    Member,
    Model,
    Module,
    Movement,
    Places,
    Routine,
    Signature,
    Symbol,
    Value,
    Variable,
)
from scnc.compiler.tools.words import BOARD_WORDS, BUILT_IN_COLUMNS, MOVEMENT_PARTS, SIMPLE_TYPES, STYLES
from scnc.dsl import syntax
from scnc.dsl.formatter import on_one_line
from scnc.dsl.source import Source, Span
from scnc.dsl.tokens import tokenize
from scnc.frontends.authoring.lsp import glossary, rule_sets
from scnc.frontends.authoring.lsp.binders import binders
from scnc.frontends.authoring.lsp.descriptions import describe, describe_function, excerpt, heading
from scnc.frontends.authoring.lsp.figures import Figures
from scnc.frontends.authoring.lsp.functions import FUNCTIONS
from scnc.frontends.authoring.lsp.markdown import code_block
from scnc.frontends.authoring.lsp.project import Analysis, Project
from scnc.frontends.authoring.lsp.trees import field_of, name_of, names_in
from scnc.frontends.authoring.lsp.unfinished import PROBE, Unfinished, unfinished


class Offer(NamedTuple):
    word: str
    noun: str
    detail: str = ""
    documentation: str = ""
    replaces: tuple[int, int] | None = None  # From and to, if that is more than the word at the cursor.
    label: str = ""


_ROUTINES = ("phase", "sequence", "procedure")
_PLACES = ("region", "zone", "layer", "box", "terrain")
_PLAYERS = ("player", "seat")
_REPLACEABLE = ("value", "action", "event", "rule", *_ROUTINES)
_NOT_VALUES = ("sequence", "procedure", "action", "event", "ending", "rule")
# What the name in a construct must be. One that is absent here and not an expression's is a new name.
_NOUNS: dict[type, tuple[str, ...]] = {
    syntax.Run: _ROUTINES,
    syntax.Skip: ("phase",),
    syntax.Raise: ("event",),
    syntax.End: ("ending",),
    syntax.Allow: ("action",),
    syntax.Deed: ("action",),
    syntax.Lot: ("kind",),
    syntax.Call: ("movement",),  # Only after `by` must an unfinished name be a call.
    syntax.Forbid: ("action", "value"),
    syntax.Oblige: ("action",),
    syntax.Duty: ("action",),
    syntax.Limit: ("action",),
    syntax.Modify: ("value",),
    syntax.Waive: ("rule",),
    syntax.Advice: ("action",),
    syntax.Extend: (Family.role, "deck", "table of places", "value", "enumeration", "phase"),
    syntax.ReplaceValue: _REPLACEABLE,
    syntax.ReplaceBlock: _REPLACEABLE,
    syntax.Happening: (
        Family.role,
        "deck",
        "kind",
        "named piece",
        "event",
        "action",
        "mark",
        "phase",
        "sequence",
        *_PLACES,
    ),
    syntax.Do: _PLAYERS,
    syntax.Refuse: _PLAYERS,
    syntax.SetOption: ("option",),
    syntax.ExpectNames: ("ending", *_PLAYERS),
    syntax.Spot: _PLACES,
    syntax.Fill: ("terrain",),
    syntax.Paint: ("terrain", "mark"),
    syntax.Link: ("passage",),
    syntax.Borders: ("passage",),
    syntax.Edge: ("layer",),
    syntax.SideLine: ("hexside",),
    syntax.SideBetween: ("hexside",),
    syntax.SideFacing: ("hexside", "direction"),
}
# The same, where the construct's other parts are expressions or new names.
_NOUNS_OF_FIELDS: dict[tuple[type, str], tuple[str, ...]] = {
    (syntax.Did, "action"): ("action",),
    (syntax.Deal, "pile"): ("deck", "bag"),
    (syntax.ShuffleIn, "pile"): ("deck", "bag"),
    (syntax.Bag, "family"): (Family.role,),
    (syntax.HeldByLast, "family"): (Family.role,),
    (syntax.Track, "name"): ("variable", "value", "internal"),
}
_PERIODS = ((syntax.Quota, "period"), (syntax.Did, "period"), (syntax.Variable, "until"))
_OPEN_WAIVER = re.compile(r'[ \t]*waive[ \t]+"([^"]*)')
_EXPRESSIONS = ("arguments", "who", "player", "base", "score", "goal")  # The other parts of those constructs.
_FIXED_WORDS: dict[tuple[type, str], tuple[str, ...]] = {
    (syntax.Board, "words"): BOARD_WORDS,
    (syntax.Style, "name"): STYLES,
    (syntax.Part, "name"): tuple(MOVEMENT_PARTS),
    (syntax.NamedType, "name"): (*SIMPLE_TYPES, "Piece"),
}


def complete(project: Project, path: Path, source: Source, offset: int) -> list[Offer]:
    """The most fitting come first. The editor narrows them by what has been typed."""
    text = source.text
    if waiver := _OPEN_WAIVER.fullmatch(text, text.rfind("\n", 0, offset) + 1, offset):
        return _labels(project.analysis(path), text, waiver.start(1), offset)
    *_, typed = re.split(r"[^\w\u0300-\u1fff]", text[max(0, offset - 200) : offset])
    start = offset - len(typed)
    code = tokenize(source).code
    for place, token in enumerate(code):
        if token.kind == "GRID" and token.start <= offset <= token.end:
            return _in_grid(project.analysis(path)) if code[place - 1].text == "legend" else []
    state = unfinished(text, start, offset)
    offers = [] if state.finished is None else list(_names(project, path, state, start))
    unique: dict[str, Offer] = {}
    for offer in [*offers, *(Offer(word, "keyword") for word in state.keywords)]:
        unique.setdefault(offer.word, offer)
    return [offer for word, offer in unique.items() if word != PROBE]


def _labels(analysis: Analysis, text: str, start: int, offset: int) -> list[Offer]:
    """After `waive "`. Each takes the place of all that is between the quotes, and closes them."""
    rest = re.compile(r'[^"\n]*"').match(text, offset)
    replaced = (start, rest.end() if rest else offset)
    offers: dict[str, Offer] = {}
    for words, rule, module in waivable_rules(analysis.module) if analysis.module else ():
        written = words.replace("\\", "\\\\").replace('"', '\\"') + '"'
        offers.setdefault(written, Offer(written, "rule", module.stored_name, code_block(excerpt(rule.span)), replaced))
    return list(offers.values())


def _explained(words: dict[str, str], noun: str) -> Iterator[Offer]:
    return (Offer(word, noun, "", meaning) for word, meaning in words.items())


def _in_grid(analysis: Analysis) -> list[Offer]:
    model, module = analysis.model, analysis.module
    return list(_symbols(model, module, lambda symbol: symbol.noun in ("terrain", "box"))) if model and module else []


def _offer(model: Model, symbol: Symbol) -> Offer:
    """A name that is made from a title, such as 3rdArmoured, may be one that no rule can write."""
    default = f" = {on_one_line(symbol.node.default)}" if isinstance(symbol.node, syntax.Option) else ""
    return Offer(
        symbol.name if symbol.name.isidentifier() else symbol.span.text,
        symbol.noun,
        heading(symbol) + default,
        describe(Figures(model), symbol),
        label=Figures(model).fill(symbol.label.text, symbol.module),
    )


def _symbols(model: Model, module: Module, fits: Callable[[Symbol], bool]) -> Iterator[Offer]:
    """The file's own come before those of its rule sets."""
    for symbol in sorted(filter(fits, module.visible.values()), key=lambda symbol: symbol.module is not module):
        yield _offer(model, symbol)


def _names(project: Project, path: Path, state: Unfinished, start: int) -> Iterator[Offer]:
    if [token.text for token in state.line] == ["use"]:
        for file in rule_sets.usable_files(project, path):
            opening = rule_sets.opening_of(project.text_of(file))
            yield Offer(file.stem, "file", rule_sets.title_in(opening), rule_sets.summary(opening))
        return
    analysis = project.trial(path, {path: state.finished or ""})
    if analysis.model is None or analysis.module is None:
        return
    here = Span(analysis.source, start, start + len(PROBE))
    if declaration := analysis.index.declaration_at(here):
        trail = [node for node in syntax.walk(declaration) if node.span.start <= start < node.span.end]
        yield from _Place(analysis.model, analysis.module, trail, here).offers(state)


def _parameters_of(symbol: Symbol | None) -> Signature:
    match symbol:
        case Action():
            return symbol.signature
        case Value() | Clause() | Movement() | Event() | Routine() | Ending():
            return symbol.parameters
    return []


class _Place:
    """Where the probe stands in the tree. `trail` leads down to it from its declaration."""

    def __init__(self, model: Model, module: Module, trail: list[syntax.Node], here: Span) -> None:
        self.model = model
        self.module = module
        self.trail = trail
        self.declaration = trail[0]
        self.here = here

    def symbols(self, *nouns: str) -> Iterator[Offer]:
        return _symbols(self.model, self.module, lambda symbol: symbol.noun in nouns)

    def offers(self, state: Unfinished) -> Iterator[Offer]:
        if not isinstance(self.trail[-1], syntax.Name):
            yield from self.spelt(is_verb=state.line[-1].text == ":")
            return
        *_, parent, probe = self.trail
        assert isinstance(probe, syntax.Name)
        field = field_of(parent, probe)
        yield from (Offer(word, "keyword") for word in _FIXED_WORDS.get((type(parent), field), ()))
        owner = self.declaration if isinstance(parent, syntax.Target) else parent
        declared = name_of(self.declaration)
        family = self.module.visible.get(declared.text) if declared else None
        if isinstance(parent, syntax.Attribute) and field == "name":
            yield from self.attributes(parent.subject)
        elif (type(parent), field) in _NOUNS_OF_FIELDS:
            yield from self.symbols(*_NOUNS_OF_FIELDS[type(parent), field])
        elif (type(parent), field) in _PERIODS:
            yield from _explained(glossary.PERIODS, "keyword")
            yield from self.symbols("phase", "sequence")
        elif isinstance(parent, syntax.Each | syntax.OneOrderEach):
            yield from self.parts_of_actions()
        elif isinstance(parent, syntax.FixedDice):
            yield from (_offer(self.model, face) for die in self.model.box.dice for face in die.members)
        elif state.line and state.line[-1].text == "roll":
            yield from self.symbols("die")
            yield from self.values()
        elif isinstance(parent, syntax.NamedType):
            yield from _symbols(self.model, self.module, lambda symbol: isinstance(symbol, Family | Enumeration))
        elif isinstance(parent, syntax.Public):
            yield from _symbols(self.model, self.module, lambda symbol: symbol.module is self.module)
        elif isinstance(parent, syntax.Target) and field == "parameters":
            target = self.module.visible.get(parent.name.text)
            yield from (Offer(name, "local", str(kind)) for name, kind in _parameters_of(target))
        elif isinstance(family, Family) and isinstance(parent, syntax.Show):
            yield from self.suffixes(probe, types.piece_of(family))
        elif isinstance(family, Family | Places) and self.is_in_heading():
            yield from self.headings(family)
        elif isinstance(parent, syntax.Setting) and field == "name":
            yield from self.settings(self.trail[-3], family)
        elif isinstance(parent, syntax.Setting) and isinstance(self.declaration, syntax.Use):
            yield from self.values_of_setting(self.declaration, parent.name.text)
        elif isinstance(parent, syntax.Region | syntax.Box) and field == "terrain":
            yield from self.symbols("terrain")
        elif type(owner) in _NOUNS and (field not in _EXPRESSIONS or isinstance(parent, syntax.Do | syntax.Refuse)):
            yield from self.symbols(*_NOUNS[type(owner)])
        elif field not in ("name", "words"):
            if isinstance(parent, syntax.Is) and field != "subject":
                yield from self.attributes(parent.subject)
            if isinstance(parent, syntax.Row) and self.heading_over(parent, probe) == "starts":
                yield from (Offer(word, "keyword") for word in glossary.STARTS)
            yield from self.values()

    def rows(self) -> list[syntax.Row]:
        return [node for node in syntax.children(self.declaration) if isinstance(node, syntax.Row)]

    def heading_over(self, row: syntax.Row, entry: syntax.Node) -> str:
        pairs = (pair for header in self.rows()[:1] for pair in zip(header.cells, row.cells, strict=False))
        return next((heading[0].span.text for heading, cell in pairs if heading and entry in cell), "")

    def headings(self, table: Family | Places) -> Iterator[Offer]:
        if isinstance(table, Places):
            columns = columns_of_places(self.model).values()
            yield from (_offer(self.model, column) for column in columns if column.name in table.columns)
            firsts = ["place"]
        else:
            yield from (_offer(self.model, entry) for entry in table.declared_attributes)
            yield from (Offer(word, "attribute") for word in BUILT_IN_COLUMNS)
            firsts = ["card"] if table.is_deck else ["kind", "unit"]
        written = [entry.span.text for entry in self.rows()[0].cells[0]]
        for first in [first for first in firsts if first in written] or firsts:
            yield Offer(first, "attribute")
            yield from _explained(glossary.HEADINGS[first], "attribute")

    def settings(self, line: syntax.Node, family: Symbol | None) -> Iterator[Offer]:
        """After the `with` of a `use`, a card or a `place`."""
        symbols: Sequence[Symbol]
        if isinstance(line, syntax.Use):
            symbols = settings_of(self.module.opened[line]) if line in self.module.opened else []
        elif isinstance(line, syntax.Card) and isinstance(family, Family):
            symbols = [entry for entry in family.declared_attributes if entry.is_column]
            yield from _explained(glossary.PICTURE, "attribute")
        else:
            symbols = [entry for one in self.model.families for entry in one.declared_attributes if not entry.is_column]
        yield from (_offer(self.model, symbol) for symbol in symbols)
        if isinstance(line, syntax.Place) and any(one.steps for one in self.model.families):
            yield from _explained({word: glossary.ATTRIBUTES[word] for word in glossary.PLACING}, "attribute")

    def values_of_setting(self, use: syntax.Use, name: str) -> Iterator[Offer]:
        """What it can be, and this file's options of the same type, which can be handed on to it."""
        settings = settings_of(self.module.opened[use]) if use in self.module.opened else []
        kind = next((setting.type for setting in settings if setting.name == name), types.UNKNOWN)
        if kind == types.FLAG:
            yield from (Offer(word, "keyword") for word in ("yes", "no"))
        elif types.SPACE in (kind, kind.item):
            yield from self.symbols(*_PLACES)
        elif enumeration := self.model.enums.get((kind.item or kind).name):
            yield from (_offer(self.model, member) for member in enumeration.members if member.name != "referee")
        own = (symbol for symbol in self.module.own.values() if isinstance(symbol, Variable) and symbol.type == kind)
        yield from (_offer(self.model, symbol) for symbol in own if isinstance(symbol.node, syntax.Option))

    def parts_of_actions(self) -> Iterator[Offer]:
        """After `for each`, the parameters of the actions that the line is about."""
        for node in self.trail:
            names: tuple[syntax.Name, ...] = ()
            if isinstance(node, syntax.Limit | syntax.Allow):
                names = node.actions
            elif isinstance(node, syntax.Duty | syntax.Action):
                names = (node.target.name if isinstance(node, syntax.Duty) else node.name,)
            for name in names:
                parameters = _parameters_of(self.module.visible.get(name.text))[1:]
                yield from (Offer(word, "local", str(kind)) for word, kind in parameters)

    def is_in_heading(self) -> bool:
        return any(row in self.trail for row in self.rows()[:1])

    def in_scope(self) -> dict[str, types.Type]:
        """The locals at the probe, or if a mistake stopped the checker sooner, at the last name that it reached."""
        for name in reversed(names_in(self.declaration)):
            if name.span.start <= self.here.start and (found := locals_at(self.model, name)) is not None:
                return found
        declared = name_of(self.declaration)
        deck = self.module.visible.get(declared.text) if declared else None
        if isinstance(deck, Family) and any(isinstance(node, syntax.Card) for node in self.trail):
            return {"card": types.piece_of(deck), "actor": types.PLAYER}
        return {}

    def locals(self) -> Iterator[Offer]:
        yield from (Offer(name, "local", str(kind)) for name, kind in self.in_scope().items() if name.isidentifier())
        reaching = (one for one in binders(self.declaration) if one.start <= self.here.start <= one.end)
        yield from (Offer(binder.name.text, "local") for binder in reaching)

    def values(self) -> Iterator[Offer]:
        yield from self.locals()
        yield from _symbols(self.model, self.module, lambda symbol: symbol.noun not in _NOT_VALUES)
        yield from (Offer(name, "function", usage, describe_function(name)) for name, (usage, _) in FUNCTIONS.items())
        yield from (Offer(word, "keyword") for word in ("yes", "no", "none", "nowhere", "reserve", "players"))

    def spelt(self, is_verb: bool) -> Iterator[Offer]:
        """In a test's action."""
        if is_verb:
            yield from (_offer(self.model, action) for action in self.model.actions)
            yield from (Offer(word, "keyword") for word in ("done", "pass"))
        else:
            yield from self.locals()
            yield from _symbols(self.model, self.module, lambda one: isinstance(one, Member))
            yield from self.symbols("box", "named piece")

    def attributes(self, subject: syntax.Expr) -> Iterator[Offer]:
        """Those that the checker accepts of the subject."""
        kind = self.model.type_of.get(subject) or self.in_scope().get(subject.span.text, types.UNKNOWN)
        kind = kind.inner if kind.name == "maybe" else kind
        named = self.module.visible.get(subject.span.text)
        if named and isinstance(named.node, syntax.Board):
            yield from (Offer(item.name.text, "box") for item in named.node.items if isinstance(item, syntax.Box))
        if isinstance(named, Family) and named.is_deck:
            yield from _explained(glossary.PARTS_OF_DECKS, "attribute")
        elif isinstance(named, Die):
            yield from (_offer(self.model, face) for face in named.members)
        else:
            yield from self.suffixes(subject, kind)

    def suffixes(self, subject: syntax.Expr, kind: types.Type) -> Iterator[Offer]:
        for suffix in suffixes_of(self.model, self.module, subject, kind):
            if suffix.symbol:
                yield _offer(self.model, suffix.symbol)
            else:
                yield Offer(suffix.word, "attribute", str(suffix.type), glossary.ATTRIBUTES.get(suffix.word, ""))
