"""What a scenario's `use` lines have settled, so that the kit gives only the rules that are in force."""

import operator
from collections.abc import Callable, Iterable, Mapping

import attrs

from scnc.compiler.tools.model import Member, Model, Symbol, Value, Variable
from scnc.dsl import syntax
from scnc.dsl.source import Span

_Known = int | Member | None  # A flag is a bool. None is for what only play can tell.
_ORDERS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def is_setting(symbol: Symbol | None) -> bool:
    return isinstance(symbol, Variable) and symbol.role == "setting"


class Settings:
    def __init__(self, model: Model, symbols: Mapping[Span, Symbol]) -> None:
        self._model, self._symbols = model, symbols
        replacing = (node for module in model.modules for node in module.declarations(syntax.ReplaceValue))
        self._replaced = {symbols[node.name.span] for node in replacing}
        self._answers: dict[Symbol, bool | None] = {}
        # A file comes after those that it uses, and overrules them.
        self._given = {
            symbols[setting.name.span]: setting
            for module in model.modules
            for use in module.declarations(syntax.Use)
            for setting in use.settings or ()
        }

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
        return known if any(is_setting(one) or self.answer(one) is not None for one in named) else None

    def answer(self, value: Symbol | None) -> bool | None:
        """Whether the settings make a value that nothing amends always yes or always no."""
        if not isinstance(value, Value) or not isinstance(value.node, syntax.Value):
            return None
        if value not in self._answers:
            self._answers[value] = None  # In case it speaks of itself.
            if not (value.clauses or value in self._replaced):
                self._answers[value] = self.holds(value.node.base)
        return self._answers[value]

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
        simpler = self.simplified(node)
        return syntax.children(node) if simpler is node else (simpler,)

    def rules_out_of_force(self) -> set[syntax.Node]:
        """Those that the settings switch off, and those that a label waives in every case."""
        declarations = [node for module in self._model.modules for node in module.parsed.declarations]
        lines = [line for node in declarations for line in (node, *syntax.children(node))]
        quotas = [line.quota for line in lines if isinstance(line, syntax.Only)]
        found = {rule for rule in (*lines, *quotas) if self._is_idle(rule)}
        for rule, waivers in self._model.waived.items():
            if any(self._always(waiver.node.condition) for waiver in waivers):
                found.add(rule)
        for node in declarations:
            # One with no condition at all is the designer's own remark, and is printed under its rule.
            if isinstance(node, syntax.Waive) and self._always(node.condition) and any(syntax.children(node.condition)):
                found |= {node, self._symbols[node.target.name.span].node or node}
        return found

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
            case syntax.Call() | syntax.Attribute():
                return self.answer(self._symbols.get(node.name.span))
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

    def _named(self, name: syntax.Name) -> _Known:
        symbol = self._symbols.get(name.span)
        if symbol is None:
            return {"yes": True, "no": False}.get(name.text)
        if is_setting(symbol):
            return self._known(self.default(symbol))
        return symbol if isinstance(symbol, Member) else self.answer(symbol)


def _compared(left: _Known, sign: str, right: _Known) -> bool | None:
    if left is None or right is None:
        return None
    if sign in ("==", "!="):
        return (left == right) == (sign == "==")
    return _ORDERS[sign](left, right) if sign in _ORDERS and isinstance(left, int) and isinstance(right, int) else None
