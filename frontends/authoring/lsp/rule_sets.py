"""The files that `use` can name, and what each says of itself."""

import functools
from collections.abc import Callable, Iterator
from pathlib import Path

from scnc.compiler.tools.building import TEST_SUFFIX
from scnc.dsl import syntax
from scnc.dsl.parser import parse
from scnc.dsl.source import Source
from scnc.frontends.authoring.lsp.figures import defaults_in, with_defaults
from scnc.frontends.authoring.lsp.markdown import escaped
from scnc.frontends.authoring.lsp.project import Project
from scnc.scenarios import RULE_SETS

_OPENING_LINES = 30  # A list of all the rule sets reads no further into each.


def usable_files(project: Project, user: Path) -> Iterator[Path]:
    for folder in (user.parent, user.parent / "rules", *project.paths, RULE_SETS):
        yield from (
            file for file in sorted(folder.glob("*.scn")) if file != user and not file.name.endswith(TEST_SUFFIX)
        )


def opening_of(text: str) -> tuple[syntax.Node, ...]:
    return _parsed("\n".join(text.split("\n", _OPENING_LINES)[:_OPENING_LINES]))


@functools.lru_cache(maxsize=256)
def _parsed(text: str) -> tuple[syntax.Node, ...]:
    return parse(Source("", text)).declarations


def title_in(declarations: tuple[syntax.Node, ...]) -> str:
    return next((node.title.text for node in declarations if isinstance(node, syntax.Heading)), "")


def summary(declarations: tuple[syntax.Node, ...], fill: Callable[[str], str] | None = None) -> str:
    """The file's title, first note and settings, in Markdown. Without `fill`, figures are those of the defaults."""
    defaults = defaults_in(declarations)
    notes = (node.label.words.text for node in declarations if isinstance(node, syntax.Note) and node.role == "note")
    title, note = escaped(title_in(declarations)), next(notes, "")
    settings = ", ".join(escaped(f"{name} = {default}") for name, default in defaults.items())
    prose = escaped(fill(note) if fill else with_defaults(note, defaults))
    return "\n\n".join(filter(None, (title and f"**{title}**", prose, settings and f"Settings: {settings}")))
