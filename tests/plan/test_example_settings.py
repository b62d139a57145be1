"""The documented settings for a .NET back end with a React front end, on a small repository of that shape."""

from pathlib import Path

from support.product import must_or_should, select, whichtests

EXAMPLE = Path(__file__).parents[2] / "docs/examples/dotnet-react.toml"


def project(*references, items=""):
    listed = "".join(f'<ProjectReference Include="../../{one}" />' for one in references)
    framework = "<PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>"
    return f'<Project Sdk="Microsoft.NET.Sdk">{framework}<ItemGroup>{listed}{items}</ItemGroup></Project>'


def code(name, body="return n + 1;", attribute=""):
    return f"namespace Shop;\npublic class {name}\n{{\n{attribute}\npublic int Run(int n)\n{{\n{body}\n}}\n}}\n"


def checks(name, call):
    return f"namespace Shop;\npublic class {name}Tests {{ [Fact] public void Runs() => Assert.Equal(2, {call}); }}\n"


XUNIT = '<PackageReference Include="xunit" /><PackageReference Include="Microsoft.NET.Test.Sdk" />'
LIBRARIES = ["Common/Shop.Core/Core.csproj", "Common/Shop.ML/ML.csproj", "Common/Shop.Dsl/Dsl.fsproj"]
SPEC = "Web/tests/shop.spec.ts"
CHATBOT, CONTRACT = "Tests/Api.Tests/ChatbotTests.cs", "Tests/Api.Tests/OrderContractTests.cs"
FILES = {
    LIBRARIES[0]: project(),
    LIBRARIES[1]: project(),
    LIBRARIES[2]: project(items='<Compile Include="Parser.fs" />'),
    "Apps/Api/Api.csproj": project(*LIBRARIES),
    "Apps/McpServer/McpServer.csproj": project(*LIBRARIES),
    "Tests/Core.Tests/Core.Tests.csproj": project(*LIBRARIES, "Apps/McpServer/McpServer.csproj", items=XUNIT),
    "Tests/Api.Tests/Api.Tests.csproj": project("Apps/Api/Api.csproj", items=XUNIT),
    "Common/Shop.Core/Cart.cs": code("Cart"),
    "Common/Shop.ML/Ranker.cs": code("Ranker"),
    "Common/Shop.ML/Embeddings/EmbeddingSchema.cs": code("EmbeddingSchema"),
    "Common/Shop.Dsl/Parser.fs": "module Shop.Parser\n\nlet run n = n + 1\n",
    "Common/Shop.Core/README.md": "n + 1\n",
    "Apps/Api/Controllers/CartController.cs": code("CartController", attribute='[HttpGet("/cart/{n}")]'),
    "Apps/Api/Services/Cache.cs": code("Cache"),
    "Apps/McpServer/Tools.cs": code("Tools"),
    **{f"Tests/Core.Tests/{one}Tests.cs": checks(one, f"new {one}().Run(1)") for one in ("Cart", "Ranker", "Tools")},
    "Tests/Core.Tests/ParserTests.cs": checks("Parser", "Parser.run(1)"),
    "Tests/Api.Tests/CacheTests.cs": checks("Cache", "new Cache().Run(1)"),
    "Tests/Api.Tests/RouteTests.cs": checks("Route", "new CartController().Run(1)"),
    CHATBOT: checks("Chatbot", "Directory.GetFiles(Root).Length"),
    CONTRACT: checks("OrderContract", "Directory.GetFiles(Root).Length"),
    "Web/package.json": '{"devDependencies": {"vitest": "3", "@playwright/test": "1", "react": "19"}}',
    "Web/vite.config.ts": "export default { test: { include: ['src/**/*.test.tsx'] } }\n",
    "Web/playwright.config.ts": "export default { testDir: 'tests' }\n",
    "Web/middleware/status.ts": "export function status(n: number) {\n  return n + 1\n}\n",
    "Web/src/main.tsx": "export function App() {\n  return <h1>Offer n + 1</h1>\n}\n",
    "Web/src/Badge.tsx": "export function Badge({ n }: { n: number }) {\n  return <b>{n + 1}</b>\n}\n",
    "Web/src/Badge.test.tsx": "import { Badge } from './Badge'\ntest('shows', () => { render(<Badge n={1} />) })\n",
    SPEC: "import { test } from '@playwright/test'\ntest('opens', async ({ page }) => { await page.goto('/') })\n",
    "Scripts/seed.ps1": "Write-Output ($n + 1)\n",
    "Scripts/install-service.ps1": "Write-Output ($n + 1)\n",
    ".github/workflows/ci.yml": "name: n + 1\n",
    "docs/contracts/order.schema.json": '{"title": "n + 1"}\n',
    "state/quality/latest.json": '{"score": "n + 1"}\n',
    "state/chatbot/conversations/refund-an-order/run.json": '{"prompt": "Can I get a refund?", "answer": "n + 1"}\n',
}
# Each file with its layer, the tests that an edit selects, and the level or kind of a test that the plan asks for.
EXPECTED = {
    "Common/Shop.Core/Cart.cs": ("domain", {"CartTests.cs", SPEC}, "unit"),
    "Common/Shop.ML/Ranker.cs": ("ml-pipeline", {"RankerTests.cs", SPEC}, "run over the sample corpus"),
    "Common/Shop.Dsl/Parser.fs": ("dsl", {"ParserTests.cs", SPEC}, "parse and print sample programs"),
    "Apps/Api/Services/Cache.cs": ("api-internals", {"CacheTests.cs", SPEC}, "unit"),
    "Apps/McpServer/Tools.cs": ("mcp-servers", {"ToolsTests.cs"}, "handshake and one tool call"),
    "Web/middleware/status.ts": ("dev-server", {SPEC}, "integration"),
    "Web/src/Badge.tsx": ("components", {"Badge.test.tsx", SPEC}, "unit"),
    "Scripts/seed.ps1": ("scripts", set(), "smoke run with -WhatIf"),
    ".github/workflows/ci.yml": ("workflows", set(), "lint and dry run"),
    "state/quality/latest.json": ("state", set(), "validation against its schema"),
    "state/chatbot/conversations/refund-an-order/run.json": ("state", {CHATBOT}, "validation against its schema"),
}
DOORS = {
    "Common/Shop.ML/Embeddings/EmbeddingSchema.cs": ("ml-pipeline", {SPEC}, "run over the sample corpus"),
    "Apps/Api/Controllers/CartController.cs": ("controllers", {"RouteTests.cs", SPEC}, "integration"),
    "Web/src/main.tsx": ("pages", {SPEC}, "e2e"),
    "Scripts/install-service.ps1": ("scripts", set(), "smoke run with -WhatIf"),
    "docs/contracts/order.schema.json": ("contracts", {CONTRACT}, "consumer"),
}


def names(paths):
    return {path.rpartition("/")[2] for path in paths}


def test_the_example_serves_each_kind_of_file(repo):
    repo.commit("Shop", {**FILES, "whichtests.toml": EXAMPLE.read_text(encoding="utf-8")})
    found = whichtests(repo, "validate", "--json").json
    assert [found[key] for key in ("settings", "configuration", "unparsed")] == [[], [], []]
    assert sorted(one["runner"] for one in found["suites"]) == ["dotnet", "dotnet", "playwright", "vitest"]

    def plan():
        return whichtests(repo, "plan", "--json", "--base", "HEAD").json

    for path, (layer, tests, wanted) in (EXPECTED | DOORS).items():
        repo.write({path: FILES[path].replace("n + 1", "n * 2")})
        selected, planned = select(repo, "--base", "HEAD"), plan()
        assert names(must_or_should(selected)) == names(tests), path
        assert [one["layer"] for one in planned["files"]] == [layer]
        assert wanted in {one[key] for one in planned["proposals"] for key in ("level", "kind")}, path
        assert (planned["risk_class"] == "one-way-door") == (path in DOORS), path
        repo.write({path: FILES[path]})

    uses = "var hits = new ProductSearch().Find(n);\nreturn new IntentRecognizer().Refund(hits);"
    untouched = {"Common/Shop.Core/README.md": "documents", SPEC: "tests", "Web/src/Badge.test.tsx": "tests"}
    repo.write(
        {"Apps/Api/Services/Cache.cs": code("Cache", uses), **{one: f"{FILES[one]}run()\n" for one in untouched}}
    )
    planned = plan()
    assert untouched.items() <= {one["path"]: one["layer"] for one in planned["files"]}.items()
    inputs = {(one["level"], one["input"]) for one in planned["proposals"]}
    assert any(level == "chatbot" and "Can I get a refund?" in text for level, text in inputs)
    assert ("integration", "a query with known neighbours in the sample index, and one with none") in inputs
