"""The designer's pictures. Markup only refers to one, and a file or a page holds each once, in its `store`."""

import base64
import re
from collections.abc import Mapping, Sequence

from scnc.frontends.drawing import svg
from scnc.runtime.records import Json
from scnc.runtime.stored.inert_svg import inert_svg

_MEDIA = {"png": "image/png", "jpeg": "image/jpeg", "svg": "image/svg+xml"}


class Pictures:
    """`data` is a Program's `pictures`. Whatever it lacks is drawn as if it had never been named."""

    def __init__(self, description: Json, data: Mapping[str, bytes]) -> None:
        self._entries: dict[str, Json] = {}
        self._data: dict[str, bytes] = {}
        self.missing: list[str] = []
        for entry in description["pictures"]:
            if safe := _safe(entry["format"], data.get(entry["id"], b"")):
                self._entries[entry["id"]], self._data[entry["id"]] = entry, safe
            else:
                self.missing.append(entry["name"])

    @property
    def ids(self) -> list[str]:
        return list(self._entries)

    def size(self, picture: str | None) -> svg.Point | None:
        entry = self._entries.get(picture or "")
        return (entry["width"], entry["height"]) if entry else None

    def placed(self, picture: str, matrix: Sequence[float]) -> str:
        """`matrix` takes its pixels to the paper."""
        return svg.tag("use", href=f"#picture-{picture}", transform=f"matrix({' '.join(f'{n:.7g}' for n in matrix)})")

    def fitted(self, picture: str | None, x: float, y: float, width: float, height: float) -> str:
        """The whole picture in the middle of a rectangle, or nothing if it is missing."""
        size = self.size(picture)
        if not (picture and size):
            return ""
        scale = min(width / size[0], height / size[1])
        corner = x + (width - size[0] * scale) / 2, y + (height - size[1] * scale) / 2
        return self.placed(picture, (scale, 0, 0, scale, *corner))

    def definitions(self, markup: str | None = None) -> str:
        """A `<defs>` with the pictures that the markup refers to, or with them all."""
        used = self._entries if markup is None else set(re.findall("#picture-([0-9a-f]+)", markup))
        images = [self._image(entry) for picture, entry in self._entries.items() if picture in used]
        return svg.tag("defs", *images) if images else ""

    def store(self, markup: str) -> str:
        """The same for a web page, in an `<svg>` that takes no room."""
        definitions = self.definitions(markup)
        return definitions and svg.tag("svg", definitions, width=0, height=0, style="position:absolute")

    def _image(self, entry: Json) -> str:
        address = f"data:{_MEDIA[entry['format']]};base64,{base64.b64encode(self._data[entry['id']]).decode()}"
        size = {"width": entry["width"], "height": entry["height"]}
        return svg.tag("image", id=f"picture-{entry['id']}", **size, preserveAspectRatio="none", href=address)


def _safe(format: str, data: bytes) -> bytes:
    try:
        return inert_svg(data).data if format == "svg" else data
    except ValueError:
        return b""
