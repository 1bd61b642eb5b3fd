"""Face-down pieces that are numbered in an order which anyone can read in the rules."""

from collections.abc import Iterator

from scnc.compiler import types
from scnc.compiler.analysis.survey import Survey
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Related, warning
from scnc.dsl.reading import as_query, head_of

_TELLS = "Hidden pieces are numbered as they are made, so everyone can tell which of these is which"


def telling_order(survey: Survey) -> Iterator[Diagnostic]:
    if not any(family.hides_pieces for family in survey.model.families):
        return
    for declaration in survey.declarations:
        if isinstance(declaration, syntax.Test):
            continue
        for node in syntax.walk(declaration):
            if isinstance(node, syntax.For):
                yield from _in_a_loop(survey, node)
            for block in _blocks_of(node):
                yield from _one_by_one(survey, block)
    yield from _one_by_one(survey, survey.declarations)


def _blocks_of(node: syntax.Node) -> list[tuple[syntax.Node, ...]]:
    match node:
        case syntax.If():
            return [node.then, node.otherwise or ()]
        case syntax.Ask():
            return [node.body, node.otherwise or ()]
        case syntax.For() | syntax.Repeat() | syntax.While():
            return [node.body]
        case syntax.Action() | syntax.Event() | syntax.Routine() | syntax.Main() | syntax.Trigger():
            return [node.body or ()]
        case syntax.ReplaceBlock():
            return [node.body]
        case _:
            return []


def _makes_hidden(survey: Survey, node: syntax.Node) -> list[syntax.Name]:
    """The names that stand for kinds in a `place hidden`."""
    if not isinstance(node, syntax.Place) or not node.hidden or node.name:
        return []
    names = (lot.what for lot in node.lots if isinstance(lot.what, syntax.Name))
    return [name for name in names if survey.model.type_of.get(name, types.UNKNOWN).name == "Kind"]


def _in_a_loop(survey: Survey, loop: syntax.For) -> Iterator[Diagnostic]:
    head = head_of(loop.query)
    listed = isinstance(head.items, syntax.ListOf) and len({item.span.text for item in head.items.items}) > 1
    every_kind = isinstance(head.items, syntax.Call) and head.items.name.text == "kinds"
    if not (listed or every_kind) or as_query(loop.query).order:
        return
    if listed and not all(survey.is_kind(item) for item in syntax.children(head.items)):
        return
    for node in syntax.walk(loop):
        if any(name.text == head.name.text for name in _makes_hidden(survey, node)):
            help = f"Write `shuffle {head.items.span.text} as mixed` first, and then `for {head.name.text} in mixed`."
            yield warning("telling-order", _TELLS, head.items.span, help, [Related("they are made here", node.span)])
            return


def _one_by_one(survey: Survey, block: tuple[syntax.Node, ...]) -> Iterator[Diagnostic]:
    """Several statements that each add other kinds to one pile."""
    piles: dict[tuple[types.Type, str | None, str | None], tuple[syntax.Place, set[str]]] = {}
    for node in block:
        kinds = [name for name in _makes_hidden(survey, node) if survey.is_kind(name)]
        if not kinds or not isinstance(node, syntax.Place):
            continue
        owner = node.owner.span.text if node.owner else None
        where = node.where.span.text if node.where else None
        pile = (survey.model.type_of[kinds[0]], owner, where)
        names = {kind.text for kind in kinds}
        first, earlier = piles.setdefault(pile, (node, names))
        if earlier != names:
            help = "Place them in one line, as in `place hidden 3 Mine, 2 Dummy`, which shuffles them first."
            yield warning("telling-order", _TELLS, node.span, help, [Related("these come first", first.span)])
            return
