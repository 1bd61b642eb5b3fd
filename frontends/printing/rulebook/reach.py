"""What play can reach, once the replacements, waivers and settings have had their say. Advice for bots never counts."""

import functools
from collections.abc import Iterator

from scnc.compiler.tools import types
from scnc.compiler.tools.model import Action, Attribute, Clause, Event, Member, Module, Routine, Symbol, Value, Variable
from scnc.dsl import syntax
from scnc.frontends.printing.rulebook import grids
from scnc.frontends.printing.rulebook.voice import Book

Defined = (syntax.Value, syntax.Table, syntax.Movement, syntax.Action, syntax.Event, syntax.Routine)
Replacement = (syntax.ReplaceValue, syntax.ReplaceBlock)
Amendment = (syntax.Forbid, syntax.Oblige, syntax.Duty, syntax.Modify, syntax.Waive)
_ROOTS = (syntax.Main, syntax.Ending, syntax.ExtendWith, syntax.Waive, syntax.WaiveByLabel, syntax.Track)
_ROOTS_IN_TABLES = (syntax.Card, syntax.WhenEmpty, syntax.HeldBy)


def clauses_of(symbol: Symbol) -> list[Clause]:
    return symbol.clauses if isinstance(symbol, Value | Action) else []


def sections_of(module: Module) -> list[tuple[syntax.Note | None, list[syntax.Node]]]:
    """Each `section` line with what follows it. The first has no such line."""
    found: list[tuple[syntax.Note | None, list[syntax.Node]]] = [(None, [])]
    for node in module.parsed.declarations:
        if isinstance(node, syntax.Note) and node.role == "section":
            found.append((node, []))
        else:
            found[-1][1].append(node)
    return found


def is_for_bots(module: Module, heading: syntax.Note | None) -> bool:
    """Whether a section, or its whole file, has a title such as "Advice for bots"."""
    titles = [one.title for one in module.declarations(syntax.Heading)] + ([heading.label.words] if heading else [])
    return any("bots" in title.text.casefold().split() for title in titles)


def _subject(node: syntax.Node, book: Book) -> Symbol | None:
    """What a declaration defines or amends."""
    if isinstance(node, Amendment):
        return book.symbol(node.target.name)
    return book.symbol(node.name) if isinstance(node, (*Defined, *Replacement)) else None


class Reach:
    """`symbols` are what the rules lean on, and `rules` are the declarations and lines through which they do."""

    def __init__(self, book: Book) -> None:
        self.book, self.model = book, book.model
        self.symbols: set[Symbol] = set()
        self.rules: set[syntax.Node] = set()
        standing = self.model.modules[0].own["may_stand"]
        self.symbols.add(standing)
        lines = (line for node in book.declarations for line in syntax.children(node))
        pending = [node for node in book.declarations if isinstance(node, _ROOTS)] + self._rules_of(standing)
        pending += [line for line in lines if isinstance(line, _ROOTS_IN_TABLES)]
        if self.model.play is None:  # A rule set by itself: all of it is on offer.
            sections = ((module, *section) for module in self.model.modules for section in sections_of(module))
            for_bots = ((module, nodes) for module, heading, nodes in sections if is_for_bots(module, heading))
            advised = {module.declared[node] for module, nodes in for_bots for node in nodes if node in module.declared}
            pending += (node for node in book.declarations if _subject(node, book) not in advised)
        triggers = [node for node in book.declarations if isinstance(node, syntax.Trigger)]
        while pending:
            self._follow(pending)
            woken = [node for node in triggers if node not in self.rules and self._can_fire(node)]
            pending = [*woken, *(book.replacements[node] for node in woken if node in book.replacements)]

    def _follow(self, pending: list[syntax.Node]) -> None:
        while pending:
            self.rules.add(rule := pending.pop())
            for symbol in set(self.book.mentions(rule)) - self.symbols:
                self.symbols.add(symbol)
                pending += self._rules_of(symbol)

    def _rules_of(self, symbol: Symbol) -> list[syntax.Node]:
        if not isinstance(symbol.node, Defined):
            return []
        clauses = [clause.node for clause in clauses_of(symbol) if clause.effect != "advice"]
        related = (symbol.node, self.book.replacements.get(symbol.node), *clauses, *self.book.extensions(symbol))
        return [node for node in related if node]

    def _can_fire(self, trigger: syntax.Trigger) -> bool:
        awaited = (one for one in self.book.mentions(trigger.happening) if isinstance(one, Routine | Event | Action))
        declared = (one for one in awaited if one.node and one.module is not self.model.modules[0])
        return not self.book.settings.is_shipped(trigger.span) or all(one in self.symbols for one in declared)

    def is_in_force(self, rule: syntax.Node) -> bool:
        """Whether a declaration, or a line of one, can bear on a game."""
        book = self.book
        if rule in book.lifted or rule in book.replacements:
            return False
        if isinstance(rule, syntax.Trigger):
            return rule in self.rules
        if isinstance(rule, syntax.Limit):
            return rule.quota not in book.lifted and any(book.symbol(name) in self.symbols for name in rule.actions)
        subject = _subject(rule, book)
        if subject is None:
            return True
        if isinstance(subject.node, syntax.Trigger):
            return subject.node in self.rules
        return subject.node not in book.lifted and (subject in self.symbols or isinstance(subject, Clause))

    def has_use_for(self, symbol: Symbol) -> bool:
        """Of a column, a variable or a die. What the designer declares is always printed."""
        is_shown = isinstance(symbol, Attribute) and symbol.name in symbol.family.show
        return is_shown or symbol in self.symbols or symbol.node is None or not self._is_shipped(symbol)

    def can_occur(self, member: Symbol) -> bool:
        """Whether a terrain is ever on the map, or a member of an enumeration ever comes up."""
        if not isinstance(member, Member) or not self._is_shipped(member):
            return True
        if member.type == types.TERRAIN:
            return not self.book.settings.is_absent(member)
        enumeration = self.model.enums[member.type.name]
        return not isinstance(enumeration.node, syntax.Enum) or not self._given.isdisjoint((member, enumeration))

    def _is_shipped(self, symbol: Symbol) -> bool:
        return self.book.settings.is_shipped(symbol.span)

    @functools.cached_property
    def _given(self) -> set[Symbol]:
        """The members that rules and pieces can give, and the enumerations of which they can give any."""
        found: set[Symbol] = set()
        for source in self._sources():
            parts = list(self.book.live_parts(source))
            mere_types = {part.name for part in parts if isinstance(part, syntax.NamedType)}
            names = (part for part in parts if isinstance(part, syntax.Name) and part not in mere_types)
            found.update(self.book.symbols[name.span] for name in names if name.span in self.book.symbols)
        chosen = [parameter.type for action in self.model.actions for parameter in action.parameters]
        chosen += (one.type for one in self.model.variables if one.role == "option")
        stored = [one.type for one in self.symbols if isinstance(one, Attribute | Variable) and one.noun != "setting"]
        for enumeration in self.model.enums.values():
            if any(enumeration.type in (kind, kind.item) for kind in chosen):
                found.add(enumeration)
            if enumeration.type in stored:
                found.update(enumeration.members[:1])  # What is left blank is the first.
        return found

    def _sources(self) -> Iterator[syntax.Node]:
        """What can give a member. To be the key of a table is not enough, nor to be in a cell that is overruled."""
        tables = [one for one in self.model.values if isinstance(one.node, syntax.Table)]
        charted = {node for table in tables for node in (table.node, *self.book.extensions(table))}
        for table in (table for table in tables if table in self.symbols):
            yield from grids.results(table, self.book)
        yield from (rule for rule in self.rules if rule not in charted and not isinstance(rule, syntax.ExtendWith))
        holders = syntax.Family | syntax.Deck | syntax.Places | syntax.Extend | syntax.Variable | syntax.Place
        yield from (node for node in self.book.declarations if isinstance(node, holders) and node not in charted)
