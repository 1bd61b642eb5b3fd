"""The language server. Only `server` knows pygls, so the rest can be used and timed without it."""
