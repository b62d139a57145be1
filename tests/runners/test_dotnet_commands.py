"""The commands for each test framework, and the files to which recorded results belong."""

import shlex

from support.product import must_or_should, select, whichtests

from whichtests.runners import shell

NAME = "FullyQualifiedName"
FSHARP = '<Compile Include="A.fs;B.fs" />'


def project(*packages, properties="", items="", sdk="Microsoft.NET.Sdk"):
    items += "".join(f'<PackageReference Include="{name}" />' for name in packages)
    return f'<Project Sdk="{sdk}"><PropertyGroup>{properties}</PropertyGroup><ItemGroup>{items}</ItemGroup></Project>'


def csharp(folder, text):
    def fact(namespace, name):
        return f"namespace {namespace};\npublic partial class {name} {{ [Fact] public void Runs() {{ }} }}\n"

    return {
        f"{folder}/{folder}.csproj": text,
        f"{folder}/A.cs": fact("Shop", "Cart") + "class Outer { public class Inner { [Test] public void B() { } } }",
        f"{folder}/B.cs": fact("Shop", "CartMore"),
        f"{folder}/C.cs": fact("Old.Shop", "Cart"),
    }


def expecto(folder, *packages):
    def listed(name, title):
        return f'module {name}\nopen Expecto\n[<Tests>]\nlet tests = testList "{title}" [ test "adds" {{ () }} ]\n'

    return {
        f"{folder}/{folder}.fsproj": project("Expecto", *packages, items=FSHARP),
        f"{folder}/A.fs": listed("A", "Cart (empty), it's new"),
        f"{folder}/B.fs": listed("B", "Tax"),
    }


BRIDGED = "<TestingPlatformDotnetTestSupport>true</TestingPlatformDotnetTestSupport>"
PROJECTS = {
    **csharp("Xu", project("xunit", "coverlet.collector")),
    **csharp("Nu", project("NUnit", "coverlet.msbuild")),
    **csharp("Ms", project("MSTest.TestFramework")),
    **csharp("MsSdk", project(sdk="MSTest.Sdk/3.6.0")),
    **csharp("Bridged", project("xunit.v3", properties=BRIDGED)),
    **csharp("Native", project("xunit.v3")),
    "Native/global.json": '{"test": {"runner": "Microsoft.Testing.Platform"}}',
    **expecto("Adapted", "YoloDev.Expecto.TestSdk"),
    **expecto("Program"),
    "Modules/Modules.fsproj": project("xunit", items=FSHARP),
    "Modules/A.fs": "module Shop.``Cart, full``\nopen Xunit\n[<Fact>]\nlet ``adds up`` () = ()\n",
    "Modules/B.fs": "module Shop.Tax\nopen Xunit\n[<Fact>]\nlet ``is due`` () = ()\n",
}


def quick(repo, files):
    return select(repo, *files)["commands"]["quick"]


def test_each_framework_gets_the_filter_that_it_understands(repo):
    repo.commit("Projects", PROJECTS)
    dotted = f"({NAME}~Shop.Cart.&{NAME}!~Old.Shop.Cart.)|{NAME}~Shop.Outer+Inner."
    open_ended = f"({NAME}~Shop.Cart&{NAME}!~Old.Shop.Cart&{NAME}!~Shop.CartMore)|{NAME}~Shop.Outer+Inner"
    assert quick(repo, [path for path in PROJECTS if "/A." in path]) == [
        f"dotnet test Adapted/Adapted.fsproj --filter '({NAME}~Cart&{NAME}~empty&{NAME}~it&{NAME}~s new)'",
        "dotnet test Bridged/Bridged.csproj -- --filter-class Shop.Cart Shop.Outer+Inner",
        f"dotnet test Modules/Modules.fsproj --filter '({NAME}~Shop.Cart&{NAME}~full.)'",
        f"dotnet test Ms/Ms.csproj --filter '{dotted}'",
        f"dotnet test MsSdk/MsSdk.csproj -- --filter '{dotted}'",
        "(cd Native && dotnet test --project Native.csproj --filter-class Shop.Cart Shop.Outer+Inner)",
        f"dotnet test Nu/Nu.csproj --filter '{open_ended}'",
        "dotnet run --project Program/Program.fsproj --",
        f"dotnet test Xu/Xu.csproj --filter '{dotted}'",
    ]
    assert quick(repo, ["Xu/A.cs", "Xu/B.cs", "Xu/C.cs"]) == ["dotnet test Xu/Xu.csproj"]


def test_a_long_filter_is_spread_over_lines(repo, monkeypatch):
    names = [f"Class{number}Tests" for number in range(12)]
    files = {f"T/{name}.cs": f"class {name} {{ [Fact] public void Runs() {{ }} }}" for name in names}
    repo.commit("Many", files | {"T/T.csproj": project("xunit")})
    monkeypatch.setattr(shell, "MAX_LINE_BYTES", 150)
    lines = quick(repo, list(files)[1:])
    assert max(map(len, lines)) <= 150
    terms = [term for line in lines for term in shlex.split(line)[-1].split("|")]
    assert sorted(terms) == sorted(f"{NAME}~{name}." for name in names[1:])


def trx(*results):
    """Each is a project, a class and a test's name."""
    rows = "".join(
        f'<UnitTestResult testId="{number}" testName="{name}" outcome="Passed" />'
        for number, (_, _, name) in enumerate(results)
    )
    definitions = "".join(
        f'<UnitTest id="{number}"><TestMethod className="{owner}" codeBase="D:\\a\\{folder}\\bin\\x.dll" /></UnitTest>'
        for number, (folder, owner, _) in enumerate(results)
    )
    return f"<TestRun><Results>{rows}</Results><TestDefinitions>{definitions}</TestDefinitions></TestRun>"


def test_recorded_results_find_their_files(repo, tmp_path):
    part = "namespace Shop;\npublic partial class CartMore { [Fact] public void Later() { } }\n"
    repo.commit("Projects", PROJECTS | {"Ms/Part.cs": part})
    reports = {
        "a.trx": trx(
            ("Xu", "Shop.Outer+Inner", "Shop.Outer+Inner.B"),
            ("Nu", "Shop.CartMore&lt;Int32&gt;(1,&quot;a.b&quot;)", "Runs"),
            ("Ms", "Shop.CartMore, Ms, Version=1.0", "Later (1,2)"),
            ("Adapted", "Tax", "Tax.adds"),
            ("Modules", "Shop.Tax", "Shop.Tax.is due"),
            ("Xu", "Generated.Feature", "Runs"),
        ),
        "b.xml": '<assemblies><assembly name="/out/Bridged.dll"><collection>'
        '<test name="Old.Shop.Cart.Runs" type="Old.Shop.Cart" result="Pass" /></collection></assembly></assemblies>',
        "c.xml": '<test-run><test-suite type="Assembly" fullname="/out/MsSdk.dll">'
        '<test-case name="Runs" classname="Shop.Cart" result="Passed" /></test-suite></test-run>',
    }
    for name, text in reports.items():
        (tmp_path / name).write_text(text)
    assert whichtests(repo, "record", *(str(tmp_path / name) for name in reports)).status == 0
    assert {test["path"] for test in whichtests(repo, "history", "--json").json["tests"]} == {
        *("Xu/A.cs", "Nu/B.cs", "Ms/Part.cs", "Adapted/B.fs", "Modules/B.fs", "Bridged/C.cs", "MsSdk/A.cs"),
        "Generated.Feature",
    }


def test_features_and_entry_points_are_not_passed_over(repo, tmp_path):
    features = ["Specs/Log in/A.feature", "Specs/B.feature"]
    files = {
        "Shop/Shop.csproj": project(),
        "Shop/Cart.cs": "public class Cart { public int Total() => 1; }",
        "Other/Other.csproj": project(),
        "Other/Tax.cs": "public class Tax { public int Due() => 1; }",
        "Specs/Specs.csproj": project("Reqnroll", "NUnit", items='<ProjectReference Include="../Shop/*.csproj"/>'),
        "Specs/Steps.cs": '[Binding] class Steps { [Given("a cart")] public void Make() => new Cart().Total(); }',
        features[0]: "\ufeff# language: fr\r\n@tag:a\r\nFonctionnalité: Le café, s'il est là\r\n",
        features[1]: "Feature: Cart\n",
        **expecto("Program"),
        "Program/B.fs": "module B\n[<EntryPoint>]\nlet main argv = 0\n",
    }
    repo.commit("Projects", files)
    for changed, expected in {
        "Shop/Cart.cs": features,
        "Specs/Steps.cs": features,
        features[1]: features[1:],
        "Other/Tax.cs": [],
        "Program/B.fs": ["Program/A.fs"],
    }.items():
        assert must_or_should(select(repo, changed)) == set(expected), changed
    assert quick(repo, features[1:]) == ["dotnet test Specs/Specs.csproj"]
    owners = ("Acme.Specs.LogIn.LeCafeSilEstLaFeature", "Acme.Specs.CartFeature")
    (tmp_path / "a.trx").write_text(trx(*(("Specs", owner, "Runs") for owner in owners)))
    whichtests(repo, "record", str(tmp_path / "a.trx"))
    assert {test["path"] for test in whichtests(repo, "history", "--json").json["tests"]} == set(features)


def test_gaps_names_the_command_for_coverage_and_finds_what_coverlet_wrote(repo):
    library = "namespace Shop;\npublic class Tax {\n  public int Due(int net) {\n    return net / 5;\n  }\n"
    library += "  public int Back(int net) {\n    return net * 5;\n  }\n}\n"
    files = {path: text for path, text in PROJECTS.items() if path.startswith(("Xu", "Nu", "MsSdk"))}
    repo.commit("Projects", files | {"src/Shop/Shop.csproj": project(), "src/Shop/Tax.cs": library})
    told = "".join(whichtests(repo, "gaps")[1:])
    assert "dotnet test Xu/Xu.csproj --collect 'XPlat Code Coverage'" in told
    assert "dotnet test Nu/Nu.csproj -p:CollectCoverage=true" in told
    assert "dotnet test MsSdk/MsSdk.csproj -- --coverage" in told

    lines = '<lines><line number="4" hits="1" /><line number="7" hits="0" /></lines>'
    report = '<coverage line-rate="0.5"><sources><source>D:\\a\\shop\\src\\Shop\\</source></sources><packages>'
    report += f'<package><classes><class name="Shop.Tax" filename="Tax.cs">{lines}</class></classes></package>'
    repo.write({"Xu/TestResults/0a1b/coverage.cobertura.xml": report + "</packages></coverage>"})
    gaps = whichtests(repo, "gaps", "--json").json["gaps"]
    assert [(gap["file"], gap["symbol"]) for gap in gaps] == [("src/Shop/Tax.cs", "Tax.Back")]
