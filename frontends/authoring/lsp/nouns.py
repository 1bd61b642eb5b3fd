"""Which of an editor's icons and colours each sort of thing gets."""

from typing import NamedTuple

from lsprotocol.types import CompletionItemKind, SymbolKind


class _Look(NamedTuple):
    in_outline: SymbolKind
    in_completion: CompletionItemKind
    colour: str


# Each look, after the nouns that get it.
_GROUPS = {
    "section file board layer": _Look(SymbolKind.Namespace, CompletionItemKind.Module, "namespace"),
    "piece family enum enumeration extend deck bag die places": _Look(
        SymbolKind.Class, CompletionItemKind.Class, "type"
    ),
    "value table movement function": _Look(SymbolKind.Function, CompletionItemKind.Function, "function"),
    "action phase sequence procedure setup play test": _Look(SymbolKind.Method, CompletionItemKind.Method, "method"),
    "event when ending": _Look(SymbolKind.Event, CompletionItemKind.Event, "event"),
    "rule forbid oblige limit warn reject modify waive replace advice": _Look(
        SymbolKind.Operator, CompletionItemKind.Reference, "macro"
    ),
    "attribute": _Look(SymbolKind.Field, CompletionItemKind.Field, "property"),
    "var variable option setting track internal named": _Look(
        SymbolKind.Variable, CompletionItemKind.Variable, "variable"
    ),
    "local": _Look(SymbolKind.Variable, CompletionItemKind.Variable, "parameter"),
    "keyword": _Look(SymbolKind.Key, CompletionItemKind.Keyword, "keyword"),
    "string": _Look(SymbolKind.Key, CompletionItemKind.Keyword, "string"),
    "number": _Look(SymbolKind.Key, CompletionItemKind.Keyword, "number"),
    "comment": _Look(SymbolKind.Key, CompletionItemKind.Keyword, "comment"),
}
_CONSTANT = _Look(SymbolKind.EnumMember, CompletionItemKind.EnumMember, "enumMember")
_LOOKS = {noun: look for nouns, look in _GROUPS.items() for noun in nouns.split()}
TOKEN_TYPES = [look.colour for look in (*_GROUPS.values(), _CONSTANT)]


def _look(noun: str) -> _Look:
    """Whatever is not listed is a named constant: a player, a kind, a region."""
    first_word = "places" if noun == "table of places" else noun.partition(" ")[0]
    return _LOOKS.get(first_word, _CONSTANT)


def token_type(noun: str) -> int:
    return TOKEN_TYPES.index(_look(noun).colour)


def symbol_kind(noun: str) -> SymbolKind:
    return _look(noun).in_outline


def completion_kind(noun: str) -> CompletionItemKind:
    return _look(noun).in_completion
