"""Which of an editor's icons and colours each sort of thing gets."""

from typing import NamedTuple


class _Look(NamedTuple):
    """The first two are named as in the protocol's SymbolKind and CompletionItemKind."""

    in_outline: str
    in_completion: str
    colour: str


# Each look, after the nouns that get it.
_GROUPS = {
    "section file board layer": _Look("Namespace", "Module", "namespace"),
    "piece family enum enumeration extend deck bag die places": _Look("Class", "Class", "type"),
    "value table movement function": _Look("Function", "Function", "function"),
    "action phase sequence procedure setup play test": _Look("Method", "Method", "method"),
    "event when ending": _Look("Event", "Event", "event"),
    "rule forbid oblige limit warn reject modify waive replace advice": _Look("Operator", "Reference", "macro"),
    "attribute": _Look("Field", "Field", "property"),
    "var variable option setting track internal named": _Look("Variable", "Variable", "variable"),
    "local": _Look("Variable", "Variable", "parameter"),
    "keyword": _Look("Key", "Keyword", "keyword"),
    "string": _Look("Key", "Keyword", "string"),
    "number": _Look("Key", "Keyword", "number"),
    "comment": _Look("Key", "Keyword", "comment"),
}
_CONSTANT = _Look("EnumMember", "EnumMember", "enumMember")
_LOOKS = {noun: look for nouns, look in _GROUPS.items() for noun in nouns.split()}
TOKEN_TYPES = [look.colour for look in (*_GROUPS.values(), _CONSTANT)]


def _look(noun: str) -> _Look:
    """Whatever is not listed is a named constant: a player, a kind, a region."""
    first_word = "places" if noun == "table of places" else noun.partition(" ")[0]
    return _LOOKS.get(first_word, _CONSTANT)


def colour(noun: str) -> str:
    return _look(noun).colour


def symbol_kind(noun: str) -> str:
    return _look(noun).in_outline


def completion_kind(noun: str) -> str:
    return _look(noun).in_completion
