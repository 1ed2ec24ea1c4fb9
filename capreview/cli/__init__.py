"""The command line. Each command is a thin call, and imports what it needs only when run."""

import io
import os
import sys
from importlib import import_module
from keyword import iskeyword

import click

from capreview.cli.options import player_option
from capreview.cli.output import echo
from capreview.cli.windows import start_app
from capreview.core.collector import collect_seldom
from capreview.core.disk.builds import (
    REVIEWERS_COMMANDS,
    is_reviewers_build,
    require_full_build,
    where_the_rest_is,
)
from capreview.core.disk.interrupts import stop_cleanly_on_signals
from capreview.core.disk.log import log_fault
from capreview.core.errors import Refusal, refusing_bad_paths
from capreview.core.version import VERSION

GROUPS = {
    "Choose a model, in this order": (
        "import",
        "caption",
        "plan",
        "assign",
        "open",
        "merge",
        "status",
        "report",
        "export",
    ),
    "In a window": ("lead", "view", "demo"),
    "Work with reviewers": ("settings", "practice", "questions", "adjudicate", "reassign"),
    "Look closer": ("check", "compare", "history", "footage", "prompt"),
    "Score without reviewers": ("recheck", "score", "reference"),
    "Mend": ("amend", "undo", "relink", "doctor"),
}
"""The commands, as `--help` lists them."""
COMMANDS = tuple(sorted(name for names in GROUPS.values() for name in names))
"""Each is in the module of its name, which is loaded only when it is called."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(REVIEWERS_COMMANDS if is_reviewers_build() else COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if is_reviewers_build():
            super().format_commands(ctx, formatter)
            return
        widest = max(map(len, COMMANDS))
        for title, names in GROUPS.items():
            found = {name: self.get_command(ctx, name) for name in names}
            rows = [
                (name.ljust(widest), command.get_short_help_str(limit=160))
                for name, command in found.items()
                if command
            ]
            with formatter.section(title):
                formatter.write_dl(rows)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if is_reviewers_build():
            formatter.write_paragraph()
            formatter.write_text(where_the_rest_is("Every other command"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """A mistyped name loads them all, so that click can suggest the one that was meant."""
        if cmd_name in COMMANDS and cmd_name not in REVIEWERS_COMMANDS:
            require_full_build(f"`capreview {cmd_name}`")
        for name in [cmd_name] if cmd_name in COMMANDS else self.list_commands(ctx):
            module = import_module(f"{__name__}.{name}{'_' if iskeyword(name) else ''}")
            for each in vars(module).values():
                if isinstance(each, click.Command) and each.name == name:
                    self.add_command(each)
        return self.commands.get(cmd_name)

    def invoke(self, ctx: click.Context) -> object:
        try:
            with refusing_bad_paths():
                return super().invoke(ctx)
        except Refusal as refusal:
            echo(str(refusal), err=True)
            ctx.exit(1)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(VERSION, prog_name="capreview")
@player_option
@click.pass_context
def commands(context: click.Context, player: str | None) -> None:
    """Find out how a video captioning model fails, and what would fix it.

    With no command, the app opens on its start page.
    """
    if context.invoked_subcommand is None:
        app = start_app(player)
        app.home()
        app.run()


def main() -> None:
    """Run the command that was given, and log any error that nobody foresaw."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows a pipe or a file would get the old code page, which lacks most scripts.
            legacy = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
            stream.reconfigure(encoding="utf-8" if legacy else None, errors="backslashreplace")
    # NumPy would start a thread for each core, which spins, for sums that are too small to share.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_seldom()
    stop_cleanly_on_signals()
    try:
        commands(prog_name="capreview")
    except Exception as error:
        sys.exit(log_fault(error))
