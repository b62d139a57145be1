"""`edge-cases`, `design` and `generate` on C#. The real compiler and runtime judge what is generated."""

from collections import Counter
from pathlib import Path

import pytest
from support.dotnet import compile_csharp, dotnet, needs_dotnet
from support.product import whichtests
from support.repository import Repo

SUPPORT = Path(__file__).parents[1] / "support"
CART = "src/Shop/Orders/Cart.cs"
LIBRARIES = {
    "Shop.Tests": "xunit Moq",
    "WithNUnit": "NUnit",
    "WithMSTest": "MSTest",
    "WithFluent": "NUnit FluentAssertions",
    "WithShouldly": "xunit Shouldly",
}


def project(packages: str = "", reference: str = "") -> str:
    items = "".join(f'<PackageReference Include="{name}"/>' for name in packages.split())
    items += reference and f'<ProjectReference Include="../../src/{reference}"/>'
    return (
        '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><Nullable>enable</Nullable></PropertyGroup>'
        f"<ItemGroup>{items}</ItemGroup></Project>"
    )


@pytest.fixture
def shop(repo: Repo) -> Repo:
    tests = {f"tests/{name}/{name}.csproj": project(used, "Shop/Shop.csproj") for name, used in LIBRARIES.items()}
    repo.write({"src/Shop/Shop.csproj": project(), CART: (SUPPORT / "Shop.cs").read_bytes(), **tests})
    return repo


@needs_dotnet
def test_generated_tests_compile_and_pass_with_each_library(shop: Repo) -> None:
    files = {name: shop.path / "tests" / name / "CartTests.cs" for name in LIBRARIES}
    for name, file in files.items():
        written = whichtests(shop, "generate", CART, "--output", str(file))
        assert written.status == 0, written.err
        assert f"namespace {name};" in file.read_text()
    text = files["Shop.Tests"].read_text()
    for line in (
        "new Cart(Mock.Of<IAudit>())",
        "Assert.Throws<ArgumentNullException>(() => cart.Add(null!));",
        "await Assert.ThrowsAsync<ArgumentException>",
        "Assert.Equal((byte)1, result);",
        "Assert.Equal(33.17m, result);",
        'Assert.Equal("EUR", result.Currency);',
        'Texts.IsSku("AA-1")',
        '[Fact(Skip = "To do: it now raises DivideByZeroException; decide what it should do")]',
    ):
        assert line in text
    assert "result.Should().Be(33.17m);" in files["WithFluent"].read_text()
    assert "result.ShouldBe(33.17m);" in files["WithShouldly"].read_text()

    sources = [shop.path / CART, SUPPORT / "Frameworks.cs", *files.values()]
    options = ["-nullable:enable", "-warnaserror"]
    program = compile_csharp(sources, shop.path / "bin" / "Tests.dll", is_program=True, options=options)
    results = dict(line.split(" ", 1) for line in dotnet(program).stdout.splitlines())
    assert {name: result for name, result in results.items() if result not in ("passed", "skipped")} == {}
    passed = Counter(name.rpartition(".CartTests")[0] for name, result in results.items() if result == "passed")
    assert min(passed[name] for name in LIBRARIES) > 70
    # A comma or a point, by the culture.
    assert results["Shop.Tests.CartTests.Texts_Local_HandlesOrdinaryInput"] == "skipped"


def test_edge_cases_are_those_that_compile(shop: Repo) -> None:
    def cases(*arguments: str) -> dict[tuple[str, str], bool]:
        found = whichtests(shop, "edge-cases", *arguments, "--json").json["cases"]
        return {(one["parameter"], one["input"]): one["unguarded"] for one in found}

    assert cases(f"{CART}::Area") == {("width", "int.MaxValue"): True, ("height", "int.MaxValue"): True}
    assert cases(f"{CART}::Share") == {("people", "0"): True}
    assert cases(f"{CART}::Slug") == {("title", "null"): False, ("title", '""'): False}
    assert cases(f"{CART}::Mixed") == {}
    by_type = cases("--params", "byte level, List<string> tags, int? most")
    assert [value for name, value in by_type if name == "level"] == ["0", "255"]
    assert {("tags", "null"), ("tags", "[]"), ("most", "null"), ("most", "int.MinValue")} <= set(by_type)


def test_a_new_test_goes_to_a_project_that_sees_the_code_and_follows_its_manner(repo: Repo) -> None:
    body = 'net > 9 ? System.IO.File.ReadAllText("r").Length : 0'
    rate = f"namespace Tax.Rates;\npublic class Rate {{ public int Of(int net) => {body}; }}"
    repo.commit(
        "Start",
        {
            "src/Tax/Tax.csproj": project(),
            "src/Tax/Rates/Rate.cs": rate,
            "src/Tax/Page.razor": "<p>Tax</p>",
            "src/Rules/Rules.fsproj": '<Project><ItemGroup><Compile Include="Rules.fs"/></ItemGroup></Project>',
            "src/Rules/Rules.fs": "module Rules\nlet twice x = 2 * x\n",
            "src/Lone/Lone.csproj": project(),
            "src/Lone/Rate.cs": rate,
            "tests/Tax.Tests/Tax.Tests.csproj": project("xunit"),
            "tests/Tax.Tests/RateTests.cs": "public class RateTests { [Xunit.Fact] public void Runs() { } }",
            "tests/Checks/Checks.csproj": project("NUnit NSubstitute", "Tax/Tax.csproj"),
            "tests/Checks/Sums/SumSpec.cs": (
                "namespace Acme.Checks.Sums\n{\n\tusing NUnit.Framework;\n\n"
                "\tpublic class SumSpec { [Test] public void Adds() { } }\n}\n"
            ),
        },
    )
    written = whichtests(repo, "generate", "src/Tax/Rates/Rate.cs", "--code")
    assert "for tests/Checks/Rates/RateSpec.cs" in written.err
    assert written.out.startswith("namespace Acme.Checks.Rates\n{\n\tusing NUnit.Framework;\n\tusing Tax.Rates;\n")
    tools = whichtests(repo, "design", "src/Tax", "--json").json["tools"]
    assert [one["name"] for one in tools] == ["nunit", "NSubstitute"]
    proposals = whichtests(repo, "plan", "src/Tax/Rates/Rate.cs", "--json").json["proposals"]
    assert {(one["destination"], one["framework"]) for one in proposals} == {
        ("tests/Checks/Rates/RateSpec.cs", "nunit")
    }
    assert "tests/Lone.Tests/RateTests.cs" in whichtests(repo, "generate", "src/Lone/Rate.cs").out

    for command in ("generate src/Rules/Rules.fs", "edge-cases src/Rules/Rules.fs::twice", "design src/Tax/Page.razor"):
        refused = whichtests(repo, *command.split())
        assert (refused.status, "only Python, TypeScript, JavaScript and C#" in " ".join(refused.err.split())) == (
            2,
            True,
        )


def test_what_cannot_be_spelled_counts_as_a_todo(repo: Repo) -> None:
    hidden = "internal class Rate { public static int Twice(int net) => net * 2; }"
    repo.commit("Start", {"src/Tax/Tax.csproj": project(), "src/Tax/Rate.cs": hidden})
    tests = whichtests(repo, "generate", "src/Tax/Rate.cs::Rate.Twice", "--json").json["cases"]
    code = whichtests(repo, "generate", "src/Tax/Rate.cs::Rate.Twice", "--code").out
    assert len([one for one in tests if one["todo"]]) == code.count("To do: ") == len(tests) > 0
