"""The server itself is in `frontends/playing/rpc/`."""

from scnc.frontends.playing.rpc.server import serve

__all__ = ["serve"]
