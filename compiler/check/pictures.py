"""Reads the pictures that boards, counters and cards name. One that cannot be used is left out, with a warning."""

import io
import zlib
from typing import TYPE_CHECKING, NamedTuple

from scnc.compiler.model import Model
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, warning
from scnc.runtime.stored import artwork
from scnc.runtime.stored.pictures import digest_of

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_MOST_PIXELS = 80_000_000
_FORMATS = "Save it as a PNG, a JPEG or an SVG."
_START_OF_SCAN, _END_OF_IMAGE = b"\xff\xda", b"\xff\xd9"
_PIXELS_TO_AN_INCH = 96


class Svg(NamedTuple):
    """`root` gives its size in pixels."""

    root: "Element"
    width: float
    height: float
    data: bytes
    left_out: list[str]


def picture_named(model: Model, file: syntax.Text) -> artwork.Picture | None:
    """A file that many kinds share is read once, and gets one warning."""
    name = file.span.source, file.text
    if name not in model.art.named:
        model.art.named[name] = _taken_in(model, file)
    return model.art.named[name]


def _taken_in(model: Model, file: syntax.Text) -> artwork.Picture | None:
    try:
        picture, data = _read(model, file, model.art.read(file))
    except Mistake as mistake:
        do_without(model, mistake)
        return None
    model.art.data[picture.digest] = data
    return model.art.pictures.setdefault(picture.digest, picture)


def do_without(model: Model, mistake: Mistake) -> None:
    problem = mistake.diagnostic
    help = f"{problem.help or ''} The game is drawn without it.".strip()
    model.warnings.append(warning("picture", problem.message, problem.span, help))


def _read(model: Model, file: syntax.Text, data: bytes) -> tuple[artwork.Picture, bytes]:
    if not file.text.lower().endswith(".svg"):
        return _raster(file, data), data
    svg = read_svg(file, data)
    if svg.left_out:
        message = f"{file.text} holds {svg.left_out[0]}, which is left out"
        help = "A picture runs no script and fetches nothing. Embed what it links to, as a PNG or a JPEG."
        model.warnings.append(warning("picture", message, file.span, help))
    width, height = max(1, round(svg.width)), max(1, round(svg.height))
    return artwork.Picture(
        name=file.text, digest=digest_of(svg.data), format="svg", width=width, height=height
    ), svg.data


def _raster(file: syntax.Text, data: bytes) -> artwork.Picture:
    """Pillow would do this, but the studio also runs in a browser, where only pure Python can be had."""
    import filetype
    import imagesize

    kind = filetype.image_match(data)
    if kind is None:
        raise Mistake("picture", f"{file.text} cannot be read as a picture", file.span, _FORMATS)
    is_png = kind.extension in ("png", "apng")
    if not is_png and kind.extension != "jpg":
        raise Mistake("picture", f"{file.text} is a {kind.extension.upper()} picture", file.span, _FORMATS)
    width, height = imagesize.get(io.BytesIO(data))  # As it is shown, if a camera lay on its side.
    if min(width, height) < 1 or not (_is_whole_png(data) if is_png else _is_whole_jpeg(data)):
        raise Mistake("picture", f"{file.text} is damaged or cut short", file.span, "Save or copy it again.")
    if width * height > _MOST_PIXELS:
        raise Mistake(
            "picture", f"{file.text} has more than {_MOST_PIXELS:,} pixels", file.span, "Save a smaller copy."
        )
    return artwork.Picture(
        name=file.text, digest=digest_of(data), format="png" if is_png else "jpeg", width=width, height=height
    )


def _is_whole_png(data: bytes) -> bool:
    """After the signature come chunks, each a length, a type, its data and their checksum, up to the type IEND."""
    stream = io.BytesIO(data[8:])
    while length := stream.read(4):
        chunk = stream.read(4 + int.from_bytes(length))
        if zlib.crc32(chunk).to_bytes(4) != stream.read(4):
            return False
        if chunk == b"IEND":
            return True
    return False


def _is_whole_jpeg(data: bytes) -> bool:
    """Segments, each a marker and a length, lead to the scan, and an end mark follows. A phone may add more behind."""
    at = 2
    while at < len(data) and not data.startswith(_START_OF_SCAN, at):
        is_padding = data.startswith(b"\xff\xff", at) or data[at] != 0xFF
        at += 1 if is_padding else 2 + int.from_bytes(data[at + 2 : at + 4])
    return data.find(_END_OF_IMAGE, at) > 0


def read_svg(file: syntax.Text, data: bytes) -> Svg:
    from scnc.runtime.stored.inert_svg import inert_svg

    try:
        inert = inert_svg(data)
        width, height = _size(inert.root)
    except ValueError as error:
        message = f"{file.text} cannot be read as an SVG: {error}"
        raise Mistake("picture", message, file.span, "Save it again, as a plain SVG.") from None
    inert.root.attrib.update(width=str(width), height=str(height))
    return Svg(inert.root, width, height, inert.data, inert.left_out)


def _size(root: "Element") -> tuple[float, float]:
    from svgelements import Length

    width, height = (Length(root.get(side, "100%")).value(ppi=_PIXELS_TO_AN_INCH) for side in ("width", "height"))
    if not (isinstance(width, int | float) and isinstance(height, int | float)):
        view = root.get("viewBox", "").replace(",", " ").split()
        width, height = map(float, view[2:]) if len(view) == 4 else (0, 0)
    if not (0 < width < _MOST_PIXELS and 0 < height < _MOST_PIXELS):
        raise ValueError("it does not give its size, by a width and a height or by a viewBox")
    return width, height
