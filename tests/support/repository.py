"""Real temporary repositories that neither the user's git settings nor a CI service can influence."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from textwrap import dedent

import pytest

Files = Mapping[str, str | bytes | None]

_FOREIGN = (
    *("GIT_", "CI_", "GITHUB_", "GITLAB_", "BITBUCKET_", "BUILDKITE", "CIRCLECI", "TRAVIS", "JENKINS_"),
    *("CHANGE_TARGET", "TF_BUILD", "SYSTEM_PULLREQUEST_", "TEAMCITY_", "WHICHTESTS_", "PRE_COMMIT"),
)
_SETTINGS = {
    # Git reads the user's ignore and attributes files even without a configuration file.
    "core.excludesFile": os.devnull,
    "core.attributesFile": os.devnull,
    # Each commit would start another process, and wait for the disk.
    "maintenance.auto": "false",
    "core.fsync": "none",
    "core.looseCompression": "0",
}
_OWN = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_COUNT": str(len(_SETTINGS)),
    **{f"GIT_CONFIG_KEY_{number}": key for number, key in enumerate(_SETTINGS)},
    **{f"GIT_CONFIG_VALUE_{number}": value for number, value in enumerate(_SETTINGS.values())},
    "GIT_AUTHOR_NAME": "Test",
    "GIT_AUTHOR_EMAIL": "test@example.com",
    "GIT_COMMITTER_NAME": "Test",
    "GIT_COMMITTER_EMAIL": "test@example.com",
}


def environment() -> dict[str, str]:
    """The isolated environment, for a child process."""
    return {name: value for name, value in os.environ.items() if name != "CI" and not name.startswith(_FOREIGN)} | _OWN


def isolate(monkeypatch: pytest.MonkeyPatch) -> None:
    """The same isolation for code that runs in the test's own process."""
    for name in os.environ.keys() - environment().keys():
        monkeypatch.delenv(name)
    for name, value in _OWN.items():
        monkeypatch.setenv(name, value)


class Repo:
    """The repository at `path`, created on branch `main` if there is none."""

    def __init__(self, path: Path, *init_options: str) -> None:
        path.mkdir(parents=True, exist_ok=True)
        self.path = path.resolve()
        if not (path / ".git").exists():
            self.git("init", "--quiet", "--initial-branch=main", "--template=", *init_options)

    def write(self, files: Files) -> None:
        """Text is dedented and loses one leading newline, bytes are written as they are, and None deletes."""
        for name, content in files.items():
            file = self.path / name
            if content is None:
                file.unlink()
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content if isinstance(content, bytes) else dedent(content).removeprefix("\n").encode())

    def commit(self, message: str = "Change", files: Files | None = None) -> str:
        """Writes `files`, commits everything and returns the commit's id."""
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def git(self, *args: str, check: bool = True) -> str:
        done = subprocess.run(["git", *args], cwd=self.path, env=environment(), capture_output=True)
        assert not (check and done.returncode), done.stderr.decode(errors="replace")
        return os.fsdecode(done.stdout).strip()

    def clone(self, path: Path, *options: str) -> "Repo":
        self.git("clone", "--quiet", "--template=", *options, self.path.as_uri(), str(path))
        return Repo(path)
