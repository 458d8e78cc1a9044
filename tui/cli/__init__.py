"""The `wiredesk` command. Each subcommand parses, calls the engine and prints."""

import atexit
import errno
import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module

import click

# Each command's place and its line in `--help`. Only the one that runs is imported, and the engine with it.
COMMANDS = {
    "demo": ("browse:demo", "Try Wiredesk on an invented sample day."),
    "browse": ("browse:browse", "Open the news desk. This is what `wiredesk` alone does."),
    "stories": ("stories:stories", "Print ranked headlines for each timeslot."),
    "briefing": ("briefing:briefing", "Write up the top or starred stories for a colleague."),
    "timeline": ("timeline:timeline", "Print what a subscriber would be told, in order."),
    "summarize": ("summarize:summarize", "Sum up a hashtag, a query or a story."),
    "search": ("search:search", "Print matching posts, newest first."),
    "import": ("database:import_files", "Store the posts of files and find their stories."),
    "check": ("sources:check", "Try each source and the bot's token."),
    "sources": ("sources:sources", "List, add or remove sources."),
    "language": ("sources:language", "Show or set the language that stories are headed in."),
    "watch": ("collecting:watch", "Add a query to what is collected."),
    "unwatch": ("collecting:unwatch", "Stop collecting a query."),
    "collect": ("collecting:collect", "Collect without a screen."),
    "status": ("collecting:status", "Show sources, gaps, counts and spending."),
    "recheck": ("collecting:recheck", "Erase stored X posts that have been deleted there."),
    "backup": ("database:backup", "Copy the database."),
    "prune": ("database:prune", "Delete old posts."),
}


def load(name: str) -> click.Command:
    module, _, function = COMMANDS[name][0].partition(":")
    command: click.Command = getattr(import_module(f"tui.cli.{module}"), function)
    return command


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return load(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, purpose) for name, (_, purpose) in COMMANDS.items()])


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="wiredesk")
@click.pass_context
def wiredesk(context: click.Context) -> None:
    """A news desk: ranked headlines from microblog posts. Start with `wiredesk demo`."""
    if context.invoked_subcommand is None:
        context.invoke(load("browse"))


def main() -> None:
    gc.set_threshold(200_000)  # posts hold no cycles, and looking for some among a million is slow
    atexit.register(gc.freeze)  # nor need the interpreter look on its way out
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would give a pipe its legacy code page, and a file's name may hold bytes that are not text.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        try:
            wiredesk(prog_name="wiredesk")
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except Exception as error:
        from engine import WiredeskError
        from tui.cli.console import warn

        if isinstance(error, WiredeskError):
            warn(f"Error: {error}")
        elif isinstance(error, OSError):
            _discard_output()
            if not isinstance(error, BrokenPipeError):
                warn(f"Error: Cannot use {error.filename or 'standard output'}: {error.strerror}. {_remedy(error)}")
        else:
            raise
        sys.exit(1)


def _remedy(error: OSError) -> str:
    is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return "Free some space and run the command again." if is_full else "Check it and run the command again."


def _discard_output() -> None:
    """Keep the interpreter from failing again, on its way out, on what could not be written."""
    with suppress(OSError, AttributeError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
