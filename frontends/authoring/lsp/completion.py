"""Offers the keywords that the grammar allows at the cursor, and the names that make sense there."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from scnc.compiler.tools import types
from scnc.compiler.tools.building import TEST_SUFFIX
from scnc.compiler.tools.editing import locals_at, suffixes_of
from scnc.compiler.tools.model import (
    Action,
    Clause,
    Ending,
    Enumeration,
    Event,
    Family,
    Member,
    Model,
    Module,
    Movement,
    Routine,
    Signature,
    Symbol,
    Value,
)
from scnc.compiler.tools.words import BOARD_WORDS, BUILT_IN_COLUMNS, MOVEMENT_PARTS, SIMPLE_TYPES, STYLES
from scnc.dsl import syntax
from scnc.dsl.source import Source, Span
from scnc.dsl.tokens import tokenize
from scnc.frontends.authoring.lsp.binders import binders
from scnc.frontends.authoring.lsp.descriptions import describe, describe_function, heading
from scnc.frontends.authoring.lsp.functions import FUNCTIONS
from scnc.frontends.authoring.lsp.project import Analysis, Project
from scnc.frontends.authoring.lsp.trees import field_of, name_of, names_in
from scnc.frontends.authoring.lsp.unfinished import PROBE, Unfinished, unfinished
from scnc.scenarios import RULE_SETS


class Offer(NamedTuple):
    word: str
    noun: str
    detail: str = ""
    documentation: str = ""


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
    syntax.Modify: ("value",),
    syntax.Waive: ("rule",),
    syntax.Advice: ("action",),
    syntax.Extend: (Family.role, "value", "enumeration", "phase"),
    syntax.ReplaceValue: _REPLACEABLE,
    syntax.ReplaceBlock: _REPLACEABLE,
    syntax.Happening: (Family.role, "kind", "named piece", "event", "action", "mark", "phase", "sequence", *_PLACES),
    syntax.Do: _PLAYERS,
    syntax.Refuse: _PLAYERS,
    syntax.SetOption: ("option",),
    syntax.ExpectNames: ("ending", *_PLAYERS),
    syntax.Spot: _PLACES,
    syntax.Fill: ("terrain",),
    syntax.Paint: ("terrain", "mark"),
    syntax.Link: ("passage",),
    syntax.Edge: ("layer",),
    syntax.SideLine: ("hexside",),
    syntax.SideBetween: ("hexside",),
    syntax.SideFacing: ("hexside", "direction"),
}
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


def _in_grid(analysis: Analysis) -> list[Offer]:
    model, module = analysis.model, analysis.module
    return list(_symbols(model, module, lambda symbol: symbol.noun == "terrain")) if model and module else []


def _offer(model: Model, symbol: Symbol) -> Offer:
    return Offer(symbol.name, symbol.noun, heading(symbol), describe(model, symbol))


def _symbols(model: Model, module: Module, fits: Callable[[Symbol], bool]) -> Iterator[Offer]:
    """The file's own come before those of its rule sets."""
    for symbol in sorted(filter(fits, module.visible.values()), key=lambda symbol: symbol.module is not module):
        yield _offer(model, symbol)


def _names(project: Project, path: Path, state: Unfinished, start: int) -> Iterator[Offer]:
    if [token.text for token in state.line] == ["use"]:
        folders = (path.parent, path.parent / "rules", *project.paths, RULE_SETS)
        files = (file for folder in folders for file in sorted(folder.glob("*.scn")) if file != path)
        yield from (Offer(file.stem, "file") for file in files if not file.name.endswith(TEST_SUFFIX))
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
        field = field_of(parent, probe)
        yield from (Offer(word, "keyword") for word in _FIXED_WORDS.get((type(parent), field), ()))
        owner = self.declaration if isinstance(parent, syntax.Target) else parent
        declared = name_of(self.declaration)
        family = self.module.visible.get(declared.text) if declared else None
        if isinstance(parent, syntax.Attribute) and field == "name":
            yield from self.attributes(parent.subject)
        elif isinstance(parent, syntax.NamedType):
            yield from _symbols(self.model, self.module, lambda symbol: isinstance(symbol, Family | Enumeration))
        elif isinstance(parent, syntax.Public):
            yield from _symbols(self.model, self.module, lambda symbol: symbol.module is self.module)
        elif isinstance(parent, syntax.Target) and field == "parameters":
            target = self.module.visible.get(parent.name.text)
            yield from (Offer(name, "local", str(kind)) for name, kind in _parameters_of(target))
        elif isinstance(family, Family) and (isinstance(parent, syntax.Show) or self.is_in_heading()):
            yield from (_offer(self.model, entry) for entry in family.attributes)
            if self.is_in_heading():
                yield from (Offer(word, "attribute") for word in ("kind", *BUILT_IN_COLUMNS))
        elif isinstance(parent, syntax.Setting) and field == "name":
            stored = (entry for one in self.model.families for entry in one.attributes if not entry.is_column)
            yield from (_offer(self.model, entry) for entry in stored)
        elif isinstance(parent, syntax.Region | syntax.Box) and field == "terrain":
            yield from self.symbols("terrain")
        elif type(owner) in _NOUNS and (field not in _EXPRESSIONS or isinstance(parent, syntax.Do | syntax.Refuse)):
            yield from self.symbols(*_NOUNS[type(owner)])
        elif field not in ("name", "words"):
            if isinstance(parent, syntax.Is) and field != "subject":
                yield from self.attributes(parent.subject)
            yield from self.values()

    def is_in_heading(self) -> bool:
        rows = [node for node in syntax.children(self.declaration) if isinstance(node, syntax.Row)]
        return bool(rows) and rows[0] in self.trail

    def in_scope(self) -> dict[str, types.Type]:
        """The locals at the probe, or if a mistake stopped the checker sooner, at the last name that it reached."""
        for name in reversed(names_in(self.declaration)):
            if name.span.start <= self.here.start and (found := locals_at(self.model, name)) is not None:
                return found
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
        for suffix in suffixes_of(self.model, self.module, subject, kind):
            if suffix.symbol:
                yield _offer(self.model, suffix.symbol)
            else:
                yield Offer(suffix.word, "attribute", str(suffix.type))
