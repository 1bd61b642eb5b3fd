import json
import sys

import click

from scnc.cli.common import HAS_ERRORS, find_file, format_option, path_option, report


@click.command("test")
@click.argument("files", nargs=-1, required=True)
@click.option("-k", "--matching", default="", metavar="TEXT", help="Run only the tests whose names hold this text.")
@format_option
@path_option
def command(files: tuple[str, ...], matching: str, output_format: str, paths: tuple[str, ...]) -> None:
    """Run the test blocks of scenarios, and of their NAME.test.scn companions."""
    from scnc.compiler.tools.building import build, tested_file
    from scnc.dsl.diagnostics import printable
    from scnc.playtest.scenario_tests import run_tests

    scenarios = dict.fromkeys(tested_file(find_file(name)) for name in files)
    compilations = [build(path, paths=paths, with_tests=True) for path in scenarios]
    errors = [
        problem for compilation in compilations if compilation.program is None for problem in compilation.diagnostics
    ]
    results = [
        result for compilation in compilations if compilation.program for result in run_tests(compilation, matching)
    ]
    failures = [result.failure for result in results if result.failure]
    if output_format == "json":
        tests = [
            {"name": result.name, "passed": result.passed, "failure": result.failure and result.failure.to_json()}
            for result in results
        ]
        click.echo(json.dumps({"tests": tests, "diagnostics": [error.to_json() for error in errors]}))
    else:
        report(errors, sys.stdout)
        for result in results:
            click.echo(f"{'ok  ' if result.passed else 'FAIL'} {printable(result.name)}")
            report(filter(None, [result.failure]), sys.stdout)
        if results or not errors:
            click.echo(f"{len(results) - len(failures)} passed, {len(failures)} failed")
    sys.exit(HAS_ERRORS if errors or failures else 0)
