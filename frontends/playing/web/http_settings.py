"""What the table's server and the studio's have alike."""

import uvicorn
from starlette.types import ASGIApp

# Named here because Windows can be set up to call a script plain text, which a browser then refuses to run.
MEDIA = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def settings(app: ASGIApp) -> uvicorn.Config:
    return uvicorn.Config(
        app, log_level="warning", ws="none", proxy_headers=False, server_header=False, timeout_graceful_shutdown=2
    )
