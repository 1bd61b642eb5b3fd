"""The rules text: its chapters in order, with every case numbered once, and the appendix of rules without words."""

import attrs

from scnc.compiler.tools import types
from scnc.compiler.tools.model import Module
from scnc.dsl import syntax
from scnc.frontends.drawing.sheet import Drawing
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import box, order_of_battle, page, terrain, words
from scnc.frontends.printing.rulebook.cases import Case, Cases, Section
from scnc.frontends.printing.rulebook.gaps import Gap
from scnc.frontends.printing.rulebook.instructions import confided, keeper_of
from scnc.frontends.printing.rulebook.labels import worded
from scnc.frontends.printing.rulebook.page import Item, markup, tag
from scnc.frontends.printing.rulebook.reach import Reach, sections_of
from scnc.frontends.printing.rulebook.voice import Book

_HOW_TO_READ = (
    "Numbers in brackets refer to other cases. A special rule overrules a standard one. Dice have six sides unless a "
    "rule says otherwise. Where several rules change one number, first take any that sets it, then multiply, then add, "
    "and last apply any least or greatest value."
)
CHARTS = ("table", "modifiers", "terrain", "dice", "forces", "places")  # The sorts that an aid has, in its order.
_LINES = (syntax.Require, syntax.Quota, syntax.Part, syntax.Parameter)
_EXTENSIBLE = (syntax.Table, syntax.Places, syntax.Family)
_RULINGS = " A ruling is our own reading, where the sources are silent or unclear."
_TOGETHER = "if several endings come about at once, all their winners win and all their points are scored"
_APPENDIX = "These rules have no words yet, or too few. Here they are as the program reads them."


@attrs.define
class Chapter:
    """`body` is markup. A chapter with nothing to say has none, and the number 0."""

    title: str
    sections: list[Section]
    number: int = 0
    body: str = ""

    @property
    def html(self) -> str:
        heading = tag("h2", tag("span", str(self.number)), " ", markup(self.title), id=f"chapter-{self.number}")
        return tag("section", heading, self.body) + "\n" if self.body else ""


@attrs.frozen
class Chart:
    """A case that a player aid should have. `sort` says what it is, such as "table", "modifiers" or "terrain".

    `is_own` is whether the scenario wrote any of it, and `chapter` is the number of the chapter that has it.
    """

    title: str
    html: str
    sort: str
    is_own: bool
    chapter: int


class RulesText:
    """All that a kit says in words. What is not called a title or a name is markup."""

    def __init__(self, book: Book, drawing: Drawing) -> None:
        self.book, self.reach, model = book, Reach(book), book.model
        self._cases = cases = Cases(self.reach)
        prelude, *used = (module for module in model.modules if module is not model.main)
        own = [model.main, *(module for module in used if module.parsed.source in book.own)]
        shipped = [module for module in used if module not in own]
        self.title = words.quoted(model.title) or "Untitled"
        self.opening = self._story()
        self.setup = _chapter("Setting up", [*order_of_battle.charts(book), *cases.main_blocks("setup")])
        self.sequence = _chapter("Sequence of play", cases.main_blocks("play"))
        self.victory = _chapter("Victory", self._victory())
        self.options = _chapter("Options", box.options(self.reach))
        self.own = [
            Chapter(_title(module) if module is not model.main else "Special rules" if shipped else "Rules", found)
            for module in own
            if (found := cases.sections(module))
        ] + [self.options]
        rule_sets = [Chapter(_title(module), cases.sections(module)) for module in (*shipped, prelude)]
        self.standard = [
            *rule_sets,
            _chapter("Forces", box.pieces(self.reach, drawing.description)),
            *(_chapter(*part) for part in box.components(cases, drawing.description).items()),
        ]
        self.gaps: list[Gap] = sorted(
            cases.audit.gaps.values(), key=lambda gap: (-book.places[gap.rule.span.source], gap.rule.span.start)
        )
        self._numbers: dict[syntax.Node, str] = {gap.source: f"A.{n}" for n, gap in enumerate(self.gaps, 1)}
        self.chapters: list[Chapter] = []
        self.charts: list[Chart] = []
        for chapter in (self.setup, self.sequence, self.victory, *self.own, *self.standard):
            self._number(chapter)
        for rule, number in list(self._numbers.items()):
            # A value with no case of its own is found by the first rule that amends it.
            if isinstance(rule, syntax.Modify | syntax.Forbid) and (target := book.symbol(rule.target.name)):
                self._numbers.setdefault(book.version(target) or rule, number)
        self.standard.append(_chapter("Terrain at a glance", terrain.chart(cases, drawing, self._numbers)))
        self._number(self.standard[-1])
        for chapter in self.chapters:
            self._write(chapter)
        self.rule_sets = [chapter.title for chapter in rule_sets if chapter.body]
        self.appendix = self._appendix()
        self.confided = {seat: list(notes.values()) for seat, notes in book.confided.items()}
        self.refereed = [
            variable.name
            for variable in model.variables
            if variable.secret and variable.node not in cases.notes.on and self.reach.has_use_for(variable)
            if types.PLAYER not in (kind for _, kind in variable.keys)
        ]

    @property
    def credits(self) -> str:
        notes = (note for module in reversed(self.book.model.modules) for note in module.declarations(syntax.Note))
        return "".join(
            page.paragraph(worded(note.label, self.book), "credit") for note in notes if note.role == "credit"
        )

    def html(self) -> str:
        players = [spaced(player.name) for player in self.book.model.players]
        header = tag("header", tag("h1", markup(self.title)), self.credits, tag("div", self.opening, class_="story"))
        body = "".join(chapter.html for chapter in self.chapters)
        reading = f"The players are {words.listed(players)}. " * (len(players) > 1) + _HOW_TO_READ
        links = (tag("li", tag("a", markup(one.title), href=f"#chapter-{one.number}")) for one in self.chapters)
        front = page.paragraph(reading + _RULINGS * (page.RULING in body), "aside") + tag("nav", tag("ol", *links))
        return header + front + tag("div", body, class_="cases") + self.appendix

    def goals(self, player: str) -> str:
        """The endings that name this player as the winner, or that anyone may win."""
        book, names = self.book, {other.name for other in self.book.model.players}
        found = []
        for ending in book.endings:
            outcome = ending.node.outcome
            if isinstance(outcome, syntax.PlayerOutcome):
                named = {symbol.name for symbol in book.mentions(outcome.players)} & names
                if not named or (player in named) == (outcome.fate == "wins"):
                    found.append(attrs.evolve(self._cases.said[ending.node], see=[ending.node]))
        return page.listing(found, self._numbers)

    def _story(self) -> str:
        """The notes before the first section that are tied to nothing."""
        (_, nodes), *_ = sections_of(self.book.model.main)
        story = [node for node in nodes if isinstance(node, syntax.Note) and not (node.subjects or node.see)]
        told = (case.item for note in story for case in self._cases.of(note))
        return "".join(tag("p", page.RULING * item.ruling, markup(item.text)) for item in told)

    def _victory(self) -> list[Case]:
        """The sections about victory, whole and in their own order, and every other ending."""
        found: list[Case] = []
        for module in reversed(self.book.model.modules):
            for heading, nodes in sections_of(module):
                sorts = {type(node) for node in nodes}
                if module.parsed.source in self.book.own:
                    is_apart = heading is not None and syntax.Main not in sorts
                else:
                    is_apart = heading is None  # A rule set that is all about victory.
                if is_apart and syntax.Ending in sorts and not sorts & {syntax.Action, syntax.Board, syntax.Family}:
                    found += self._cases.among(nodes)
        found += self._cases.endings()
        return [*found, Case(Item(_TOGETHER))] if len(self.book.endings) > 1 else found

    def _number(self, chapter: Chapter) -> None:
        cases = [case for section in chapter.sections for case in section.cases]
        if cases:
            self.chapters.append(chapter)
            chapter.number = len(self.chapters)
        for place, case in enumerate(cases, 1):
            inside = (part for rule in case.rules for part in syntax.walk(rule) if isinstance(part, _LINES))
            for rule in (*case.rules, *inside):
                self._numbers.setdefault(rule, f"{chapter.number}.{place}")

    def _write(self, chapter: Chapter) -> None:
        count = 0
        for section in chapter.sections:
            if section.cases and section.title not in ("", chapter.title):
                chapter.body += tag("h3", markup(section.title))
            for case in section.cases:
                count += 1
                written = page.case(case.item, f"{chapter.number}.{count}", self._numbers)
                chapter.body += written
                if case.chart:
                    title, is_own = words.capital(case.item.title), any(map(self._is_own, case.rules))
                    self.charts.append(Chart(title, written, case.chart, is_own, chapter.number))

    def _is_own(self, rule: syntax.Node) -> bool:
        """Whether the scenario declares this, or extends it."""
        symbol = self.book.symbol(rule.name) if isinstance(rule, _EXTENSIBLE) else None
        parts = [rule, *(self.book.extensions(symbol) if symbol else ())]
        return any(part.span.source in self.book.own for part in parts)

    def _appendix(self) -> str:
        found, shown = [], set[syntax.Node]()
        for gap in self.gaps:
            span, rules = gap.rule.span, [rule for rule in (gap.rule, *gap.helpers) if rule not in shown]
            shown.update(rules)
            source = tag("pre", markup("\n".join(self._source(rule) for rule in rules)))
            where = f"{self.book.model.modules[self.book.places[span.source]].stored_name}, line {span.line}"
            item = Item(f"it {gap.lack}", title=f"in {where}", see=[gap.rule], chart=source if rules else "")
            found.append(page.case(item, self._numbers[gap.source], self._numbers))
        heading = tag("h2", "Appendix: rules without words")
        return tag("section", heading, page.paragraph(_APPENDIX), *found) if found else ""

    def _source(self, rule: syntax.Node) -> str:
        """As it was written, but for the lines that only one seat may read."""
        text, start = rule.span.source.text, rule.span.start
        found = " " * (rule.span.column - 1)
        for part in syntax.walk(rule):
            if part.span.start >= start and keeper_of(part, self.book):
                found += f"{text[start : part.span.start]}[{confided(part, words.quoted(part.span.text), self.book)}]"
                start = part.span.end
        return "\n".join(map(words.quoted, (found + text[start : rule.span.end]).splitlines()))


def _chapter(title: str, cases: list[Case]) -> Chapter:
    return Chapter(title, [Section("", cases)])


def _title(module: Module) -> str:
    return next((words.quoted(node.title.text) for node in module.declarations(syntax.Heading)), "More rules")
