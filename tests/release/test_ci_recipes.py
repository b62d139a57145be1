"""Plays the recipes of docs/ci.md: each job in a fresh folder, with only the caches and artifacts that it asks for."""

import json
import os
import re
import shlex
import shutil
import subprocess
from fnmatch import fnmatch
from pathlib import Path
from string import Template
from tempfile import mkdtemp

import pytest
import yaml
from support.manual import examples
from support.openapi import TOOLS
from support.runner_output import with_runner_output
from support.running import LABEL, NET, NET_BREAKS, QUIET_SHOP, SEND, TOTAL, recorded

GITHUB, GITLAB = examples("ci.md", "yaml")
LINTERS = os.pathsep.join([str(TOOLS / "linters/bin"), os.environ["PATH"]])
ACTIONLINT = shutil.which("actionlint", path=LINTERS)


@pytest.mark.skipif(not ACTIONLINT and not os.environ.get("CI"), reason="needs actionlint")
def test_actionlint_passes_the_workflow():
    assert ACTIONLINT, "actionlint is missing: run scripts/install-github-tools"
    done = subprocess.run([ACTIONLINT, "-"], input=GITHUB, env={"PATH": LINTERS}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def copy(source, pattern, target):
    for found in source.glob(pattern):
        target.mkdir(parents=True, exist_ok=True)
        if found.is_dir():
            shutil.copytree(found, target / found.name, dirs_exist_ok=True)
        else:
            shutil.copy(found, target)


class Service:
    def __init__(self, repo):
        self.repo, self.cache, self.failed = repo, repo.path.parent / "cache", []

    def fresh(self):
        return Path(mkdtemp(dir=self.repo.path.parent))

    def shell(self, folder, line, variables):
        if not line.startswith(("pip install", "pipx install")):
            program, *arguments = shlex.split(Template(line).substitute(variables))
            done = with_runner_output(folder, *arguments, **variables)
            assert (program, done.status in (0, 1)) == ("whichtests", True), done.err
            assert "differently" not in done.err
            self.failed += [arguments[0]] * done.status


def play_github(service, base):
    """For a pull request against `base`, or else a push."""
    artifacts, event = service.fresh(), "pull_request" if base else "push"
    skipped = f"github.event_name {'!=' if base else '=='} 'pull_request'"
    (artifacts / "event").write_text(json.dumps({"pull_request": {"base": {"sha": base}}} if base else {}))
    for job in yaml.safe_load(GITHUB)["jobs"].values():
        shards = job.get("strategy", {}).get("matrix", {}).get("shard", [1])
        for shard in shards:
            text = yaml.dump(job, width=999).replace("${{ matrix.shard }}", str(shard))
            own = yaml.safe_load(text.replace("${{ strategy.job-total }}", str(len(shards))))
            variables = {name: str(value) for name, value in own.get("env", {}).items()}
            variables |= {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": event}
            variables["GITHUB_EVENT_PATH"] = str(artifacts / "event")
            folder, failures = service.fresh(), len(service.failed)
            for step in own["steps"]:
                may_follow_failure = step.get("if") == "${{ !cancelled() }}"
                if step.get("if") == skipped or (service.failed[failures:] and not may_follow_failure):
                    continue
                if "run" in step:
                    service.shell(folder, step["run"], variables)
                else:
                    use(service, re.split("actions/|@", step["uses"])[1], step.get("with", {}), folder, artifacts)


def use(service, action, inputs, folder, artifacts):
    path = inputs.get("path", ".")
    match action:
        case "checkout":
            service.repo.clone(folder, *([] if inputs.get("fetch-depth") == 0 else ["--depth=1"]))
        case "cache/restore":
            copy(service.cache, path, folder)
        case "cache/save":
            copy(folder, path, service.cache)
        case "upload-artifact" if inputs.get("include-hidden-files") or not path.startswith("."):
            copy(folder, f"{path}/*" if (folder / path).is_dir() else path, artifacts / inputs["name"])
        case "download-artifact":
            for artifact in artifacts.iterdir():
                if fnmatch(artifact.name, inputs.get("name") or inputs["pattern"]):
                    is_flat = "name" in inputs or inputs.get("merge-multiple")
                    copy(artifact, "*", folder / path / ("" if is_flat else artifact.name))


def play_gitlab(service, base):
    pipeline, artifacts = yaml.safe_load(GITLAB), service.fresh()
    variables = {"GITLAB_CI": "true", "SCOPE": "", "CI_MERGE_REQUEST_DIFF_BASE_SHA": base}
    variables |= pipeline["workflow"]["rules"][0 if base else 1].get("variables", {})
    for job in map(pipeline.get, pipeline["stages"]):
        earlier, total, policy = service.fresh(), job.get("parallel", 1), job.get("cache", {}).get("policy")
        copy(artifacts, "*", earlier)
        for index in range(1, total + 1) if job.get("when") == "always" or not service.failed else ():
            folder = service.repo.clone(service.fresh()).path
            if policy == "pull":
                copy(service.cache, *job["cache"]["paths"], folder)
            copy(earlier, "*", folder)
            for line in (*job["script"], *job.get("after_script", ())):
                service.shell(folder, line, variables | {"CI_NODE_INDEX": str(index), "CI_NODE_TOTAL": str(total)})
            if "artifacts" in job and (job["artifacts"].get("when") == "always" or not service.failed):
                copy(folder, *job["artifacts"]["paths"], artifacts)
            if policy == "push":
                copy(folder, *job["cache"]["paths"], service.cache)


@pytest.mark.parametrize("play", [play_github, play_gitlab])
def test_each_test_runs_once_and_the_cache_gathers_the_results_of_failing_shards_too(repo, play):
    service = Service(repo)
    start = repo.commit("Start", {path: text for path, text in QUIET_SHOP.items() if path not in (LABEL, TOTAL)})
    repo.commit("Tell", {"README.md": "Shop"})
    play(service, "")
    assert service.failed == []

    repo.commit("Give it away", NET_BREAKS)
    play(service, start)
    assert service.failed == ["run"]
    counts = {path: (test["runs"], test["failures"]) for path, test in recorded(service.cache).items()}
    assert counts == {NET: (2, 1), SEND: (1, 0)}
