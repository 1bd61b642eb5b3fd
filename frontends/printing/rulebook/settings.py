"""What a scenario settles by its `use` lines and by what it leaves unused, so that only rules in force are given."""

import functools
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping

import attrs

from scnc.compiler.tools import types
from scnc.compiler.tools.constants import column_values
from scnc.compiler.tools.counting import Headcount, headcount
from scnc.compiler.tools.model import Attribute, Member, Model, Symbol, Value, Variable
from scnc.dsl import syntax
from scnc.dsl.reading import as_query
from scnc.dsl.source import Source, Span

_Known = int | Member | None  # A flag is a bool. None is for what only play can tell.
_ALTERING = (syntax.AlterSpace, syntax.AlterSide)
_CROSSING = ("crosses", "climbs", "descends")
_ORDERS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def is_setting(symbol: Symbol | None) -> bool:
    return isinstance(symbol, Variable) and symbol.role == "setting"


class Settings:
    def __init__(self, model: Model, symbols: Mapping[Span, Symbol], own: set[Source]) -> None:
        self._model, self._symbols, self._own = model, symbols, own
        replacing = (node for module in model.modules for node in module.declarations(syntax.ReplaceValue))
        self._replaced = {symbols[node.name.span] for node in replacing}
        self._answers: dict[Symbol, _Known] = {}
        # A file comes after those that it uses, and overrules them.
        self._given = {
            symbols[setting.name.span]: setting
            for module in model.modules
            for use in module.declarations(syntax.Use)
            for setting in use.settings or ()
        }
        self._absent = self._terrain_never_used()
        self._empty: set[Symbol] = set()
        self._empty = self._lists_never_filled()
        self._answers.clear()

    def is_shipped(self, span: Span) -> bool:
        """Whether this is in a shipped rule set that a game builds on, and so is printed only if the game needs it."""
        return self._model.play is not None and span.source not in self._own

    def _terrain_never_used(self) -> set[Symbol]:
        """What is on no board, and what no rule puts there."""
        model, board = self._model, self._model.board
        parts = (part for module in model.modules for node in module.parsed.declarations for part in syntax.walk(node))
        put = [self._symbols.get(one.feature.span) for one in parts if isinstance(one, _ALTERING) and one.verb == "put"]
        if not model.geometry.layers or not all(isinstance(one, Member) for one in put):
            return set()
        found = {*board.terrain, *(mark for _, mark in board.marks), *(side for _, _, side in board.sides)}
        found |= {*(link.kind for link in board.links), *(region.terrain for region in board.regions)}
        return {one for one in model.enums["Terrain"].members if one.index not in found and one not in put}

    def is_absent(self, terrain: Symbol | None) -> bool:
        return terrain in self._absent

    @functools.cached_property
    def headcount(self) -> Headcount | None:
        return headcount(self._model)

    def can_appear(self, kind: Member) -> bool:
        """Whether a piece of this kind can come into a game. The designer's own kinds are given the benefit."""
        if not self.is_shipped(kind.span) or self.headcount is None:
            return True
        return any(lot.kind is kind and most for lot, most in self.headcount.most.items())

    def _lists_never_filled(self) -> set[Symbol]:
        def filled(node: syntax.Node) -> Iterator[Symbol | None]:
            if isinstance(node, syntax.Set | syntax.Add):
                yield from (self._symbols.get(part.span) for part in syntax.walk(node.target))
            elif not (isinstance(node, syntax.Test) or self._is_idle(node)):
                for part in self.parts(node):
                    yield from filled(part)

        lists: set[Symbol] = {
            one
            for one in self._model.variables
            if one.type.is_list and isinstance(one.node, syntax.Variable) and not (one.node.initial or one.keys)
            if self.is_shipped(one.span)
        }
        declarations = (node for module in self._model.modules for node in module.parsed.declarations)
        return lists - {symbol for node in declarations for symbol in filled(node)} if lists else lists

    def default(self, option: Symbol) -> syntax.Expr:
        """What a setting is, or what an option is unless the players agree otherwise."""
        assert isinstance(option.node, syntax.Option)
        given = self._given.get(option)
        if given is None:
            return option.node.default
        return given.value or syntax.Name(attrs.evolve(given.span, end=given.span.start), "yes")

    def holds(self, condition: syntax.Node | None) -> bool | None:
        """Whether the settings make a condition hold or fail in every game. None if they leave it open."""
        if condition is None:
            return None
        known = self._known(condition)
        if not isinstance(known, bool):
            return None
        named = (self._symbols.get(part.span) for part in syntax.walk(condition))
        is_settled = (
            is_setting(one) or one in self._empty or one in self._absent or self._fixed(one) is not None
            for one in named
        )
        return known if any(is_settled) else None

    def answer(self, value: Symbol | None) -> bool | None:
        """Whether a value that nothing amends is always yes or always no."""
        known = self._fixed(value) if isinstance(value, Value) else None
        return known if isinstance(known, bool) else None

    def _fixed(self, symbol: Symbol | None) -> _Known:
        if symbol is None:
            return None
        if symbol not in self._answers:
            self._answers[symbol] = None  # In case it speaks of itself.
            self._answers[symbol] = self._worked_out(symbol)
        return self._answers[symbol]

    def _worked_out(self, symbol: Symbol) -> _Known:
        """A shipped rule set has hooks that no other rule may use, and columns that may be the same for every kind."""
        is_shipped = self.is_shipped(symbol.span)
        if isinstance(symbol, Value) and isinstance(symbol.node, syntax.Value) and symbol not in self._replaced:
            if all(clause.node and self._is_lifted(clause.node) for clause in symbol.clauses):
                return self._known(symbol.node.base) if is_shipped else self.holds(symbol.node.base)
        elif isinstance(symbol, Attribute) and symbol.is_column and is_shipped and not symbol.later:
            kinds = filter(self.can_appear, symbol.family.kinds)
            first, *others = [column_values(kind).get(symbol) for kind in kinds] or [None]
            if (
                isinstance(first, int)
                and symbol.type in (types.NUMBER, types.FLAG)
                and others.count(first) == len(others)
            ):
                return first
        return None

    def simplified(self, node: syntax.Node) -> syntax.Node:
        """An expression without the branches and terms that the settings have decided."""
        if isinstance(node, syntax.Name) and is_setting(symbol := self._symbols.get(node.span)):
            assert symbol is not None
            return self.simplified(self.default(symbol))
        if isinstance(node, syntax.Choice) and (holds := self.holds(node.condition)) is not None:
            return self.simplified(node.then if holds else node.otherwise)
        if isinstance(node, syntax.And | syntax.Or):
            decided = {term: self.holds(term) for term in node.terms}
            deciding = [term for term, holds in decided.items() if holds is isinstance(node, syntax.Or)]
            left = deciding[:1] or [term for term, holds in decided.items() if holds is None] or [node.terms[0]]
            if len(left) < len(node.terms):
                return self.simplified(left[0]) if len(left) == 1 else type(node)(node.span, tuple(left))
        return node

    def parts(self, node: syntax.Node) -> Iterable[syntax.Node]:
        """Those that can come into play."""
        if isinstance(node, syntax.If) and (holds := self.holds(node.condition)) is not None:
            return node.then if holds else node.otherwise or ()
        if self.never_runs(node):
            return ()
        simpler = self.simplified(node)
        return syntax.children(node) if simpler is node else (simpler,)

    def never_runs(self, loop: syntax.Node) -> bool:
        if isinstance(loop, syntax.For):
            return self.holds(as_query(loop.query).where) is False
        return isinstance(loop, syntax.While) and self.holds(loop.condition) is False

    def rules_out_of_force(self) -> set[syntax.Node]:
        """Those that the settings switch off, and those that a label waives in every case."""
        declarations = [node for module in self._model.modules for node in module.parsed.declarations]
        lines = [line for node in declarations for line in (node, *syntax.children(node))]
        quotas = [line.quota for line in lines if isinstance(line, syntax.Only)]
        found = {rule for rule in (*lines, *quotas, *self._model.waived) if self._is_lifted(rule)}
        for node in declarations:
            # One with no condition at all is the designer's own remark, and is printed under its rule.
            if isinstance(node, syntax.Waive) and self._always(node.condition) and any(syntax.children(node.condition)):
                found |= {node, self._symbols[node.target.name.span].node or node}
        return found

    def _is_lifted(self, rule: syntax.Node) -> bool:
        waivers = self._model.waived.get(rule, ())
        return self._is_idle(rule) or any(self._always(waiver.node.condition) for waiver in waivers)

    def _always(self, condition: syntax.Condition) -> bool:
        is_met = condition.when is None or self.holds(condition.when) is True
        return is_met and (condition.unless is None or self.holds(condition.unless) is False)

    def _is_idle(self, rule: syntax.Node) -> bool:
        if isinstance(rule, syntax.Require):
            return self.holds(rule.condition) is True
        if isinstance(rule, syntax.Part) and rule.name.text.startswith(("may", "must")):
            return self.holds(rule.value) is rule.name.text.startswith("may")
        if isinstance(rule, syntax.Modify) and rule.change.effect == "by" and self._is_set_to_zero(rule.change.amount):
            return True
        if isinstance(rule, syntax.Ending) and rule.query and self.holds(as_query(rule.query).where) is False:
            return True
        conditions = (part for part in syntax.children(rule) if isinstance(part, syntax.Condition))
        return any(self.holds(one.when) is False or self.holds(one.unless) is True for one in conditions)

    def _is_set_to_zero(self, amount: syntax.Expr) -> bool:
        amount = amount.operand if isinstance(amount, syntax.Signed) else amount
        return is_setting(self._symbols.get(amount.span)) and self._known(amount) == 0

    def _known(self, node: syntax.Node) -> _Known:
        match node:
            case syntax.Number() if node.text.isdecimal() and node not in self._model.hex_numbers:
                return int(node.text)
            case syntax.Name():
                return self._named(node)
            case syntax.Call(arguments=(items,)) if self._is_empty(items) and node.name.span not in self._symbols:
                return {"any": False, "no": True, "count": 0}.get(node.name.text)
            case syntax.Call(arguments=(syntax.Query() as query,)) if node.name.text == "any" and query.sources:
                return False if self._known(query.item) is False else None
            case syntax.Call(arguments=(_, _, side)) if node.name.text in _CROSSING and self._is_never_met(side):
                return False
            case syntax.Compare(operator="has") if self._is_never_met(node.right):
                return False
            case syntax.Call() | syntax.Attribute():
                return self._fixed(self._symbols.get(node.name.span))
            case syntax.Compare(operator="in" | "not in") if self._is_empty(node.right):
                return node.operator != "in"
            case syntax.Not():
                known = self._known(node.operand)
                return None if known is None else not known
            case syntax.And() | syntax.Or():
                terms, deciding = [self._known(term) for term in node.terms], isinstance(node, syntax.Or)
                return deciding if deciding in terms else None if None in terms else not deciding
            case syntax.Compare():
                return _compared(self._known(node.left), node.operator, self._known(node.right))
            case syntax.Is(second=None, complement=None):
                return _compared(self._known(node.subject), "!=" if node.negated else "==", self._named(node.first))
        return None

    def _is_never_met(self, terrain: syntax.Node) -> bool:
        return self.is_shipped(terrain.span) and self._symbols.get(terrain.span) in self._absent

    def _is_empty(self, items: syntax.Node) -> bool:
        return isinstance(items, syntax.Name) and self._symbols.get(items.span) in self._empty

    def _named(self, name: syntax.Name) -> _Known:
        symbol = self._symbols.get(name.span)
        if symbol is None:
            return {"yes": True, "no": False}.get(name.text)
        if is_setting(symbol):
            return self._known(self.default(symbol))
        return symbol if isinstance(symbol, Member) else self._fixed(symbol)


def _compared(left: _Known, sign: str, right: _Known) -> bool | None:
    if left is None or right is None:
        return None
    if sign in ("==", "!="):
        return (left == right) == (sign == "==")
    return _ORDERS[sign](left, right) if sign in _ORDERS and isinstance(left, int) and isinstance(right, int) else None
