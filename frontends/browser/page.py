"""Packs a small web site into one HTML file, which works from a disk and can ask no network for anything."""

import base64
import gzip
import json
import posixpath
import re
from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path

from scnc.frontends.browser.licences import Licence
from scnc.frontends.browser.modules import is_relative, resolved, with_imports

Site = dict[str, bytes]  # Each file, by the path that a server would give it.

_MEDIA = {".css": "text/css", ".svg": "image/svg+xml", ".png": "image/png"}
_POLICY = (
    "default-src 'none'; script-src data: blob: 'unsafe-inline' 'wasm-unsafe-eval'; script-src-attr 'none';"
    " style-src data: 'unsafe-inline'; img-src data: blob:; connect-src data: blob:; frame-src data: blob:;"
    " base-uri 'none'; form-action 'none'"
)
_CHARSET = '<meta charset="utf-8">'
_END = '<template id="whole"></template>'  # A copy that lacks this was cut short.
_REFERENCE = re.compile(r'(?P<tag><(?:link|script|img)\b[^<>]*\b(?:href|src)=)"(?P<path>[^":]+)"')
_IMPORT_MAP = re.compile(r'<script type="importmap">.*?</script>', re.DOTALL)


def site(folder: Path, under: str = "") -> Site:
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {posixpath.join(under, path.relative_to(folder).as_posix()): path.read_bytes() for path in files}


def pack(
    html: str,
    site: Mapping[str, bytes],
    *,
    imports: Mapping[str, str] | None = None,
    files: Mapping[str, bytes] | None = None,
    licences: Iterable[Licence] = (),
) -> str:
    """`html` is a page at the root of `site`, and `imports` has the path there that each bare name means.

    `files` are for `packedFile` in static/files.js. They come last, so that the page shows while they arrive.
    """

    def inlined(reference: re.Match[str]) -> str:
        path = posixpath.normpath(reference["path"])
        if _is_module(path):
            return f'{reference["tag"]}"{_script_url(f"import {json.dumps(path)};")}"'
        return f'{reference["tag"]}"{_data_url(_MEDIA[posixpath.splitext(path)[1]], site[path])}"'

    head = f'{_CHARSET}\n<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
    head += _import_map(site, imports or {})
    body, closing, rest = _REFERENCE.sub(inlined, _IMPORT_MAP.sub("", html)).rpartition("</body>")
    ending = [_licences(licences), *(_file(name, content) for name, content in (files or {}).items())]
    return "\n".join([body.replace(_CHARSET, head, 1), *ending, _END, closing + rest])


def _is_module(path: str) -> bool:
    return path.endswith((".js", ".mjs"))


def _import_map(site: Mapping[str, bytes], imports: Mapping[str, str]) -> str:
    """A module at a data: URL has no folder, so each is imported by its path in the site, as a bare name."""

    def url(path: str) -> str:
        code = with_imports(
            site[path].decode(), lambda name: resolved(name, path) if is_relative(name) else imports.get(name, name)
        )
        return _script_url(f"{code}\n//# sourceURL={path}")

    urls = {path: url(path) for path in site if _is_module(path)}
    return f'<script type="importmap">{json.dumps({"imports": urls})}</script>'


def _script_url(code: str) -> str:
    return _data_url("text/javascript", code.encode())


def _data_url(media: str, content: bytes) -> str:
    return f"data:{media};base64,{base64.b64encode(content).decode()}"


def _file(name: str, content: bytes) -> str:
    text = base64.b64encode(gzip.compress(content, compresslevel=6, mtime=0)).decode()
    return f'<script type="text/plain" data-file="{escape(name)}">{text}</script>'


def _licences(licences: Iterable[Licence]) -> str:
    entries = (
        f"<details><summary>{escape(licence.heading)}</summary><pre>{escape(licence.text)}</pre></details>"
        for licence in licences
    )
    return f'<template id="licences">{"".join(entries)}</template>'
