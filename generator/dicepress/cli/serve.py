"""`dicepress serve`."""

import threading
import time
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dicepress.cli.options import BookOption, JobsOption, NoCodeOption, SetOption, chosen_book
from dicepress.cli.printing import complain, print_warnings, showing_progress
from dicepress.core.errors import DicepressError

if TYPE_CHECKING:
    from dicepress.book.book import Book
    from dicepress.preview.server import Preview


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    book: BookOption = None,
    changes: SetOption = None,
    no_code: NoCodeOption = False,
    jobs: JobsOption = 0,
) -> None:
    """Preview the site, and reload it whenever a file of the book is saved."""
    from watchfiles import watch

    from dicepress.book.book import find_book
    from dicepress.book.folder import is_source
    from dicepress.preview.server import Preview

    root = find_book(book).resolve()
    saves = watch(
        root,
        watch_filter=lambda _, path: is_source(root, Path(path)),
        step=30,
        rust_timeout=200,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    with Preview(port) as preview:
        threading.Thread(target=preview.serve_forever, daemon=True).start()
        try:
            next(saves)  # Watching starts here, so a save during the first build is not missed.
            _refresh(preview, chosen_book(root, changes, no_code, jobs))
            print(f"Previewing at {preview.address} until you press Ctrl-C.", flush=True)
            for _ in filter(None, saves):
                _refresh(preview, chosen_book(root, changes, no_code, jobs))
        except KeyboardInterrupt:
            pass
        finally:
            preview.shutdown()


def _refresh(preview: "Preview", opening: AbstractContextManager["Book"]) -> None:
    from dicepress.manuscript.chapters import write_manuscript
    from dicepress.manuscript.checks import all_checks, miss
    from dicepress.publish.website import website

    began = time.monotonic()
    try:
        with opening as book, showing_progress():
            manuscript = write_manuscript(book)
            site = website(manuscript, ())
            preview.show({name.removeprefix("site/"): data for name, data in site.files.items()})
            misses = [miss(check) for check in all_checks(book, manuscript) if not check.met]
    except DicepressError as error:
        complain("error", str(error))
        preview.show_error(str(error))
        return
    print_warnings([*manuscript.warnings, *site.warnings, *misses])
    print(f"Up to date in {time.monotonic() - began:.1f} s.", flush=True)
