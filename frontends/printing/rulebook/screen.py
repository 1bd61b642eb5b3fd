"""The rules for reading beside a game on a screen."""

from scnc.compiler.tools.building import Compilation
from scnc.compiler.tools.model import Model
from scnc.frontends.drawing.sheet import Drawing
from scnc.frontends.printing.rulebook.text import CHARTS, RulesText
from scnc.frontends.printing.rulebook.voice import Book
from scnc.runtime import Program
from scnc.runtime.records import Json


def rules_on_screen(compilation: Compilation) -> Json:
    program = compilation.require_program()
    assert compilation.model is not None
    return rules_and_charts(compilation.model, program)


def rules_and_charts(model: Model, program: Program) -> Json:
    """Markup of the whole rules, and of the charts alone. What one seat is told in confidence is in neither."""
    text = RulesText(Book(model, program), Drawing(program.describe(), program.pictures))
    charts = sorted((one for one in text.charts if one.sort in CHARTS), key=lambda one: CHARTS.index(one.sort))
    return {"rules": text.html(), "charts": "".join(chart.html for chart in charts)}
