"""Opens a port, or says why not."""

import errno
import socket

from scnc.frontends.playing.sitting.names import Refusal

_WSAEACCES = 10013
LOOPBACK = "127.0.0.1"
LOOPBACK_NAMES = ("localhost", LOOPBACK, "::1")


def listen(host: str, ports: list[int], flags: str) -> socket.socket:
    """On the first of `ports` that is free. `flags` are those with which the user can choose again."""
    problem = ""
    for port in ports:
        try:
            family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
            listener = socket.create_server(address, family=family)
        except (OSError, UnicodeError, OverflowError) as error:
            problem = _why_not_listening(error)
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise Refusal(f"Cannot listen on '{host}', port {ports[0]}: {problem}. Choose another {flags}")


def _why_not_listening(error: Exception) -> str:
    """In our own words, since `os.strerror` does not know Winsock's codes."""
    if not isinstance(error, OSError) or isinstance(error, socket.gaierror) or error.errno == errno.EADDRNOTAVAIL:
        return "it is not an address of this machine"
    if error.errno == errno.EADDRINUSE:
        return "the port is already in use"
    if error.errno in (errno.EACCES, _WSAEACCES):
        return "the system keeps that port for itself or for another program"
    return error.strerror or str(error)
