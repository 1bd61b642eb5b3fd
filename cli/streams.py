"""The process's standard streams, made to behave alike on every system, whatever they are joined to."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO

from scnc.cli.common import HAS_ERRORS, WRONG_USAGE

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_STANDARD_OUTPUT = 1
# Windows reports a pipe with no reader as an invalid argument.
_READER_GONE = (errno.EPIPE, errno.EINVAL)
_ENABLE_VIRTUAL_TERMINAL_PROCESSING = 4


class OutputLost(BaseException):
    """Standard output takes no more. Like KeyboardInterrupt, it passes the handlers of a file's or a bot's errors."""


class _Redirected(io.FileIO):
    """A standard stream that is a file, a pipe or a device. Once a write has failed, the rest is thrown away."""

    failure: OSError | None = None

    def isatty(self) -> bool:
        return False  # Windows says that NUL is one.

    def write(self, data: "ReadableBuffer", /) -> int:
        if self.failure is None:
            try:
                return super().write(data)
            except OSError as error:
                self.failure = error
                if self.fileno() == _STANDARD_OUTPUT:
                    raise OutputLost from error
        return memoryview(data).nbytes


@contextmanager
def standard_streams() -> Iterator[None]:
    """For the whole life of the process. What is piped is UTF-8, and output that cannot be written ends the command."""
    _open_closed_streams()
    if sys.stdin is None or (sys.stdin.isatty() and not _is_terminal(sys.stdin)):
        sys.stdin = io.TextIOWrapper(io.BufferedReader(_Redirected(0, "r", closefd=False)), "utf-8")
    output, errors = _Redirected(1, "w", closefd=False), _Redirected(2, "w", closefd=False)
    sys.stdout, sys.stderr = _for_writing(sys.stdout, output), _for_writing(sys.stderr, errors)
    try:
        try:
            yield
        finally:
            if not sys.stdout.closed:  # The language server closes it as it exits.
                sys.stdout.flush()
    except (OutputLost, SystemExit):
        if output.failure is None:
            raise
        if output.failure.errno in _READER_GONE:
            sys.exit(HAS_ERRORS)  # Quietly, since `| head` has all that it wants.
        print(f"Error: Cannot write to standard output: {output.failure.strerror}", file=sys.stderr)
        sys.exit(WRONG_USAGE)


def _open_closed_streams() -> None:
    """Or the next file to be opened would take a closed stream's number, and be sent its text."""
    for number, stream in enumerate((sys.stdin, sys.stdout, sys.stderr)):
        if stream is None:
            os.dup2(os.open(os.devnull, os.O_RDWR), number)
            os.set_inheritable(number, True)


def _for_writing(stream: TextIO | None, redirected: _Redirected) -> TextIO:
    if isinstance(stream, io.TextIOWrapper) and _is_terminal(stream):
        stream.reconfigure(errors="replace")  # A terminal may not know every script that a scenario uses.
        _turn_on_escape_codes(stream)
        return stream
    return io.TextIOWrapper(io.BufferedWriter(redirected), "utf-8", errors="replace", line_buffering=True)


if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes

    def _handle(stream: TextIO) -> wintypes.HANDLE:
        return wintypes.HANDLE(msvcrt.get_osfhandle(stream.fileno()))

    def _console_mode(stream: TextIO) -> int | None:
        mode = wintypes.DWORD()
        return mode.value if ctypes.windll.kernel32.GetConsoleMode(_handle(stream), ctypes.byref(mode)) else None

    def _is_terminal(stream: TextIO) -> bool:
        return _console_mode(stream) is not None

    def _turn_on_escape_codes(stream: TextIO) -> None:
        """The classic console shows them as text unless it is asked."""
        mode = _console_mode(stream) or 0
        ctypes.windll.kernel32.SetConsoleMode(_handle(stream), mode | _ENABLE_VIRTUAL_TERMINAL_PROCESSING)

else:

    def _is_terminal(stream: TextIO) -> bool:
        return stream.isatty()

    def _turn_on_escape_codes(stream: TextIO) -> None:
        """They are always on."""
