"""The one definition of the syntax, `scn.lark`."""

from pathlib import Path

GRAMMAR_FILE = Path(__file__).with_name("scn.lark")
