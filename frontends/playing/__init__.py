"""The ways to play a game: in a terminal, in a browser, from another program, and as part of a campaign."""
