"""Whether Pango is installed, and the line that installs it.

Set-up loads this file by its path before anything else is installed, so it uses only the
standard library.
"""

import ctypes
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

INSTALL = {
    "debian": "sudo apt-get install -y libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0",
    "fedora": "sudo dnf install -y pango",
    "arch": "sudo pacman -S --needed --noconfirm pango",
    "alpine": "sudo apk add so:libpango-1.0.so.0 so:libpangoft2-1.0.so.0 "
    "so:libharfbuzz-subset.so.0",
    "macos": "brew install pango",
    "windows": "winget install -e --id MSYS2.MSYS2; "
    "C:\\msys64\\usr\\bin\\pacman.exe -Sy --noconfirm mingw-w64-ucrt-x86_64-pango",
}
_SAME_AS = {"ubuntu": "debian", "rhel": "fedora", "centos": "fedora"}
_LIBRARIES = (
    ("gobject-2.0", 0),
    ("pango-1.0", 0),
    ("pangoft2-1.0", 0),
    ("harfbuzz", 0),
    ("fontconfig", 1),
)
_HOMEBREW = ("/opt/homebrew/lib", "/usr/local/lib")
_WINDOWS = (
    "C:\\msys64\\ucrt64\\bin;C:\\msys64\\mingw64\\bin;C:\\Program Files\\GTK3-Runtime Win64\\bin"
)


def system() -> str:
    """This computer's key in INSTALL, or '' if it has none."""
    if known := {"darwin": "macos", "win32": "windows"}.get(sys.platform):
        return known
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        return ""
    names = (release.get("ID", ""), *release.get("ID_LIKE", "").split())
    return next((key for name in names if (key := _SAME_AS.get(name, name)) in INSTALL), "")


def install_line() -> str:
    """The one line that installs Pango here, or '' on a system that we do not know."""
    return INSTALL.get(system(), "")


def pango_problem() -> str:
    """'' if PDFs can be made, and otherwise what to do about it."""
    if all(_library(name, version) for name, version in _LIBRARIES):
        return ""
    return f"PDFs need the Pango library, which is not installed. {_advice('pango')}"


def harfbuzz_note() -> str:
    """What to install so that fonts are embedded faster, or '' if nothing would help."""
    harfbuzz = _library("harfbuzz", 0)
    # WeasyPrint has no use for the subsetter of an older HarfBuzz.
    if not (harfbuzz and harfbuzz.hb_version_atleast(4, 1, 0)) or _library("harfbuzz-subset", 0):
        return ""
    note = "PDFs are made faster with the HarfBuzz-Subset library, which is not installed."
    return f"{note} {_advice('harfbuzz-subset')}"


def _advice(package: str) -> str:
    if line := install_line():
        return f"To install it, run:\n  {line}"
    return f"Install the package '{package}' with this system's package manager."


def show_homebrew() -> None:
    """Let WeasyPrint find Homebrew's libraries, which macOS does not search by itself."""
    if system() == "macos":
        name = "DYLD_FALLBACK_LIBRARY_PATH"
        folders = [*os.environ.get(name, "/usr/lib").split(":"), *_HOMEBREW]
        os.environ[name] = ":".join(dict.fromkeys(folders))


def _files(name: str, version: int) -> Iterator[str]:
    """Where WeasyPrint would look for a library."""
    if sys.platform == "win32":
        folders = os.environ.get("WEASYPRINT_DLL_DIRECTORIES", _WINDOWS).split(";")
        folders += os.environ.get("PATH", "").split(";")
        for file in (f"lib{name}-{version}.dll", f"{name}-{version}.dll", f"{name}.dll"):
            yield from (str(Path(folder, file)) for folder in folders)
    elif sys.platform == "darwin":
        yield from (str(Path(folder, f"lib{name}.{version}.dylib")) for folder in ("", *_HOMEBREW))
    else:
        yield f"lib{name}.so.{version}"


def _library(name: str, version: int) -> ctypes.CDLL | None:
    for file in _files(name, version):
        with suppress(OSError):
            return ctypes.CDLL(file)
    return None
