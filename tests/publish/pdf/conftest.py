import shutil

import pytest

from dicepress.publish.pdf import pango_problem


def pytest_runtest_setup():
    if pango_problem() or not shutil.which("pdftotext"):
        pytest.skip("Making and reading PDFs needs Pango and Poppler's tools.")
