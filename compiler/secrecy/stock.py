"""Finds the pieces that every game starts with. Anyone can read them in the rules, so a sample may rely on them."""

from collections import Counter
from collections.abc import Iterator

from scnc.compiler.model import Family, Member, Model
from scnc.dsl import syntax
from scnc.dsl.reading import whole_number


def stock_of(model: Model, family: Family) -> Counter[tuple[Member, Member]]:
    """How many there are of each kind and owner, not counting named units. An owner that may vary is `nobody`."""
    named = {span: symbol for span, symbol in model.references if isinstance(symbol, Member)}
    stock = Counter[tuple[Member, Member]]()
    for line in _unconditional_placements(model):
        owner = named.get(line.owner.span) if line.owner else None
        for lot in line.lots:
            kind = named.get(lot.what.span)
            if kind is not None and kind in family.kinds and not kind.is_named_unit:
                stock[kind, owner or model.nobody] += whole_number(lot.count) if isinstance(lot, syntax.Lot) else 1
    return stock


def _unconditional_placements(model: Model) -> Iterator[syntax.Place]:
    for module in model.modules:
        yield from module.declarations(syntax.Place)
        for block in module.declarations(syntax.Main):
            if block.role == "setup":
                yield from (line for line in block.body if isinstance(line, syntax.Place))
