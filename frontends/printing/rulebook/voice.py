"""What the names mean at one place in a scenario, and what to call them."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping
from pathlib import Path

import attrs

from scnc.compiler.tools import types
from scnc.compiler.tools.model import Family, Member, Model, Routine, Signature, Symbol, Value
from scnc.dsl import syntax
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import words
from scnc.frontends.printing.rulebook.settings import Settings
from scnc.runtime import Program
from scnc.scenarios import RULE_SETS

# Names that the language gives, or that mean nothing after "the".
_USUAL = {
    "actor": "the acting player",
    "active": "the active player",
    "from": "the starting space",
    "origin": "the space left",
    "to": "the space entered",
    "here": "the first space",
    "there": "the second space",
    "by": "the one responsible",
    "route": "its route",
    "players": "the players",
    "referee": "the referee",
    "off_map": "off the map",
    "nobody": "nobody",
    "nowhere": "nowhere",
    "none": "none",
    "yes": "yes",
    "no": "no",
    "_": "anything",
}
_RUNNING = (syntax.Run, syntax.Routine, syntax.ReplaceBlock)
STEP = [_USUAL["from"], _USUAL["to"]]


@attrs.frozen
class Claim:
    """A clause. The subject is kept apart, so that "X is A and X is B" can become "X is A and is B"."""

    subject: str
    rest: str

    def __str__(self) -> str:
        return f"{self.subject} {self.rest}".strip()


@functools.singledispatch
def say_noun(node: syntax.Node, voice: Voice) -> str:
    return f"whether {voice.claim(node)}"


@functools.singledispatch
def say_claim(node: syntax.Node, voice: Voice, holds: bool) -> Claim:
    return Claim(voice.noun(node), "holds" if holds else "does not hold")


class Book:
    """What the whole kit knows about a checked scenario."""

    def __init__(self, model: Model, program: Program) -> None:
        self.model = model
        self.symbols = dict(model.references)
        self._figures = {label: program.fill(label) for label in model.wordings}
        # The labels of the shipped rule sets are written to be the whole rule. Nothing says that a designer's are.
        self.own = {model.main.parsed.source} | {
            module.parsed.source
            for module in model.main.uses
            if module is not model.modules[0]
            and Path(module.parsed.source.name).resolve().parent != RULE_SETS.resolve()
        }
        self.settings = Settings(model, self.symbols, self.own)
        self.lifted = self.settings.rules_out_of_force() | set(self._superseded())
        self.declarations = [
            node
            for module in model.modules
            for node in module.parsed.declarations
            if not isinstance(node, syntax.Test | syntax.Advice | syntax.Alarm | syntax.Public)
            and node not in self.lifted
        ]
        self.endings = [ending for ending in model.endings if ending.node not in self.lifted]
        # By the declaration that is replaced. A later file overrules an earlier one.
        self.replacements = {
            self.symbols[node.name.span].node: node
            for node in self.declarations
            if isinstance(node, syntax.ReplaceBlock | syntax.ReplaceValue)
        }
        # How the designer says a yes-or-no value after `is`: "an enemy of", "native to".
        self.usage = {
            self.symbols.get((node.second or node.first).span): node
            for declaration in self.declarations
            for node in syntax.walk(declaration)
            if isinstance(node, syntax.Is)
        }
        self.offers = {offer.span: offer for offer in model.offers}
        self.places = {module: place for place, module in enumerate(model.modules)}
        self.section_starts = {
            module: [note.span.start for note in module.declarations(syntax.Note) if note.role == "section"]
            for module in model.modules
        }
        # What is named other than to be run or replaced. A limit may count by a sequence, or a rule wait for it.
        running = (part for node in self.declarations for part in syntax.walk(node) if isinstance(part, _RUNNING))
        passed_over = {part.name for part in running}
        self._spoken_of = {
            self.symbols.get(part.span)
            for node in self.declarations
            for part in syntax.walk(node)
            if isinstance(part, syntax.Name) and part not in passed_over
        }
        self.terms: dict[str, Symbol] = {}
        self.spelt_out: set[Symbol] = set()  # The procedures whose steps were given in place of their names.
        self.confided: dict[str, dict[syntax.Node, str]] = {}

    def _superseded(self) -> Iterator[syntax.Node]:
        """What a `replace` or a later `play` takes the place of. An action keeps its requirements and limits."""
        modules, latest = self.model.modules, dict[Symbol, syntax.Node]()
        for node in (
            one for module in modules for one in module.declarations(syntax.ReplaceBlock, syntax.ReplaceValue)
        ):
            target = self.symbols[node.name.span]
            if target in latest:
                yield latest[target]
            latest[target] = node
            if isinstance(target.node, syntax.Value):
                yield target.node.base
            elif isinstance(target.node, syntax.Routine | syntax.Action | syntax.Event | syntax.Trigger):
                yield from (
                    line for line in target.node.body or () if not isinstance(line, syntax.Require | syntax.Only)
                )
        yield from [node for module in modules for node in module.declarations(syntax.Main) if node.role == "play"][:-1]

    def filled(self, label: str) -> str:
        """A designer's words, with the usual figure in the place of each `{option}`."""
        return words.quoted(self._figures.get(label, label))

    def anchor(self, symbol: Symbol) -> str:
        anchor = f"at-{self.places[symbol.module]}-{symbol.span.start}"
        self.terms[anchor] = symbol
        return anchor

    def term(self, symbol: Symbol, text: str = "") -> str:
        named = isinstance(symbol, Routine) and symbol.role != "procedure"
        return words.term(text or (spaced(symbol.name) if named else words.common(symbol.name)), self.anchor(symbol))

    def body(self, node: syntax.Routine | syntax.Action | syntax.Event | syntax.Trigger) -> syntax.Block:
        replacement = self.replacements.get(node)
        return replacement.body if isinstance(replacement, syntax.ReplaceBlock) else node.body or ()

    def extensions(self, symbol: Symbol) -> list[syntax.Extend]:
        extending = (node for node in self.declarations if isinstance(node, syntax.Extend))
        return [node for node in extending if self.symbols[node.name.span].node is symbol.node]

    def live_parts(self, node: syntax.Node) -> Iterator[syntax.Node]:
        """A rule and all in it that can come into play, apart from its advice to bots."""
        if not isinstance(node, syntax.Prefer) and node not in self.lifted:
            yield node
            for part in self.settings.parts(node):
                yield from self.live_parts(part)

    def mentions(self, node: syntax.Node) -> Iterator[Symbol]:
        names = (part for part in self.live_parts(node) if isinstance(part, syntax.Name))
        return (self.symbols[name.span] for name in names if name.span in self.symbols)

    def is_slot(self, symbol: Symbol) -> bool:
        """Whether this sequence is only a frame that shipped rule sets hang phases on. Their file has empty ones."""
        if not isinstance(symbol, Routine) or symbol.role != "sequence" or symbol.span.source in self.own:
            return False
        if all(routine.body for routine in symbol.module.declarations(syntax.Routine)):
            return False
        leaves = any(isinstance(part, syntax.Jump) for line in self.body(symbol.node) for part in syntax.walk(line))
        return not (symbol.parameters or symbol.label.ruling or leaves or symbol in self._spoken_of)

    def is_empty(self, symbol: Symbol | None, within: tuple[Symbol, ...] = ()) -> bool:
        """Whether this is a frame on which no phase has been hung."""
        if not isinstance(symbol, Routine) or symbol in within or not self.is_slot(symbol):
            return False

        def is_idle(line: syntax.Node) -> bool:
            if isinstance(line, syntax.If) and self.settings.holds(line.condition) is not None:
                return all(map(is_idle, self.settings.parts(line)))
            return isinstance(line, syntax.Run) and self.is_empty(self.symbols.get(line.name.span), (*within, symbol))

        return all(map(is_idle, self.body(symbol.node)))

    def is_helper(self, symbol: Symbol) -> bool:
        """Whether this is a value that only shortens other rules: it has no words, and nothing amends it."""
        return (
            isinstance(symbol, Value)
            and isinstance(symbol.node, syntax.Value)
            and not (symbol.label.text or symbol.clauses or symbol.node in self.replacements)
        )


@attrs.frozen
class Voice:
    """`names` gives the phrase for a local name. `depth` counts the definitions being spelt out in place.

    `within` has the sequences that are being spelt out.
    """

    book: Book
    names: Mapping[str, str] = attrs.Factory(dict)
    depth: int = 0
    within: tuple[Symbol, ...] = ()

    def noun(self, node: syntax.Node) -> str:
        return say_noun(self.book.settings.simplified(node), self)

    def claim(self, node: syntax.Node, holds: bool = True) -> Claim:
        return say_claim(self.book.settings.simplified(node), self, holds)

    def naming(self, name: str, phrase: str) -> Voice:
        return attrs.evolve(self, names={**self.names, name: phrase})

    def taking(self, parameters: Signature) -> Voice:
        """The voice in which a parameter that is named by a letter is called by its type: "the unit", not "the u"."""
        heads = [type_noun(kind) if len(name) == 1 else words.common(name) for name, kind in parameters]
        voice = self
        for place, ((name, _), head) in enumerate(zip(parameters, heads, strict=True)):
            if len(name) == 1:
                which = words.ordinal(str(heads[: place + 1].count(head))) if heads.count(head) > 1 else ""
                is_clear = heads.count(head) == 1 or (which and head not in (other for other, _ in parameters))
                voice = voice.naming(name, f"the {which} {head}".replace("  ", " ") if is_clear else f"{head} {name}")
        return voice

    def inside(self, parameters: list[tuple[str, types.Type]], arguments: tuple[syntax.Expr, ...]) -> Voice:
        """The voice for a definition that is spelt out where it is used."""
        names = {name: self.noun(argument) for (name, _), argument in zip(parameters, arguments, strict=True)}
        return Voice(self.book, names, self.depth + 1)

    def symbol(self, node: syntax.Node) -> Symbol | None:
        return self.book.symbols.get(node.span) if isinstance(node, syntax.Name) else None

    def type(self, node: syntax.Node) -> types.Type:
        found = self.book.model.type_of.get(node, types.UNKNOWN)
        return found.inner if found.name == "maybe" else found

    def local(self, name: str) -> str:
        return self.names.get(name) or _USUAL.get(name) or f"the {words.common(name)}"

    def period(self, name: syntax.Name) -> str:
        """What follows "per" or "this": "phase", "game", or the name of a phase or a sequence."""
        routine = self.symbol(name)
        if not isinstance(routine, Routine):
            return name.text
        return self.book.term(routine) + (" phase" if routine.role == "phase" else "")

    def proper(self, symbol: Symbol) -> str:
        """The name of something that there is one of, as the map and the counters print it."""
        if symbol.name == "referee":
            return _USUAL["referee"]
        if isinstance(symbol, Member) and symbol.role == "kind":
            return words.in_running_text(title_of(symbol))
        title = symbol.node.title if isinstance(symbol.node, syntax.Region | syntax.Box) else None
        return words.in_running_text(words.quoted(title.text) if title else spaced(symbol.name))


def title_of(kind: Member) -> str:
    return words.quoted(kind.label.text) or spaced(kind.name)


def family_noun(family: Family) -> str:
    """What one of its pieces is called: "unit", or "command card"."""
    name = words.common(family.name)
    if not family.is_deck:
        return name
    return "card" if name in ("card", "cards", "deck") else f"{name.removesuffix(' cards').removesuffix(' card')} card"


def type_noun(kind: types.Type) -> str:
    """What one value of a type is called."""
    if kind.item is not None:
        return type_noun(kind.item) if kind.name == "maybe" else f"list of {words.plural(type_noun(kind.item))}"
    if kind.name in ("piece", "Kind"):
        noun = family_noun(kind.family) if kind.family else "piece"
        return f"kind of {noun}" if kind.name == "Kind" else noun
    return {types.FLAG: "yes or no", types.UNKNOWN: "item"}.get(kind) or words.common(kind.name.rstrip("'"))
