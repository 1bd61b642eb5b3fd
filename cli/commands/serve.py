import contextlib
import json
import sys

import click


@click.command("serve")
@click.option("--schema", "print_schema", is_flag=True, help="Print the protocol's JSON Schema instead.")
def command(print_schema: bool) -> None:
    """Answer JSON-RPC 2.0 on standard input and output, one message a line."""
    from scnc.frontends.playing.rpc.schema import schema
    from scnc.frontends.playing.rpc.server import serve

    if print_schema:
        click.echo(json.dumps(schema(), indent=2))
        return
    if sys.stdin.isatty():
        click.echo('Waiting for requests, such as {"jsonrpc": "2.0", "id": 1, "method": "version"}', err=True)
    responses = sys.stdout.buffer
    with contextlib.redirect_stdout(sys.stderr):  # A stray print must not get among the responses.
        serve(sys.stdin.buffer, responses)
