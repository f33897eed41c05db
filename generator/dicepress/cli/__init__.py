"""Arguments, printing and exit codes. Heavy libraries load only inside the commands."""

from dicepress.cli.app import main

__all__ = ["main"]
