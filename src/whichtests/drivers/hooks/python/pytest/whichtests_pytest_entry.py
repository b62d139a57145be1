"""The name that pytest is given. It would parse and rewrite all of a package so named, on every run.

PYTEST_DONT_REWRITE
"""

from whichtests_pytest import pytest_configure, pytest_load_initial_conftests, pytest_sessionstart

__all__ = ["pytest_configure", "pytest_load_initial_conftests", "pytest_sessionstart"]
