"""What users install. Nothing is downloaded: the new environment borrows the dependencies of this one."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import jsonschema
from support.manual import ROOT
from support.repository import Repo, environment
from support.running import NET, NET_BREAKS, QUIET_SHOP, TOTAL

INSTALL = ("-m", "pip", "install", "--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-compile")


def start(folder, *command, status=0):
    variables = environment() | {"PYTHONPATH": "", "WHICHTESTS_DEBUG": "1"}
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in files}


def lend_bytecode(package):
    """Compiling would be a third of this test. Bytecode counts where its source has the same size and time."""
    checkout = ROOT / "src/whichtests"
    for file in package.rglob("*.py"):
        shutil.copystat(checkout / file.relative_to(package), file)
    for folder in checkout.rglob("__pycache__"):
        shutil.copytree(folder, package / folder.relative_to(checkout))


def test_the_wheel_and_a_git_url_install_every_file_and_the_program_works_outside_the_checkout(repo, tmp_path):
    source = Repo(tmp_path / "source")
    shutil.copytree(ROOT / "src", source.path / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source.path)
    source.commit()
    start(source.path, sys.executable, "-m", "hatchling", "build", "--target", "wheel")
    [wheel] = source.path.glob("dist/whichtests-*-py3-none-any.whl")

    venv.create(home := tmp_path / "home", symlinks=sys.platform != "win32")
    packages, scripts = (Path(sysconfig.get_path(name, "venv", {"base": home})) for name in ("purelib", "scripts"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    start(tmp_path, scripts / "python", *INSTALL, "--ignore-installed", wheel)
    start(tmp_path, sys.executable, *INSTALL, "--no-cache-dir", "--target", "cloned", f"git+{source.path.as_uri()}")
    package = packages / "whichtests"
    assert contents(package) == contents(tmp_path / "cloned/whichtests") == contents(source.path / "src/whichtests")

    lend_bytecode(package)
    assert str(package) in start(tmp_path, scripts / "python", "-c", "import whichtests; print(whichtests.__file__)")
    program = scripts / "whichtests"
    repo.commit("Start", QUIET_SHOP)
    repo.write(NET_BREAKS)
    assert sorted(json.loads(start(repo.path, program, "run", "--json", status=1))["failed"]) == [NET, TOTAL]
    start(repo.path, program, "dashboard", "--output", tmp_path / "page.html")
    assert "test_net.py" in (tmp_path / "page.html").read_text(encoding="utf-8")
    jsonschema.Draft202012Validator.check_schema(
        json.loads((package / "schemas/test-plan-v1.schema.json").read_bytes())
    )
