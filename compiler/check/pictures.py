"""Reads the pictures that boards, counters and cards name. One that cannot be used is left out, with a warning."""

import io
import warnings
from typing import NamedTuple
from xml.etree.ElementTree import Element

from scnc.compiler.model import Model
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, warning
from scnc.runtime.stored import tables
from scnc.runtime.stored.pictures import digest_of

_MOST_PIXELS = 80_000_000
_FORMATS = "Save it as a PNG, a JPEG or an SVG."
_ORIENTATION, _ON_ITS_SIDE = 0x0112, (5, 6, 7, 8)  # In a camera's EXIF data.
_PIXELS_TO_AN_INCH = 96


class Svg(NamedTuple):
    """`root` gives its size in pixels."""

    root: Element
    width: float
    height: float
    data: bytes
    left_out: list[str]


def picture_named(model: Model, file: syntax.Text) -> tables.Picture | None:
    """A file that many kinds share is read once, and gets one warning."""
    name = file.span.source, file.text
    if name not in model.art.named:
        model.art.named[name] = _taken_in(model, file)
    return model.art.named[name]


def _taken_in(model: Model, file: syntax.Text) -> tables.Picture | None:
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


def _read(model: Model, file: syntax.Text, data: bytes) -> tuple[tables.Picture, bytes]:
    if not file.text.lower().endswith(".svg"):
        return _raster(file, data), data
    svg = read_svg(file, data)
    if svg.left_out:
        message = f"{file.text} holds {svg.left_out[0]}, which is left out"
        help = "A picture runs no script and fetches nothing. Embed what it links to, as a PNG or a JPEG."
        model.warnings.append(warning("picture", message, file.span, help))
    width, height = max(1, round(svg.width)), max(1, round(svg.height))
    return tables.Picture(
        name=file.text, digest=digest_of(svg.data), format="svg", width=width, height=height
    ), svg.data


def _raster(file: syntax.Text, data: bytes) -> tables.Picture:
    from PIL import Image, UnidentifiedImageError

    too_large = Mistake(
        "picture", f"{file.text} has more than {_MOST_PIXELS:,} pixels", file.span, "Save a smaller copy."
    )
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data)) as image:
            if image.format not in ("PNG", "JPEG", "MPO"):  # A phone's JPEG is often an MPO.
                raise Mistake("picture", f"{file.text} is a {image.format} picture", file.span, _FORMATS)
            width, height = image.size
            if width * height > _MOST_PIXELS:
                raise too_large
            if is_png := image.format == "PNG":
                image.verify()
            else:
                if image.getexif().get(_ORIENTATION) in _ON_ITS_SIDE:
                    width, height = height, width
                image.draft("L", (1, 1))  # A small copy shows as well whether it is whole.
                image.load()
    except UnidentifiedImageError:
        raise Mistake("picture", f"{file.text} cannot be read as a picture", file.span, _FORMATS) from None
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError, IndexError) as error:
        raise Mistake("picture", f"{file.text} is damaged: {error}", file.span, "Save or copy it again.") from None
    return tables.Picture(
        name=file.text, digest=digest_of(data), format="png" if is_png else "jpeg", width=width, height=height
    )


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


def _size(root: Element) -> tuple[float, float]:
    from svgelements import Length

    width, height = (Length(root.get(side, "100%")).value(ppi=_PIXELS_TO_AN_INCH) for side in ("width", "height"))
    if not (isinstance(width, int | float) and isinstance(height, int | float)):
        view = root.get("viewBox", "").replace(",", " ").split()
        width, height = map(float, view[2:]) if len(view) == 4 else (0, 0)
    if not (0 < width < _MOST_PIXELS and 0 < height < _MOST_PIXELS):
        raise ValueError("it does not give its size, by a width and a height or by a viewBox")
    return width, height
