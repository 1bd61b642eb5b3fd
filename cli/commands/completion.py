import click


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish", "powershell"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print a script that has Tab complete scnc's commands, options and files.

    \b
    In ~/.bashrc:                   eval "$(scnc completion bash)"
    In ~/.zshrc, after compinit:    eval "$(scnc completion zsh)"
    In ~/.config/fish/config.fish:  scnc completion fish | source
    In PowerShell's $PROFILE:       scnc completion powershell | Out-String | Invoke-Expression
    """
    from click.shell_completion import get_completion_class

    completer = get_completion_class(shell)
    assert completer is not None
    click.echo(completer(context.find_root().command, {}, "scnc", "_SCNC_COMPLETE").source())
