"""One keyboard and screen for several players: tells each their news, and hides it from the next."""

from collections import defaultdict

from scnc.frontends.playing.terminal.text import BOLD
from scnc.frontends.playing.terminal.viewer import Viewer
from scnc.runtime import Event

_RECALLED_EVENTS = 12


class Keyboard:
    """Keeps track of what each seat has been told, and of whether the screen holds a secret."""

    def __init__(self, viewer: Viewer, hiding: bool) -> None:
        self.viewer, self.game, self.console = viewer, viewer.game, viewer.console
        self.hiding = hiding
        self.holds_secrets = False
        self.clearings = 0
        # For each seat: how many of its own events, and of the public ones, had happened when it was last told.
        self._told: dict[str | None, tuple[int, int]] = defaultdict(lambda: (0, 0))
        self._public_on_screen = 0
        self._resumed = bool(self.game.history)
        self._recalled: set[str | None] = set()

    def _news(self, seat: str | None) -> tuple[tuple[Event, ...], tuple[Event, ...]]:
        """The events that are new to this seat, and those of the same time that are public."""
        own, public = self._told[seat]
        return self.game.events(seat, own), self.game.events(None, public)

    def tell(self) -> None:
        seat = self.viewer.seat
        (own, public), (news, public_news) = self._told[seat], self._news(seat)
        self._told[seat] = own + len(news), public + len(public_news)
        if news == public_news:
            news = news[max(0, self._public_on_screen - public) :]
        else:
            self.holds_secrets = True
        if self._resumed and seat not in self._recalled:
            news = news[-_RECALLED_EVENTS:]
        self._recalled.add(seat)
        self._public_on_screen = public + len(public_news)
        self.viewer.tell(news)

    def rewind(self) -> None:
        """An action was undone, and its events with it."""
        public = len(self.game.events(None))
        self._public_on_screen = min(self._public_on_screen, public)
        for seat, (own, then) in self._told.items():
            self._told[seat] = min(own, len(self.game.events(seat))), min(then, public)

    def has_secrets(self, seat: str | None) -> bool:
        """Whether taking this seat would put something private on the screen."""
        if seat is None:
            return False
        decision, (news, public_news) = self.game.decision(seat), self._news(seat)
        return (
            (decision is not None and (decision.sealed or decision.secret))
            or news != public_news
            or self.game.view(seat)["pieces"] != self.game.view(None)["pieces"]
        )

    def knows_secrets(self, seat: str | None) -> bool:
        """Whether this seat could bring up something private by looking around."""
        own, public = self.game.view(seat), self.game.view(None)
        return own["variables"] != public["variables"] or self.game.events(seat) != self.game.events(None)

    def cover_up(self) -> None:
        """Clear the screen if it holds a secret."""
        if self.hiding and self.console.interactive and self.holds_secrets:
            self.console.clear()
            self.viewer.forget()
            self.holds_secrets, self._public_on_screen = False, 0
            self.clearings += 1

    def pass_to(self, seat: str | None) -> str | None:
        """Seat another player. Returns "", or what was typed instead of Enter, or None at the end of input."""
        leaving = self.viewer.seat
        if self.hiding and self.console.interactive:
            if self.holds_secrets or self.has_secrets(leaving):
                self.holds_secrets = True
                self.tell()
                answer = self.console.ask(f"{leaving}, press Enter to clear the screen ", leaving)
                if answer != "":
                    return answer
                self.cover_up()
            self.viewer.seat = None
            if self.has_secrets(seat):
                self.console.say(f"Pass the keyboard to {seat}. Everyone else, look away.", BOLD)
                answer = self.console.ask(f"{seat}, press Enter when you are ready ")
                if answer != "":
                    return answer
                self.holds_secrets = True
        elif leaving is not None and self._news(leaving)[0] != self._news(leaving)[1]:
            self.tell()
        self.viewer.seat = seat
        return ""
