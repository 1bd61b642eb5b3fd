"""What the terminal and the browser table share, so that a game reads and is kept alike in both."""
