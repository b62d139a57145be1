"""Plans and gaps for C#, beside F#, Razor and TypeScript."""

from functools import reduce

from support.mixed_shop import BEFORE, EDITS
from support.product import whichtests

PROJECT = {"Shop/Shop.csproj": '<Project Sdk="Microsoft.NET.Sdk"></Project>'}


def edited(path):
    return reduce(lambda text, edit: text.replace(*edit), EDITS[path], BEFORE[path])


def test_one_plan_serves_a_pull_request_in_several_languages(plan, repo):
    found = plan(BEFORE, {path: edited(path) for path in EDITS})
    items = {(one["symbol"], one["title"]): one for one in found["proposals"]}

    limit = items["Prices.Discount", "holds the limit `total >= 200`"]
    assert limit["input"] == "Prices.Discount(199.99m), and Prices.Discount(200m)"
    assert "Prices.Discount(199.99m) returned 5m" in limit["rationale"]
    assert [one["line"] for one in found["proposals"] if one["symbol"] == "Prices.Discount"] == [9]
    assert "ArgumentNullException" in items["Prices.Quantity", "rejects text null"]["expected"]
    assert "Prices.Capped(21)" in items["Prices.Capped", "follows the new `Prices.Most`"]["input"]

    assert items["OrdersController.Purge", "answers DELETE /api/Orders"]["expected"].startswith("status 204")
    assert "a valid `Cart` as its body" in items["POST /carts", "answers POST /carts"]["input"]
    assert items["OrdersController.Purge", "refuses a user without the right"]["priority"] == "CRIT"
    assert ("GET /carts/{id}", "still refuses a caller who is not signed in") in items

    assert (
        "HttpRequestException"
        in items["StockService.LevelAsync", "copes with a failure of `http.GetStringAsync`"]["input"]
    )
    assert ("StockService.Level", "ends although `LevelAsync(sku).Result` has to wait") in items
    assert [(one["symbol"], one["line"], one["change"]) for one in found["blocked"]] == [
        ("OrdersController.Purge", 11, "bind `name` as a parameter of the query"),
        ("StockService.Refund", 11, "read and write `this._sold` under one lock"),
        ("StockService.LevelAsync", 16, "move `_gate.Release()` into a `finally`"),
        ("StockService.Warm", 24, "return a task, or catch its errors"),
    ]

    assert items["badge", "holds the limit `count > 99`"]["destination"] == "web/src/badge.test.ts"
    assert {"Rules/Tax.fs", "Shop/Pages/Cart.razor"} <= {one["file"] for one in found["proposals"]}
    assert found["notes"] == []

    gaps = whichtests(repo, "gaps", "--json").json
    assert (gaps["gaps"][0]["symbol"], gaps["gaps"][0]["priority"]) == ("OrdersController.Purge", "P0")
    levels = {one["symbol"]: one["level"] for one in gaps["gaps"]}
    assert (levels["StockService.LevelAsync"], levels["Prices.Quantity"]) == ("integration", "unit")
    assert "StockService.StockService" not in levels
    assert any("Only a report can show the gaps of 2 files" in one for one in gaps["warnings"])


def test_only_what_other_projects_can_call_is_public_api(repo):
    source = """namespace Shop;
public interface IClock { int Now(); }
public record Line(string Sku);
public class Cart
{
    public int Size { get; set; }
    public int Total(int a) { return a; }
    public int Total(string s) { return 1; }
    public Task<int> Load() { return Task.FromResult(1); }
    internal int Inner(int b) { return b; }
    public override string ToString() { return "cart"; }
}
internal class Hidden { public int Run(int c) { return c; } }
"""
    repo.commit("Before", {**PROJECT, "Shop/Cart.cs": source})

    def reason(files):
        repo.write(files)
        found = whichtests(repo, "plan", "--json", "--base", "HEAD").json
        return found["risk_reason"] if found["risk_class"] == "api-change" else ""

    for old, new, expected in [
        ("Total(int a)", "Total(long a)", "`Cart.Total` changes the type of `a`"),
        ("public int Total(string s) { return 1; }", "", "`Cart.Total` loses its overload for `(string)`"),
        ("public int Total(int", "private int Total(int", "`Cart.Total` is hidden"),
        ("public int Size", "public long Size", "`Cart` changes the type of `Size`"),
        ("string Sku", "string Sku, int Count", "`Line.Line` gains the parameter `Count`"),
        ("int Now();", "int Now(); int Zone();", "whatever implements `IClock` now needs `Zone`"),
    ]:
        assert reason({"Shop/Cart.cs": source.replace(old, new)}) == expected

    harmless = (
        source.replace("int b)", "long b)")
        .replace("int c)", "int c, int d)")
        .replace("override string To", "string Show")
    )
    harmless = harmless.replace("Task<int> Load() { return Task.FromResult(1)", "async Task<int> Load() { return 1")
    assert reason({"Shop/Cart.cs": None, "Shop/Model/Basket.cs": harmless}) == ""


def test_existing_rows_and_set_up_count_as_tests_and_a_switch_is_one_table(plan):
    grades = """public class Grades(int pass)
{
    public bool Passes(int mark) { if (mark >= pass) return true; return false; }
    public static string Name(int n) => n switch { 1 => "a", 2 => "b", 3 => "c", 4 => "d", 5 => "e", _ => "?" };
}"""
    tests = """public class GradesTests
{
    private Grades _grades;
    [SetUp] public void Start() => _grades = new(50);
    [TestCase(49, false)] [TestCase(50, true)]
    public void Limit(int mark, bool expected) => Assert.That(_grades.Passes(mark), Is.EqualTo(expected));
}"""
    project = """<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><PackageReference Include="NUnit" />
<PackageReference Include="Microsoft.NET.Test.Sdk" /><ProjectReference Include="../Shop/Shop.csproj" />
</ItemGroup></Project>"""
    before = {**PROJECT, "Shop.Tests/Shop.Tests.csproj": project}
    found = plan(before, {"Shop/Grades.cs": grades, "Shop.Tests/GradesTests.cs": tests})
    assert {one["symbol"] for one in found["proposals"]} == {"Grades.Name"}
    assert [one["title"] for one in found["proposals"] if one["kind"] == "branch"] == ["tells 5 values of `n` apart"]
    assert found["already_tested"]


def test_requests_doors_and_destinations_in_a_layered_application(plan):
    controller = """[Route("orders")] public class OrdersController(IClock clock) : ControllerBase
{
    // Old
    [HttpPost] public IActionResult Add(int qty) { if (qty > 9) return BadRequest(); return Ok(qty); }
}"""
    endpoints = """public class Items
{
    public void Map(WebApplication app) { var group = app.MapGroup("items"); }
    public static int Update(int id) => id;
}"""
    handler = "public record Pay(int Sum);\npublic class PayHandler { public int Handle(Pay pay) => pay.Sum + 1; }"
    tests = '<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><PackageReference Include="xunit" />'
    tests += '<ProjectReference Include="../Shop/Shop.csproj" /></ItemGroup></Project>'
    before = PROJECT | {
        "whichtests.toml": '[plan]\none_way_doors = ["Shop/Old*"]',
        "Shop/OldController.cs": controller.replace("Orders", "Old"),
        "Shop/OrdersController.cs": controller,
        "Shop/Items.cs": endpoints,
        "Shop/Pay.cs": handler,
        "Shop.Tests/Shop.Tests.csproj": tests,
        "Shop.Tests/OtherTests.cs": "class OtherTests { [Fact] public void Runs() { } }",
        "Flows/Flows.csproj": tests,
        "Flows/PayTests.cs": "class PayTests { [Fact] public void Pays() => App.Send(new Pay(1)); }",
    }
    found = plan(
        before,
        {
            "Shop/OldController.cs": before["Shop/OldController.cs"].replace("// Old", "// New"),
            "Shop/OrdersController.cs": controller.replace("> 9", "> 5"),
            "Shop/Items.cs": endpoints.replace('"items");', '"items"); group.MapPut(Update, "{id}");'),
            "Shop/Pay.cs": handler.replace("+ 1", "+ 2"),
        },
    )
    items = {one["symbol"]: one for one in reversed(found["proposals"])}
    assert found["risk_class"] == "refactor"
    assert items["OrdersController.Add"]["input"] == "POST /orders with qty=5, and POST /orders with qty=6"
    assert any(one["title"] == "answers PUT /items/{id}" for one in found["proposals"])
    assert items["PayHandler.Handle"]["destination"] == "Flows/PayTests.cs"


def test_a_guard_in_a_statement_of_its_own_holds_for_the_group(plan):
    def program(*lines):
        return "\n".join(['var app = WebApplication.Create();\nvar all = app.MapGroup("all");', *lines])

    moved, dropped = 'all.MapGet("a", () => 1)', 'var few = app.MapGroup("few");\nfew.MapGet("b", () => 2);'
    before = program(f"{moved}.RequireAuthorization();", dropped, 'few.WithTags("b").RequireAuthorization();')
    after = program(f"{moved};", "all.RequireAuthorization();", dropped)
    found = plan(PROJECT | {"Shop/Program.cs": before}, {"Shop/Program.cs": after}, "--size", "large")
    assert [one["symbol"] for one in found["proposals"] if one["priority"] == "CRIT"] == ["GET /few/b"]
