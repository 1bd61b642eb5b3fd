"""What a designer's labels and names suggest. Rules can show that something repeats, but only words that it should not.

These are English. In other words a check reports only what the rules alone make plain.
"""

import re

from scnc.compiler.model import Symbol

_PERIOD = "(?:game |player )?(turn|phase|round|day|impulse|season|year)"


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(phrases)})\b", re.IGNORECASE)


EACH_PERIOD = _any_of(f"(?:a|per|each|this|every|one|same) {_PERIOD}")
SO_OFTEN = _any_of(f"(?:once|twice|times|only one \\w+) (?:a|per|each|in a) {_PERIOD}")
THIS_PERIOD = _any_of(f"(?:this|for the|for one|rest of the|end of the|end of|until the) {_PERIOD}")
FOR_THE_GAME = _any_of("(?:a|per|the|each|this) (?:game|battle|scenario|campaign)(?! turn)", "ever", "for good")
AGAIN = _any_of(
    "each", "every", "per", "whenever", "from .* on", "from turn", "onwards?", "while", "as long as", "further", "again"
)
EACH_TIME = _any_of("(?:each|every|per) (?:time|visit|trip|lap|crossing|delivery)", "whenever", "again")
ONLY_ONCE = _any_of("first time", "(?:only|just) once", "once only", "once (?:a|per) game", r"first (?:\w+ ){0,2}to")
ONE_MOMENT = _any_of(
    "once", "first", "second", "third", "fourth", "fifth", "sixth", "tenth", r"\d+(?:st|nd|rd|th)", "(?:on|at) turn"
)
WHOEVER = _any_of("any", "anyone", "anybody", "either", "whoever", "whichever", "both", "someone")
CROSSING = _any_of("cross(?:es|ing|ed)?", "pass(?:es|ing|ed)?", "through", "past", "steps? on", "unnoticed", "unseen")
STOPPING = _any_of(
    "stop(?:s|ping)?", "halt(?:s|ing)?", "rest(?:s|ing)?", "camps", "end(?:s|ing)? (?:its|a|their|his|her)"
)
EXTRA = _any_of(
    "extra", "further", "another", "more", "again", "too", "also", "as well", "additional", "doubled?", "twice"
)
USED_UP = _any_of(
    "acted", "moved", "fired", "attacked", "fought", "shot", "struck", "marched", "activated", "tired", "exhausted",
    "spent", "ready", "fresh", "can (?:act|move|fire|attack|shoot)",
    "(?:moves|actions|attacks|orders) (?:left|made|used)",
)  # fmt: skip
PRICE = _any_of("costs?", "price", "fee", "upkeep", "wages")
MONEY = _any_of(
    "gold", "money", "coins?", "cash", "funds", "treasury", "silver", "credits", "ducats", "florins", "purse"
)
MAY_BE_NEGATIVE = _any_of("debts?", "balance", "loans?", "overdraft", "below (?:0|zero)", "negative")
PILE = _any_of("deck", "pile", "bag", "cup", "cards", "chits", "stock")


def words_of(*symbols: Symbol | None) -> str:
    """Their labels and their names, as plain words."""
    return ". ".join(f"{symbol.label.text}. {symbol.name.replace('_', ' ')}" for symbol in symbols if symbol)
