import signal

import pytest
from hypothesis import HealthCheck, settings

from dicepress.core import cache, limits, workers

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A shell's background job starts deaf to Ctrl-C, and so would each command that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _clean_process(tmp_path_factory, monkeypatch):
    """No test sees the user's cache, or what an earlier test's command put in force."""
    monkeypatch.setenv("DICEPRESS_CACHE", str(tmp_path_factory.mktemp("cache")))
    yield
    cache.use_cache(None)
    limits.use_limits({})
    workers.use_jobs(0)
