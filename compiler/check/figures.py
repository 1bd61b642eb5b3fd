"""Checks the figures in labels and notes, as in "A hex holds {limit} units". The runtime fills them in."""

import re
from collections.abc import Iterator

from scnc.compiler import ir
from scnc.compiler.check.drift import check_drift
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Abandoned, Message, Model, Module, Signature, Typed, Value
from scnc.compiler.model.words import Wording
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, Related, warning
from scnc.dsl.parser import parse_expression
from scnc.dsl.source import Span
from scnc.runtime.stored.instructions import Part

# With no space after its brace, a figure is quickly told from a block, and most declarations need no closer look.
_HOLE = re.compile(r"\{([^{}\s][^{}\n]*)\}")
_AS_WRITTEN = "Players will see the braces as they are written."


def check_figures(model: Model) -> None:
    check_drift(model)
    labels = [(module, words) for module in model.modules for words in _words_with_holes(module)]
    # `say`, prompts and the like have been checked already, since play fills their holes with what is at hand.
    checked = {(node.span.source, node.span.start) for node in model.type_of} if labels else set()
    for module, words in labels:
        span = words.span
        if not any((span.source, place) in checked for place in range(span.start + 1, span.end)):
            _record(model, words, _wording(Scope(model, module), words))


def _words_with_holes(module: Module) -> Iterator[syntax.Text]:
    for declaration in module.parsed.declarations:
        if not isinstance(declaration, syntax.Test) and _HOLE.search(declaration.span.text):
            for node in syntax.walk(declaration):
                if isinstance(node, syntax.Label) and _HOLE.search(node.words.text):
                    yield node.words


def _wording(scope: Scope, words: syntax.Text) -> Wording:
    whole = words.span
    places = {_plain(hole[1]): hole.span(1) for hole in _HOLE.finditer(whole.text)}
    parts: list[str | int] = []
    fields: Signature = []
    values = []
    for number, part in enumerate(_HOLE.split(words.text)):
        if number % 2 == 0:
            parts.append(part)
            continue
        start, end = places.get(_plain(part), (0, 0))
        figure = _figure(scope, Span(whole.source, whole.start + start, whole.start + end)) if end else None
        if figure is None:
            parts.append(f"{{{part}}}")
        else:
            parts.append(len(fields))
            fields.append((part, figure.type))
            values.append(figure.code)
    return Wording(whole, Message("figures", parts, fields), ir.list_of(*values))


def _plain(hole: str) -> str:
    """The same for a hole as it was typed and as its label reads, whatever kind of space the editor saved."""
    return " ".join(hole.split())


def _figure(scope: Scope, span: Span) -> Typed | None:
    """Braces meant nothing in the labels of release 1.0, so no mistake between them can be an error."""
    try:
        figure = scope.check(parse_expression(span, scope.model.limits.nesting))
    except Abandoned:
        return None
    except Mistake as mistake:
        problem, help = mistake.diagnostic.message, mistake.diagnostic.help
    else:
        if _is_settled(figure.code):
            return figure
        problem, help = "It can change in play", "A label can give options, constants, and values made from those."
    message = f"{{{span.text[:40]}}} cannot be filled in. {problem}"
    scope.model.warnings.append(warning("unfilled-figure", message, span, f"{_AS_WRITTEN} {help or ''}".strip()))
    return None


def _is_settled(code: ir.Expr) -> bool:
    """Whether nothing but the options decides it. So it is the same all game, and holds no secret."""
    pending, seen = [code], set()
    for each in pending:
        for part in ir.walk(each):
            if isinstance(part, ir.Call):
                if part.function not in seen:
                    seen.add(part.function)
                    pending += _code_of(part.function)
            elif isinstance(part, ir.Var):
                if part.variable.role != "option":
                    return False
            elif part.instruction.calls or part.instruction.reads is not Part.NOTHING:
                return False
    return True


def _code_of(value: Value) -> Iterator[ir.Expr]:
    for row in value.rows or ():
        yield from (row.condition, row.result)
    for clause in filter(None, (value.base, *value.clauses)):
        yield from (clause.condition, clause.amount, *(waiver.condition for waiver in clause.waivers))


def _record(model: Model, words: syntax.Text, wording: Wording) -> None:
    """A Program knows a label by its words alone, so the same words must give the same figures in every file."""
    if not wording.values.items:
        return
    first = model.wordings.setdefault(words.text, wording)
    if (first.values, first.message.text) != (wording.values, wording.message.text):
        message = "Another file has the very same words, with other figures. Players will see its figures here too"
        related = [Related("the other", first.span)]
        model.warnings.append(warning("unfilled-figure", message, words.span, "Reword one of them.", related))
