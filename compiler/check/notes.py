"""Checks what a note is tied to: `note on march "..." see retreat if locking`. Play never reads any of it."""

from scnc.compiler.check.names import EVENT
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Member, Model, Variable
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake

_TESTS = (syntax.Name, syntax.Number, syntax.And, syntax.Or, syntax.Not, syntax.Compare, syntax.Is)


def check_notes(model: Model) -> None:
    for module in model.modules:
        for note in module.declarations(syntax.Note):
            with model.reporting():
                _check(Scope(model, module), note)


def _check(scope: Scope, note: syntax.Note) -> None:
    names, tests = (*(note.subjects or ()), *(note.see or ())), list(syntax.children(note.condition))
    if note.role != "note" and (names or tests):
        raise Mistake("syntax", f"A {note.role} takes only its words", note.span, "Put the rest on a `note`.")
    for name in names:
        _find(scope, name)
    for test in tests:
        assert isinstance(test, syntax.Expr)
        scope.condition(test)
        for part in syntax.walk(test):
            if not isinstance(part, _TESTS) or (isinstance(part, syntax.Name) and not _is_settled(scope, part)):
                help = "A note is printed or not before play begins. Say the rest in its words."
                raise Mistake("not-constant", "A note can only test settings", part.span, help)


def _find(scope: Scope, name: syntax.Name) -> None:
    if scope.find(name) or scope.find(name, EVENT):
        return
    if any(main.role == name.text for main in scope.module.declarations(syntax.Main)):
        return
    attributes = {key: one for family in scope.model.families for key, one in scope.attributes(family).items()}
    if name.text not in attributes:
        hint = "This file has no such block." if name.text in ("setup", "play") else None
        raise scope.unknown("rule", name, [*scope.module.visible, *attributes], hint)
    scope.model.references.append((name.span, attributes[name.text]))


def _is_settled(scope: Scope, name: syntax.Name) -> bool:
    symbol = scope.module.visible.get(name.text)
    if isinstance(symbol, Variable):
        return symbol.role == "setting"
    return isinstance(symbol, Member) or name.text in ("yes", "no")
