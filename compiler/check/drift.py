"""Warns where a label states a figure outright, and its rule has another.

Only two plain forms are read, since a number in a label can mean anything: "(-2)" on a modifier, and "2 points" on a
trigger that awards some.
"""

import re

from scnc.compiler.model import Model
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Related, warning

_SIGNED = re.compile(r"\(([-+][0-9]+)\)")
_POINTS = re.compile(r"(?<![\w.,/-])([0-9]+) (?:victory )?points?\b")


def check_drift(model: Model) -> None:
    for module in model.modules:
        for node in module.declarations(syntax.Modify, syntax.Trigger):
            if isinstance(node, syntax.Modify):
                if node.change.effect == "by":
                    _compare(model, node.label, _SIGNED, [node.change.amount])
            elif node.label and _POINTS.search(node.label.words.text):
                awards = [part.points for part in syntax.walk(node) if isinstance(part, syntax.Award)]
                _compare(model, node.label, _POINTS, awards)


def _compare(model: Model, label: syntax.Label, form: re.Pattern[str], amounts: list[syntax.Expr]) -> None:
    stated = form.findall(label.words.text)
    written = [amount.span.text.replace(" ", "") for amount in amounts]
    if len(stated) != 1 or len(written) != 1 or not re.fullmatch("[-+]?[0-9]+", written[0]):
        return
    # An award of -2 may well be worded as a loss of 2.
    if stated[0].lstrip("+-") != written[0].lstrip("+-"):
        message = f"These words say {stated[0][:20]}, but the rule has {written[0][:20]}"
        help = "Mend one. To keep them alike, name the number with `value`, and put that name in braces in the words."
        related = [Related("the rule", amounts[0].span)]
        model.warnings.append(warning("label-drift", message, label.words.span, help, related))
