import re
import shlex
from pathlib import Path

import pytest

from books import git, needs_git, run
from dicepress.publish.pdf import pango_problem

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"
BLOCK = re.compile(r"(?:`([^`\n]+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)


@needs_git
@pytest.mark.skipif(bool(pango_problem()), reason="Pango is not installed")
def test_the_tutorial_works_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    git(tmp_path, "init", "--bare", "remote")
    text = TUTORIAL.read_text(encoding="utf-8")
    for file, language, body in BLOCK.findall(text):
        if language != "console":
            with Path(file).open("a", encoding="utf-8") as edited:
                edited.write(f"\n{body}")
            continue
        for step in body.split("$ ")[1:]:
            line, *expected = step.splitlines()
            program, *arguments = shlex.split(
                line.replace("ADDRESS", (tmp_path / "remote").as_posix())
            )
            if program == "cd":
                monkeypatch.chdir(*arguments)
            elif program == "git":
                git(Path.cwd(), *arguments)
            else:
                done = run(*arguments)
                assert (done.code, "warning" in done.err) == (0, False), f"{line}\n{done.err}"
                assert all(each in done.out.replace("\\", "/") for each in expected), done.out
    published = git(tmp_path / "remote", "ls-tree", "-r", "--name-only", "gh-pages").split()
    assert {"index.html", "combat.html", "downloads/rulebook.pdf"} <= set(published)
