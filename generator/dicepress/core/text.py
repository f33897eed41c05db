"""Text as editors save it. Every text file is decoded here."""

import re
import unicodedata

from dicepress.core.errors import DicepressError, where
from dicepress.core.remarks import note

# Other old encodings are left out: a short Windows-1252 file is too easily taken for one of them.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_SAVE_AS_UTF8 = "Save it again as plain text with the encoding UTF-8 (in a spreadsheet: CSV UTF-8)."
# Some old Windows tools end a file with it.
_CTRL_Z = "\x1a"


def decode(data: bytes, file: str) -> str:
    """Unicode or Windows-1252, with any line ending, as composed text with \\n."""
    import chardet

    sample = data.removesuffix(_CTRL_Z.encode())
    found = chardet.detect(
        sample, include_encodings=_ENCODINGS, compat_names=False, max_bytes=len(data) + 1
    )
    encoding = found["encoding"] or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise DicepressError(
            "This line has bytes that are not in the encoding of the rest of the file.",
            file=file,
            line=data[: error.start].count(b"\n") + 1,
            fix=f"Retype its accents and quotation marks. {_SAVE_AS_UTF8}",
        ) from None
    # A byte-order mark may recur where files were joined.
    text = re.sub(r"\r\r\n|\r\n?", "\n", text.replace("\ufeff", "").removesuffix(_CTRL_Z))
    if re.search(r"[\x00-\x08]", text):
        raise DicepressError("This is not a plain text file.", file=file, fix=_SAVE_AS_UTF8)
    if encoding == "cp1252" and (word := re.search(r"\w{0,20}[^\x00-\x7f]\w{0,20}", text)):
        note(
            f"This file is not Unicode, so it was read as Windows-1252, a guess that gives "
            f"'{word[0]}' here. {_SAVE_AS_UTF8}",
            where(file, text.count("\n", 0, word.start()) + 1),
        )
    return unicodedata.normalize("NFC", text)


def key_name(text: str) -> str:
    """A key or heading in the one spelling that questions use: 'Hit Points' is hit_points."""
    return re.sub(r"[\s\-‐‑–_]+", "_", unicodedata.normalize("NFC", text).strip()).lower()


def slug(text: str) -> str:
    """A name that is safe in a file name and an address. Other scripts keep their letters."""
    plain = "".join(
        base if (base := unicodedata.normalize("NFD", letter)[0]).isascii() else letter
        for letter in text.lower()
    )
    return re.sub(r"[\W_]+", "-", re.sub("['’]", "", plain)).strip("-")[:60].rstrip("-")


def natural_order(path: str) -> list[list[str]]:
    """A sort key that puts '2 Combat.md' before '10 Magic.md'."""
    padded = re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), path.casefold())
    return [re.split(r"[\s_-]+", part) for part in padded.removesuffix(".md").split("/")]
