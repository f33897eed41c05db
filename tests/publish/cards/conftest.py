from publish.pdf.conftest import _no_step_is_dropped, pytest_runtest_setup

__all__ = ["_no_step_is_dropped", "pytest_runtest_setup"]
