"""A real terminal: line editing and completion, by prompt_toolkit."""

import sys
from collections.abc import Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.shortcuts import CompleteStyle, clear
from prompt_toolkit.utils import is_dumb_terminal

from scnc.dsl.diagnostics import printable
from scnc.frontends.playing.terminal.console import Console, Suggest
from scnc.frontends.playing.terminal.text import BOLD

_ERASE_SCROLLBACK = "\x1b[3J"


class _Words(Completer):
    def __init__(self, suggest: Suggest) -> None:
        self._suggest = suggest

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        typed, words = self._suggest(document.text_before_cursor)
        for word, remark in words:
            yield Completion(word, -typed, printable(word), printable(remark))


_KEYS = KeyBindings()


@_KEYS.add("tab")
def _complete(event: KeyPressEvent) -> None:
    """Take the only word that fits and go on to the next, or else step through the menu."""
    buffer = event.current_buffer
    if buffer.complete_state and len(buffer.complete_state.completions) > 1:
        buffer.complete_next()
        return
    found = list(buffer.completer.get_completions(buffer.document, CompleteEvent(completion_requested=True)))
    if len(found) == 1:
        buffer.apply_completion(found[0])
        buffer.insert_text(" ")
    else:
        buffer.start_completion()


class Terminal(Console):
    interactive = True

    def __init__(self, colour: bool) -> None:
        super().__init__(colour)
        # Each seat has its own history, or the up arrow would show the last player's secret orders.
        self._sessions: dict[str | None, PromptSession[str]] = {}

    def ask(self, prompt: str, seat: str | None = None, suggest: Suggest | None = None) -> str | None:
        if seat not in self._sessions:
            self._sessions[seat] = PromptSession(
                complete_style=CompleteStyle.MULTI_COLUMN, reserve_space_for_menu=5, key_bindings=_KEYS
            )
        session = self._sessions[seat]
        session.completer = _Words(suggest) if suggest else None
        try:
            return session.prompt(FormattedText([(BOLD, printable(prompt))])).strip()
        except EOFError:
            return None
        except KeyboardInterrupt:
            return "" if session.default_buffer.text else None

    def clear(self) -> None:
        if is_dumb_terminal():
            super().clear()
            return
        clear()
        sys.stdout.write(_ERASE_SCROLLBACK)
        sys.stdout.flush()
