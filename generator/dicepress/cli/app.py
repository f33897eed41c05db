"""The command, and its exit codes: 0 done, 1 a check failed, 2 bad input."""

import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from dicepress.cli.ask import ask
from dicepress.cli.build import build
from dicepress.cli.cache import cache
from dicepress.cli.check import check
from dicepress.cli.diff import diff
from dicepress.cli.new import new
from dicepress.cli.odds import odds
from dicepress.cli.printing import complain
from dicepress.cli.publish import publish
from dicepress.cli.serve import serve
from dicepress.cli.sweep import sweep
from dicepress.cli.tune import tune
from dicepress.core.errors import DicepressError, SeveralErrors
from dicepress.core.process import own_process

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
# A formula may begin with a minus sign.
_MINUS_IS_TEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}

app.command()(new)
app.command()(build)
app.command()(ask)
app.command(context_settings=_MINUS_IS_TEXT)(odds)
for command in (diff, sweep, tune, check, serve, publish):
    app.command()(command)
app.command()(cache)


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"dicepress {version('dicepress')}")
        raise typer.Exit


@app.callback()
def _dicepress(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Exact odds, a rulebook and a website from one file of tabletop rules."""


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        own_process()
    for stream in (sys.stdout, sys.stderr):
        # A Windows console or a bare locale cannot print every dash; a file should get them all.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        app(arguments, prog_name="dicepress")
    except SystemExit as leaving:
        return int(leaving.code or 0)
    except DicepressError as error:
        if os.environ.get("DICEPRESS_TRACEBACK"):
            raise
        for each in error.errors if isinstance(error, SeveralErrors) else [error]:
            complain("error", str(each))
        return 2
    return 0
