import gc
import json
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from scnc.cli.common import HAS_ERRORS, find_file, format_option, path_option, report, wants_colour


@click.command("check")
@click.argument("files", nargs=-1, required=True)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--watch", is_flag=True, help="Check again whenever a file is saved. Ctrl-C stops.")
@format_option
@path_option
def command(files: tuple[str, ...], strict: bool, watch: bool, output_format: str, paths: tuple[str, ...]) -> None:
    """Find the mistakes in scenarios before anyone plays.

    `scnc explain CODE` says more about any message. To silence one warning, put `# scnc: ignore CODE` on the
    line above it.
    """
    gc.disable()  # A check makes many objects and almost no garbage, so looking for some only costs time.
    try:
        from scnc.compiler.tools.building import tested_file

        scenarios = list(dict.fromkeys(tested_file(find_file(name)) for name in files))
        if watch:
            _watch(scenarios, paths, output_format, strict)
        passed, _ = _check(scenarios, paths, output_format, strict)
        sys.exit(0 if passed else HAS_ERRORS)
    finally:
        gc.freeze()
        gc.enable()


def _check(scenarios: Sequence[Path], paths: Sequence[str], output_format: str, strict: bool) -> tuple[bool, set[Path]]:
    """Report, and give back whether all passed and which files were read."""
    from scnc.compiler.tools.building import check_by_file
    from scnc.compiler.tools.messages import summarise
    from scnc.dsl.diagnostics import printable

    checked = {file: made for path in scenarios for file, made in check_by_file(path, paths).items()}
    compilations = checked.values()
    summaries = [summarise(str(file), made, strict) for file, made in checked.items()]
    # Two scenarios may use one faulty file.
    found = list({str(problem): problem for made in compilations for problem in made.diagnostics}.values())
    if output_format == "json":
        files = [summary.to_json() for summary in summaries]
        click.echo(json.dumps({"diagnostics": [problem.to_json() for problem in found], "files": files}))
    else:
        report(found, sys.stdout)
        for summary in summaries:
            if not summary.passed:
                colour = "red"
            elif summary.warnings:
                colour = "yellow"
            else:
                colour = "green"
            verdict = click.style(summary.verdict, fg=colour, bold=True)
            lines = [f"{printable(summary.file)}: {verdict}", *(f"  {line}" for line in summary.details)]
            click.echo("\n".join(lines), color=wants_colour(sys.stdout))
        if found:
            click.echo(f"For more about a message, run: scnc explain {found[0].code}")
    read = {file for made in compilations for file in made.files}
    return all(summary.passed for summary in summaries), read


def _watch(scenarios: Sequence[Path], paths: Sequence[str], output_format: str, strict: bool) -> None:
    from scnc.frontends.playing.watching import Watcher, folders_in_use

    watcher = Watcher(scenarios, folders_in_use(scenarios, paths))
    try:
        while True:
            if output_format == "text":
                click.clear()
            read = _check(scenarios, paths, output_format, strict)[1]
            click.echo("\nWatching for changes. Ctrl-C stops.", err=True)
            gc.collect()
            watcher.wait(read)
    except KeyboardInterrupt:
        sys.exit(0)
