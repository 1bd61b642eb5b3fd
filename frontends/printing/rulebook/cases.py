"""Turns the declarations of a file into cases, in the order in which the designer wrote them."""

from collections.abc import Iterator, Sequence

import attrs

from scnc.compiler.tools import types
from scnc.compiler.tools.model import Action, Clause, Module, Routine, Symbol, Value
from scnc.compiler.tools.rules import STAGES
from scnc.dsl import syntax
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import charts, grids, lines, words
from scnc.frontends.printing.rulebook.gaps import Audit
from scnc.frontends.printing.rulebook.labels import is_printed, is_retort, is_ruling, label_of, worded
from scnc.frontends.printing.rulebook.notes import Notes
from scnc.frontends.printing.rulebook.outline import Outline
from scnc.frontends.printing.rulebook.page import Item
from scnc.frontends.printing.rulebook.phrases import Phrases
from scnc.frontends.printing.rulebook.reach import (
    Amendment,
    Defined,
    Reach,
    Replacement,
    clauses_of,
    is_for_bots,
    sections_of,
)

_DEFINITIONS = (*Defined, *Replacement)
_LINES = (syntax.Require, syntax.Parameter, syntax.Part, syntax.Only, syntax.Spend)
_CHARTED = (syntax.Table, syntax.Option, syntax.Family, syntax.Deck, syntax.Bag, syntax.Places, syntax.Die)
_WAIVERS = (syntax.Waive, syntax.WaiveByLabel)
_NO_WORDS = "this rule has no words"


@attrs.frozen
class Case:
    """What is printed under one number. A reference to any of its `rules` leads here."""

    item: Item
    rules: Sequence[syntax.Node] = ()
    chart: str = ""  # The sort of chart that it is, if a player aid should have it too.


@attrs.frozen
class Section:
    title: str
    cases: Sequence[Case]


class Cases:
    """Ask for the set-up and the sequence of play first: the phases that they give whole are not printed again."""

    def __init__(self, reach: Reach) -> None:
        self.reach, self.book = reach, reach.book
        self.notes = Notes(reach)
        self.audit = Audit(reach, self.notes)
        self.outline = Outline(reach, self.notes, self.audit)
        self.said: dict[syntax.Node, Item] = {}  # The line that was printed for each rule.
        self._printed: set[syntax.Node] = set()
        self._limits = [node for node in self.book.declarations if isinstance(node, syntax.Limit)]
        self._sections = {
            node: (module, place)
            for module in self.book.model.modules
            for place, (_, nodes) in enumerate(sections_of(module))
            for node in nodes
        }

    def main_blocks(self, role: str) -> list[Case]:
        """The `setup` blocks, after any pieces that are placed outside them, or the `play`."""
        book, found = self.book, []
        blocks = [node for node in book.declarations if isinstance(node, syntax.Main) and node.role == role]
        fixed = tuple(node for node in book.declarations if isinstance(node, syntax.Place) and role == "setup")
        steps, rules = self.outline.steps(fixed, is_noted=False), list[syntax.Node]()
        for block in blocks:
            notes = [note for note in self.notes.on.get(block, ()) if self.notes.subjects[note][0] is block]
            if notes and (steps or rules):
                found.append(_as_case(steps, rules))
                steps, rules = [], []
            given = len(self.outline.given)
            steps += self.outline.steps(block.body, block in self.notes.on)
            found += (self._note(note) for note in notes)
            rules += (block, *self.outline.given[given:])
        self._printed.update(self.outline.given)
        if role == "play":
            found += (self._note(note) for note in self.notes.subjects if self._is_on_a_frame(note))
        is_told = bool(found) and isinstance(found[-1].rules[0], syntax.Note)
        last = Case(Item("in outline:", steps), rules) if is_told else _as_case(steps, rules)
        return [*found, last] if steps else found

    def _is_on_a_frame(self, note: syntax.Note) -> bool:
        """Whether it says how the steps of a turn follow each other, and so belongs with the sequence of play."""
        first = self.book.symbol(note.subjects[0]) if note.subjects else None
        return first is not None and self.book.is_slot(first)

    def endings(self) -> list[Case]:
        """Those that are not printed yet, with their notes."""
        found = []
        for ending in self.book.endings:
            found += self.of(ending.node)
        return found

    def sections(self, module: Module) -> list[Section]:
        found = []
        for heading, nodes in sections_of(module):
            cases = self.among(nodes)
            # A note on advice for bots is no rule.
            is_rule = (not isinstance(rule, syntax.Note) for case in cases for rule in case.rules)
            if not is_for_bots(module, heading) or any(is_rule):
                found.append(Section(worded(heading.label, self.book) if heading else "", cases))
        return found

    def among(self, nodes: Sequence[syntax.Node]) -> list[Case]:
        found: list[Case] = []
        for node in nodes:
            cases = self.of(node)
            self._printed.add(node)
            for case in cases:
                if found and self._amend_alike(found[-1], case):
                    item = attrs.evolve(case.item, children=[*found[-1].item.children, *case.item.children])
                    case = attrs.evolve(case, item=item, rules=[*found.pop().rules, *case.rules])
                found.append(case)
        return found

    def _amend_alike(self, one: Case, other: Case) -> bool:
        first, second = one.rules[0], other.rules[0]
        is_list = not (one.item.text or other.item.text) and self._target(first) is not None
        return is_list and self._target(first) is self._target(second)

    def of(self, node: syntax.Node) -> list[Case]:
        """The cases that stand where this is declared."""
        if node in self._printed or not self.reach.is_in_force(node):
            return []
        if isinstance(node, syntax.Note):
            return [self._note(node)] if node in self.notes.subjects else []
        if isinstance(node, syntax.Ending):
            return self._ending(node)
        if isinstance(node, syntax.Table):
            return self._table(node)
        if isinstance(node, syntax.Enum | syntax.ExtendWith):
            return self._members(node)
        if node in self.notes.on:
            return []
        if isinstance(node, _DEFINITIONS):
            return self._definition(node)
        if isinstance(node, syntax.Trigger):
            return [self._trigger(node)]
        if isinstance(node, _WAIVERS):
            return self._waiver(node)
        if isinstance(node, (*Amendment, syntax.Limit)) and not self._is_listed(node):
            return [self._amendment(node)]
        return []

    def _note(self, note: syntax.Note) -> Case:
        self._printed.add(note)
        subjects = self.notes.subjects[note]
        # What is listed under a rule follows the last of its notes, and a reference leads to the first.
        closing = [rule for rule in subjects if self.notes.on[rule][-1] is note and not isinstance(rule, syntax.Table)]
        children, see = [], self.notes.cited(note)
        for rule in closing:
            self.audit.examine(rule, lines.outcome(rule, self.book))
            under, its = self._under(rule), self._defined_by(rule)
            is_apart = rule is not subjects[0] and self._has_modifiers(self._listed_under(rule))
            children += [Item("", under, _title(its))] if its and is_apart else under
            see += self._amendments_elsewhere(rule)
        overruling = [rule for rule in self.notes.overruled_by[note] if self._is_told(rule)]
        see += overruling
        if own := [rule for rule in overruling if rule.span.source in self.book.own]:
            children.append(Item("another rule overrules part of this case", see=own))
            see = [rule for rule in see if rule not in own]
        said = words.sentence(worded(note.label, self.book))
        result = "".join(lines.outcome(rule, self.book, said) for rule in subjects[:1] if rule in closing)
        text = f"{said} {words.capital(result)}".strip()
        item = Item(text, children, self._title_of(note), is_ruling(note.label), see=see)
        listed = [one for rule in closing for one in self._listed_under(rule)]
        rules = [note, *(rule for rule in subjects if not isinstance(rule, _CHARTED)), *listed]
        return Case(item, rules, "modifiers" * self._has_modifiers(listed))

    def _title_of(self, note: syntax.Note) -> str:
        """The name of its first rule, where a reader would look for that name."""
        rule = next(iter(self.notes.subjects[note]), None)
        if rule is None or self.notes.on[rule][0] is not note:
            return ""
        if isinstance(rule, syntax.Ending):
            return spaced(rule.name.text)
        symbol = self._defined_by(rule)
        is_played = isinstance(symbol, Action) or (isinstance(symbol, Routine) and symbol.role == "phase")
        return _title(symbol) if symbol and (is_played or self._has_modifiers(self._listed_under(rule))) else ""

    def _has_modifiers(self, rules: Sequence[syntax.Node]) -> bool:
        changes = (rule.change for rule in rules if isinstance(rule, syntax.Modify))
        return any(one.effect in ("by", "times") and not self.book.type(one.amount).is_list for one in changes)

    def _is_told(self, rule: syntax.Node) -> bool:
        """A shipped rule set that takes back a rule of another has nothing to tell: that rule is not printed."""
        is_outright = isinstance(rule, _WAIVERS) and lines.is_unconditional(rule.condition, self.book)
        return self.reach.is_in_force(rule) and not (is_outright and self.book.settings.is_shipped(rule.span))

    def _defined_by(self, rule: syntax.Node) -> Symbol | None:
        return self.book.symbol(rule.name) if isinstance(rule, _DEFINITIONS) else None

    def _target(self, rule: syntax.Node) -> Symbol | None:
        if isinstance(rule, syntax.Limit):
            return self.book.symbol(rule.actions[0])
        return self.book.symbol(rule.target.name) if isinstance(rule, Amendment) else None

    def _line(self, rule: syntax.Node) -> Item:
        """A rule in the words of its label, with pointers to its exceptions and to its source if that is needed."""
        item = lines.line(rule, self.book)
        is_exact = isinstance(rule, syntax.Limit | syntax.Only) and item.text and not label_of(rule)
        if not is_exact and not (isinstance(rule, _WAIVERS) and lines.is_unconditional(rule.condition, self.book)):
            self.audit.examine(rule, f"{item.text} {lines.outcome(rule, self.book)}")
        waivers = lines.waivers_of(rule, self.book)
        text = words.sentence(item.text or _NO_WORDS) + " There is an exception" * bool(waivers)
        self.said[rule] = attrs.evolve(item, text=text, see=[*item.see, *waivers, *self._source_of(rule)])
        return self.said[rule]

    def _source_of(self, rule: syntax.Node) -> list[syntax.Node]:
        return [self.audit.gaps[rule].source] if rule in self.audit.gaps else []

    def _definition(self, rule: syntax.Node) -> list[Case]:
        symbol = self._defined_by(rule)
        assert symbol is not None
        if isinstance(symbol.node, syntax.Trigger):
            return [self._trigger(rule)]
        is_played = isinstance(symbol, Action) or (isinstance(symbol, Routine) and self._is_played(symbol))
        children, item = self._under(rule), Item("")
        steps = self.outline.exact(self.book.body(symbol.node)) if is_played and isinstance(symbol, Routine) else None
        if steps is not None:
            item, children = lines.line(rule, self.book), [*steps, *children]
        elif is_played or (label_of(rule) and not self._is_blank(rule)):
            item = self._line(rule)
        if not (item.text or children or steps):
            return []
        see = [*item.see, *self._amendments_elsewhere(rule), *self._run_by(rule)]
        listed = self._listed_under(rule)
        are_all_bans = 0 < len(children) == len(listed) and all(map(_is_a_plain_ban, listed))
        if are_all_bans and isinstance(symbol, Value) and not item.text:
            # Each says all that there is to say, and the value's name would be a heading that means nothing.
            first, *others = children
            lead = Case(attrs.evolve(first, see=[*first.see, *see]), [rule, listed[0]])
            return [lead, *(Case(line, [one]) for line, one in zip(others, listed[1:], strict=True))]
        item = attrs.evolve(item, title=_title(symbol), children=[*item.children, *children], see=see)
        return [Case(item, [rule, *listed], "modifiers" * self._has_modifiers(listed))]

    def _is_played(self, routine: Routine) -> bool:
        """Whether the players are sent to it by name. A procedure is otherwise part of the rule that runs it."""
        if routine.role == "procedure":
            return self.book.version(routine) in self.outline.cited
        return not self.book.is_slot(routine) or self.book.version(routine) in self.outline.cited

    def _is_blank(self, rule: syntax.Node) -> bool:
        """Whether a shipped rule only makes room for others: a bare yes, no or 0, or a block with nothing to do."""
        if rule.span.source in self.book.own:
            return False
        if isinstance(rule, syntax.Value | syntax.ReplaceValue):
            symbol = self._defined_by(rule)
            is_settled = self.book.settings.answer(symbol) is not None
            return is_settled or self.book.settings.simplified(rule.base).span.text in ("yes", "no", "0", "[]")
        symbol = self._defined_by(rule)
        if isinstance(rule, syntax.Event | syntax.Routine) and all(map(self.book.settings.never_runs, rule.body or ())):
            return True
        return bool(symbol and self.book.is_slot(symbol))

    def _run_by(self, rule: syntax.Node) -> Iterator[syntax.Node | None]:
        for part in self.book.live_parts(rule):
            if isinstance(part, syntax.Run | syntax.End):
                yield self.book.version(self.book.symbols[part.name.span])
            elif isinstance(part, syntax.Allow):
                yield from (self.book.version(self.book.symbols[name.span]) for name in part.actions)

    def _under(self, rule: syntax.Node) -> list[Item]:
        """The labelled lines inside a rule, and then the amendments that are written beside it."""
        symbol, is_noted = self._defined_by(rule), rule in self.notes.on
        wholes = dict.fromkeys([symbol.node if symbol and symbol.node else rule, rule])
        found = []
        for part in (part for whole in wholes for part in self.book.live_parts(whole)):
            label = label_of(part)
            if part in wholes or part in self.notes.on:
                continue
            if isinstance(part, syntax.Only):
                found += [] if part.quota in self.book.lifted else [self._line(part)]
            elif isinstance(part, _LINES) and is_printed(part, is_noted):
                found.append(self._line(part))
            elif isinstance(part, syntax.Say | syntax.Award) and label and label.ruling and "{" not in label.words.text:
                found.append(lines.line(part, self.book))
        found += map(self._line, self._listed_under(rule))
        return list({item.text: item for item in found}.values())

    def _amendments_of(self, rule: syntax.Node) -> list[syntax.Node]:
        symbol = self._defined_by(rule)
        clauses = sorted(clauses_of(symbol), key=_stage) if symbol else []
        found = [clause.node for clause in clauses if isinstance(clause.node, Amendment)]
        limits = (one for one in self._limits if any(self.book.symbol(name) is symbol for name in one.actions))
        return [node for node in (*found, *limits) if self.reach.is_in_force(node)]

    def _listed_under(self, rule: syntax.Node) -> list[syntax.Node]:
        symbol = self._defined_by(rule)
        return [one for one in self._amendments_of(rule) if self._is_listed(one) and self._target(one) is symbol]

    def _amendments_elsewhere(self, rule: syntax.Node) -> list[syntax.Node]:
        return [*self._amendments_of(rule), *self._source_of(rule)]

    def _is_listed(self, amendment: syntax.Node) -> bool:
        """Whether an amendment is printed under what it amends, as it is if both are in one section."""
        target = self._target(amendment)
        host = self.book.version(target) if isinstance(target, Value | Action) else None
        if host is None or amendment in self.notes.on:
            return False
        if not isinstance(host, syntax.Table):
            host = self.notes.on.get(host, [host])[-1]
        return self._sections.get(host) == self._sections[amendment]

    def _amendment(self, rule: syntax.Node) -> Case:
        target, item = self._target(rule), self._line(rule)
        assert target is not None
        host = self.book.version(target)
        if isinstance(target, Value) and target.type == types.FLAG and not is_retort(label_of(rule)):
            return Case(attrs.evolve(item, see=[*item.see, host]), [rule])
        return Case(Item("", [item], _title(target), see=[host]), [rule], "modifiers" * self._has_modifiers([rule]))

    def _waiver(self, rule: syntax.Waive | syntax.WaiveByLabel) -> list[Case]:
        if not self._is_told(rule):
            return []
        item = self._line(rule)
        return [Case(attrs.evolve(item, see=[*item.see, lines.waived_by(rule, self.book)]), [rule])]

    def _trigger(self, rule: syntax.Node) -> Case:
        if isinstance(rule, syntax.Trigger) and not rule.label and lines.is_unconditional(rule.condition, self.book):
            moment = "" if rule.once or rule.instead else lines.happening(rule, self.book)
            if moment and (steps := self.outline.exact(rule.body)):
                return Case(Item(f"{moment}:", steps), [rule])
        item = self._line(rule)
        children = [*item.children, *self._under(rule)]
        return Case(attrs.evolve(item, children=children, see=[*item.see, *self._run_by(rule)]), [rule])

    def _ending(self, rule: syntax.Ending) -> list[Case]:
        self._printed.add(rule)
        notes = self.notes.on.get(rule, [])
        if notes:
            self.said[rule] = Item(" ".join(worded(note.label, self.book) for note in notes))
            return [self._note(note) for note in notes if note not in self._printed]
        item = self._line(rule)
        result = lines.outcome(rule, self.book, item.text)
        if not (result or lines.names_the_result(item.text)):
            self.audit.record(rule, "does not say in words who wins")
        text = f"{item.text} {words.sentence(result)}".strip()
        if moment := lines.happening(rule, self.book):
            text = f"{moment}: {text}"
        tested = (self.book.version(one) for one in self.book.mentions(rule.condition) if isinstance(one, Value))
        see = [*item.see, *tested, *self._source_of(rule)]
        item = attrs.evolve(item, text=text, title=spaced(rule.name.text), see=see)
        self.said[rule] = item
        return [Case(item, [rule])]

    def _table(self, rule: syntax.Table) -> list[Case]:
        table = self._defined_by(rule)
        if not isinstance(table, Value) or table.rows is None:
            return []
        chart, is_exact = charts.lookup(table, self.reach)
        if not is_exact and rule not in self.notes.on:
            self.audit.record(rule, "has a formula in a cell, and no note")
        self.audit.examine_cells(grids.results(table, self.book))
        caption = charts.caption(table, self.book)
        children, see = self._under(rule), [*self._amendments_elsewhere(rule), *self.notes.on.get(rule, ())]
        item = Item(caption, children, _title(table), table.label.ruling, see=see, chart=chart)
        return [Case(item, [rule, *self._listed_under(rule)], "table")]

    def effects(self, rule: syntax.Card | syntax.WhenEmpty, pile: syntax.Node | None) -> list[Item]:
        """What a card or an empty pile does, beyond what the card's own text says."""
        if isinstance(rule, syntax.Card) and rule.text:
            self.audit.examine(rule)
            source = [Item("its text is not the whole rule", see=found)] if (found := self._source_of(rule)) else []
            return [*self._under(rule), *source]
        steps = self.outline.exact(rule.body or (), Phrases(self.book).naming("actor", "the card’s player"))
        is_bare = any(isinstance(line, syntax.Require) and not line.label for line in rule.body or ())
        return [*self._under(rule), *([self.left_to_note(rule, pile)] if steps is None or is_bare else steps)]

    def left_to_note(self, rule: syntax.Node, whole: syntax.Node | None) -> Item:
        """A line that can have no label, and so is given by its own file's note on what it is part of."""
        notes = [note for note in self.notes.on.get(whole or rule, ()) if note.span.source is rule.span.source]
        if notes and not isinstance(rule, syntax.Card):
            return Item("see the rules", see=notes)
        self.audit.record(rule, "has no words")
        return Item(_NO_WORDS, see=self._source_of(rule))

    def _members(self, rule: syntax.Enum | syntax.ExtendWith) -> list[Case]:
        """What the members of an enumeration mean."""
        members = rule.members if isinstance(rule, syntax.Enum) else rule.additions
        key = [
            Item(worded(member.label, self.book), title=spaced(member.name.text), ruling=is_ruling(member.label))
            for member in members
            if member.label and ((symbol := self.book.symbol(member.name)) is None or self.reach.can_occur(symbol))
        ]
        return [Case(Item("", key, spaced(rule.name.text)), [rule], "table")] if key else []


def _as_case(steps: list[Item], rules: list[syntax.Node]) -> Case:
    return Case(steps[0] if len(steps) == 1 else Item("follow these steps:", steps), rules)


def _is_a_plain_ban(rule: syntax.Node) -> bool:
    return isinstance(rule, syntax.Forbid) and label_of(rule) is not None and not is_retort(label_of(rule))


def _title(symbol: Symbol) -> str:
    if symbol.name == "may_stand":
        return "where a piece may stand"
    is_phase = isinstance(symbol, Routine) and symbol.role == "phase"
    return f"{spaced(symbol.name)} phase" if is_phase else words.common(symbol.name)


def _stage(clause: Clause) -> int:
    """Modifiers are given last, in the order in which they apply."""
    return STAGES.index(clause.effect) if isinstance(clause.node, syntax.Modify) else -1
