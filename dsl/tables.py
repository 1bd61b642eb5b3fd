"""Builds the LALR parser, and keeps it in the user's own cache folder."""

import functools
import hashlib
import io
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import lark
import platformdirs
from lark.lexer import Lexer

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
    # Lark's own cache would unpickle from the shared temporary folder, where anyone can write.
    recipe = GRAMMAR_FILE.read_bytes() + Path(__file__).read_bytes() + f"{lark.__version__}{sys.version}".encode()
    cached = platformdirs.user_cache_path("scnc") / f"parser-{hashlib.sha256(recipe).hexdigest()[:16]}"
    with suppress(Exception), cached.open("rb") as stream:  # A damaged pickle can raise anything.
        return lark.Lark.load(stream)
    built, content = build_parser(), io.BytesIO()
    built.save(content)
    with suppress(OSError):
        cached.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = cached.with_suffix(f".{os.getpid()}")
        draft.write_bytes(content.getvalue())
        draft.replace(cached)
    return built


@functools.cache
def terminals() -> dict[str, str]:
    """The grammar's name for each keyword and symbol."""
    return {terminal.pattern.value: terminal.name for terminal in parser().terminals}
