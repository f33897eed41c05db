"""The compatibility suite: what users of the first release, and their format-1 books, rely on.

Every expected value was recorded from that release, and is right. A failure here means that a
change would break someone's book or script, so mend the change and leave the test and its book.
New flags, files, keys, optional parameters and notes on standard error all pass. Looks and the
wording of messages are not pinned.

Use only `dicepress.cli.main` and the names that `dicepress` exports.
"""

import pytest

pytest.register_assert_rewrite("compatibility.support")


@pytest.fixture(scope="module", autouse=True)
def _cache_for_shared_builds(tmp_path_factory):
    """A build that a module's tests share runs before any one test's cache is set."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DICEPRESS_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
