import os
from pathlib import Path

import click

from scnc.cli.campaigns import open_campaign
from scnc.cli.common import (
    WRONG_USAGE,
    Failure,
    explained,
    open_file,
    parse_settings,
    path_option,
    player_option,
    seat_named,
    set_option,
)
from scnc.runtime.records import Json


@click.command("render")
@click.argument("file")
@click.option("-o", "--output", required=True, type=click.Path(), help="A .svg file, or a folder for one file a layer.")
@click.option("--layer", "layers", multiple=True, metavar="NAME", help="Draw only this layer. May be repeated.")
@player_option
@click.option("--seed", type=int, default=1, show_default=True, help="The dice for a scenario's set-up.")
@click.option("--no-pieces", is_flag=True, help="Leave out the counters, cards and markers.")
@click.option("--no-labels", is_flag=True, help="Leave out each hex's label.")
@click.option("--no-legend", is_flag=True, help="Leave out the legend.")
@set_option
@path_option
def command(
    file: str,
    output: str,
    layers: tuple[str, ...],
    player: str | None,
    seed: int,
    no_pieces: bool,
    no_labels: bool,
    no_legend: bool,
    settings: tuple[str, ...],
    paths: tuple[str, ...],
) -> None:
    """Draw the maps of a scenario at its set-up, or of a saved game, as SVG. Of a campaign, its graph."""
    from scnc.dsl.diagnostics import printable
    from scnc.frontends.drawing.sheet import Drawing
    from scnc.runtime import Game
    from scnc.runtime.errors import WrongArgument

    one_file = output.lower().endswith(".svg") and not os.path.isdir(output)
    if not one_file and not os.path.isdir(output) and (Path(output).suffix or os.path.exists(output)):
        raise Failure(f"{output} is neither a .svg file nor a folder. Maps are drawn as SVG", WRONG_USAGE)
    if progress := open_campaign(file, paths):
        from scnc.frontends.playing.campaigns.chart import chart

        _write(Path(output) if one_file else Path(output, "campaign.svg"), chart(progress))
        return
    opened = open_file(file, paths)
    if settings and isinstance(opened, Game):
        raise Failure("A saved game keeps its options, so --set cannot change them", WRONG_USAGE)
    program = opened.program if isinstance(opened, Game) else opened
    drawing = Drawing(program.describe(), program.pictures)
    if not drawing.layers:
        raise Failure(f"{file} has no board to draw")
    for layer in layers:
        if layer not in drawing.layers:
            raise Failure(f"There is no layer {layer}. The layers are: {', '.join(drawing.layers)}", WRONG_USAGE)
    seat = seat_named(player, opened.players)
    with explained(file):
        try:
            game = opened if isinstance(opened, Game) else Game(opened, seed, parse_settings(settings))
        except WrongArgument as error:
            if settings:
                raise Failure(str(error), WRONG_USAGE) from None
            game = None  # A rule set or a bare map has no set-up.
        view: Json | None = dict(game.view(seat)) if game else None
    if view and view["options"]:
        drawing = Drawing(program.describe(view["options"]), program.pictures)  # Its labels give this game's figures.
    if view and no_pieces:
        bare_tracks = [track | {"markers": []} for track in view["tracks"]]
        view |= {"pieces": [], "piles": [], "holders": {}, "tracks": bare_tracks}
    for name in drawing.pictures.missing:
        click.echo(f"The picture {printable(name)} is missing or damaged, so it is left out", err=True)
    chosen = list(dict.fromkeys(layers)) or drawing.layers
    # Only the last part of a name is used, since a stranger's save could call a layer anything.
    files = {Path(output, Path(f"{layer}.svg").name): [layer] for layer in chosen}
    sheets = {Path(output): chosen} if one_file else files
    for path, drawn in sheets.items():
        _write(path, drawing.map(drawn, view, labels=not no_labels, key=not no_legend, standalone=True))


def _write(path: Path, picture: str) -> None:
    from scnc.runtime.stored.files import write_atomically

    with explained(str(path)):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, picture + "\n")
    click.echo(f"Wrote {click.format_filename(path)}")
