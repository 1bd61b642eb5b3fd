"""Writes a first scenario. A rule set's template is the file of its name in `templates/`.

A game on the shelf is `kind_NAME.txt`, and `with_NAME.txt` for each rule set that needs more of a scenario.
"""

import re
import string
from pathlib import Path

from scnc.compiler.tools.building import build
from scnc.compiler.tools.model import Model
from scnc.dsl.diagnostics import printable
from scnc.dsl.formatter import format_source
from scnc.dsl.source import Source
from scnc.frontends.authoring.starter.boards import Plan
from scnc.frontends.authoring.starter.kinds import KINDS, kind_for
from scnc.frontends.authoring.writing import quoted, rule_sets, words_of
from scnc.frontends.shell import command_line

_TEMPLATES = Path(__file__).with_name("templates")
_BOARD = re.compile(r"\$board\((.*)\)")
_MOST_TURNS_ON_THE_SHELF = 200


def has_template(rules: str) -> bool:
    return (_TEMPLATES / f"{rules}.txt").is_file()


def draws_a_map(rules: str) -> bool:
    """Whether a rule set's template has a map whose size can be chosen."""
    return _BOARD.search(_template(rules)) is not None


def suitable_kind(path: Path, uses: tuple[str, ...]) -> str | None:
    """The kind of starter for rule sets from the shelf, or ones that build on those. Raises CompileError."""
    shipped = _shipped(rule_sets(uses, path)[1])
    return None if any(map(has_template, shipped)) else kind_for(set(shipped))


def _shipped(model: Model) -> list[str]:
    return [Path(module.stored_name).stem for module in model.main.uses if module.stored_name.startswith("rules/")]


def _template(name: str) -> str:
    return (_TEMPLATES / f"{name}.txt").read_text("utf-8")


def _on_the_shelf(kind: str, use_lines: list[str], shipped: list[str]) -> tuple[list[str], str]:
    """The `use` lines and the body, with what the chosen rule sets need besides."""
    lines = [f"use {line}" for line in KINDS[kind].uses]
    usual = {line.partition(" with ")[0] for line in lines}
    lines += (line for line in use_lines if line not in usual)
    remark = "# The rules come from the shelf, which the manual and the studio's Rules tab list. Add or drop a line."
    body, marker, test = _template(f"kind_{kind}").partition("# A test ")
    if "railways" in shipped:
        body = _BOARD.sub(r"$board(\1, line=Railway)", body)
    needs = [_template(f"with_{name}") for name in shipped if has_template(f"with_{name}")]
    return ["", remark, *lines], "\n".join([body, *needs, marker + test])


def _drawn(call: re.Match[str], plan: Plan) -> str:
    arguments = call[1].split(", ")
    named = dict(argument.split("=") for argument in arguments if "=" in argument)
    return plan.board(*(argument for argument in arguments if "=" not in argument), **named)


def _commands_to_try(path: Path) -> str:
    verbs = {"check": "finds mistakes", "test": "runs the test at the end", "play": "starts a game"}
    lines = (
        f"#   {printable(command_line(['scnc', verb, path.name]))}{' ' * (8 - len(verb))}{what}"
        for verb, what in verbs.items()
    )
    return "\n".join(["Try these, change something, and try them again:", *lines])


def starter(
    path: Path,
    plan: Plan,
    uses: tuple[str, ...] = (),
    title: str | None = None,
    kind: str | None = None,
    in_terminal: bool = True,
) -> str:
    """The text of a scenario that is to be saved at `path`. Raises CompileError if a rule set will not have it."""
    use_lines, model = rule_sets(uses, path)
    shipped, turns = _shipped(model), min(1000, plan.columns + 3)
    if kind:
        turns = min(turns, _MOST_TURNS_ON_THE_SHELF)
        use_lines, body = _on_the_shelf(kind, use_lines, shipped)
        use_lines = [line.replace("= $turns", f"= {turns}") for line in use_lines]
    else:
        body = _template(next(filter(has_template, reversed(shipped)), "own_rules"))
    body = _BOARD.sub(lambda call: _drawn(call, plan), body)
    # Where the rule set brings maps of its own, a hex must say which it is on.
    has_other_hexes = any(layer.shape != "boxes" for layer in model.geometry.layers)
    board = "Country." if has_other_hexes and not plan.boxes else ""
    text = string.Template(_template("heading") + body).substitute(
        title=quoted(title or " ".join(word[0].upper() + word[1:] for word in words_of(path.stem)) or "Untitled"),
        use="\n".join(use_lines),
        advice=_commands_to_try(path) if in_terminal else "Change anything: mistakes are marked as you type.",
        turns=turns,
        middle=board + plan.space(plan.columns // 2, plan.rows // 2),
    )
    text = format_source(Source(str(path), text))
    build(path, text, with_tests=True, optimise=False).require_program()
    return text
