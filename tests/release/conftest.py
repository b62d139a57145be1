import os
import sysconfig

import pytest


@pytest.fixture(autouse=True)
def _on_the_path(monkeypatch):
    """Hooks and shells start the program by its name."""
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
