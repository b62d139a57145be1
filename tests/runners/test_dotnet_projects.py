"""What MSBuild's files say about sources and references, and what a change to them selects."""

import pytest
from support.product import must_or_should, select, whichtests

XUNIT = '<PackageReference Include="xunit" /><PackageReference Include="Microsoft.NET.Test.Sdk" />'
OLD_STYLE = 'ToolsVersion="15.0" xmlns="http://schemas.microsoft.com/developer/msbuild/2003"'


def project(items="", properties="", more="", root='Sdk="Microsoft.NET.Sdk"'):
    return f"<Project {root}><PropertyGroup>{properties}</PropertyGroup><ItemGroup>{items}</ItemGroup>{more}</Project>"


def reference(name, more=""):
    return f'<ProjectReference Include="..\\..\\src\\{name}\\{name}.csproj" {more} />'


def fact(name, body=""):
    return f"public class {name} {{ [Fact] public void Runs() {{ {body} }} }}\n"


def code(name, number=1):
    return f"public static class {name} {{ public static int Run() => {number}; }}\n"


def read(repo, files):
    """The test files of each project, and the notices."""
    repo.commit("Projects", files)
    found = whichtests(repo, "validate", "--json").json
    notices = [(notice["file"], notice["reason"]) for notice in found["configuration"]]
    return {suite["project"]: set(suite["files"]) for suite in found["suites"]}, notices


def facts(*files):
    return {path: fact(f"T{number}") for number, path in enumerate(files)}


def test_items_follow_globs_imports_and_conditions(repo):
    kept = ["A/One.cs", "A/Deep/Two.cs", "A/Old/Back.cs", "A/Windows.cs", "A/Spared.cs", "Linked/My File.cs"]
    kept += ["Linked/Case.cs", "Shared/Part.cs", "Linked/Chosen.cs", "Linked/Listed.cs", "Linked/Above.cs"]
    left = ["A/Old/Gone.cs", "A/obj/Made.cs", "A/.hidden/H.cs", "A/Skip/S.cs", "A/Parked.cs", "Linked/Not.cs"]
    items = r"""
        <Compile Remove="Old\**;$(Parked)" /> <Compile Include="Old\*.cs" Exclude="**\Gone.*" />
        <Compile Remove="Windows.cs" Condition="'$(OS)' != 'Windows_NT' or '$(TargetFramework)' == 'net8.0'" />
        <Compile Remove="Spared.cs" Condition="!Exists('One.cs') Or '$(Level)' &gt; 3" />
        <Compile Include="..\Linked\My%20File.cs; ..\LINKED\case.cs" /> <Compile Update="..\Linked\Not.cs" />
        <Extra Include="$(Root)Linked/Listed.cs" /> <Compile Include="@(Extra)" />"""
    more = r"""
        <Import Project="..\Shared\Shared.projitems" Label="Shared" />
        <Choose>
          <When Condition="'$(Level)' == '1'"><ItemGroup><Compile Include="../Linked/Not.cs" /></ItemGroup></When>
          <When Condition="$(MSBuildProjectName.EndsWith('.Tests'))">
            <ItemGroup><Compile Include="../Linked/Chosen.cs" /></ItemGroup>
          </When>
          <Otherwise><ItemGroup><Compile Include="../Linked/Not.cs" /></ItemGroup></Otherwise>
        </Choose>"""
    above = "$([MSBuild]::GetPathOfFileAbove('Directory.Build.props', '$(MSBuildThisFileDirectory)../'))"
    properties = "<TargetFrameworks>net8.0;net9.0</TargetFrameworks><Parked>Parked.cs</Parked>"
    properties += "<DefaultItemExcludes>$(DefaultItemExcludes);Skip/**</DefaultItemExcludes>"
    suites, notices = read(
        repo,
        facts(*kept, *left, "Old/Listed.cs", "Old/Unlisted.cs", "Bare/Listed.cs", "Bare/Unlisted.cs", "Helpers/Base.cs")
        | {
            "Directory.Build.props": project(
                properties="<Root>$(MSBuildThisFileDirectory)</Root><Level>2</Level>",
                more=f"<ItemGroup Condition=\"$(MSBuildProjectName.Contains('Tests'))\">{XUNIT}</ItemGroup>",
                root="",
            ),
            "A/Directory.Build.props": f'<Project><Import Project="{above}" /></Project>',
            "A/Directory.Build.targets": project('<Compile Include="$(Root)Linked/Above.cs" />', root=""),
            "A/A.Tests.csproj": project(items, properties, more).encode("utf-16"),
            "Shared/Shared.projitems": project('<Compile Include="$(MSBuildThisFileDirectory)Part.cs" />', root=""),
            "Old/Old.csproj": project(
                '<Reference Include="nunit.framework, Version=3.0" /><Compile Include="Listed.cs" />',
                more='<Import Project="$(MSBuildToolsPath)\\Microsoft.CSharp.targets" />',
                root=OLD_STYLE,
            ),
            "Bare/Bare.csproj": project(
                '<Compile Include="Listed.cs" /><ProjectReference Include="../Helpers/Helpers.csproj" />',
                "<EnableDefaultCompileItems>false</EnableDefaultCompileItems>",
                root='Sdk="MSTest.Sdk/3.6.0"',
            ),
            "House/House.Specs.csproj": project('<PackageReference Include="Our.Own.Kit" />'),
            "House/Own.cs": fact("Own"),
            "Helpers/Helpers.csproj": project('<PackageReference Include="NUnit" />'),
        },
    )
    assert suites == {
        "A.Tests": set(kept),
        "Old": {"Old/Listed.cs"},
        "Bare": {"Bare/Listed.cs"},
        "House.Specs": {"House/Own.cs"},
    }
    assert notices == []


def test_what_cannot_be_evaluated_widens_with_a_notice(repo):
    items = f"""{XUNIT}
        <Compile Remove="Slow.cs" Condition="'$(FROM_THE_SHELL)' == ''" /> <Compile Include="$(Elsewhere)/Far.cs" />
        <Compile Remove="$(Pick)" /> <None Include="a.txt" Condition="$([Some]::Thing())" />"""
    properties = '<Pick>Either.cs</Pick><Pick Condition="$([System.DateTime]::Now.Year) &lt; 2000">Or.cs</Pick>'
    properties += "<Unused Condition=\"'$(ALSO_FROM_THE_SHELL)' == 'x'\">1</Unused>"
    files = ["A/Slow.cs", "A/Either.cs", "A/Or.cs", "lib/Far.cs"]
    suites, notices = read(
        repo,
        facts(*files)
        | {"A/A.csproj": project(items, properties), "B/B.csproj": "<Project><<<<<<< HEAD", "Lib/Lib.csproj": project()}
        | {"B/Broken.cs": fact("Broken", "Tool.Run();"), "Lib/Tool.cs": code("Tool")},
    )
    assert suites == {"A": set(files), "B": {"B/Broken.cs"}}
    assert [file for file, _ in notices] == ["A/A.csproj"] * 3 + ["B/B.csproj"]
    for (_, reason), part in zip(notices, ("$(Elsewhere)", "DateTime", "FROM_THE_SHELL", "not parse"), strict=True):
        assert part in reason
    repo.write({"Lib/Tool.cs": code("Tool", 2)})
    answer = select(repo, "--base", "HEAD")
    assert must_or_should(answer) == {"B/Broken.cs"}
    assert "B/B.csproj" in [unknown["file"] for unknown in answer["unknowns"]]


CORE, WEB, RULES, FRONT = (
    {"api/tests/Core.Tests/CartTests.cs", "api/tests/Core.Tests/OtherTests.cs"},
    {"api/tests/Web.Tests/WebTests.cs"},
    {"api/tests/Rules.Tests/RuleTests.cs"},
    {"src/app.test.js"},
)
BROWSER = {"api/tests/Browser/PageTests.cs"}
DOTNET = CORE | WEB | RULES | BROWSER
VERSIONS = """<Project><PropertyGroup><JsonVersion>1.0</JsonVersion></PropertyGroup><ItemGroup>
    <PackageVersion Include="Json" Version="$(JsonVersion)" /><PackageVersion Include="Unused" Version="3.0" />
    <PackageVersion Include="xunit" Version="2.0" /></ItemGroup></Project>"""
FSHARP = '<Compile Include="A.fs" /><Compile Include="B.fs" />'
MIXED = {
    "package.json": '{"devDependencies": {"vitest": "3.0.0"}, "scripts": {"test": "vitest"}}',
    "src/app.js": "export const app = 1\n",
    "src/app.test.js": "import { app } from './app.js'\ntest('app', () => app)\n",
    "src/logo.png": "1",
    "All.sln": "Microsoft Visual Studio Solution File",
    "global.json": '{"sdk": {"version": "10.0.100"}}',
    "contracts/order.proto": "1",
    "api/key.snk": "1",
    "api/NuGet.Config": '<configuration><add key="a" /></configuration>',
    "api/Directory.Packages.props": VERSIONS,
    "api/Directory.Build.props": project(properties="<Nullable>enable</Nullable>", root=""),
    "api/unused.targets": "<Project>1</Project>",
    "api/src/Core/Core.csproj": project('<EmbeddedResource Include="Prompts/*.md" />', "<Mode>1</Mode>"),
    "api/src/Core/Cart.cs": code("Cart"),
    "api/src/Core/README.md": "1",
    "api/src/Core/Prompts/ask.md": "1",
    "api/src/Web/Web.csproj": project(
        reference("Core")
        + reference("Maker", 'OutputItemType="Analyzer" ReferenceOutputAssembly="false"')
        + '<PackageReference Include="Json" /><Protobuf Include="../../../contracts/*.proto" />'
    ),
    "api/src/Web/appsettings.json": '{"a": 1}',
    "api/src/Web/packages.lock.json": '{"version": 1}',
    "api/src/Web/client/package.json": "{}",
    "api/src/Web/client/icon.png": "1",
    "api/src/Maker/Maker.csproj": project('<Compile Remove="Template.cs" /><EmbeddedResource Include="Template.cs" />'),
    "api/src/Maker/Template.cs": code("Template"),
    "api/src/Maker/Maker.cs": code("Maker"),
    "api/src/Alone/Alone.csproj": project(properties="<Mode>1</Mode>"),
    "api/src/Rules/Rules.fsproj": project(FSHARP),
    "api/src/Rules/A.fs": "module A\nlet a = 1\n",
    "api/src/Rules/B.fs": "module B\nlet b = 1\n",
    "api/tests/Core.Tests/Core.Tests.csproj": project(XUNIT + reference("Core") + '<Compile Remove="Later.cs" />'),
    "api/tests/Core.Tests/CartTests.cs": fact("CartTests", "Cart.Run();"),
    "api/tests/Core.Tests/OtherTests.cs": fact("OtherTests"),
    "api/tests/Core.Tests/Later.cs": fact("Later"),
    "api/tests/Core.Tests/xunit.runner.json": '{"maxParallelThreads": 1}',
    "api/tests/Web.Tests/Web.Tests.csproj": project(
        XUNIT + reference("Web"), "<RunSettingsFilePath>../web.runsettings</RunSettingsFilePath>"
    ),
    "api/tests/Web.Tests/WebTests.cs": fact("WebTests", 'Cart.Run(); Load("appsettings.json");'),
    "api/tests/web.runsettings": "<RunSettings><A>1</A></RunSettings>",
    "api/tests/Rules.Tests/Rules.Tests.csproj": project(XUNIT + '<Reference Include="Rules" />'),
    "api/tests/Rules.Tests/RuleTests.cs": fact("RuleTests"),
    "api/tests/Rules.Tests/Samples/Sample.csproj": project(properties="<Mode>1</Mode>"),
    "api/tests/Browser/Browser.csproj": project(XUNIT + '<PackageReference Include="Microsoft.Playwright" />'),
    "api/tests/Browser/PageTests.cs": fact("PageTests"),
}
EDITS = [
    ("api/src/Core/Core.csproj", "<Mode>1", "<Mode>2", CORE | WEB | BROWSER),
    ("api/src/Core/Core.csproj", "<Mode>1", "<!-- Why. -->\n  <Mode>\n1", set()),
    ("api/src/Alone/Alone.csproj", "1", "2", BROWSER),
    ("api/tests/Web.Tests/Web.Tests.csproj", '"xunit"', '"xunit" Version="3"', WEB),
    ("api/tests/Core.Tests/Core.Tests.csproj", "Later.cs", "None.cs", {"api/tests/Core.Tests/Later.cs"}),
    ("api/src/Core/Core.csproj", "<Embedded", '<Compile Remove="Cart.cs" /><Embedded', CORE | WEB | BROWSER),
    ("api/Directory.Build.props", "enable", "disable", DOTNET),
    ("api/Directory.Packages.props", "1.0", "1.1", WEB | BROWSER),
    ("api/Directory.Packages.props", "2.0", "2.1", DOTNET),
    ("api/Directory.Packages.props", "3.0", "3.1", set()),
    ("api/src/Directory.Build.props", "", "<Project />", DOTNET),
    ("global.json", "100", "200", DOTNET),
    ("global.json", "{", "{ // Pinned.\n", set()),
    ("api/NuGet.Config", '"a"', '"b"', DOTNET),
    ("api/src/Web/packages.lock.json", "1", "2", WEB | BROWSER),
    ("api/tests/web.runsettings", "1", "2", WEB),
    ("api/tests/Core.Tests/xunit.runner.json", "1", "2", CORE),
    ("api/tests/Core.Tests/Later.cs", "Runs", "Walks", set()),
    ("api/src/Maker/Template.cs", "1", "2", WEB | BROWSER),
    ("api/tests/Rules.Tests/Samples/Sample.csproj", "1", "2", RULES | BROWSER),
    ("All.sln", "File", "File, Format 12", set()),
    ("api/unused.targets", "1", "2", set()),
    ("api/src/Rules/Rules.fsproj", FSHARP, '<Compile Include="B.fs;A.fs" />', RULES | BROWSER),
    ("api/src/Maker/Maker.cs", "1", "2", WEB | BROWSER),
    ("api/src/Maker/Maker.cs", "public", "/* Why. */ public", set()),
    ("api/src/Web/appsettings.json", "1", "2", WEB | BROWSER),
    ("contracts/order.proto", "1", "2", WEB | BROWSER),
    ("api/src/Core/Prompts/ask.md", "1", "2", CORE | WEB),
    ("api/src/Core/README.md", "1", "2", set()),
    ("api/key.snk", "1", "2", DOTNET),
    ("api/src/Web/client/icon.png", "1", "2", BROWSER),
    ("src/logo.png", "1", "2", FRONT | BROWSER),
    ("package.json", "{", '{"imports": {"#a": "./src/app.js"}, "overrides": {"a": "1"}, ', FRONT | BROWSER),
]


def test_a_file_that_is_not_code_selects_what_it_governs(repo):
    repo.commit("Mixed", MIXED)
    wrong = []
    for path, old, new, expected in EDITS:
        repo.write({path: MIXED.get(path, "").replace(old, new, 1)})
        found = must_or_should(select(repo, "--base", "HEAD"))
        wrong += [(path, new, found ^ expected)] if found != expected else []
        repo.write({path: MIXED.get(path)})
    assert not wrong, "\n".join(map(str, wrong))

    rules = MIXED["api/src/Rules/Rules.fsproj"].replace("<Compile", '<Compile Include="New.fs" /><Compile', 1)
    repo.write({"api/src/Rules/Rules.fsproj": rules, "api/src/Rules/New.fs": "module New\nlet fresh () = 1\n"})
    answer = select(repo, "--base", "HEAD")
    assert must_or_should(answer) == BROWSER
    assert answer["commands"]["typecheck"] == ["dotnet build api/src/Rules/Rules.fsproj"]


def test_a_pattern_in_the_back_end_does_not_mean_the_front_end(repo):
    reader = {"api/tests/Rules.Tests/RuleTests.cs": fact("RuleTests", 'Directory.GetFiles(folder, "*.json");')}
    repo.commit("Mixed", MIXED | reader)
    repo.write({"api/src/Web/client/package.json": '{"private": true}'})
    assert must_or_should(select(repo, "--base", "HEAD")).isdisjoint(RULES)
    repo.write({"api/src/Web/appsettings.json": "{}"})
    assert must_or_should(select(repo, "--base", "HEAD")) >= RULES


@pytest.mark.parametrize(
    "text",
    [
        "",
        "<Project>" + "<Choose><When>" * 400 + "</When></Choose>" * 400 + "</Project>",
        '<!DOCTYPE a [<!ENTITY b "c">]><Project>&b;</Project>',
        project('<Compile Include="a.cs" Condition="' + "(" * 2000 + '" />'),
        project('<Compile Include="' + "$([System.String]::Copy(" * 600 + '" />'),
        project('<Compile Include="@(Compile);$(A)" />', "<A>x</A>" + "<A>$(A)$(A)</A>" * 60),
        project(more='<Import Project="A.csproj" /><Import Project="../../outside.props" /><Import />'),
        project('<ProjectReference Include="A.csproj;[a;**;" /><Compile Remove="[" /><Using />'),
    ],
    ids=lambda text: str(len(text)),
)
def test_a_strange_project_file_loses_no_test(repo, text):
    files = {"A/A.csproj": text, "Directory.Build.props": project(XUNIT, root="")}
    assert read(repo, facts("A/One.cs") | files)[0] == {"A": {"A/One.cs"}}
