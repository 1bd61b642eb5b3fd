"""Face-down pieces that were seen, and are then dealt at random under the names that everyone remembers."""

from collections.abc import Iterator

from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Family, Model
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Related, warning
from scnc.dsl.reading import head_of


def recognised_pieces(survey: Survey) -> Iterator[Diagnostic]:
    model = survey.model
    loose = {family for family in model.families if family.secret and len(family.kinds) > 1}
    loose -= {pile.family for pile in model.box.piles}
    if not loose:
        return
    rules = [node for node in survey.declarations if not isinstance(node, syntax.Test)]
    sightings: dict[Family | None, syntax.Node] = {}
    for node in (node for rule in rules for node in syntax.walk(rule)):
        for pieces in _seen_and_hidden(node):
            sightings.setdefault(_family_of(model, pieces), node)
    for rule in rules:
        for node in syntax.walk(rule):
            if isinstance(node, syntax.Shuffle | syntax.Draw):
                family = _family_of(model, node.items)
                if family and family in loose and family in sightings and _is_dealt(model, node, rule):
                    yield _warning(family, node, sightings[family])


def _family_of(model: Model, pieces: syntax.Node) -> Family | None:
    """Of a piece or a list of them, and not of a kind."""
    kind = model.type_of.get(pieces)
    kind = kind.inner if kind and (kind.is_list or kind.name == "maybe") else kind
    return kind.family if kind and kind.name == "piece" else None


def _seen_and_hidden(node: syntax.Node) -> list[syntax.Expr]:
    """The pieces that a line leaves face down, though somebody knows what they are."""
    match node:
        case syntax.Dispose(verb="hide"):
            return [node.pieces]
        case syntax.Reveal() if node.audience:
            return [node.secret]
        case syntax.Give() if node.player.span.text == "nobody":
            return [node.pieces]
        case syntax.Place() if node.owner and node.owner.span.text == "nobody":
            return [lot.what for lot in node.lots]
        case syntax.Place() if node.hidden and not node.owner:
            return [lot.what for lot in node.lots]
    return []


def _is_dealt(model: Model, mixing: syntax.Shuffle | syntax.Draw, rule: syntax.Node) -> bool:
    """Whether what comes of it is given out, put down, or kept in a variable as a pile."""
    names = {mixing.name.text}

    def comes_of_it(pieces: syntax.Node) -> bool:
        return any(isinstance(part, syntax.Name) and part.text in names for part in syntax.walk(pieces))

    for node in syntax.walk(rule):
        if node.span.start < mixing.span.end:
            continue
        match node:
            case syntax.For() if comes_of_it(node.query):
                names.add(head_of(node.query).name.text)
            case syntax.Let() if comes_of_it(node.value):
                names.add(node.name.text)
            case syntax.Give() if comes_of_it(node.pieces):
                return True
            case syntax.Set() if isinstance(mixing, syntax.Shuffle) and comes_of_it(node.value):
                if _family_of(model, node.value):
                    return True
            case syntax.Place() if node.owner or (node.where and node.where.span.text != "reserve"):
                if any(comes_of_it(lot.what) and _family_of(model, lot.what) for lot in node.lots):
                    return True
    return False


def _warning(family: Family, mixing: syntax.Node, sighting: syntax.Node) -> Diagnostic:
    message = f"A {family.name} keeps its name when it is picked at random, so one that was seen will be recognised"
    help = (
        f"Declare `bag Pool of {family.name}`, and write `shuffle PIECES into Pool`"
        " and `draw NAME from Pool for PLAYER`. For cards, declare a `deck`. What goes into either loses its name."
    )
    return warning("telling-shuffle", message, mixing.span, help, [Related("here one has been seen", sighting.span)])
