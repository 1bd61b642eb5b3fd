import sys

import click

from scnc.cli.common import WRONG_USAGE, Failure, wants_colour


@click.command("explain")
@click.argument("code", required=False)
def command(code: str | None) -> None:
    """Say what a message's code means, with a wrong and a right example. With no code, list them all."""
    from scnc.compiler.tools.messages import explanations
    from scnc.dsl.diagnostics import nearest

    known = explanations()
    if code is None:
        click.echo("\n".join(f"{name:<20}{entry.title}" for name, entry in sorted(known.items())))
        return
    # People paste `error[syntax]:` as it was printed.
    wanted = code.rpartition("[")[2].strip(" ]:").lower().replace("_", "-")
    if wanted not in known:
        near = nearest(wanted, known)
        advice = f"Did you mean {near}?" if near else "`scnc explain` lists them all."
        raise Failure(f"There is no code {code}. {advice}", WRONG_USAGE)
    entry = known[wanted]
    parts = [click.style(f"{wanted}: {entry.title}", bold=True), entry.text]
    for heading, text, colour in (
        ("Given:", entry.given, None),
        ("Wrong:", entry.wrong, "red"),
        ("Right:", entry.right, "green"),
    ):
        if text:
            lines = (f"    {line}".rstrip() for line in text.split("\n"))
            parts.append("\n".join([click.style(heading, fg=colour, bold=True), *lines]))
    click.echo("\n\n".join(parts), color=wants_colour(sys.stdout))
