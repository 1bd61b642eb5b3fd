"""Writes a first scenario. A rule set's template is the file of its name in `templates/`."""

import re
import string
from pathlib import Path

from scnc.compiler.tools.building import build
from scnc.dsl.diagnostics import printable
from scnc.dsl.formatter import format_source
from scnc.dsl.source import Source
from scnc.frontends.authoring.starter.boards import Plan
from scnc.frontends.authoring.writing import quoted, rule_set, words_of
from scnc.frontends.shell import command_line

_TEMPLATES = Path(__file__).with_name("templates")
_BOARD = re.compile(r"\$board\((.*)\)")


def has_template(rules: str) -> bool:
    return (_TEMPLATES / f"{rules}.txt").is_file()


def starter(path: Path, plan: Plan, use: str | None = None, title: str | None = None) -> str:
    """The text of a scenario that is to be saved at `path`. Raises CompileError if the rule set will not have it."""
    use_line, model = rule_set(use, path)
    shipped = [Path(module.stored_name) for module in model.main.uses if module.stored_name.startswith("rules/")]
    fitting = next((file.stem for file in reversed(shipped) if has_template(file.stem)), "own_rules")
    template = _TEMPLATES / f"{fitting}.txt"
    body = _BOARD.sub(lambda call: plan.board(*call[1].split(", ")), template.read_text("utf-8"))
    # Where the rule set brings maps of its own, a hex must say which it is on.
    has_other_hexes = any(layer.shape != "boxes" for layer in model.geometry.layers)
    board = "Country." if has_other_hexes and not plan.boxes else ""
    text = string.Template((_TEMPLATES / "heading.txt").read_text("utf-8") + body).substitute(
        title=quoted(title or " ".join(word[0].upper() + word[1:] for word in words_of(path.stem)) or "Untitled"),
        use=use_line,
        **{verb: printable(command_line(["scnc", verb, path.name])) for verb in ("check", "test", "play")},
        turns=min(1000, plan.columns + 3),
        here=board + plan.space(0, 0),
        beside=board + plan.space(1, 0),
        aside=board + plan.space(0, 2),
    )
    text = format_source(Source(str(path), text))
    build(path, text, with_tests=True).require_program()
    return text
