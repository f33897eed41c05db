"""`dicepress cache`."""

from typing import Annotated

import typer

from dicepress.cli.options import BookOption, SetOption
from dicepress.core import cache as store
from dicepress.core.errors import DicepressError
from dicepress.core.run import using


def cache(
    action: Annotated[str, typer.Argument(help="show or clear.")] = "show",
    book: BookOption = None,
    changes: SetOption = None,
) -> None:
    """Show where stored answers are kept, or clear them. All books share them."""
    if action not in ("show", "clear"):
        raise DicepressError(f"The cache cannot '{action}'.", fix="Write show or clear.")
    with using(cache_folder=store.default_folder()):
        if action == "clear":
            store.trim(0)
        sizes = [status.st_size for _, status in store.entries()]
    print(f"{store.default_folder()}: {len(sizes)} entries, {sum(sizes) / 1e6:.1f} MB")
