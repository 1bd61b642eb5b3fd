"""The browser table. It needs the extra `web`."""

from scnc.frontends.web.server import ServeError, serve

__all__ = ["ServeError", "serve"]
