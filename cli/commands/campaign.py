from __future__ import annotations

import functools
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import click

from scnc.cli.campaigns import refusals
from scnc.cli.common import HAS_ERRORS, WRONG_USAGE, Failure, find_file, format_option, parse_settings, path_option
from scnc.cli.playing import PlayOptions, play, play_options
from scnc.cli.streams import OutputLost

if TYPE_CHECKING:
    from scnc.frontends.campaigns import CampaignRecord
    from scnc.frontends.playing.web.rulebook import Rulebook
    from scnc.runtime.records import Json


@click.group("campaign")
def command() -> None:
    """Play a chain of scenarios, and keep its record."""


def _on_a_record(function: Callable[..., None]) -> Callable[..., None]:
    source = click.option("--source", metavar="FILE", help="The campaign's .scn file, if it has moved.")
    return click.argument("record")(source(path_option(function)))


def _open(record: str, source: str | None, paths: tuple[str, ...]) -> CampaignRecord:
    from scnc.frontends.campaigns import CampaignRecord

    opened = CampaignRecord(find_file(record), source=find_file(source) if source else None, paths=paths)
    opened.collect()
    return opened


def _show(record: CampaignRecord, name: str, output_format: str = "text") -> None:
    from scnc.frontends.playing.campaigns.reports import status, status_text

    progress = record.progress
    shown = status(progress, [name for name in progress.open if record.game_path(name).exists()])
    click.echo(json.dumps(shown) if output_format == "json" else status_text(shown, name))


@command.command("start")
@click.argument("file")
@click.argument("record")
@path_option
def start(file: str, record: str, paths: tuple[str, ...]) -> None:
    """Begin the campaign in FILE, and keep its record in the new file RECORD."""
    from scnc.frontends.campaigns import CampaignRecord

    if not record.endswith(".json"):
        raise Failure("A record's name ends in .json", WRONG_USAGE)
    with refusals(record):
        _show(CampaignRecord.start(find_file(file), record, paths=paths), record)


@command.command("status")
@_on_a_record
@format_option
def status(record: str, source: str | None, paths: tuple[str, ...], output_format: str) -> None:
    """Show the chapters, points, advantages and carried values."""
    with refusals(record):
        _show(_open(record, source, paths), record, output_format)


@command.command("buy")
@_on_a_record
@click.argument("player")
@click.argument("advantage")
def buy(record: str, source: str | None, paths: tuple[str, ...], player: str, advantage: str) -> None:
    """Spend a player's Scenario Points on an advantage."""
    with refusals(record):
        opened = _open(record, source, paths)
        opened.buy(player, advantage)
        _show(opened, record)


@command.command("record")
@_on_a_record
@click.argument("chapter")
@click.argument("ending")
@click.option("--winner", "winners", multiple=True, metavar="PLAYER", help="Who won, if the ending does not say.")
@click.option("--points", multiple=True, metavar="PLAYER=N", help="A total, if not what the ending awards.")
@click.option("--value", "values", multiple=True, metavar="NAME=VALUE", help="A variable that the chapter carries.")
def record_result(
    record: str,
    source: str | None,
    paths: tuple[str, ...],
    chapter: str,
    ending: str,
    winners: tuple[str, ...],
    points: tuple[str, ...],
    values: tuple[str, ...],
) -> None:
    """Enter the result of a chapter that was played on a table. --winner and --points may be repeated."""
    scores = {player: int(str(click.INT(score))) for player, score in parse_settings(points, "--points").items()}
    with refusals(record):
        opened = _open(record, source, paths)
        opened.record(chapter, ending, winners=winners, points=scores, variables=parse_settings(values, "--value"))
        _show(opened, record)


@command.command("undo")
@_on_a_record
def undo(record: str, source: str | None, paths: tuple[str, ...]) -> None:
    """Take back the last result or purchase."""
    from scnc.frontends.playing.campaigns.reports import entry_text

    with refusals(record):
        opened = _open(record, source, paths)
        entries = opened.progress.entries
        last = entries[len(opened.undo().entries)]
        click.echo(f"Taken back: {entry_text(last)}\n")
        _show(opened, record)


@command.command("play")
@_on_a_record
@click.argument("chapter", required=False)
@play_options
def play_chapter(
    record: str,
    source: str | None,
    paths: tuple[str, ...],
    chapter: str | None,
    seed: int | None,
    **options: Unpack[PlayOptions],
) -> None:
    """Play or go on with a chapter, by default the next. Its result is recorded when it ends."""
    from scnc.frontends.playing.sitting.saving import SaveFile

    with refusals(record):
        opened = _open(record, source, paths)
        open_now = sorted(opened.progress.open, key=lambda name: not opened.game_path(name).exists())
        if not (chapter or open_now):
            raise Failure("The campaign is over: no chapter is open")
        name = opened.progress.playable(chapter or open_now[0]).name
        path = opened.game_path(name)
        if seed is not None and path.exists():
            raise Failure(f"{name} has begun, and keeps its own --seed", WRONG_USAGE)
        reopen = ["campaign", "play", record, name, *(f"--path={folder}" for folder in paths)]
        try:
            with _begun_only_if_it_starts(path):
                saves = SaveFile(opened.game(name, seed=seed), path, path, reopen)
                play(saves, paths, options, on_end=lambda: _count(opened, name), rulebook=_rulebook(opened, name))
        finally:
            if name in opened.collect().results:
                click.echo()
                _show(opened, record)


@contextmanager
def _begun_only_if_it_starts(save: Path) -> Iterator[None]:
    """A new game that fails before anyone has acted is dropped, or it would put an end to the chapter's purchases."""
    from scnc.frontends.playing.campaigns.games import discard_if_unplayed

    is_new = not save.exists()
    try:
        yield
    except (Exception, OutputLost, SystemExit) as stop:
        is_closed_window = isinstance(stop, SystemExit) and stop.code != HAS_ERRORS
        if is_new and not is_closed_window:
            discard_if_unplayed(save)
        raise


def _rulebook(record: CampaignRecord, name: str) -> Rulebook:
    from scnc.frontends.playing.web.rulebook import Rulebook

    chapter = record.progress.playable(name)

    @functools.cache
    def text() -> Json:
        from scnc.frontends.printing.rulebook.screen import rules_and_charts

        return rules_and_charts(chapter.model, chapter.program)

    return Rulebook(chapter.program, text)


def _count(record: CampaignRecord, chapter: str) -> str:
    """Record a game that has ended in the browser, while its table stays open."""
    try:
        with refusals(record.path.name):
            counted = chapter in record.collect().results
    except Failure as failure:
        return f"The result is not recorded yet. {failure.message}"
    if not counted:
        return "The result is not recorded yet, since the game could not be saved."
    click.echo("The result is recorded. Ctrl-C closes the table.")
    return "The result is recorded in the campaign."
