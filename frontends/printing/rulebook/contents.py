"""Puts the chapters in order, and numbers them."""

import re

from scnc.compiler.tools.model import Model, Module, Variable
from scnc.dsl import syntax
from scnc.frontends.drawing.sheet import Drawing
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import box, charts, limits, order_of_battle, page, rules, words
from scnc.frontends.printing.rulebook.chapters import Chapters, Entry, Section
from scnc.frontends.printing.rulebook.labels import as_prohibition, is_retort, is_ruling, spoken, worded
from scnc.frontends.printing.rulebook.page import Item, markup, tag
from scnc.frontends.printing.rulebook.steps import one_of
from scnc.frontends.printing.rulebook.voice import Book, Voice
from scnc.runtime import Program
from scnc.runtime.records import Json

_HOW_TO_READ = (
    "Special rules overrule the standard ones. A word in italics has a rule of its own, which the index finds. "
    "Smaller type adds the exact terms of a rule, and a dagger (†) means that the fine print has more: you need that "
    "only to settle a dispute. Dice have six sides unless a rule says otherwise."
)
_FINE_PRINT = "Here, under the same numbers, is the exact wording of the rules that were given in short."
_LINK, _ANCHOR = re.compile('<a href="#(at-[-0-9]+)">'), re.compile(' id="(at-[-0-9]+)"')


class Rulebook:
    """The rules of a scenario in words. `view` is the position that its maps show."""

    def __init__(self, model: Model, program: Program, drawing: Drawing, view: Json | None) -> None:
        self.book, self.model, self.drawing, self.view = Book(model, program), model, drawing, view
        self.description, self.writer = drawing.description, Chapters(self.book)
        self.title = words.quoted(self.model.title) or "Untitled"

    def html(self) -> str:
        titles, body, fine, places = _numbered(self.rules())
        extras = [
            ("Our rulings", self.rulings()),
            ("The fine print", fine and page.paragraph(_FINE_PRINT) + tag("div", fine, id="fine-print")),
            ("Index", self.index(places)),
        ]
        for title, text in (extra for extra in extras if extra[1]):
            titles.append(title)
            body += tag("section", _heading("h2", str(len(titles)), title), text) + "\n"
        links = (tag("li", tag("a", markup(title), href=f"#part-{n}")) for n, title in enumerate(titles, 1))
        body = self.front() + tag("nav", tag("h3", "Contents"), tag("ol", *links)) + body
        anchors = set(_ANCHOR.findall(body))
        return _LINK.sub(lambda link: link[0] if link[1] in anchors else "<a>", body)

    def rules(self) -> list[tuple[str, list[Section]]]:
        """The chapters of rules, by title."""
        writer, main = self.writer, self.model.main
        prelude, *used = (module for module in self.model.modules if module is not main)
        chapters = [
            ("Maps", _whole(self.maps())),
            ("Setting up", [*_whole(order_of_battle.charts(Voice(self.book))), writer.setup()]),
            ("Sequence of play", [writer.sequence()]),
            ("Victory", writer.victory()),
            ("Special rules" if used else "Rules", writer.sections(main)),
            ("Options", _whole(self.options())),
            ("Forces", _whole(charts.pieces(writer.reach, self.description))),
            ("Decks and bags" if box.has_bags(self.book) else "Cards", box.piles(writer.voice, self.description)),
            ("Dice", _whole(box.dice(writer.voice, writer.reach))),
            ("Places", box.places(writer.voice, self.description)),
            ("Records", _whole(limits.records(writer.voice, writer.reach))),
            ("Terrain chart", _whole(charts.terrain(writer.reach, self.drawing))),
            *((_title(module), writer.sections(module)) for module in used),
            ("Where pieces may stand", writer.sections(prelude)),
        ]
        self.define_what_is_named([entry for _, parts in chapters for part in parts for entry in part.entries])
        return chapters

    def define_what_is_named(self, entries: list[Entry]) -> None:
        """A helper is printed in the rules proper if they name it, or else in the fine print if that does."""
        waiting = {self.book.anchor(entry.helper): entry for entry in entries if entry.helper}
        for fine in (False, True):
            unread = list(entries)
            while unread:
                read = unread.pop()
                for anchor in _LINK.findall(read.fine if fine else read.proper):
                    if entry := waiting.pop(anchor, None):
                        symbol = self.book.terms[anchor]
                        made = self.writer.defined(symbol, fine or symbol.module is self.model.modules[0])
                        entry.proper, entry.fine = made.proper, made.fine
                        unread.append(entry)

    def front(self) -> str:
        main, voice = self.model.main, Voice(self.book)
        notes = [note for module in reversed(self.model.modules) for note in module.declarations(syntax.Note)]
        opening = []
        for note in main.declarations(syntax.Note):
            if note.role == "section":
                break
            if note.role == "note":
                opening.append(page.rule(Item(worded(note.label, self.book), ruling=is_ruling(note.label))))
        facts = []
        if players := [spaced(player.name) for player in self.model.players]:
            title = "For 1 player" if len(players) == 1 else f"For {len(players)} players"
            facts.append(Item(words.listed(players), title=title))
        if self.book.endings:
            endings = [rules.ending(ending, voice) for ending in self.book.endings]
            facts.append(Item("", [Item(end.text, ruling=end.ruling) for end in endings], title="How it ends"))
        facts.append(Item(_HOW_TO_READ, title="Reading these rules"))
        credits = (page.paragraph(worded(note.label, self.book), "credit") for note in notes if note.role == "credit")
        header = tag("header", tag("h1", markup(self.title)), *credits, tag("div", *opening, class_="story"))
        return header + "".join(map(page.rule, facts))

    def maps(self) -> str:
        own = {node.name.text for node in self.model.main.declarations(syntax.Board)}
        view, layers = self.view, sorted(self.drawing.layers, key=lambda layer: layer not in own)
        found = []
        for layer in layers:
            title, name = words.quoted(self.drawing.layer_title(layer)), spaced(layer)
            # The rules call a hex by its board's name, as in "Caves C4".
            named = len(layers) > 1 and not self.drawing.plans[layer].is_boxes and name.lower() not in title.lower()
            caption = tag("figcaption", markup(f"{name}: {title}" if named else title))
            drawn = self.drawing.map(layer, view, title=False, reserves=False)
            found.append(tag("figure", caption, drawn, class_="several" if len(layers) > 1 else ""))
        return "".join(found)

    def options(self) -> str:
        voice, found = Voice(self.book), []
        for option in (entry for entry in self.model.variables if entry.role == "option"):
            found.append(page.rule(self.option(option, voice)))
        return "".join(found)

    def option(self, option: Variable, voice: Voice) -> Item:
        node = option.node
        assert isinstance(node, syntax.Option)
        members = self.model.enums[option.type.name].members if option.type.name in self.model.enums else []
        default = self.book.settings.default(option)
        others = [voice.proper(member) for member in members if member.name != default.span.text]
        allowed = words.listed(others, "or") if 0 < len(others) < 12 else ""
        if node.allowed:
            allowed = f"any of {voice.noun(node.allowed)}" if option.type.is_list else one_of(node.allowed, voice)
        usual = f"Normally {voice.noun(default)}"
        if allowed:
            usual += f"; you may agree on {allowed}"
        text = f"{words.sentence(worded(node.label, self.book))} {usual}"
        return Item(text, title=spaced(option.name), ruling=option.label.ruling, anchor=self.book.anchor(option))

    def rulings(self) -> str:
        found, lifted = [], {part for rule in self.book.lifted for part in syntax.walk(rule)}
        for module in reversed(self.model.modules):
            labels = [
                _ruling(node, declaration, self.book)
                for declaration in module.parsed.declarations
                for node in syntax.walk(declaration)
                if isinstance(node, syntax.Label) and node.ruling and node not in lifted
            ]
            if labels:
                found.append(Item("", labels, title=_title(module)))
        lead = "Where the sources are silent or unclear, these readings are ours and not the original authors’."
        return page.paragraph(lead) + "".join(map(page.rule, found)) if found else ""

    def index(self, places: dict[str, str]) -> str:
        entries = sorted((words.common(self.book.terms[anchor].name), anchor) for anchor in places)
        lines = (tag("li", markup(f"{words.term(name, anchor)} {places[anchor]}")) for name, anchor in entries)
        return tag("ul", *lines, class_="index") if entries else ""


def _ruling(label: syntax.Label, declaration: syntax.Node, book: Book) -> Item:
    """A label needs its declaration's name, unless it is a rule by itself."""
    text = (
        as_prohibition(label, book)
        if is_retort(label) and isinstance(declaration, syntax.Action)
        else spoken(label, book)
    )
    if isinstance(declaration, syntax.Action | syntax.Option | syntax.Table | syntax.Variable):
        return Item(text, title=spaced(declaration.name.text))
    return Item(text)


def _whole(text: str) -> list[Section]:
    return [Section("", [Entry(text)])]


def _title(module: Module) -> str:
    return next((words.quoted(node.title.text) for node in module.declarations(syntax.Heading)), "More rules")


def _heading(level: str, number: str, title: str) -> str:
    return tag(level, tag("span", number), " ", markup(title), id=f"part-{number}")


def _numbered(chapters: list[tuple[str, list[Section]]]) -> tuple[list[str], str, str, dict[str, str]]:
    """The titles and markup of the chapters with something to say, the fine print, and where each term is defined."""
    titles: list[str] = []
    body = fine_print = ""
    places: dict[str, str] = {}
    for title, sections in chapters:
        speaks = any(entry.proper for section in sections for entry in section.entries)
        number, inside, count = "", "", 0
        if speaks:
            titles.append(title)
            number = str(len(titles))
        for section in sections:
            proper = "".join(dict.fromkeys(entry.proper for entry in section.entries))
            fine = "".join(entry.fine for entry in section.entries)
            place = number
            if section.title and proper and section.title != title:
                count += 1
                place = f"{number}.{count}"
                inside += _heading("h3", place, section.title)
            inside += proper
            if fine:
                fine_print += tag("h4", markup(f"{place} {section.title or title}")) + fine
            places |= dict.fromkeys(_ANCHOR.findall(proper), place)
            places |= dict.fromkeys(_ANCHOR.findall(fine), f"†{place}")
        if speaks:
            body += tag("section", _heading("h2", number, title), inside) + "\n"
    return titles, body, fine_print, places
