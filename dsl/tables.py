"""Builds Lark's LALR parser from the grammar."""

import functools
import io
from collections.abc import Iterator
from pathlib import Path

import lark
from lark.lexer import Lexer

from scnc.dsl.cache import cached
from scnc.grammar import GRAMMAR_FILE

END = "$END"  # Lark's name for the end of its input, which here is the end of a declaration.


class FedByHand(Lexer):
    """Stands in for Lark's lexer, since tokens are fed to the parser one by one."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, *arguments: object) -> Iterator[lark.Token]:
        return iter(())


def build_parser() -> lark.Lark:
    grammar = GRAMMAR_FILE.read_text(encoding="utf-8")
    return lark.Lark(grammar, parser="lalr", lexer=FedByHand, strict=True, propagate_positions=True)


@functools.cache
def parser() -> lark.Lark:
    # Lark's own `cache=` would trust a damaged table, and writes its file in place.
    recipe = [GRAMMAR_FILE.read_bytes(), Path(__file__).read_bytes(), lark.__version__.encode()]
    return cached(GRAMMAR_FILE, recipe, build_parser, _saved, _loaded)


def _saved(built: lark.Lark) -> bytes:
    content = io.BytesIO()
    built.save(content)
    return content.getvalue()


def _loaded(content: bytes) -> lark.Lark:
    return lark.Lark.load(io.BytesIO(content))


@functools.cache
def terminals() -> dict[str, str]:
    """The grammar's name for each keyword and symbol."""
    return {str(terminal.pattern.value): str(terminal.name) for terminal in parser().terminals}
