"""Run Dicepress from a fresh clone, installing what it needs into .venv first.

python run.py build     or any other dicepress command
python run.py test      the tests
"""

import hashlib
import os
import platform
import runpy
import shlex
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def succeeds(*command: object, quiet: bool = False) -> bool:
    output = subprocess.DEVNULL if quiet else sys.stderr
    return subprocess.run(list(map(str, command)), stdout=output, stderr=output).returncode == 0


def install(extra: str) -> None:
    """Install again only when pyproject.toml or the clone's place has changed."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = ENVIRONMENT / f"installed{extra and '-'}{extra}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    say("Installing Dicepress into .venv. This takes a minute or two, once.")
    if not (PYTHON.exists() and succeeds(PYTHON, "-m", "pip", "--version", quiet=True)):
        try:
            venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        except (OSError, subprocess.CalledProcessError):
            sys.exit("Python cannot make an environment. On Debian: sudo apt install python3-venv")
    project = f"{ROOT}[{extra}]" if extra else ROOT
    if not succeeds(PYTHON, "-m", "pip", "install", "--quiet", "--prefer-binary", "-e", project):
        sys.exit("The installation failed; pip's reason is above.")
    # Pip compiles what it copies, but not an editable source; this halves each start-up.
    succeeds(PYTHON, "-m", "compileall", "-q", ROOT / "generator", quiet=True)
    stamp.write_text(wanted)


def install_pango() -> None:
    """Only where no password is needed. Otherwise a build prints the line to run."""
    pango = runpy.run_path(str(ROOT / "generator/dicepress/publish/pdf/pango.py"))
    if not (pango["pango_problem"]() or pango["harfbuzz_note"]()):
        return
    command = shlex.split(pango["install_line"]()) if os.name != "nt" else []
    as_root = []
    if command[:1] == ["sudo"]:
        command, as_root = command[1:], [] if os.geteuid() == 0 else ["sudo", "-n"]
    allowed = not as_root or (shutil.which("sudo") and succeeds(*as_root, "true", quiet=True))
    if command and allowed and shutil.which(command[0]):
        say(f"Installing the libraries that PDFs use: {shlex.join(command)}")
        if command[0] == "apt-get":
            succeeds(*as_root, "apt-get", "update", "-qq")
        succeeds(*as_root, *command)
    if problem := pango["pango_problem"]():
        say(f"{problem}\nEverything but the PDFs works without it.")


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script runs before anything checks)
        sys.exit("Dicepress needs Python 3.11 or later.")
    if sys.version_info >= (3, 14) and (sys.platform, platform.machine()) == ("darwin", "x86_64"):
        sys.exit("On an Intel Mac, Dicepress needs Python 3.11, 3.12 or 3.13.")
    testing = arguments[:1] == ["test"]
    install("test" if testing else "")
    if arguments[:1] in (["test"], ["build"], ["publish"]):
        install_pango()
    if testing:
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *arguments[1:]], cwd=ROOT)
    return subprocess.call([PYTHON, "-P", "-m", "dicepress", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
