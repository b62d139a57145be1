"""From recorded TRX, through class names, to a cause and a command that confirms it."""

from xml.sax.saxutils import escape, quoteattr

from support.product import whichtests

FRAMEWORK = "<PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>"
SHOP = """
    using System.Globalization;
    namespace Shop;
    public static class Settings
    {
        public static int Limit = 1;
        public static string Currency { get; set; } = "EUR";
        public static readonly Dictionary<string, int> Rates = new();
    }
    public class Cart
    {
        public int Saved;
        public int Size() => Settings.Limit;
        public string Label() => Settings.Currency;
        public int Rate(string name) => Settings.Rates[name];
        public void Save() { Task.Run(() => { Saved = 1; }); }
        public bool IsOpen() => DateTime.Now.Hour < 18;
        public string Price(decimal amount) => amount.ToString("N2");
        public string Plain(decimal amount) => amount.ToString("N2", CultureInfo.InvariantCulture);
        public int Pick() => new Random().Next(3);
        public int PickAlike() => new Random(7).Next(3);
        public string Region() => Environment.GetEnvironmentVariable("REGION");
        public void Export() => File.WriteAllText("out/cart.txt", "1");
    }
"""
TESTS = """
    namespace Shop.Tests;
    public class CartTests
    {
        private readonly Cart _cart = new();
        [Fact] public void Grows() { Settings.Limit = 5; }
        [Fact] public void Sizes() { Assert.Equal(1, _cart.Size()); }
        [Fact] public void Loads() { Settings.Rates.Add("eur", 2); }
        [Fact] public void Rates() { Assert.Equal(2, _cart.Rate("eur")); }
        [Fact] public async Task Saves() { _cart.Save(); await Task.Delay(10); Assert.Equal(1, _cart.Saved); }
        [Fact] public void Opens() { Assert.True(_cart.IsOpen()); }
        [Theory, InlineData(2)] public void Prices(int n) { _cart.Price(n).Should().Be("2.00"); }
        [Fact] public void Picks() { _cart.Pick().ShouldBe(1); }
        [Fact] public void Locates() { Assert.Equal("eu", _cart.Region()); }
        [Fact] public void Exports() { _cart.Export(); }
        [Fact] public void Serves() { new TcpListener(IPAddress.Loopback, 5000).Start(); }
        [Fact] public void Steady() { Assert.Equal("1.00", _cart.Plain(_cart.PickAlike())); }
    }
    public class LabelTests
    {
        [Fact] public void Starts() { }
        [Fact] public void Labels() { Assert.Equal("EUR", new Cart().Label()); }
    }
    public class DollarTests : IDisposable
    {
        public DollarTests() { Settings.Currency = "USD"; }
        public void Dispose() { Settings.Currency = "EUR"; }
        [Fact] public void Converts() { }
    }
"""
DIFFER = "Assert.Equal() Failure: Values differ\nExpected: {}\nActual:   {}"
# Each with its failure, in the words of one framework or another, its cause, and a part of its evidence.
FAILURES = {
    "Sizes": (DIFFER.format(1, 5), "state", "Settings.Limit = 5"),
    "Rates": ("KeyNotFoundException : The given key 'eur' was not present", "ordering", "Settings.Rates.Add"),
    "Saves": ("  Expected: 1\n  But was:  0", "timing", "Task.Delay(10)"),
    "Opens": ("Assert.True() Failure", "environment", "DateTime.Now"),
    "Prices(n: 2)": ('Expected text to be "2.00", but "2,00" differs near ",00"', "environment", "only the separators"),
    "Picks": ("_cart.Pick()\n    should be\n1\n    but was\n2", "environment", "new Random()"),
    "Locates": ("Assert.AreEqual failed. Expected:<eu>. Actual:<us>. ", "environment", "REGION"),
    "Exports": ("IOException : The file is being used by another process.", "resource", "out/cart.txt"),
    "Serves": ("SocketException : Address already in use", "resource", "TcpListener"),
    "Steady": (DIFFER.format(1, 2), "unknown", ""),
    "Labels": (DIFFER.format('"EUR"', '"USD"'), "state", "ran at the same time"),
}
OTHERS = ["Saves", "Opens", "Prices(n: 2)", "Picks", "Locates", "Exports", "Serves", "Steady"]
CLASSES = {"Starts": "LabelTests", "Labels": "LabelTests", "Converts": "DollarTests"}


def trx(day, order, failing):
    results = []
    for second, name in enumerate(order):
        full = quoteattr(f"Shop.Tests.{CLASSES.get(name, 'CartTests')}.{name}")
        outcome, message = ("Failed", escape(FAILURES[name][0])) if name in failing else ("Passed", "")
        results.append(
            f'<UnitTestResult testName={full} outcome="{outcome}" startTime="2020-01-{day:02}T00:00:{second:02}Z">'
            f"<Output><ErrorInfo><Message>{message}</Message></ErrorInfo></Output></UnitTestResult>"
        )
    return f'<TestRun><Times start="2020-01-{day:02}T00:00:00Z" /><Results>{"".join(results)}</Results></TestRun>'


def test_each_cause_has_its_evidence_and_its_command(repo, runs, tmp_path):
    needs = '<PackageReference Include="xunit" /><ProjectReference Include="../Shop/Shop.csproj" />'
    files = {
        "Shop/Shop.csproj": f'<Project Sdk="Microsoft.NET.Sdk">{FRAMEWORK}</Project>',
        "Shop/Cart.cs": SHOP,
        "Tests/Tests.csproj": f'<Project Sdk="Microsoft.NET.Sdk">{FRAMEWORK}<ItemGroup>{needs}</ItemGroup></Project>',
        "Tests/CartTests.cs": TESTS,
    }
    commit = repo.commit("Shop", files)
    reports = []
    for day in range(1, 13):
        failing = {name for at, name in enumerate(FAILURES) if (day + at) % 4 == 0}
        sizes = ["Grows", "Sizes"] if "Sizes" in failing else ["Sizes", "Grows"]
        rates = ["Rates", "Loads"] if "Rates" in failing else ["Loads", "Rates"]
        reports.append(report := tmp_path / f"{day}.trx")
        report.write_text(trx(day, [*sizes, *rates, *OTHERS, "Starts", "Converts", "Labels"], failing))
    assert whichtests(repo, "record", *map(str, reports), "--commit", commit).status == 0

    found = runs.flaky()
    assert {name: one["cause"] for name, one in found.items()} == {name: one[1] for name, one in FAILURES.items()}
    for name, (_, _, quoted) in FAILURES.items():
        assert quoted in " ".join(one["text"] for one in found[name]["evidence"]), name
        assert found[name]["file"] == "Tests/CartTests.cs"
    assert [found[name]["related"]["name"] for name in ("Sizes", "Rates", "Labels")] == ["Grows", "Loads", "Converts"]
    assert "[Collection]" in found["Labels"]["fix"]
    assert "TimeProvider" in found["Opens"]["fix"]
    assert "LC_ALL" in found["Prices(n: 2)"]["confirm"]
    assert "--filter FullyQualifiedName=Shop.Tests.CartTests.Prices)" in found["Prices(n: 2)"]["confirm"]
    assert "& dotnet test --no-build " in found["Serves"]["confirm"]

    assert whichtests(repo, "dashboard", "--output", str(page := tmp_path / "page.html")).status == 0
    assert "Settings.Limit = 5" in page.read_text(encoding="utf-8")
