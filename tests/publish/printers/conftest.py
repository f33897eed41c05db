import os
import shutil

import pytest

from publish.pdf import conftest as pdfs


def pytest_runtest_setup():
    pdfs.pytest_runtest_setup()
    if not shutil.which("gs"):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("Measuring ink needs Ghostscript.")
