"""What a designer's labels and names suggest. Rules can show that something repeats, but only words that it should not.

These are English. In other words a check reports only what the rules alone make plain.
"""

import re

from scnc.compiler.model import Symbol

_PERIOD = "(?:game |player )?(turn|phase|round|day|impulse|season|year)"


class _AnyOf:
    """Its pattern is compiled when it is first needed, since most checks need few."""

    def __init__(self, *phrases: str) -> None:
        self._pattern = rf"\b(?:{'|'.join(phrases)})\b"

    def search(self, said: str) -> re.Match[str] | None:
        return re.search(self._pattern, said, re.IGNORECASE) if said else None


EACH_PERIOD = _AnyOf(f"(?:a|per|each|this|every|one|same) {_PERIOD}")
SO_OFTEN = _AnyOf(f"(?:once|twice|times|only one \\w+) (?:a|per|each|in a) {_PERIOD}")
THIS_PERIOD = _AnyOf(f"(?:this|for the|for one|rest of the|end of the|end of|until the) {_PERIOD}")
FOR_THE_GAME = _AnyOf("(?:a|per|the|each|this) (?:game|battle|scenario|campaign)(?! turn)", "ever", "for good")
AGAIN = _AnyOf(
    "each", "every", "per", "whenever", "from .* on", "from turn", "onwards?", "while", "as long as", "further", "again"
)
EACH_TIME = _AnyOf("(?:each|every|per) (?:time|visit|trip|lap|crossing|delivery)", "whenever", "again")
ONLY_ONCE = _AnyOf("first time", "(?:only|just) once", "once only", "once (?:a|per) game", r"first (?:\w+ ){0,2}to")
ONE_MOMENT = _AnyOf(
    "once", "first", "second", "third", "fourth", "fifth", "sixth", "tenth", r"\d+(?:st|nd|rd|th)", "(?:on|at) turn"
)
WHOEVER = _AnyOf("any", "anyone", "anybody", "either", "whoever", "whichever", "both", "someone")
CROSSING = _AnyOf("cross(?:es|ing|ed)?", "pass(?:es|ing|ed)?", "through", "past", "steps? on", "unnoticed", "unseen")
STOPPING = _AnyOf(
    "stop(?:s|ping)?", "halt(?:s|ing)?", "rest(?:s|ing)?", "camps", "end(?:s|ing)? (?:its|a|their|his|her)"
)
EXTRA = _AnyOf(
    "extra", "further", "another", "more", "again", "too", "also", "as well", "additional", "doubled?", "twice"
)
USED_UP = _AnyOf(
    "acted", "moved", "fired", "attacked", "fought", "shot", "struck", "marched", "activated", "tired", "exhausted",
    "spent", "done", "ready", "fresh", "can (?:act|move|fire|attack|shoot)",
    "(?:moves|actions|attacks|orders) (?:left|made|used)",
)  # fmt: skip
PRICE = _AnyOf("costs?", "price", "fee", "upkeep", "wages")
MONEY = _AnyOf(
    "gold", "money", "coins?", "cash", "funds", "treasury", "silver", "credits", "ducats", "florins", "purse"
)
MAY_BE_NEGATIVE = _AnyOf("debts?", "balance", "loans?", "overdraft", "below (?:0|zero)", "negative")
PILE = _AnyOf("deck", "pile", "bag", "cup", "cards", "chits", "stock")


def words_of(*symbols: Symbol | None) -> str:
    """Their labels and their names, as plain words."""
    return ". ".join(f"{symbol.label.text}. {symbol.name.replace('_', ' ')}" for symbol in symbols if symbol)
