"""Builds Lark's LALR parser from the grammar."""

import functools
import importlib
import io
import pickle
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType

import lark
from lark.lexer import Lexer
from lark.parsers.lalr_analysis import Action

from scnc.dsl.cache import cached
from scnc.grammar import GRAMMAR_FILE

END = "$END"  # Lark's name for the end of its input, which here is the end of a declaration.


class FedByHand(Lexer):
    """Stands in for Lark's lexer, since tokens are fed to the parser one by one."""

    __future_interface__ = 2  # Or Lark would wrap it in a class that cannot be pickled.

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
    built: lark.Lark = cached(GRAMMAR_FILE, recipe, build_parser, _saved, pickle.loads)
    return built


class _Pickler(pickle.Pickler):
    def reducer_override(self, thing: object) -> str | tuple[Callable[[str], ModuleType], tuple[str]]:
        """Lark tells its two actions apart by identity, so they are saved by name. So is the module `re`."""
        if isinstance(thing, Action):
            return str(thing)
        if isinstance(thing, ModuleType):
            return importlib.import_module, (thing.__name__,)
        return NotImplemented  # type: ignore[no-any-return]


def _saved(built: lark.Lark) -> bytes:
    """A plain pickle loads several times as fast as what `Lark.save` writes."""
    content = io.BytesIO()
    _Pickler(content).dump(built)
    return content.getvalue()


@functools.cache
def terminals() -> dict[str, str]:
    """The grammar's name for each keyword and symbol."""
    return {str(terminal.pattern.value): str(terminal.name) for terminal in parser().terminals}
