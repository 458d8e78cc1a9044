"""The `wiredesk-bot` command."""

import click


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="wiredesk")
def main() -> None:
    """The Telegram bot. It is not part of this version."""
    raise click.ClickException("This version has no Telegram bot yet. Use `wiredesk stories` for headlines.")
