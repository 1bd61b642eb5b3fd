"""Opens Tiled's two formats. XML is turned into the shape of the JSON, so that one reader serves both."""

import base64
import json
import re
import struct
import zlib
from xml.etree import ElementTree
from xml.parsers import expat

from scnc.frontends.authoring.importing.job import Job, Unreadable
from scnc.runtime.records import Json

Entry = Json
_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}


def read_document(text: str) -> Entry:
    """A map or a tileset."""
    try:
        if text.lstrip().startswith("<"):
            if "<!ENTITY" in text:
                raise Unreadable("it declares XML entities, which Tiled never writes")
            return _element(ElementTree.fromstring(text.lstrip()))
        document = json.loads(text)
    except ElementTree.ParseError as error:
        raise Unreadable(f"line {error.position[0]}: its XML is damaged ({expat.ErrorString(error.code)})") from None
    except json.JSONDecodeError as error:
        raise Unreadable(f"line {error.lineno}: its JSON is damaged ({error.msg})") from None
    except (RecursionError, ValueError):
        raise Unreadable("it nests too deeply, or holds a number that is too long") from None
    if not isinstance(document, dict):
        raise Unreadable("it is JSON, but not a Tiled map")
    return document


def _element(element: ElementTree.Element) -> Entry:
    entry: Entry = dict(element.attrib)
    if element.tag in _LAYERS:
        entry["type"] = _LAYERS[element.tag]
    for child in element:
        match child.tag:
            case "layer" | "objectgroup" | "imagelayer" | "group" if element.tag != "tile":
                entry.setdefault("layers", []).append(_element(child))
            case "tileset" | "tile" | "object" | "wangtile":
                entry.setdefault(f"{child.tag}s", []).append(_element(child))
            case "properties":
                entry["properties"] = [{"value": item.text or "", **item.attrib} for item in child]
            case "wangsets":
                entry["wangsets"] = [_element(item) for item in child]
            case "wangcolor":
                entry.setdefault("colors", []).append(dict(child.attrib))
            case "data":
                chunks = [{**chunk.attrib, "data": _cells(chunk)} for chunk in child.findall("chunk")]
                entry |= child.attrib | ({"chunks": chunks} if chunks else {"data": _cells(child)})
            case "image":
                entry["image"] = child.get("source", "")
            case "text":
                entry["text"] = {"text": child.text or ""}
            case "polygon" | "polyline":
                points = (point.partition(",") for point in child.get("points", "").split())
                entry[child.tag] = [{"x": x, "y": y} for x, _, y in points]
            case other:
                entry[other] = True
    return entry


def _cells(element: ElementTree.Element) -> str | list[str]:
    return [tile.get("gid", "0") for tile in element.findall("tile")] or element.text or ""


def tile_numbers(data: str | list[str] | list[int], layer: Entry, count: int) -> list[int]:
    """The `count` tiles of a layer or of one of its chunks, flags and all."""
    what = f"the layer {layer.get('name', '')}"
    try:
        if isinstance(data, str) and layer.get("encoding") == "base64":
            raw = _unpacked(base64.b64decode(data), layer.get("compression") or "", 4 * count, what)
            numbers = [number for (number,) in struct.iter_unpack("<I", raw)]
        else:
            cells = re.findall(r"[^,\s]+", data) if isinstance(data, str) else data
            numbers = [int(cell) for cell in cells]
    except (ValueError, TypeError, OverflowError, struct.error, zlib.error):
        raise Unreadable(f"the tiles of {what} are damaged") from None
    if len(numbers) != count:
        found = "more" if len(numbers) > count else f"{len(numbers):,}"
        raise Unreadable(f"{what} should have {count:,} tiles, and has {found}")
    return numbers


def _unpacked(data: bytes, compression: str, size: int, what: str) -> bytes:
    if compression in ("zlib", "gzip"):
        return zlib.decompressobj(32 + zlib.MAX_WBITS).decompress(data, size + 4)
    if compression:
        raise Unreadable(
            f"{what} is compressed with {compression}. In Tiled's Map Properties, set Tile Layer Format to CSV"
            " and save again"
        )
    return data


def number(entry: Entry, key: str, default: float | None = None) -> float:
    try:
        value = float(entry.get(key, "nan" if default is None else default))
    except (TypeError, ValueError, OverflowError):
        value = float("nan")
    if not abs(value) <= 2**32:
        owner = f" of {entry['name']}" if entry.get("name") else ""
        raise Unreadable(f"the {key}{owner} is {'not a sensible number' if key in entry else 'missing'}")
    return value


def whole(entry: Entry, key: str, default: int | None = None) -> int:
    return int(number(entry, key, default))


def properties(entry: Entry) -> dict[str, object]:
    given = entry.get("properties", [])
    pairs = given.items() if isinstance(given, dict) else ((item["name"], item.get("value", "")) for item in given)
    return {str(name).lower(): value for name, value in pairs}


def leave_out_properties(entry: Entry, owner: str, job: Job, *understood: str) -> None:
    if names := [name for name in properties(entry) if name not in understood]:
        job.leave_out(f"properties of {owner}", *names)


def is_visible(entry: Entry) -> bool:
    return entry.get("visible", True) not in (False, "0")
