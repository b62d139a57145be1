import gc
from collections.abc import Iterator
from pathlib import Path

import pytest
from support.repository import Repo, isolate

# The command line turns the collector off, and most tests run it in their own process.
gc.set_threshold(200_000, 20, 100)


@pytest.fixture(scope="session", autouse=True)
def _quick_runners() -> Iterator[None]:
    """The tests start runners hundreds of times, and these parts of them have no bearing on ours."""
    with pytest.MonkeyPatch.context() as patch:
        # anyio comes with a dependency of ours. The other plugin collects garbage several times on the way out.
        patch.setenv("PYTEST_ADDOPTS", "-p no:anyio -p no:unraisableexception")
        # A thread that loads Babel once more, for tests that are ES modules.
        patch.setenv("PW_DISABLE_TS_ESM", "1")
        patch.setenv("npm_config_update_notifier", "false")
        yield


@pytest.fixture(autouse=True)
def _isolated(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    isolate(monkeypatch)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))


@pytest.fixture
def repo(tmp_path: Path) -> Repo:
    """On `main`, without a commit."""
    return Repo(tmp_path / "repo")
