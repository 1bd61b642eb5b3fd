"""Builds Lark's LALR parser from the grammar."""

import functools
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lark
from lark.lexer import Lexer

from scnc.dsl.cache import cached
from scnc.dsl.machine import table
from scnc.grammar import GRAMMAR_FILE


class FedByHand(Lexer):
    """Stands in for Lark's lexer, since tokens are fed to the parser one by one."""

    def __init__(self, configuration: Any) -> None:
        pass

    def lex(self, *arguments: Any) -> Iterator[Any]:
        return iter(())


def build_parser() -> lark.Lark:
    grammar = GRAMMAR_FILE.read_text(encoding="utf-8")
    return lark.Lark(grammar, parser="lalr", lexer=FedByHand, strict=True, propagate_positions=True)


@functools.cache
def parser() -> lark.Lark:
    recipe = [GRAMMAR_FILE.read_bytes(), Path(__file__).read_bytes(), lark.__version__.encode()]
    return cached("parser", recipe, build_parser, _saved, lambda data: lark.Lark.load(io.BytesIO(data)))


def _saved(built: lark.Lark) -> bytes:
    built.save(content := io.BytesIO())
    return content.getvalue()


def terminals() -> dict[str, str]:
    """The grammar's name for each keyword and symbol."""
    return table().words
