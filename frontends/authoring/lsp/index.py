"""Every place where a name is written, and what it means there."""

import bisect
import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from scnc.compiler.tools.editing import uses_of_locals
from scnc.compiler.tools.model import Action, Model, Module, Symbol
from scnc.compiler.tools.types import Type
from scnc.dsl import syntax
from scnc.dsl.source import Source, Span
from scnc.dsl.tokens import tokenize
from scnc.frontends.authoring.lsp.binders import binders
from scnc.frontends.authoring.lsp.trees import name_of, names_in

# Here a name is the name of something else's part, and never a local.
_NEVER_LOCAL = (syntax.Attribute, syntax.Setting, syntax.Part, syntax.Call, syntax.Ask, syntax.Target, syntax.NamedType)
_SPELT = (syntax.Do, syntax.Refuse, syntax.SetOption)
_MOST_HOPS = 5


class Mention(NamedTuple):
    """`home` is where the name is declared, and is empty for one that is built in. A local has no `symbol`."""

    span: Span
    home: Span
    symbol: Symbol | None = None
    type: Type | None = None

    @property
    def is_built_in(self) -> bool:
        return self.home.end == 0


class Index:
    def __init__(self, model: Model | None) -> None:
        self._model = model
        self._mentions: dict[Source, dict[int, Mention]] = {}
        self._binders = functools.cache(binders)
        self._modules: dict[Source, Module] = {}
        self._symbols: dict[Span, Symbol] = {}
        self._actions: list[Action] = []
        if model is None:
            return
        self._modules = {module.parsed.source: module for module in model.modules}
        self._actions = model.actions
        for span, symbol in model.references:
            if span.end:
                self._symbols.setdefault(span, symbol)

    def mentions(self, source: Source) -> list[Mention]:
        """In the order of the text."""
        if source not in self._mentions:
            found: dict[int, Mention] = {}
            if self._model and source in self._modules:
                for mention in self._gather(self._model, self._modules[source]):
                    found.setdefault(mention.span.start, mention)
            self._mentions[source] = dict(sorted(found.items()))
        return list(self._mentions[source].values())

    def at(self, source: Source, offset: int) -> Mention | None:
        return next((one for one in self.mentions(source) if one.span.start <= offset <= one.span.end), None)

    def declaration_at(self, span: Span) -> syntax.Node | None:
        declarations = self._modules[span.source].parsed.declarations
        place = bisect.bisect_right(declarations, span.start, key=lambda node: node.span.start) - 1
        return declarations[place] if place >= 0 and span.start < declarations[place].span.end else None

    def _gather(self, model: Model, module: Module) -> Iterator[Mention]:
        """The surest come first."""
        source = module.parsed.source
        types: dict[Span, Type] = {}
        for name, declared in uses_of_locals(model):
            if name.span.source is source:
                home = self._local_home(name.span, name.text) or Span(source, 0, 0)
                kind = model.type_of.get(name, declared)
                types.setdefault(home, declared)
                yield Mention(name.span, home, None, kind)
        yield from (Mention(span, one.span, one) for span, one in self._symbols.items() if span.source is source)
        for declaration in module.parsed.declarations:
            for binder in self._binders(declaration):
                yield Mention(binder.name.span, binder.name.span, None, types.get(binder.name.span))
            for node in syntax.walk(declaration):
                yield from self._unchecked(module, node)

    def _unchecked(self, module: Module, node: syntax.Node) -> Iterator[Mention]:
        """Names that the checker does not look up, or did not reach because of a mistake."""
        if isinstance(node, syntax.Ask) and (question := self._questions.get(node.name.text)):
            yield Mention(node.name.span, question.span, question)
        for child in syntax.children(node):
            if not isinstance(child, syntax.Name):
                continue
            is_reminder = isinstance(node, syntax.Target) and child is not node.name
            may_be_local = is_reminder or not (isinstance(node, _NEVER_LOCAL) and child is name_of(node))
            if may_be_local and (home := self._local_home(child.span, child.text)):
                yield Mention(child.span, home)
            elif isinstance(node, (*_SPELT, syntax.ExpectNames)) and (symbol := module.visible.get(child.text)):
                yield Mention(child.span, symbol.span, symbol)
        if isinstance(node, _SPELT):
            yield from self._spelt(module, node)

    @functools.cached_property
    def _questions(self) -> dict[str, Symbol]:
        """Questions of one name are answered with one word, so the first stands for them all."""
        actions = reversed(self._actions)
        return {action.name: action for action in actions if isinstance(action.node, syntax.Ask)}

    def _spelt(self, module: Module, node: syntax.Node) -> Iterator[Mention]:
        """The words of an action in a test. `Archer2` mentions the kind Archer."""
        end = node.because.span.start - len("because ") if isinstance(node, syntax.Refuse) else node.span.end
        _keyword, _name, _sign, *words = tokenize(Source("", node.span.text)).code
        for token in words:
            start = node.span.start + token.start
            if token.kind != "NAME" or start >= end:
                continue
            span = Span(node.span.source, start, start + len(token.text))
            stem = re.sub("_?[0-9]+$", "", token.text)
            symbol = module.visible.get(token.text) or self._questions.get(token.text) or self._action(token.text)
            if home := self._local_home(span, token.text):
                yield Mention(span, home)
            elif symbol:
                yield Mention(span, symbol.span, symbol)
            elif (kind := module.visible.get(stem)) and kind.noun == "kind":
                yield Mention(Span(span.source, start, start + len(stem)), kind.span, kind)

    def _action(self, name: str) -> Symbol | None:
        """A player can take an action that its rule set does not share."""
        return next((action for action in self._actions if action.name == name), None)

    def _local_home(self, span: Span, text: str) -> Span | None:
        declaration = self.declaration_at(span)
        if declaration is None:
            return None
        for binder in reversed(self._binders(declaration)):
            if binder.name.text == text and (binder.name.span == span or binder.start <= span.start <= binder.end):
                return binder.name.span
        return self._inherited(declaration, text, _MOST_HOPS)

    def _inherited(self, declaration: syntax.Node, text: str, hops: int) -> Span | None:
        """An amendment or a trigger speaks of its target's parameters by their own names."""
        if not hops:
            return None
        for head in _heads(declaration):
            symbol = self._symbols.get(head.span)
            target = self.declaration_at(symbol.span) if symbol and symbol.span.end else None
            if target is None or target is declaration:
                continue
            for parameter in syntax.children(target):
                if isinstance(parameter, syntax.Parameter | syntax.Destination) and parameter.name.text == text:
                    return parameter.name.span
            if further := self._inherited(target, text, hops - 1):
                return further
        return None


def _heads(declaration: syntax.Node) -> list[syntax.Name]:
    """The names by which a declaration says what it amends or waits for."""
    match declaration:
        case syntax.Forbid() | syntax.Oblige() | syntax.Modify() | syntax.Waive() | syntax.Advice():
            return [declaration.target.name]
        case syntax.ReplaceValue() | syntax.ReplaceBlock() | syntax.Extend():
            return [declaration.name]
        case syntax.Trigger() | syntax.Ending() if declaration.happening:
            return names_in(declaration.happening)
    return []
