"""Every place where a name is written, and what it means there."""

import bisect
import functools
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from scnc.compiler.tools.editing import columns_of_places, uses_of_locals
from scnc.compiler.tools.model import Action, Die, Member, Model, Module, Places, Symbol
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
    def name(self) -> str:
        """What is written may be a title in quotes."""
        return self.symbol.name if self.symbol else self.span.text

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
        self._columns: Mapping[str, Symbol] = {}
        self._faces: dict[str, Member] = {}
        self._waived: dict[syntax.Node, syntax.Node] = {}
        if model is None:
            return
        self._modules = {module.parsed.source: module for module in model.modules}
        self._actions = model.actions
        self._columns = columns_of_places(model)
        self._faces = {face.name: face for die in reversed(model.box.dice) for face in die.members}
        self._waived = {waiver.node: rule for rule, waivers in model.waived.items() for waiver in waivers}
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

    def waived_by(self, waiver: syntax.Node) -> syntax.Node | None:
        """The rule that a `waive "..."` names."""
        return self._waived.get(waiver)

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
                yield from (Mention(span, one.span, one) for span, one in self._in_the_box(model, module, node))
                yield from self._unchecked(module, node)

    def _in_the_box(self, model: Model, module: Module, node: syntax.Node) -> Iterator[tuple[Span, Symbol]]:
        """Titles, faces of dice and columns of places, which the checker finds by their words alone."""
        match node:
            case syntax.Text() if node in model.type_of and model.type_of[node].name in ("Kind", "piece"):
                yield from ((node.span, kind) for kind in model.box.titled.get(node.text, [])[:1])
            case syntax.Card(title=syntax.Text() as title) | syntax.Row(cells=((syntax.Text() as title,), *_)):
                if node in module.declared:
                    yield title.span, module.declared[node]
            case syntax.Die() if isinstance(die := module.declared.get(node), Die):
                yield from _among((face.name for face in node.faces), {face.name: face for face in die.members})
            case syntax.FixedDice():
                yield from _among(node.faces, self._faces)
            case syntax.Attribute() if isinstance(die := self._symbols.get(node.subject.span), Die):
                yield from _among([node.name], {face.name: face for face in die.members})
            case syntax.Attribute() if node in model.type_of:
                yield from _among([node.name], self._columns)
            case syntax.Is() if node in model.type_of:
                yield from _among([node.second or node.first], self._columns)
            case syntax.Places() | syntax.Extend() if isinstance(module.visible.get(node.name.text), Places):
                rows = [line for line in node.members if isinstance(line, syntax.Row)]
                yield from _among(
                    (line.name for line in node.members if isinstance(line, syntax.Column)), self._columns
                )
                yield from _among((name for row in rows[:1] for name in names_in(row)), self._columns)

    def _unchecked(self, module: Module, node: syntax.Node) -> Iterator[Mention]:
        """Names that the checker does not look up, or did not reach because of a mistake."""
        if isinstance(node, syntax.Ask) and (question := self._questions.get(node.name.text)):
            yield Mention(node.name.span, question.span, question)
        if isinstance(node, syntax.Allow) and isinstance(node.manner, syntax.OneOrderEach):
            name = node.manner.parameter
            if home := self._parameter_of(node.actions, name.text, _MOST_HOPS):
                yield Mention(name.span, home)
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
            symbol = symbol or self._faces.get(token.text)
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
        if rule := self.waived_by(declaration):
            return self._local_home(Span(rule.span.source, rule.span.end - 1, rule.span.end), text)
        return self._parameter_of(_heads(declaration), text, hops)

    def _parameter_of(self, heads: Iterable[syntax.Name], text: str, hops: int) -> Span | None:
        for head in heads if hops else ():
            symbol = self._symbols.get(head.span)
            target = self.declaration_at(symbol.span) if symbol and symbol.span.end else None
            if symbol is None or target is None or target is self.declaration_at(head.span):
                continue
            rule = symbol.node
            if (
                isinstance(rule, syntax.Quota | syntax.Duty)
                and rule.each
                and rule.each.among
                and rule.each.name.text == text
            ):
                return rule.each.name.span
            for parameter in syntax.children(target):
                if isinstance(parameter, syntax.Parameter | syntax.Destination) and parameter.name.text == text:
                    return parameter.name.span
            if further := self._inherited(target, text, hops - 1):
                return further
        return None


def _among(
    words: Iterable[syntax.Name | syntax.Number], symbols: Mapping[str, Symbol]
) -> Iterator[tuple[Span, Symbol]]:
    return ((word.span, symbols[word.text]) for word in words if word.text in symbols)


def _heads(declaration: syntax.Node) -> list[syntax.Name]:
    """The names by which a declaration says what it amends or waits for."""
    match declaration:
        case syntax.Limit():
            return list(declaration.actions)
        case syntax.Forbid() | syntax.Oblige() | syntax.Duty() | syntax.Modify() | syntax.Waive() | syntax.Advice():
            return [declaration.target.name]
        case syntax.ReplaceValue() | syntax.ReplaceBlock() | syntax.Extend():
            return [declaration.name]
        case syntax.Trigger() | syntax.Ending() if declaration.happening:
            return names_in(declaration.happening)
    return []
