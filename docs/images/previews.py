"""Draws the pictures on the cards of the studio's gallery. It needs Playwright and `chromium`."""

import base64
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright

from scnc.compiler.tools.building import build
from scnc.frontends.authoring.starter.kinds import USUAL_SIZE
from scnc.frontends.drawing.sheet import Drawing
from scnc.frontends.playing.campaigns.chart import chart
from scnc.frontends.studio import gallery, manual
from scnc.playtest.campaigns.progress import Progress
from scnc.runtime import Game, Program

WIDTH, HEIGHT = 440, 248
TELLING_LAYERS = ("Provinces", "Country", "Realm")  # These say more of their games than the first layer does.
# Fills the card, without the margin around the map.
AS_WEBP = """async ([markup, width, height]) => {
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(markup)}` });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const scale = 1.14 * Math.max(width / image.width, height / image.height);
    const [across, down] = [image.width * scale, image.height * scale];
    canvas.getContext("2d").drawImage(image, (width - across) / 2, (height - down) / 2, across, down);
    return canvas.toDataURL("image/webp", 0.7).split(",")[1];
}"""


def main_map(program: Program) -> str:
    drawing = Drawing(program.describe(), program.pictures)
    bare = {"title": False, "labels": False, "key": False, "reserves": False}
    layer = next((name for name in TELLING_LAYERS if name in drawing.layers), drawing.layers[0])
    return drawing.map(layer, Game(program, 1).view(None), standalone=True, **bare)


def drawings() -> Iterator[tuple[str, str]]:
    examples = re.findall("```scn\n(.*?)```", manual.pages()["tutorial.md"], re.DOTALL)
    yield "tutorial", main_map(build(None, "\n".join(examples)).require_program())
    for name, starter in gallery.STARTERS.items():
        if starter.board:
            text = starter.text(Path("preview.scn"), starter.title, *USUAL_SIZE[starter.board])
            yield name, main_map(build(None, text, analyse=False).require_program())
    for name, path in gallery.games().items():
        game = build(path, analyse=False)
        yield name, chart(Progress(game.campaign)) if game.campaign else main_map(game.require_program())


if __name__ == "__main__":
    gallery.PREVIEWS.mkdir(exist_ok=True)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, markup in drawings():
            picture = page.evaluate(AS_WEBP, [markup, WIDTH, HEIGHT])
            (gallery.PREVIEWS / f"{name}.webp").write_bytes(base64.b64decode(picture))
