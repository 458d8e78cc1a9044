"""The `wiredesk-bot` command."""

import click

from engine import Settings, WiredeskError
from engine.text.tokens import readable


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="wiredesk")
def main() -> None:
    """Run the Telegram bot, collecting as it goes.

    It needs a token from @BotFather in WIREDESK_TELEGRAM_TOKEN. On its first start it prints a link that makes
    whoever opens it the owner.
    """
    try:
        settings = Settings.load()
        token = settings.telegram.bot_token()

        from bot.service import serve

        serve(settings, token)
    except WiredeskError as error:
        raise click.ClickException(readable(str(error))) from None
