"""Keeps a parsed file from one run to the next."""

import functools
import pickle
from pathlib import Path

import lark

from scnc.dsl.cache import cached
from scnc.dsl.parser import Parsed, parse
from scnc.dsl.source import Source
from scnc.grammar import GRAMMAR_FILE


def parse_or_recall(source: Source, nesting: int) -> Parsed:
    """What `parse` gives. The work is done again only if the file or the parser has changed."""
    recipe = [ascii((source.name, nesting)).encode(), source.text.encode(), *_parser_sources()]
    parsed: Parsed = cached(Path(source.name), recipe, lambda: parse(source, nesting), pickle.dumps, pickle.loads)
    return parsed


def parser_files() -> list[Path]:
    return [GRAMMAR_FILE, *sorted(Path(__file__).parent.rglob("*.py"))]


@functools.cache
def _parser_sources() -> list[bytes]:
    return [lark.__version__.encode(), *(file.read_bytes() for file in parser_files())]
