"""Pictures made for the tests, and a small game that uses them."""

import io

from PIL import Image

from scnc.compiler.pipeline import build
from support import source

PAINTED = """
    scenario "Painted"
    players Red, Blue
    terrain Wood, Ash
    hexside Fence, Ditch
    board Field hex flat {
      picture "field.png" with A1 at 50, 40 and E4 at 290, 250
      fill Open 5 by 4
      terrain Wood at B2
      side Fence between A1 and A2
    }
    secret piece Unit {
      | kind  | picture         |
      | Scout | "art/scout.svg" |
      | Spy   | "art/spy.jpg"   |
    }
    deck Orders {
      card Ambush "Strike first" with picture = "art/ambush.png"
    }
    setup {
      place Scout for Red at A1
      place hidden Spy for Blue at E4
      deal 1 from Orders to Red
    }
    action walk(unit in Unit of actor, space in neighbours(unit)) { move unit to space }
    action burn {
      put Ash at B2
      clear Fence between A1 and A2
      put Ditch between B1 and B2
    }
    play { allow Red to walk, burn }
"""


def raster(size=(340, 330), colour="#c0ffee", format="PNG", **settings):
    stream = io.BytesIO()
    Image.new("RGB", size, colour).save(stream, format, **settings)
    return stream.getvalue()


def vector(body='<circle r="9"/>', root='viewBox="0 0 100 100"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {root}>{body}</svg>'.encode()


def write_painted(folder, text=PAINTED):
    (folder / "art").mkdir(exist_ok=True)
    (folder / "field.png").write_bytes(raster())
    (folder / "art/scout.svg").write_bytes(vector())
    (folder / "art/spy.jpg").write_bytes(raster((20, 30), "red", "JPEG"))
    (folder / "art/ambush.png").write_bytes(raster((40, 20), "blue"))
    (folder / "painted.scn").write_text(source(text), "utf-8")
    return folder / "painted.scn"


def compiled(folder, text, files=None, **settings):
    for name, data in (files or {}).items():
        (folder / name).write_bytes(data)
    return build(folder / "game.scn", source(text), optimise=False, **settings)


def said(compilation, *codes):
    """The severity and the words of each message with one of these codes."""
    return [(one.severity, one.message) for one in compilation.diagnostics if one.code in codes]
