"""A .NET back end with a web front end, and one pull request that touches both."""

_TESTS = """<Project Sdk="Microsoft.NET.Sdk"><ItemGroup>
  <PackageReference Include="Microsoft.NET.Test.Sdk" /><PackageReference Include="xunit" />
  <ProjectReference Include="../Shop/Shop.csproj" />
</ItemGroup></Project>"""

BEFORE = {
    "Shop/Shop.csproj": '<Project Sdk="Microsoft.NET.Sdk.Web"></Project>',
    "Shop/Prices.cs": """namespace Shop;

public enum Tier { Basic, Gold }

public static partial class Prices
{
    public static decimal Discount(decimal total)
    {
        return total > 100 ? 5 : 0;
    }

    public static decimal Discount(decimal total, Tier tier) => tier switch
    {
        Tier.Gold => Discount(total) * 2,
        _ => Discount(total),
    };

    public static int Quantity(string text)
    {
        if (!int.TryParse(text, out var count)) return 0;
        return count.Capped();
    }
}
""",
    "Shop/Limits.cs": """namespace Shop;

public static partial class Prices
{
    private const int Most = 10;

    public static int Capped(this int count) => count > Most ? Most : count;
}
""",
    "Shop/Stock.cs": """namespace Shop;

public class StockService(HttpClient http)
{
    private readonly SemaphoreSlim _gate = new(1, 1);
    private readonly object _lock = new();
    private int _sold;

    public void Sell(int count)
    {
        lock (_lock) { _sold += count; }
    }
}
""",
    "Shop/OrdersController.cs": """namespace Shop;

[ApiController]
[Route("api/[controller]")]
public class OrdersController(ShopDbContext db) : ControllerBase
{
    [HttpGet("{id:int}")]
    public async Task<IActionResult> Get(int id)
    {
        var order = await db.Orders.FindAsync(id);
        return Ok(order);
    }
}
""",
    "Shop/Program.cs": """var app = WebApplication.Create(args);
var carts = app.MapGroup("/carts").RequireAuthorization();
carts.MapGet("/{id}", (int id) => Results.Ok(id));
app.Run();
""",
    "Shop/Pages/Cart.razor": "<p>@Prices.Discount(1)</p>\n",
    "Rules/Rules.fsproj": '<Project><ItemGroup><Compile Include="Tax.fs" /></ItemGroup></Project>',
    "Rules/Tax.fs": "module Tax\n\nlet rate total = total * 0.2\n",
    "Shop.Tests/Shop.Tests.csproj": _TESTS,
    "Shop.Tests/PricesTests.cs": """namespace Shop.Tests;

public class PricesTests
{
    [Theory]
    [InlineData(50, 0)]
    [InlineData(500, 5)]
    public void Discounts(decimal total, decimal expected) => Assert.Equal(expected, Prices.Discount(total));
}
""",
    "web/package.json": '{"devDependencies": {"vitest": "3"}}',
    "web/src/badge.ts": "export function badge(count: number) {\n  return String(count);\n}\n",
    "web/src/badge.test.ts": "import { badge } from './badge';\ntest('counts', () => expect(badge(1)).toBe('1'));\n",
}

EDITS = {
    "Shop/Prices.cs": [
        ("total > 100", "total >= 200"),
        ("        if (!int", "        ArgumentException.ThrowIfNullOrEmpty(text);\n        if (!int"),
    ],
    "Shop/Limits.cs": [("Most = 10", "Most = 20")],
    "Shop/Stock.cs": [
        (
            "    public void Sell",
            """    public void Refund(int count)
    {
        _sold -= count;
    }

    public async Task<string> LevelAsync(string sku)
    {
        await _gate.WaitAsync();
        var level = await http.GetStringAsync($"/stock/{sku}");
        _gate.Release();
        return level;
    }

    public string Level(string sku) => LevelAsync(sku).Result;

    public async void Warm() => await LevelAsync("all");

    public void Sell""",
        )
    ],
    "Shop/OrdersController.cs": [
        ("        return Ok(order);", "        if (order is null) return NotFound();\n        return Ok(order);"),
        (
            "    [HttpGet(",
            """    [Authorize(Roles = "Admin")]
    [HttpDelete]
    public async Task<IActionResult> Purge(string name)
    {
        await db.Database.ExecuteSqlRawAsync($"DELETE FROM Orders WHERE Name = '{name}'");
        await db.Database.ExecuteSqlAsync($"DELETE FROM Notes WHERE Name = {name}");
        return NoContent();
    }

    [HttpGet(""",
        ),
    ],
    "Shop/Program.cs": [
        (".RequireAuthorization()", ""),
        ("app.Run", 'carts.MapPost("/", (Cart cart) => Results.Created("/carts/1", cart));\napp.Run'),
    ],
    "Shop/Pages/Cart.razor": [("(1)", "(2)")],
    "Rules/Tax.fs": [("0.2", "0.25")],
    "web/src/badge.ts": [("  return", "  if (count > 99) return '99+';\n  return")],
}
