"""The language server. Only `server` and `session` know the protocol, so the studio can use the rest without it."""
