import os
import shutil

import pytest

from dicepress.publish.pdf import pango_problem
from dicepress.publish.pdf.internals.hooks import go_without


def pytest_runtest_setup():
    if pango_problem() or not shutil.which("pdftotext"):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("Making and reading PDFs needs Pango and Poppler's tools.")


@pytest.fixture(autouse=True)
def _no_step_is_dropped():
    """A fault in one of our own steps would otherwise pass as a plainer book."""
    yield
    dropped = go_without.cache_info().currsize
    go_without.cache_clear()
    assert not dropped
