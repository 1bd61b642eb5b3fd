"""The chapters of rules: set-up, the sequence of play, victory, each file's sections, and the fine print."""

import attrs

from scnc.compiler.tools.model import Action, Module, Routine, Symbol, Value
from scnc.dsl import syntax
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import charts, limits, page, rules, words
from scnc.frontends.printing.rulebook.claims import condition
from scnc.frontends.printing.rulebook.digest import digest, is_cut
from scnc.frontends.printing.rulebook.labels import is_retort, is_ruling, worded
from scnc.frontends.printing.rulebook.muster import mustered
from scnc.frontends.printing.rulebook.page import Item
from scnc.frontends.printing.rulebook.reach import Defined, Reach, clauses_of
from scnc.frontends.printing.rulebook.voice import Book, Voice

_DEEPEST_OUTLINE = 4


@attrs.define
class Entry:
    """One rule's markup. A `helper` has none until some printed rule names it."""

    proper: str = ""
    fine: str = ""
    helper: Symbol | None = None


@attrs.define
class Section:
    title: str
    entries: list[Entry] = attrs.Factory(list)


def entry(item: Item) -> Entry:
    short = digest(item)
    if not is_cut(item, short):
        return Entry(page.rule(item))
    if short is None or not (short.text or short.children):
        return Entry(fine=page.rule(item))
    return Entry(page.rule(attrs.evolve(short, is_cut=True)), page.rule(_unanchored(item)))


def _unanchored(item: Item) -> Item:
    return attrs.evolve(item, anchor="", children=[_unanchored(child) for child in item.children])


class Chapters:
    """Ask for the set-up and the sequence of play first: the phases that they set out are not printed again."""

    def __init__(self, book: Book) -> None:
        self.book, self.voice, self.model = book, Voice(book), book.model
        self.outlined: set[Symbol] = set()
        self.reach = Reach(book)
        self.in_force = self.reach.symbols
        self.outlines: list[Entry] = []
        self.routes = {parameter.movement for action in self.model.actions for parameter in action.parameters}

    def setup(self) -> Section:
        fixed = tuple(node for node in self.book.declarations if isinstance(node, syntax.Place))
        return self._outline(sum((node.body for node in self._mains("setup")), fixed))

    def sequence(self) -> Section:
        return self._outline(sum((node.body for node in self._mains("play")[-1:]), ()))

    def _mains(self, role: str) -> list[syntax.Main]:
        return [node for node in self.book.declarations if isinstance(node, syntax.Main) and node.role == role]

    def _outline(self, block: syntax.Block) -> Section:
        """Every step of the block, with each phase and sequence set out beneath the first step that plays it."""
        self.outlines = []
        items = self._expanded(mustered(block, self.voice), 0)
        return Section("", [Entry(page.listing(items)), *self.outlines])

    def _expanded(self, items: list[Item], depth: int) -> list[Item]:
        found = []
        for item in items:
            routine = self.book.terms.get(item.plays)
            if routine is None or routine in self.outlined or depth >= _DEEPEST_OUTLINE:
                found.append(attrs.evolve(item, children=self._expanded(list(item.children), depth)))
                continue
            self.outlined.add(routine)
            whole = rules.definition(routine, self.voice)
            short = digest(whole) or Item("")
            if cut := is_cut(whole, short):
                self.outlines.append(Entry(fine=page.rule(_unanchored(whole))))
            text = f"{words.sentence(item.text)} {words.sentence(short.text)}".strip()
            inside = self._expanded(list(short.children), depth + 1)
            found.append(
                attrs.evolve(item, text=text, children=inside, ruling=whole.ruling, anchor=whole.anchor, is_cut=cut)
            )
        return found

    def victory(self) -> list[Section]:
        """The scenario's sections about victory, whole and in their own order, and every other ending."""
        endings: dict[syntax.Node, Entry] = {
            ending.node: entry(rules.ending(ending, self.voice)) for ending in self.book.endings
        }
        own = [
            Section(
                self.book.filled(title),
                [said for node in nodes if (said := endings.pop(node, None) or self._entry(node))],
            )
            for title, nodes in _victory_sections(self.model.main)
        ]
        together = "If several endings come about at once, all their winners win and all their points are scored."
        rest = list(endings.values())
        if len(self.book.endings) > 1:
            rest.append(Entry(page.paragraph(together)))
        return [Section("", own[0].entries + rest)] if len(own) == 1 else [Section("", rest), *own]

    def sections(self, module: Module) -> list[Section]:
        found, has_rules = [], False
        elsewhere = {node for _, nodes in _victory_sections(self.model.main) for node in nodes}
        for place, (title, nodes) in enumerate(_sections_of(module)):
            if elsewhere.intersection(nodes):
                continue
            made = {node: self._entry(node) for node in nodes}
            ruled = any(said and not isinstance(node, syntax.Note) for node, said in made.items())
            has_rules |= ruled
            # The scenario's opening notes are on the title page.
            moved = module is self.model.main and place == 0
            for_bots = not ruled and any(isinstance(node, syntax.Advice) for node in nodes)
            kept = (said for node, said in made.items() if not ((moved or for_bots) and isinstance(node, syntax.Note)))
            found.append(Section(self.book.filled(title), [said for said in kept if said]))
        return found if has_rules or module is self.model.main or not module.declarations(syntax.Advice) else []

    def _entry(self, node: syntax.Node) -> Entry | None:
        voice = self.voice
        if node in self.book.lifted:
            return None
        if isinstance(node, syntax.Note):
            if self._explains_an_idle_table(node):
                return None
            return Entry(page.rule(Item(worded(node.label, self.book), ruling=is_ruling(node.label))))
        if isinstance(node, syntax.WaiveByLabel):
            # A shipped rule set that takes back a rule of another has nothing to tell: that rule is not printed.
            is_moot = node.span.source not in self.book.own and not condition(node.condition, voice)
            return None if is_moot else entry(rules.waiver_by_label(node, voice))
        if isinstance(node, syntax.Limit):
            actions = [self.book.symbols[name.span] for name in node.actions]
            is_elsewhere = any(one in self.in_force and not rules.is_beside(node, one, self.book) for one in actions)
            return (
                entry(limits.quota(node.quota, voice)) if is_elsewhere and node.quota not in self.book.lifted else None
            )
        if isinstance(node, syntax.Enum | syntax.ExtendWith):
            members = node.members if isinstance(node, syntax.Enum) else node.additions
            key = rules.members(tuple(one for one in members if self._can_occur(one.name)), voice)
            return Entry(page.listing(key)) if key else None
        if isinstance(node, Defined):
            symbol = self.book.symbols[node.name.span]
            if symbol in self.outlined or symbol not in self.in_force:
                return None
            if self.book.is_slot(symbol):
                return Entry(helper=symbol)
            worded_inside = isinstance(node, syntax.Routine) and any(map(_involves_players, syntax.walk(node)))
            worded_inside = worded_inside and symbol not in self.book.spelt_out
            speaks = symbol.label.text or worded_inside or isinstance(node, syntax.Table) or clauses_of(symbol)
            played = (
                isinstance(symbol, Action)
                or symbol in self.routes
                or (isinstance(symbol, Routine) and symbol.role != "procedure")
            )
            shipped = symbol.module is self.model.modules[0]
            return self.defined(symbol) if (speaks or played) and not shipped else Entry(helper=symbol)
        if isinstance(node, rules.Amendment):
            target = self.book.symbols[node.target.name.span]
            if target not in self.in_force or target.node in self.book.lifted:
                return None
            beside = isinstance(target, Value | Action) and rules.is_beside(node, target, self.book)
            title = spaced(target.name) if is_retort(node.label) else ""
            return None if beside else entry(attrs.evolve(rules.amendment(node, voice), title=title))
        if isinstance(node, syntax.Trigger) and node in self.reach.rules and node not in self.book.replacements:
            return entry(rules.trigger(node, voice))
        if isinstance(node, syntax.ReplaceBlock | syntax.ReplaceValue):
            replaced = self.book.symbols[node.name.span]
            idle = isinstance(replaced.node, Defined) and replaced not in self.in_force
            idle |= self.book.is_slot(replaced) or replaced.node in self.book.lifted
            return None if idle else entry(rules.replacement(node, voice))
        return None

    def _can_occur(self, name: syntax.Name) -> bool:
        return name.span not in self.book.symbols or self.reach.can_occur(self.book.symbols[name.span])

    def _explains_an_idle_table(self, note: syntax.Note) -> bool:
        """Whether a shipped note opens with the name of a table that is not printed: "The terrain chart gives"."""
        idle = (one for one in self.model.values if one.rows is not None and one not in self.in_force)
        openings = tuple(f"The {words.common(table.name)} " for table in idle)
        return self.book.settings.is_shipped(note.span) and note.label.words.text.startswith(openings)

    def defined(self, symbol: Symbol, only_in_fine_print: bool = False) -> Entry:
        if isinstance(symbol, Value) and isinstance(symbol.node, syntax.Table) and symbol.rows is not None:
            return Entry(
                charts.lookup(symbol, self.voice, self.reach) + page.listing(rules.amendments(symbol, self.voice))
            )
        item = rules.definition(symbol, self.voice)
        return Entry(fine=page.rule(item)) if only_in_fine_print else entry(item)


def _involves_players(node: syntax.Node) -> bool:
    return isinstance(node, syntax.Ask | syntax.RollTotal) or (isinstance(node, syntax.Label) and is_ruling(node))


def victory_notes(module: Module) -> list[syntax.Note]:
    return [node for _, nodes in _victory_sections(module) for node in nodes if isinstance(node, syntax.Note)]


def _victory_sections(module: Module) -> list[tuple[str, list[syntax.Node]]]:
    return [(title, nodes) for title, nodes in _sections_of(module)[1:] if _is_about_victory(nodes)]


def _is_about_victory(nodes: list[syntax.Node]) -> bool:
    sorts = {type(node) for node in nodes}
    return syntax.Ending in sorts and not sorts & {syntax.Action, syntax.Board, syntax.Family, syntax.Main}


def _sections_of(module: Module) -> list[tuple[str, list[syntax.Node]]]:
    found: list[tuple[str, list[syntax.Node]]] = [("", [])]
    for node in module.parsed.declarations:
        if isinstance(node, syntax.Note) and node.role == "section":
            found.append((node.label.words.text, []))
        elif not isinstance(node, syntax.Note) or node.role == "note":
            found[-1][1].append(node)
    return found
