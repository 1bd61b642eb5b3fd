"""The terminal's picture of a game, for those who have no terminal."""

from scnc.frontends.playing.terminal.console import Transcript
from scnc.frontends.playing.terminal.viewer import Viewer
from scnc.runtime import Game


def board_text(game: Game) -> str:
    """The maps and pieces as a spectator sees them."""
    transcript = Transcript()
    Viewer(game, transcript).refresh()
    return transcript.text
