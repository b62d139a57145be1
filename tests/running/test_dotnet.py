"""`run` with the real `dotnet test`, and a test adapter of our own."""

import os
import shutil
from pathlib import Path

import pytest
from support import dotnet
from support.product import whichtests
from support.repository import Repo
from support.running import recorded, run

VARIABLES = dotnet.VARIABLES | {"PATH": f"{dotnet.ROOT}{os.pathsep}{os.environ['PATH']}"}
CART, MORE, OLD = "Shop Tests/Cart.cs", "Shop Tests/More.cs", "Shop Tests/Old.cs"
SIZED, NESTED, MOODY = "Shop Tests/Sized.cs", "Shop Tests/Nested.cs", "Shop Tests/Moody.cs"
BUILT = "Shop Tests/bin/Debug/net10.0/Shop.Tests.dll"


def fact(name, body="", namespace="Shop"):
    return f"namespace {namespace} {{ {name} {{ [Fact] public void Runs() {{ {body} }} }} }}\n"


def project(adapter):
    """With the SDK's own test host, which Microsoft.NET.Test.Sdk would bring."""
    return f"""
        <Project Sdk="Microsoft.NET.Sdk">
          <PropertyGroup>
            <TargetFramework>net10.0</TargetFramework>
            <IsTestProject>true</IsTestProject>
            <GenerateRuntimeConfigurationFiles>true</GenerateRuntimeConfigurationFiles>
            <RunAnalyzers>false</RunAnalyzers>
            <SatelliteResourceLanguages>en</SatelliteResourceLanguages>
          </PropertyGroup>
          <ItemGroup>
            <Reference Include="$(MSBuildExtensionsPath)testhost.dll" />
            <Reference Include="{adapter}" />
          </ItemGroup>
        </Project>"""


MOODS = """
    var mood = System.Environment.GetEnvironmentVariable("MOOD");
    if (mood == "crash") System.Environment.Exit(0);
    if (mood == null || System.IO.File.Exists(mood)) return;
    System.IO.File.Create(mood).Close();
    throw new System.Exception("only the first time");"""
SOURCES = {
    CART: fact("public class Cart"),
    MORE: fact("public class CartMore"),
    OLD: fact("public class Cart", namespace="Old.Shop"),
    SIZED: fact("[TestFixture(3)] public class Sized"),
    NESTED: fact("public class Outer { public class Inner", 'throw new System.Exception("always");') + "}",
    MOODY: fact("public class Moody", MOODS),
}


def only(*files):
    return [word for file in files for word in ("--only", file)]


@dotnet.needs_dotnet
def test_the_real_dotnet_test(repo: Repo, tmp_path):
    """One build serves all of it, since that is what costs."""
    adapter = dotnet.compile_csharp(
        [Path(dotnet.__file__).with_name("TinyAdapter.cs")],
        tmp_path / "Tiny.TestAdapter.dll",
        references=[dotnet.SDK / "Microsoft.VisualStudio.TestPlatform.ObjectModel.dll"],
    )
    files = {"Shop Tests/Shop.Tests.csproj": project(adapter), ".gitignore": "bin/\nobj/\n"}
    repo.commit("Shop", SOURCES | dotnet.NO_NUGET | files)

    own_filter = ("--", "--filter", "FullyQualifiedName!~Moody")
    status, answer, err = run(repo, *only(CART, SIZED, NESTED, MOODY), *own_filter, **VARIABLES)
    assert (status, set(answer["ran"]), answer["failed"]) == (1, {CART, SIZED, NESTED}, [NESTED]), err
    assert [one["message"] for one in answer["failures"]] == ["always"]
    assert recorded(repo).keys() == {CART, SIZED, NESTED}

    # From here on without MSBuild.
    settings = f'quarantine = ["{NESTED}::Inner.Runs"]\n[commands]\ndotnet = ["dotnet", "test", "{BUILT}"]\n'
    repo.write({"whichtests.toml": settings})
    status, answer, err = run(repo, "--all", "--retries=1", MOOD=str(tmp_path / "mood"), **VARIABLES)
    assert (status, set(answer["ran"]), answer["failed"]) == (0, set(SOURCES), []), err
    assert [(one["file"], one["attempts"]) for one in answer["retried"]] == [(MOODY, 2)]
    assert [one["file"] for one in answer["quarantined"]] == [NESTED]

    status, answer, err = run(repo, *only(NESTED, MOODY), MOOD="crash", **VARIABLES)
    assert (status, bool(answer["problems"])) == (1, True), err

    repo.write({"Shop Tests/New.cs": fact("public class NotBuilt")})
    status, answer, err = run(repo, *only("Shop Tests/New.cs"), **VARIABLES)
    assert (status, answer["ran"]) == (1, [])
    assert "no test of Shop.Tests ran" in err


@pytest.fixture
def two_projects(repo):
    text = '<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><PackageReference Include="xunit" /></ItemGroup></Project>'
    files = {f"{name}/{name}.csproj": text for name in "AB"} | {f"{name}/T.cs": fact("class T") for name in "AB"}
    repo.commit("Two", files)
    return repo


def path_with_script(folder, script):
    """For what would take the real SDK too long."""
    (folder / "bin").mkdir()
    (folder / "bin" / "dotnet").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "bin" / "dotnet").chmod(0o755)
    return f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"


def test_each_target_framework_counts_and_quarantine_hides_no_failed_build(two_projects, tmp_path):
    for target, outcome in (("net8.0", "Passed"), ("net9.0", "Failed")):
        (tmp_path / f"{target}.trx").write_text(
            f'<TestRun><UnitTestResult testId="1" testName="Shop.T.Runs" outcome="{outcome}"><Output><ErrorInfo>'
            '<Message>no</Message></ErrorInfo></Output></UnitTestResult><UnitTest id="1">'
            f'<TestMethod className="Shop.T" codeBase="/A/bin/{target}/A.dll" /></UnitTest></TestRun>'
        )
    path = path_with_script(tmp_path, f'[ "$7" = --filter ] || cp {tmp_path}/*.trx "$6"; exit 1')
    two_projects.write({"whichtests.toml": 'quarantine = ["A/T.cs"]'})
    status, answer, _ = run(two_projects, *only("A/T.cs"), PATH=path)
    assert [one["message"] for one in answer["quarantined"]] == ["[net9.0] no"]
    assert (status, answer["ran"], len(answer["problems"])) == (1, ["A/T.cs"], 1)


def test_projects_run_in_order_and_a_failed_build_stops_them(two_projects, tmp_path):
    log = tmp_path / "log"
    path = path_with_script(tmp_path, f'echo "$1 $2 $3 $4" >> {log}; echo "error CS1002"; exit 1')
    two_projects.write({"whichtests.toml": '[commands]\ndotnet = "dotnet test -c Release"\n'})

    status, answer, _ = run(two_projects, *only("B/T.cs", "A/T.cs"), PATH=path)
    assert (status, answer["ran"], len(answer["problems"])) == (1, [], 2)
    assert run(two_projects, *only("A/T.cs", "B/T.cs"), "--fail-fast", PATH=path)[0] == 1
    assert log.read_text().splitlines() == [f"test {name}/{name}.csproj -c Release" for name in "BAA"]


def test_a_missing_sdk_is_an_error(two_projects, tmp_path, monkeypatch):
    (tmp_path / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path))
    status, _, err = whichtests(two_projects, "run", "--all")
    assert status == 2
    assert "install the .NET SDK" in err
