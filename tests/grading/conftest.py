import os

import pytest

from stridebook.grading.running.sandbox import why_unavailable


@pytest.fixture(scope="session")
def confined():
    """Whether to ask for the sandbox. Most tests are of use without one."""
    return why_unavailable() is None


@pytest.fixture(scope="session")
def needs_sandbox(confined):
    if not confined:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(why_unavailable())
