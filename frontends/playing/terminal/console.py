"""The screen and keyboard. Everything shown passes through here, and is made safe on the way."""

import shutil
import sys
from collections import deque
from collections.abc import Callable, Iterable

from scnc.dsl.diagnostics import printable
from scnc.frontends.playing.terminal.text import Line, wrapped

# Given the text before the cursor: how many characters to replace, and each word with a remark.
Suggest = Callable[[str], tuple[int, list[tuple[str, str]]]]
_LONGEST_LINE = 100_000


class Console:
    """Plain lines in and out, as for pipes. A person at a terminal gets its subclass, `Terminal`."""

    interactive = False

    def __init__(self, colour: bool = False) -> None:
        self.colour = colour
        self._unread: deque[bytes] = deque()

    @property
    def width(self) -> int:
        return max(40, shutil.get_terminal_size().columns)

    def show(self, lines: Iterable[Line]) -> None:
        safe = [[(style, printable(text)) for style, text in line] for line in lines]
        if self.colour:
            from scnc.frontends.playing.terminal.styled import print_styled

            print_styled(safe)
        else:
            self._write("".join("".join(text for _, text in line).rstrip() + "\n" for line in safe))

    def _write(self, text: str) -> None:
        sys.stdout.write(text)
        sys.stdout.flush()

    def say(self, text: str = "", style: str = "") -> None:
        self.show(wrapped(text, self.width, style))

    def ask(self, prompt: str, seat: str | None = None, suggest: Suggest | None = None) -> str | None:
        """A line of input, or None at its end."""
        self._write(printable(prompt))
        if sys.stdin is None:
            return None
        # Bytes are decoded here so that a file from Windows, or a stray byte, cannot end the game.
        if not self._unread:
            self._unread.extend(sys.stdin.buffer.readline(_LONGEST_LINE).replace(b"\0", b"").splitlines(keepends=True))
        raw = self._unread.popleft() if self._unread else b""
        line = raw.removeprefix(b"\xff\xfe").removeprefix(b"\xfe\xff").decode("utf-8-sig", "replace").strip()
        if not sys.stdin.isatty():
            self._write(printable(line) + "\n")
        return line if raw else None

    def clear(self) -> None:
        """Put all that was shown out of sight. Without control codes, the best that can be done is to scroll."""
        self.show([[]] * 100)


class Transcript(Console):
    """Gathers what is shown in `text`."""

    text = ""

    def _write(self, text: str) -> None:
        self.text += text
