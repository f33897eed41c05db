"""Text as editors save it. Every text file is decoded here."""

import codecs
import re
import unicodedata

from dicepress.core.errors import DicepressError

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAVE_AS_UTF8 = "Save it again as plain text with the encoding UTF-8."


def decode(data: bytes, file: str) -> str:
    """UTF-8, UTF-16 or Windows-1252, with any line ending, as composed text with \\n."""
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise DicepressError(
            "This line has bytes that are not in the encoding of the rest of the file.",
            file=file,
            line=data[: error.start].count(b"\n") + 1,
            fix=f"Retype its accents and quotation marks. {_SAVE_AS_UTF8}",
        ) from None
    # Ctrl-Z ends files from some old Windows tools; a mark may recur where files were joined.
    text = re.sub(r"\r\r\n|\r\n?", "\n", text.replace("\ufeff", "").removesuffix("\x1a"))
    if re.search(r"[\x00-\x08]", text):
        raise DicepressError("This is not a plain text file.", file=file, fix=_SAVE_AS_UTF8)
    # Read as Windows-1252, another script turns into whole words of accented letters.
    if encoding == "cp1252" and (garbled := re.search(r"[À-ÿ]{5}", text)):
        raise DicepressError(
            "This file is in an old encoding that cannot be told from others.",
            file=file,
            line=text.count("\n", 0, garbled.start()) + 1,
            fix=_SAVE_AS_UTF8,
        )
    return unicodedata.normalize("NFC", text)


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Unmarked UTF-16 shows itself by a zero beside most letters; one stray zero is damage.
    for start, encoding in enumerate(("utf-16-be", "utf-16-le")):
        if len(data) % 2 == 0 and data[start::2].count(0) > len(data) / 4:
            return encoding
    # One good multi-byte character shows UTF-8: a stray byte beside it is damage, not a clue.
    if data.isascii() or not data.decode("utf-8", errors="ignore").isascii():
        return "utf-8"
    return "cp1252"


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
