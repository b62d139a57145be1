"""Runners that we know only by their script in package.json."""

import json

from support.python_runs import run_all, run_changed


def project(script, *, failing=""):
    test = "require('fs').appendFileSync(process.env.NOTES, '{0}\\n'); process.exitCode = {1};"
    files = {f"test/{name}.test.js": test.format(name, int(name == failing)) for name in ("a", "b c")}
    return files | {"package.json": json.dumps({"scripts": {"test": script}})}


def test_a_script_that_takes_files_gets_the_chosen_ones(repo):
    done = run_changed(repo, project("node --test", failing="a"), ["test/b c.test.js"])
    assert (done.status, done.notes, done.report["ran"]) == (0, ["b c"], ["test/b c.test.js"]), done.output


def test_any_other_script_runs_whole_and_its_exit_status_is_the_verdict(repo):
    done = run_changed(repo, project("node --test test/*.test.js", failing="a"), ["test/b c.test.js"])
    assert (done.status, sorted(done.notes), done.results) == (1, ["a", "b c"], {})


def test_arguments_get_past_npm(repo):
    files = project("node --test test/a.test.js && sh note.sh") | {"note.sh": 'echo "$@" >> "$NOTES"'}
    assert run_all(repo, files, "--", "--bail").notes == ["a", "--bail"]


def test_an_own_command_gets_the_files_in_order(repo):
    script = 'printf "%s\\n" "$MODE" "$@" >> "$NOTES"'
    own = {"whichtests.toml": "commands.unknown = 'MODE=quick sh note.sh'", "note.sh": script}
    done = run_changed(repo, project("node --test") | own, ["test/b c.test.js"], "--all")
    assert done.notes == ["quick", "test/b c.test.js", "test/a.test.js"]
