"""What a checked scenario's names mean, which of its rules stand, and what things are called."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from scnc.compiler.tools import types
from scnc.compiler.tools.model import Family, Member, Model, Routine, Symbol
from scnc.dsl import syntax
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import words
from scnc.frontends.printing.rulebook.settings import Settings
from scnc.runtime import Program
from scnc.scenarios import RULE_SETS

_NO_RULES = (syntax.Test, syntax.Advice, syntax.Alarm, syntax.Public, syntax.Note)


class Book:
    """What the whole kit knows about a checked scenario."""

    def __init__(self, model: Model, program: Program) -> None:
        self.model = model
        self.symbols = dict(model.references)
        self._figures = {label: program.fill(label) for label in model.wordings}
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
            if not isinstance(node, _NO_RULES) and node not in self.lifted
        ]
        self.endings = [ending for ending in model.endings if ending.node not in self.lifted]
        # By the declaration that is replaced. A later file overrules an earlier one.
        self.replacements = {
            self.symbols[node.name.span].node: node
            for node in self.declarations
            if isinstance(node, syntax.ReplaceBlock | syntax.ReplaceValue)
        }
        self.offers = {offer.span: offer for offer in model.offers}
        self.places = {module.parsed.source: place for place, module in enumerate(model.modules)}
        self._extending = [node for node in self.declarations if isinstance(node, syntax.Extend)]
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

    def symbol(self, node: syntax.Node) -> Symbol | None:
        return self.symbols.get(node.span) if isinstance(node, syntax.Name) else None

    def type(self, node: syntax.Node) -> types.Type:
        found = self.model.type_of.get(node, types.UNKNOWN)
        return found.inner if found.name == "maybe" else found

    def version(self, symbol: Symbol) -> syntax.Node | None:
        """The declaration that gives a rule in this game: its own, or the last `replace` of it."""
        return self.replacements.get(symbol.node, symbol.node)

    def body(self, node: syntax.Routine | syntax.Action | syntax.Event | syntax.Trigger) -> syntax.Block:
        replacement = self.replacements.get(node)
        return replacement.body if isinstance(replacement, syntax.ReplaceBlock) else node.body or ()

    def extensions(self, symbol: Symbol) -> list[syntax.Extend]:
        return [node for node in self._extending if self.symbols[node.name.span].node is symbol.node]

    def live_parts(self, node: syntax.Node) -> Iterator[syntax.Node]:
        """A rule and all in it that can come into play, apart from its advice to bots and its previews."""
        if not isinstance(node, syntax.Prefer | syntax.Preview) and node not in self.lifted:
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
        return not (symbol.parameters or symbol.label.ruling or leaves)


def title_of(kind: Member) -> str:
    return words.quoted(kind.label.text) or spaced(kind.name)


def family_noun(family: Family) -> str:
    """What one of its pieces is called: "unit", or "command card"."""
    name = words.common(family.name)
    if not family.is_deck:
        return name
    return "card" if name in ("card", "cards", "deck") else f"{name.removesuffix(' cards').removesuffix(' card')} card"
