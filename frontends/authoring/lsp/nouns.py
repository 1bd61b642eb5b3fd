"""Which of an editor's icons and colours each sort of thing gets."""

from lsprotocol.types import CompletionItemKind, SymbolKind

# An outline's icon, a completion's icon and a colour, and the nouns that get them.
_GROUPS = (
    ("Namespace", "Module", "namespace", "section file board layer"),
    ("Class", "Class", "type", "piece family enum enumeration extend"),
    ("Function", "Function", "function", "value table movement function"),
    ("Method", "Method", "method", "action phase sequence procedure setup play test"),
    ("Event", "Event", "event", "event when ending"),
    ("Operator", "Reference", "macro", "rule forbid oblige modify waive replace advice"),
    ("Field", "Field", "property", "attribute"),
    ("Variable", "Variable", "variable", "var variable option internal named"),
    ("Variable", "Variable", "parameter", "local"),
    *(("Key", "Keyword", word, word) for word in ("keyword", "string", "number", "comment")),
    ("EnumMember", "EnumMember", "enumMember", ""),
)
TOKEN_TYPES = [group[2] for group in _GROUPS]
_PLACES = {noun: place for place, group in enumerate(_GROUPS) for noun in group[3].split()}


def token_type(noun: str) -> int:
    """Whatever is not listed is a named constant: a player, a kind, a region."""
    return _PLACES.get(noun.partition(" ")[0], len(_GROUPS) - 1)


def symbol_kind(noun: str) -> SymbolKind:
    return SymbolKind[_GROUPS[token_type(noun)][0]]


def completion_kind(noun: str) -> CompletionItemKind:
    return CompletionItemKind[_GROUPS[token_type(noun)][1]]
