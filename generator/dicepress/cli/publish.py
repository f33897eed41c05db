"""`dicepress publish`."""

import re
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dicepress.cli.build import NoPdfOption, StrictOption, made_outputs
from dicepress.cli.options import BookOption, JobsOption, NoCodeOption, SetOption, chosen_book
from dicepress.cli.printing import save
from dicepress.core.errors import DicepressError

if TYPE_CHECKING:
    from dicepress.publish.hosting import Push

_CHANGES = {"A": "new", "M": "changed", "D": "removed"}


def publish(
    remote: Annotated[str, typer.Option(help="A git remote's name or address.")] = "origin",
    branch: Annotated[str, typer.Option(help="The branch that holds the site.")] = "gh-pages",
    zip_file: Annotated[
        Path | None, typer.Option("--zip", metavar="FILE", help="Write a zip for itch.io instead.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be sent.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before pushing.")] = False,
    no_pdf: NoPdfOption = False,
    strict: StrictOption = False,
    book: BookOption = None,
    changes: SetOption = None,
    no_code: NoCodeOption = False,
    jobs: JobsOption = 0,
) -> None:
    """Build the site and put it on a gh-pages branch, or in a zip."""
    from dicepress.publish import hosting

    with chosen_book(book, changes, no_code, jobs) as opened:
        root, settings = opened.folder.root, opened.settings
        address = "" if zip_file else hosting.remote_address(root, remote, branch)
        site = made_outputs(opened, ["site"], strict=strict, no_pdf=no_pdf)[1]["site"]
    files = {name.removeprefix("site/"): data for name, data in site.files.items()}
    if zip_file:
        if not dry_run:
            save(zip_file, hosting.zipped(files), ".zip")
        print(f"{'Would write' if dry_run else 'Wrote'} {zip_file}: {len(files)} files.")
        return
    message = f"Publish {settings.title} {settings.version}".strip()
    with hosting.prepared(root, address, branch, files, message) as push:
        if push.replaces_another_site and not (yes or dry_run):
            raise DicepressError(
                f"The branch '{branch}' holds a site that Dicepress did not make.",
                fix="Choose another with --branch, or replace it by adding --yes.",
            )
        _send(push, ask=sys.stdin.isatty() and not yes, dry_run=dry_run)


def _send(push: "Push", *, ask: bool, dry_run: bool) -> None:
    # An address may hold a password, and logs are often public.
    place = f"the branch {push.branch} of {re.sub(r'//[^/@]*@', '//', push.address)}"
    if not push.changes:
        print(f"Nothing to push: {place} is up to date.")
        return
    counts = Counter(_CHANGES.get(letter, "changed") for letter, _ in push.changes)
    summary = ", ".join(f"{count} {kind}" for kind, count in counts.items())
    print(f"This will push the site to {place}.\nFiles: {summary}.", flush=True)
    for letter, name in push.changes:
        if dry_run or letter == "D":
            print(f"  {_CHANGES.get(letter, 'changed')}: {name}", flush=True)
    if dry_run or (ask and not typer.confirm("Push?")):
        print("Nothing was pushed.")
        return
    push.send()
    print("Pushed.")
