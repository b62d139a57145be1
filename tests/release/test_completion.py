import os
import subprocess
from unittest.mock import patch

import pytest
from support.product import in_subprocess, whichtests
from support.repository import environment

from whichtests.cli.main import run


def asking(line):
    words = {"COMP_WORDS": f"whichtests {line}", "COMP_CWORD": str(line.count(" ") + 1)}
    return {"_WHICHTESTS_COMPLETE": "bash_complete", **words}


def test_bash_completes_with_the_printed_script(repo):
    ask = 'COMP_WORDS=(whichtests ru); COMP_CWORD=1; read -r _ _ _ _ f _ < <(complete -p whichtests); "$f" whichtests'
    script = f'{whichtests(repo, "completion", "bash").out}\n{ask}; echo "${{COMPREPLY[*]}}"'
    assert subprocess.check_output(["bash", "-c", script], env=environment(), text=True) == "run\n"
    assert "compdef" in whichtests(repo, "completion", "zsh").out
    assert "fish_complete" in whichtests(repo, "completion", "fish").out


def test_the_names_of_the_commands_load_none_of_them(repo):
    done = in_subprocess(repo, PYTHONVERBOSE="1", **asking(""))
    assert {"plain,select", "plain,pre-push"} < set(done.out.split())
    assert "whichtests.cli.commands" in done.err
    assert "whichtests.project" not in done.err


def test_options_choices_revisions_and_files(repo, monkeypatch, capsys):
    repo.commit()
    repo.git("branch", "topic")
    monkeypatch.chdir(repo.path)
    offers = {
        "--sta": ["plain,--staged"],
        "run --fail": ["plain,--failed", "plain,--fail-fast"],
        "run --order w": ["plain,weighted"],
        "--base to": ["plain,topic"],
        "history m": ["plain,merge"],
        "history merge sh": ["file,sh"],
        "why tests/": ["file,tests/"],
        "shop/": ["file,shop/"],
    }
    for line, offered in offers.items():
        with patch.dict(os.environ, asking(line)), pytest.raises(SystemExit):
            run([])
        assert capsys.readouterr().out.split() == offered, line
