"""Reads a spreadsheet's cells as numbers and flags, however people spell them."""

import re
import unicodedata
from collections.abc import Collection
from decimal import Decimal

_YES = ("yes", "y", "true", "x", "✓", "✔", "ja", "wahr", "oui", "vrai", "sí", "si", "verdadero")
_NO = ("no", "n", "false", "nein", "falsch", "non", "faux", "falso")
BLANK = ("", "-", "--", "–", "—", "n/a", "#n/a", "na", "null")
_WHOLE = re.compile(r"([-+]?) ?([0-9]{1,15}|[0-9]{1,3}(?:[ '’][0-9]{3}){1,4})(?:[.,]0+)?")
_WITH_EXPONENT = re.compile(r"[-+]?[0-9]{1,15}(?:[.,][0-9]{1,15})?[eE][-+]?[0-9]{1,2}")
AMBIGUOUS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")


def number(cell: str) -> str | None:
    cell = unicodedata.normalize("NFKC", cell) if cell.lstrip("+-−").isdecimal() else cell
    cell = re.sub("^'|^=", "", cell).replace("−", "-").replace("–", "-")
    if _WITH_EXPONENT.fullmatch(cell):
        cell = f"{Decimal(cell.replace(',', '.')):f}"
        cell = cell.rstrip("0").rstrip(".") if "." in cell else cell
    match = _WHOLE.fullmatch(cell)
    return str(int(match[1] + re.sub("[^0-9]", "", match[2]))) if match else None


def flag(cell: str) -> str | None:
    if cell.casefold() in (*_YES, "t", "1"):
        return "yes"
    return "no" if cell.casefold() in (*_NO, "f", "0") else None


def are_flags(cells: Collection[str]) -> bool:
    """Digits are numbers, and a T or an F without the other may be the letter of a class."""
    letters = {cell.casefold() for cell in cells} & {"t", "f"}
    return all(map(flag, cells)) and not any(cell.isdigit() for cell in cells) and len(letters) != 1
