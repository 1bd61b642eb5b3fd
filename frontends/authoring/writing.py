"""For commands that write `.scn` text: names, quoted words, `use` lines, and a new file."""

import re
import unicodedata
from pathlib import Path

from scnc.compiler.tools.building import CompileError, build
from scnc.compiler.tools.model import Model
from scnc.dsl.diagnostics import printable
from scnc.dsl.parser import LANGUAGE_VERSION
from scnc.dsl.source import Source
from scnc.dsl.syntax_errors import as_one_name
from scnc.dsl.tokens import tokenize
from scnc.runtime.stored.files import write_atomically


def words_of(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", re.sub("['’]", "", text[:200]))
    return "".join(char if char.isalnum() or _is_accent(char) else " " for char in text).split()


def _is_accent(char: str) -> bool:
    return (
        unicodedata.category(char)[0] == "M" and not "\u2000" <= char <= "\u2bff" and not "\ufe00" <= char <= "\ufe0f"
    )


def folded(text: str) -> str:
    return "".join(words_of(text)).casefold()


def capitalised(text: str) -> str:
    """`dark forest` and `DARK FOREST` both give DarkForest."""
    name = as_one_name(words_of(text.lower() if text.isupper() else text))
    return unicodedata.normalize("NFC", name)


def is_name(text: str) -> bool:
    return [token[:2] for token in tokenize(Source("", text)).code[:-1]] == [("NAME", text)]


def quoted(text: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", printable(" ".join(text.split()))) + '"'


def titled(name: str, words: str) -> str:
    """A name, with the words that it was made from as its title if they differ."""
    return name if name == words else f"{name} {quoted(words)}"


def rule_sets(uses: tuple[str, ...], target: Path) -> tuple[list[str], Model]:
    """The `use` lines, and what a file at `target` would see with them. Raises CompileError."""
    lines = [f"use {use if is_name(use) else quoted(use)}" for use in dict.fromkeys(uses)]
    text = "\n".join([f"scn {LANGUAGE_VERSION}", 'rules ""', *lines, ""])
    compilation = build(target, text, name="--use", analyse=False, optimise=False)
    if compilation.model is None or compilation.program is None:
        raise CompileError(compilation.diagnostics)
    return lines, compilation.model


def create_file(path: Path, content: str | bytes) -> None:
    """Write a file that does not exist yet. Raises FileExistsError, even if another program has only just made it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.open("x").close()
    try:
        write_atomically(path, content)
    except BaseException:
        path.unlink()
        raise
