"""The hook, under a real `git push` to a bare repository."""

import io
import shlex
import subprocess
import sys

import pytest
import yaml
from support.manual import ROOT, examples
from support.product import whichtests
from support.projects import PRICES
from support.repository import Repo, environment
from support.runner_output import with_runner_output
from support.running import LABEL, NET, NET_BREAKS, QUIET_SHOP, SEND, TOTAL

RELABELLED = {"shop/prices.py": PRICES.replace("'price'", "'cost'")}
OTHER_MAIL = {"shop/mail.py": "def send():\n    return 2\n"}
LISTING = {
    "whichtests.toml": f"commands.pytest = [{sys.executable!r}, '-S', '-c', 'import sys; print(*sys.argv[1:])']",
}
"""A runner that only says which files it was given."""


def publish(repo, files):
    repo.commit("Start", files)
    repo.git("init", "--quiet", "--bare", "--template=", "../remote.git")
    repo.git("remote", "add", "origin", str(repo.path.parent / "remote.git"))
    repo.git("push", "--quiet", "origin", "main")
    (repo.path / ".git/hooks").mkdir()


def push(repo, *arguments):
    command = ["git", "push", "origin", *arguments]
    done = subprocess.run(command, cwd=repo.path, env=environment(), capture_output=True, text=True, timeout=120)
    return done.returncode, done.stdout + done.stderr


def test_a_failure_stops_the_push_and_the_tests_cannot_reach_the_repository(repo):
    own_git = """
        import subprocess
        from shop.mail import send

        def test_send(tmp_path):
            for command in ("init", "commit --allow-empty --message Stray"):
                subprocess.run(["git", *command.split()], cwd=tmp_path, check=True)
            assert send()
    """
    publish(repo, QUIET_SHOP | {SEND: own_git})
    # In a linked worktree, git gives its hooks GIT_DIR.
    repo.git("worktree", "add", "--quiet", "-b", "topic", "../topic")
    topic = Repo(repo.path.parent / "topic")
    subprocess.run(["sh", "-c", examples("hooks.md", "sh")[0]], cwd=topic.path, env=environment(), check=True)

    good = topic.commit("Send more", OTHER_MAIL)
    topic.write(NET_BREAKS)
    status, output = push(topic, "topic")
    assert status == 0, output
    assert "ran 1 of 4 test files" in output
    assert "uncommitted changes that the push lacks: shop/prices.py." in output
    assert topic.git("rev-parse", "HEAD") == good

    topic.commit("Give it away")
    status, output = push(topic, "topic")
    assert status == 1
    assert all(text in output for text in ("1 failed", "net", "shop/prices.py", "--no-verify")), output
    assert "uncommitted" not in output
    assert topic.git("ls-remote", "origin", "topic").split()[0] == good


@pytest.fixture
def pushing(repo, monkeypatch):
    """Git's own words reach the command in this process. It gives the status, the files run and the messages."""
    publish(repo, QUIET_SHOP | LISTING)
    hook = repo.path / ".git/hooks/pre-push"
    hook.write_text('#!/bin/sh\necho "$1" >../remote; cat >../refs; exit 1\n')
    hook.chmod(0o755)

    def answer(*arguments):
        push(repo, *arguments)
        refs, remote = (repo.path.parent / "refs").read_bytes(), (repo.path.parent / "remote").read_text()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(refs)))
        return outcome(with_runner_output(repo, "pre-push", remote.strip(), "url"))

    return answer


def outcome(done):
    return done.status, set(done.out.partition("\n")[0].split()) & {NET, LABEL, TOTAL, SEND}, done.err


def test_each_kind_of_ref_is_compared_with_what_the_remote_has(repo, pushing):
    repo.git("switch", "--quiet", "--create", "topic")
    repo.commit("Relabel", RELABELLED)
    repo.git("push", "--quiet", "--no-verify", "origin", "topic")
    repo.commit("Send more", OTHER_MAIL)
    repo.git("tag", "--annotate", "--message", "New", "new")
    repo.git("tag", "old", "main")
    repo.git("tag", "blob", "HEAD:shop/mail.py")
    for refs in (["topic"], ["HEAD@{0 seconds ago}:refs/heads/fresh"], ["new"], ["--tags"]):
        assert pushing(*refs)[:2] == (0, {SEND}), refs
    assert pushing("topic", "topic:main")[:2] == (0, {SEND, LABEL})
    for refs in (["--delete", "topic"], ["old", "blob"], ["HEAD^:main"]):
        assert pushing(*refs) == (0, set(), "Nothing to test in this push.\n"), refs

    repo.git("reset", "--quiet", "--hard", "main")
    assert pushing("--force", "topic")[:2] == (0, {LABEL})
    repo.git("switch", "--quiet", "--orphan", "unrelated")
    repo.commit("Start again", QUIET_SHOP | LISTING)
    assert pushing("unrelated")[:2] == (0, {NET, LABEL, TOTAL, SEND})


def test_what_is_not_checked_out_passes_only_if_no_test_is_left_out(repo, pushing):
    for branch, files in {"docs": {"README.md": "Shop"}, "code": RELABELLED, "stacked": OTHER_MAIL}.items():
        repo.git("switch", "--quiet", "--create", branch)
        repo.commit(branch, files)
    assert pushing("code", "stacked")[:2] == (0, {LABEL, SEND})
    assert pushing("docs")[:2] == (0, set())
    status, ran, message = pushing("code")
    assert (status, ran) == (2, set())
    assert "code is not checked out" in message


def test_pre_commit_names_the_push_and_without_any_word_it_is_the_unpushed_commits(repo, pushing, monkeypatch):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert yaml.safe_load(examples("hooks.md", "yaml")[0])["repos"][0]["hooks"] == [{"id": hook["id"]}]
    command = shlex.split(hook["entry"])[1:]
    before, after = repo.commit("Relabel", RELABELLED), repo.commit("Send more", OTHER_MAIL)
    variables = {"PRE_COMMIT": "1", "PRE_COMMIT_FROM_REF": before, "PRE_COMMIT_TO_REF": after}
    assert outcome(with_runner_output(repo, *command, **variables))[:2] == (0, {SEND})

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO()))
    assert outcome(with_runner_output(repo, *command))[:2] == (0, {LABEL, SEND})
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"main\n")))
    refused = whichtests(repo, *command)
    assert (refused.status, "not 'main'" in refused.err) == (2, True)
