"""The few statements whose English is always right: those that place, deal, count and say who plays what."""

from collections.abc import Callable, Sequence

import attrs

from scnc.compiler.tools import types
from scnc.compiler.tools.model import Bag, Family, Member, Variable
from scnc.compiler.tools.rules import is_shuffled
from scnc.dsl import syntax
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import words
from scnc.frontends.printing.rulebook.labels import is_ruling, spoken, worded
from scnc.frontends.printing.rulebook.page import Item
from scnc.frontends.printing.rulebook.phrases import NeedsWords, Phrases
from scnc.frontends.printing.rulebook.voice import Book

REFEREE = "referee"
_SILENT = (syntax.Require, syntax.Only, syntax.Prefer, syntax.Preview, syntax.Skip)


@attrs.frozen
class Instructions:
    """`running` gives the steps for a `run`. A statement with no sure English raises `NeedsWords`."""

    phrases: Phrases
    running: Callable[[syntax.Run, Phrases], list[Item]]

    def steps(self, block: syntax.Block) -> list[Item]:
        return [attrs.evolve(item, is_step=True) for node in block for item in self._step(node)]

    def _step(self, node: syntax.Node) -> list[Item]:
        book, phrases = self.phrases.book, self.phrases
        match node:
            case _ if isinstance(node, _SILENT) or book.settings.never_runs(node):
                return []
            case syntax.Run():
                return self.running(node, phrases)
            case syntax.If() if book.settings.holds(node.condition) is not None:
                return self.steps(tuple(book.settings.parts(node)))
            case syntax.If():
                then, otherwise = self.steps(node.then), self.steps(node.otherwise or ())
                if not (then or otherwise):
                    return []
                first = Item(f"if {phrases.claim(node.condition)}:", then or [Item("do nothing")])
                return [first, *_under("otherwise", otherwise)]
            case syntax.For(query=syntax.Compare(operator="in") as over) if order := _turn_order(over.right, phrases):
                inside = attrs.evolve(self, phrases=phrases.naming(over.left.span.text, "that player")).steps(node.body)
                if len(inside) == 1 and inside[0].text == as_active("that player"):
                    return _under(f"each player in turn ({order}) is the active player for these", inside[0].children)
                return _under(f"for each player in turn ({order})", inside)
            case syntax.Repeat(times=None):
                return _under("repeat until the game ends", self.steps(node.body))
            case syntax.Repeat() if node.times:
                figure, _, option = phrases.noun(node.times).partition(" ")
                return _under(f"repeat {figure} times {option}".strip(), self.steps(node.body))
            case syntax.Allow():
                return [_allowed(node, phrases)]
            case syntax.End(arguments=()):
                return [Item("the game ends", see=[book.symbols[node.name.span].node])]
            case syntax.Say():
                text = worded(node.label, book)
                is_news = "{" not in text and node.span.source in book.own
                return [Item(f"announce: “{words.sentence(text)}”", ruling=is_ruling(node.label))] * is_news
        return [Item(confided(node, _sentence(node, phrases), book))]


def _turn_order(players: syntax.Expr, phrases: Phrases) -> str:
    book = phrases.book
    if isinstance(players, syntax.Call) and players.name.text == "turn_order" and not book.symbol(players.name):
        (first,) = players.arguments
        is_recorded = isinstance(one := book.symbol(first), Variable) and isinstance(one.node, syntax.Variable)
        return f"starting with {f'the {phrases.record(first)}' if is_recorded else phrases.noun(first)}"
    return words.listed(spaced(player.name) for player in book.model.players) * (players.span.text == "players")


def as_active(player: str) -> str:
    return f"with {player} as the active player:"


def _under(lead: str, inside: Sequence[Item]) -> list[Item]:
    return [Item(f"{lead}:", inside)] if inside else []


def _sentence(node: syntax.Node, phrases: Phrases) -> str:
    book, noun = phrases.book, phrases.noun
    match node:
        case syntax.Place():
            return _placing(node, phrases)
        case syntax.Set():
            return f"set {phrases.record(node.target)} to {noun(node.value)}"
        case syntax.Add():
            return f"add {noun(node.amount)} to {phrases.record(node.target)}"
        case syntax.Take():
            return f"take {noun(node.amount)} from {phrases.record(node.target)}"
        case syntax.Award():
            return f"points for {noun(node.player)}: {noun(node.points)}"
        case syntax.Deal() if book.type(node.count).name == "Kind":
            found = f"find one {noun(node.count)} in {phrases.pile(node.pile)}"
            return f"{found}, give it to {noun(node.who)}, and shuffle the rest"
        case syntax.Deal():
            each = "each of " * book.type(node.who).is_list
            return f"from {phrases.pile(node.pile)}, deal {noun(node.count)} to {each}{noun(node.who)}"
        case syntax.ShuffleIn(pile=None):
            return f"shuffle {phrases.pile(node.pieces)}"
        case syntax.Tell() if "{" not in worded(node.label, book):
            return f"only {noun(node.audience)} may read this: “{spoken(node.label, book)}”"
    raise NeedsWords


def _allowed(node: syntax.Allow, phrases: Phrases) -> Item:
    book = phrases.book
    actions = [book.symbols[name.span] for name in node.actions]
    how = "may act as often as the rules allow"
    if isinstance(node.manner, syntax.Alternating):
        how = "may act once or pass, in turn, until all pass in a row"
    elif isinstance(node.manner, syntax.OneOrderEach):
        how = f"may give one order for each {words.common(node.manner.parameter.text)}"
    elif node.one:
        how = "must act once, if able" if node.verb == "make" else "may act once"
    named = words.listed((words.common(action.name) for action in actions), "or")
    text = f"{phrases.noun(node.who)} {how}{', in secret' if node.secret else ''}: {named}"
    if (offer := book.offers.get(node.span)) and offer.sealed:
        text += ". Write the orders down unseen, and show them together. Carry them out by action, in the order"
        text += " given here, and then in the order of the players"
    if is_ruling(node.label):
        text += f". {spoken(node.label, book)}"
    return Item(text, ruling=is_ruling(node.label), see=[book.version(action) for action in actions])


def keeper_of(node: syntax.Node, book: Book) -> str | None:
    """The one seat that may read a statement, if to print it would give a secret away."""
    who: syntax.Node | None = None
    if isinstance(node, syntax.Tell):
        who = node.audience
    elif isinstance(node, syntax.Place) and node.hidden:
        who = node.owner
        if who is None or who.span.text == "nobody":
            return None if _is_shuffled(node, book) else REFEREE
    elif isinstance(node, syntax.Set):
        keys = node.target.keys if isinstance(node.target, syntax.Index) else ()
        variable = book.symbol(node.target.subject if isinstance(node.target, syntax.Index) else node.target)
        if isinstance(variable, Variable) and variable.secret:
            who = next((key for key in keys if book.type(key) == types.PLAYER), None)
            if who is None and (isinstance(node.value, syntax.Number) or book.symbol(node.value)):
                return REFEREE
    player = book.symbol(who) if who else None
    return player.name if isinstance(player, Member) and player.name != "nobody" else None


def confided(node: syntax.Node, text: str, book: Book) -> str:
    """What would give a secret away goes to its keeper's brief, and leaves a pointer behind."""
    keeper = keeper_of(node, book)
    if keeper is None:
        return text
    notes = book.confided.setdefault(keeper, {})
    notes.setdefault(node, text)
    return f"see note {list(notes).index(node) + 1} of the brief for {'the ' * (keeper == REFEREE)}{spaced(keeper)}"


def _lot(lot: syntax.Lot | syntax.SingleLot, phrases: Phrases) -> str:
    """ "A Cavalry" and "2 Infantries" are wrong, and nothing tells such names from "a Knight". So "2 × Infantry"."""
    named = phrases.book.symbol(lot.what)
    what = spaced(named.name) if isinstance(named, Family) and named.sole_kind else phrases.noun(lot.what)
    if isinstance(lot, syntax.Lot):
        return f"{lot.count.text} × {what}"
    return (
        f"1 × {what}" if isinstance(named, Family) or (isinstance(named, Member) and not named.is_named_unit) else what
    )


def forces(node: syntax.Place, phrases: Phrases) -> str:
    lots = words.listed(_lot(lot, phrases) for lot in node.lots)
    if not node.name:
        return lots
    name, kind = words.in_running_text(spaced(node.name.text)), lots.removeprefix("1 × ")
    return name if kind in name else f"{name} ({kind})"


def _is_shuffled(node: syntax.Place, book: Book) -> bool:
    return is_shuffled(node, [book.type(lot.what) for lot in node.lots])


def destination(node: syntax.Place, phrases: Phrases) -> str:
    if node.where is None:
        return "in reserve, off the map"
    counts = [int(lot.count.text) if isinstance(lot, syntax.Lot) else 1 for lot in node.lots]
    if isinstance(node.where, syntax.ListOf) and len(node.where.items) > 1:
        spaces = phrases.noun(node.where)
        if sum(counts) != len(node.where.items):
            return f"spread evenly over {spaces}, starting with the first"
        in_order = len(counts) > 1 and not _is_shuffled(node, phrases.book)
        return f"at {spaces}, {'in that order' if in_order else 'one to each'}"
    is_held = node.way == "inside" and not isinstance(phrases.book.symbol(node.where), Bag)
    return f"in the keeping of {phrases.noun(node.where)}" if is_held else phrases.place(node.where)


def _placing(node: syntax.Place, phrases: Phrases) -> str:
    text = f"place {forces(node, phrases)}" + " face down" * bool(node.hidden)
    if _is_shuffled(node, phrases.book):
        text += " and shuffled"
    if node.owner:
        text += f" for {phrases.noun(node.owner)}"
    settings = [
        f"with “{words.common(setting.name.text)}” set to {phrases.noun(setting.value)}"
        if setting.value
        else f"marked “{words.common(setting.name.text)}”"
        for setting in node.settings or ()
    ]
    return ", ".join([f"{text} {destination(node, phrases)}", *settings])
