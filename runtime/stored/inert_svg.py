"""Takes from an SVG all that could run, or fetch anything.

The compiler does so, and the drawing does it again, since a Program may come from a stranger.
"""

import re
from contextlib import suppress
from typing import NamedTuple
from xml.etree import ElementTree
from xml.parsers import expat

SVG = "{http://www.w3.org/2000/svg}"
_SCRIPTS = {"script", "handler", "listener"}
_EMBEDDED = {"foreignobject", "iframe", "embed", "object", "audio", "video"}
_ANIMATIONS = {"set", "animate", "animatemotion", "animatetransform", "animation"}  # One can give a link a new target.
_INSIDE = r"""[\s"']*(?:#|data:(?:image/(?:png|jpe?g|gif|webp)|font/|application/(?:x-)?font))"""
_FETCHING_STYLE = re.compile(rf"@import[^;]*;?|url\((?!{_INSIDE})[^)]*\)?|(?:image-set|image|src)\([^)]*\)?", re.I)
_LONGEST_ENTITY, _DEEPEST = 200, 100


class Inert(NamedTuple):
    root: ElementTree.Element
    left_out: list[str]  # In words, and only what its author could miss.

    @property
    def data(self) -> bytes:
        return ElementTree.tostring(self.root, encoding="unicode").encode()


def inert_svg(data: bytes) -> Inert:
    """Raises ValueError, with the cause, if this is no SVG."""
    try:
        _check_entities(data)
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, expat.ExpatError, LookupError) as error:
        raise ValueError(str(error)) from None
    if root.tag == "svg":  # As it stands in a web page, with no namespace.
        for element in root.iter():
            element.tag = element.tag if element.tag.startswith("{") else SVG + element.tag
    if root.tag != f"{SVG}svg":
        raise ValueError("it does not begin with <svg>")
    left_out: list[str] = []
    _disarm(root, left_out, 0)
    return Inert(root, list(dict.fromkeys(left_out)))


def _check_entities(data: bytes) -> None:
    """Illustrator names its namespaces by entities. Longer or nested ones could fill the memory."""

    def declared(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value is None or len(value) > _LONGEST_ENTITY or "&" in value:
            raise ValueError(f"its entity {name} is not a short text")

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = declared
    with suppress(expat.ExpatError):  # The parser proper reports it.
        parser.Parse(data, True)


def _disarm(element: ElementTree.Element, left_out: list[str], depth: int) -> None:
    if depth > _DEEPEST:
        raise ValueError(f"its groups nest more than {_DEEPEST} deep")
    for key, value in list(element.attrib.items()):
        name = _local(key)
        if name.startswith("on"):
            del element.attrib[key]
            left_out.append("a script")
        elif name not in ("href", "src", "base"):
            element.set(key, _inert_style(value, left_out))
        elif not re.match(_INSIDE, value, re.I):
            del element.attrib[key]
            if element.tag != f"{SVG}a":
                left_out.append(f"a link to {value[:60]}")
    if element.tag == f"{SVG}style":
        element.text = _inert_style("".join(element.itertext()), left_out)
        del element[:]
    if any(_local(child.tag) in _SCRIPTS for child in element):
        left_out.append("a script")
    drawing = (child for child in element if child.tag.startswith(SVG))
    element[:] = [child for child in drawing if _local(child.tag) not in _SCRIPTS | _EMBEDDED | _ANIMATIONS]
    for child in element:
        _disarm(child, left_out, depth + 1)


def _local(name: str) -> str:
    return name.rpartition("}")[2].lower()


def _inert_style(style: str, left_out: list[str]) -> str:
    """A backslash could spell `url` in another way, so none is kept. The space keeps what is left from joining up."""

    def dropped(match: re.Match[str]) -> str:
        left_out.append(f"a link to {match[0][:60]}")
        return " "

    return _FETCHING_STYLE.sub(dropped, style.replace("\\", ""))
