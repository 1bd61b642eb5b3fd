"""Finds a name's uses across the designer's files, and renames it only if every file keeps its meaning."""

import os
import unicodedata
from collections import Counter
from pathlib import Path

from scnc.dsl.parser import RESERVED
from scnc.dsl.source import Span
from scnc.frontends.authoring.lsp.index import Mention
from scnc.frontends.authoring.lsp.project import Analysis, Project, file_of
from scnc.frontends.authoring.lsp.trees import names_in
from scnc.frontends.authoring.writing import is_name
from scnc.scenarios import SCENARIOS


class Refusal(Exception):
    """Why a name cannot be changed, in words for the designer."""


def _key(mention: Mention) -> tuple[Path | None, int, str]:
    """The same for every mention of one thing, in whichever compilation."""
    file = None if mention.is_built_in else file_of(mention.home.source)
    return file, mention.home.start, mention.name


def references(project: Project, analysis: Analysis, mention: Mention) -> dict[Path, list[Span]]:
    """A local that is built in, such as `actor`, is looked for only in its own declaration."""
    if mention.is_built_in and mention.symbol is None:
        around = analysis.index.declaration_at(mention.span)
        spans = _spans(analysis, analysis.path, mention)
        return {analysis.path: [span for span in spans if analysis.index.declaration_at(span) is around]}
    found = {path: _spans(analysis, path, mention) for path in analysis.files}
    title = mention.symbol.label.text if mention.symbol and mention.symbol.noun == "kind" else ""
    for path in (path for word in (mention.name, title) if word for path in project.mentioning(word, analysis.path)):
        if path not in found:
            found[path] = _spans(project.trial(path, {}), path, mention)
    return {path: spans for path, spans in found.items() if spans}


def _spans(analysis: Analysis, path: Path, wanted: Mention) -> list[Span]:
    if path not in analysis.files:
        return []
    mentions = analysis.index.mentions(analysis.files[path].parsed.source)
    namesakes = (one for one in mentions if one.name == wanted.name)
    return [one.span for one in namesakes if _key(one) == _key(wanted)]


def check_renamable(project: Project, mention: Mention) -> None:
    if mention.is_built_in:
        raise Refusal(f"{mention.span.text} is part of the language, and cannot be renamed.")
    if mention.symbol and mention.home.text != mention.name:
        how = "Change the title on its line, and each use that `Find references` lists."
        raise Refusal(f"{mention.name} takes its name from the title {mention.home.text}. {how}")
    if mention.span.text != mention.name:
        raise Refusal(
            f"This is the title of {mention.name}. Rename that where it is written, or edit the title by hand."
        )
    home = file_of(mention.home.source)
    is_shipped = home.is_relative_to(os.path.realpath(SCENARIOS)) or mention.home.source.name == home.name
    if is_shipped and ("site-packages" in home.parts or not any(map(home.is_relative_to, project.roots))):
        raise Refusal(f"{mention.span.text} belongs to {home.name}, which is shipped with scnc.")


def rename(project: Project, analysis: Analysis, mention: Mention, new_name: str) -> dict[Path, list[Span]]:
    """The places to write the new name. Raises Refusal."""
    check_renamable(project, mention)
    old, new = mention.span.text, unicodedata.normalize("NFC", new_name)
    if not is_name(new) or new in RESERVED:
        raise Refusal(f"{new} cannot be a name. Use letters, digits and _, and not a reserved word.")
    # A title that stands for the name stays as it is.
    found = references(project, analysis, mention).items()
    places = {path: named for path, spans in found if (named := [span for span in spans if span.text == old])}
    changes = {path: _replaced(spans, new) for path, spans in places.items()}
    affected = [*places, *project.mentioning(old, analysis.path), *project.mentioning(new, analysis.path)]
    for path in dict.fromkeys(affected):
        before = project.trial(path, {})
        if before.files.keys() & places.keys():
            _check_all_found(before, old)
            _check_same_meaning(before, project.trial(path, changes), old, new)
    return places


def _replaced(spans: list[Span], word: str) -> str:
    text = spans[0].source.text
    kept = []
    done = 0
    for span in spans:
        kept.append(text[done : span.start])
        done = span.end
    return word.join([*kept, text[done:]])


def _check_all_found(analysis: Analysis, old: str) -> None:
    """The checker stops at a mistake, so a use may hide behind one."""
    module, index = analysis.module, analysis.index
    if module is None:
        return
    found = {mention.span for mention in index.mentions(analysis.source)}
    for problem in analysis.diagnostics():
        if problem.severity != "error":
            continue
        around = index.declaration_at(problem.span) if problem.span.source is analysis.source else None
        names = names_in(around) if around else []
        if old in module.parsed.doubtful_names or any(name.text == old and name.span not in found for name in names):
            raise Refusal(
                f"First mend line {problem.line} of {analysis.path.name}, where a use of {old} may be missed."
            )


def _check_same_meaning(before: Analysis, after: Analysis, old: str, new: str) -> None:
    def errors(analysis: Analysis) -> Counter[tuple[str, int, str]]:
        problems = analysis.compilation.diagnostics
        return Counter((one.file, one.line, one.code) for one in problems if one.severity == "error")

    def meanings(analysis: Analysis) -> list[tuple[int, str, int]]:
        mentions = [one for one in analysis.index.mentions(analysis.source) if one.span.text in (old, new)]
        return [(one.span.line, one.home.source.name, one.home.line) for one in mentions]

    added = errors(after) - errors(before)
    for problem in after.compilation.diagnostics:
        if (problem.file, problem.line, problem.code) in added:
            raise Refusal(f"That would break line {problem.line} of {Path(problem.file).name}: {problem.message}.")
    if meanings(before) != meanings(after):
        raise Refusal(f"{new} already means something else in {before.path.name}.")
