"""Binds the parts of a kit into one page of HTML."""

from importlib import resources

from scnc.compiler.tools.building import Compilation
from scnc.frontends.drawing.sheet import Drawing
from scnc.frontends.printing.kit import briefs, cards, components
from scnc.frontends.printing.rulebook.page import markup, tag
from scnc.frontends.printing.rulebook.text import RulesText
from scnc.frontends.printing.rulebook.voice import Book
from scnc.runtime import Game, Program, RuleError
from scnc.runtime.records import Json


def kit(compilation: Compilation) -> str:
    """The kit of a scenario or a rule set that compiled without errors, as one self-contained page."""
    program = compilation.require_program()
    assert compilation.model is not None
    drawing, view = Drawing(program.describe()), _opening_view(program)
    rules, description = RulesText(Book(compilation.model, program), drawing), drawing.description
    body, reach = rules.html(), rules.reach
    maps = (tag("figure", drawing.map(layer, view, reserves=False)) for layer in drawing.layers)
    sheets = [
        ("Maps", "".join(maps), "sheet"),
        ("Record sheet", components.records(reach, description) + components.tracks(description, view), "sheet"),
        ("Counters", components.counters(reach, drawing), "sheet"),
        ("Cards to cut out", cards.cards_to_cut(description), "sheet"),
        ("Maps at playing size", components.map_sheets(drawing), "sheet"),
        *((title, text, "sheet brief") for title, text in briefs.briefs(rules, description)),
    ]
    body += "".join(
        tag("section", tag("h2", markup(title)), text, class_=style) for title, text, style in sheets if text
    )
    printing = resources.files("scnc.frontends.printing.kit"), resources.files("scnc.frontends.printing.rulebook")
    style = printing[1].joinpath("rules.css").read_text("utf-8") + printing[0].joinpath("kit.css").read_text("utf-8")
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    head += tag("title", markup(rules.title)) + tag("style", style)
    return "<!doctype html>\n" + tag("html", tag("head", head), "\n", tag("body", body), lang="en") + "\n"


def _opening_view(program: Program) -> Json | None:
    """What a spectator sees before the first die or choice, and so in every game."""
    try:
        view = Game(program, seed=0, dice="host").view(None)
    except (ValueError, RuleError):
        return None
    return None if view["outcome"] else view
