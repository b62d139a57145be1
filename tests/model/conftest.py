from collections.abc import Iterator

import pytest
from support.model_server import KEY, Server
from support.pull_requests import make_shop
from support.repository import Repo


@pytest.fixture
def server(_isolated: None, monkeypatch: pytest.MonkeyPatch) -> Iterator[Server]:
    started = Server()
    monkeypatch.setenv("WHICHTESTS_MODEL_URL", started.url)
    monkeypatch.setenv("WHICHTESTS_MODEL_NAME", "small")
    monkeypatch.setenv("WHICHTESTS_MODEL_KEY", KEY)
    yield started
    started.close()
    assert not started.faults


@pytest.fixture
def shop(repo: Repo) -> Repo:
    """On a branch that limits `total`."""
    return make_shop(repo).repo
