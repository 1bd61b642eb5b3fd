"""The language server's answers, for the studio's editor.

They come from the same modules as those of `scnc lsp`, without its protocol, whose libraries take longer to import than
the compiler does. A request names a `file`, and may have a `line` and a `character` there.
"""

from pathlib import Path

import attrs

from scnc.compiler.tools.building import tested_file
from scnc.compiler.tools.messages import explanations
from scnc.compiler.tools.model import Model
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Edit, Related
from scnc.dsl.formatter import Unformattable, format_source
from scnc.dsl.source import Source, Span
from scnc.frontends.authoring.lsp import completion, hover, nouns, outline, renaming, rule_sets
from scnc.frontends.authoring.lsp.fixes import fixes
from scnc.frontends.authoring.lsp.index import Mention
from scnc.frontends.authoring.lsp.project import Analysis
from scnc.frontends.studio.calls import Call, Handler, Refusal
from scnc.frontends.studio.project import Project
from scnc.frontends.studio.threads import in_a_thread
from scnc.runtime.records import Json


def _path(call: Call) -> Path:
    return call.project.path(call.text("file"))


def _source(call: Call) -> Source:
    return Source(str(_path(call)), call.project.text_of(_path(call)))


def _offset(call: Call, source: Source) -> int:
    return call.project.offset(source, max(0, call.number("line")), max(0, call.number("character")))


def _cursor(call: Call) -> tuple[Analysis, int]:
    analysis = call.project.analysis(_path(call))
    return analysis, _offset(call, analysis.source)


def _mention(call: Call) -> tuple[Analysis, Mention]:
    analysis, offset = _cursor(call)
    mention = analysis.index.at(analysis.source, offset)
    if mention is None:
        raise Refusal("Put the cursor on a name first")
    return analysis, mention


# Checking


def _check(call: Call) -> Json:
    """Names and types, with all else that the editor shows unasked."""
    project, path = call.project, _path(call)
    analysis = project.analysis(path)
    ruler = project.ruler(analysis.source)
    return {
        "sound": analysis.is_sound,
        "problems": _problems(project, analysis),
        "colours": [
            [*ruler.position(span.start), *ruler.position(span.end), nouns.colour(noun)]
            for span, noun in outline.coloured_words(analysis)
        ],
        "outline": [_entry(entry) for entry in outline.outline(analysis)],
        "scenario": _scenario_of(project, path),
    }


async def _examine(call: Call) -> Json:
    """The rest of `scnc check`."""
    project, path = call.project, _path(call)
    analysis = project.analysis(path)
    if analysis.is_sound and analysis.examined is None:
        texts = project.open
        if call.in_browser:
            analysis.examined = project.compile(path, texts, fully=True)
        else:
            analysis.examined = await in_a_thread(lambda: project.compile(path, texts, fully=True))
        if scenario := _scenario_of(call.project, path):
            project.note_if_good(project.path(scenario), analysis.examined)
    return {"problems": _problems(call.project, analysis)}


def _scenario_of(project: Project, path: Path) -> str | None:
    """The file that is played when this one is edited. A rule set has none."""
    scenario = tested_file(path)
    opening = rule_sets.opening_of(project.text_of(scenario))
    is_rules = any(isinstance(node, syntax.Heading) and node.role == "rules" for node in opening)
    return None if is_rules or not project.folder.holds(scenario) else project.name(scenario)


def _problems(project: Project, analysis: Analysis) -> list[Json]:
    """Only one file's are in sight, so the first error in its companion of tests is listed too."""
    problems = analysis.diagnostics()
    errors = (one for one in analysis.latest.diagnostics if one.severity == "error")
    error = next(errors, None)
    if error and all(one.severity != "error" for one in problems):
        message = f"In {Path(error.file).name}, line {error.line}: {error.message}"
        top = Span(analysis.source, 0, len(analysis.source.line(1)))
        problems.append(Diagnostic("error", error.code, message, top, error.help, (Related("here", error.span),)))
    return [_problem(project, problem, analysis.latest.model) for problem in problems]


def _problem(project: Project, problem: Diagnostic, model: Model | None) -> Json:
    return project.place(problem.span) | {
        "severity": problem.severity,
        "code": problem.code,
        "message": problem.message,
        "help": problem.help,
        "related": [project.place(one.span) | {"message": one.message} for one in problem.related],
        "fixes": [{"title": fix.title, "edits": project.edits(fix.edits)} for fix in fixes(problem, model)],
    }


def _entry(entry: outline.Entry) -> Json:
    children = [_entry(child) for child in entry.children]
    return {"name": entry.name, "noun": entry.noun, "line": entry.focus.line, "children": children}


def _explain(call: Call) -> Json:
    found = explanations().get(call.text("code"))
    if found is None:
        raise Refusal("There is no such code")
    return attrs.asdict(found)


# Reading


def _hover(call: Call) -> Json:
    analysis, offset = _cursor(call)
    # In a browser, another Worker does the examining.
    needs_figures = analysis.is_sound and analysis.examined is None and call.in_browser
    program = call.project.compiled(tested_file(analysis.path)).program if needs_figures else None
    found = hover.hover(analysis, offset, program)
    return call.project.place(found[0]) | {"markdown": found[1]} if found else {}


def _definition(call: Call) -> Json:
    found = hover.definition(*_cursor(call))
    if found is None:
        raise Refusal("There is no name at the cursor that is declared in a file")
    return call.project.place(found)


def _references(call: Call) -> Json:
    analysis, mention = _mention(call)
    spans = [span for spans in renaming.references(call.project, analysis, mention).values() for span in spans]
    places = [call.project.place(span) | {"text": span.source.line(span.line).strip()} for span in spans]
    return {"name": mention.name, "places": places}


# Writing


def _complete(call: Call) -> Json:
    project, source = call.project, _source(call)
    offers = []
    for offer in completion.complete(project, _path(call), source, _offset(call, source)):
        replaces = offer.replaces and [project.ruler(source).position(end)._asdict() for end in offer.replaces]
        offers.append(offer._asdict() | {"colour": nouns.colour(offer.noun), "replaces": replaces})
    return {"offers": offers}


def _rename(call: Call) -> Json:
    """Without a name `to` change to, this only says whether it can be done."""
    analysis, mention = _mention(call)
    try:
        if "to" not in call.fields:
            renaming.check_renamable(call.project, mention)
            return {"name": mention.name}
        places = renaming.rename(call.project, analysis, mention, call.text("to"))
    except renaming.Refusal as refusal:
        raise Refusal(str(refusal)) from None
    return {"edits": call.project.edits(Edit(span, call.text("to")) for spans in places.values() for span in spans)}


def _format(call: Call) -> Json:
    try:
        return {"text": format_source(_source(call))}
    except Unformattable:
        raise Refusal("This file cannot be tidied until its marked mistakes are mended") from None


CALLS: dict[str, Handler] = {
    "check": _check,
    "examine": _examine,
    "explain": _explain,
    "hover": _hover,
    "definition": _definition,
    "references": _references,
    "complete": _complete,
    "rename": _rename,
    "format": _format,
}
