"""Each rule beside its look-alikes, in each of .NET's frameworks. A line's mark names the rules that must find it."""

from support.product import whichtests


def project(package="", items=""):
    needs = f'<PackageReference Include="{package}" /><ProjectReference Include="../Shop/Shop.csproj" />'
    framework = "<PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>"
    return (
        f'<Project Sdk="Microsoft.NET.Sdk">{framework}<ItemGroup>{needs * bool(package)}{items}</ItemGroup></Project>'
    )


SHOP = """
    namespace Shop;
    public class Cart
    {
        public static int Limit;
        public int Total(int count)
        {
            if (count < 0) throw new ArgumentException("negative");
            return Round(count * 2);
        }
        public int Split(int ways)
        {
            if (ways == 0) throw new DivideByZeroException(); // -> unprovoked-error
            return 10 / ways;
        }
        public int Refund(int amount) // -> untested-api
        {
            if (amount > 10) return Cap(amount);
            return amount;
        }
        private int Round(int n) { if (n > 9) return 9; return n; }
        int Cap(int n) { if (n > 99) return 99; return n; }
    }
    internal class Ledger { public int Post(int n) { if (n > 1) return 2; return n; } }
"""
SUPPORT = """
    namespace Shop.Tests;
    public static class Carts
    {
        public static void HasTotal(this Cart cart, int total) => Assert.Equal(total, cart.Total(1));
    }
    public class DatabaseFixture { public DatabaseFixture() { Db = new SqliteConnection("x"); } public object Db; }
    public class QueueFixture { public QueueFixture() { } } // -> unused-fixture
    public abstract class LimitedTests : IDisposable
    {
        public void Dispose() => Reset();
        private static void Reset() { Cart.Limit = 5; }
    }
"""
XUNIT = """
    namespace Shop.Tests;
    public class CartTests
    {
        private static readonly List<int> Seen = new();
        private readonly List<int> _own = new();
        private readonly Cart _cart = new();
        private const string Rates = "https://rates.example.com/eur";

        [Fact] public void Totals() { _cart.Total(1); } // -> no-assertion
        [Fact] public void TotalDoesNotThrow() { _cart.Total(1); }
        [Fact] public void Doubles() => _cart.HasTotal(2);
        [Fact] public void Splits() { Assert.Equal(5, _cart.Split(2)); }
        [Fact] public Task Prints() => Verify(_cart);
        [Fact] public void PrintsAgain() { Verify(_cart); } // -> unawaited-assertion
        [Fact] public void Test1() { _cart.Total(1).ShouldBe(2); } // -> vague-name
        [Theory, InlineData(1)] public void Grows(int n) { _cart.Total(n).Should().Be(2); }
        [Theory, InlineData(1, 2)] public void Grows(int n, int m) { _cart.Total(n).Should().Be(m); }
        [Fact] public void Holds() { Assert.True(true); } // -> cannot-fail
        [Fact] public void Dangles() { _cart.Total(1).Should(); } // -> cannot-fail
        [Fact] public void Loads() { Assert.NotNull(Store.LoadAsync()); } // -> cannot-fail
        [Fact] public void Skips() { _cart?.Should().NotBeNull(); } // -> cannot-fail
        [Fact] public void Hides() { try { Assert.Equal(2, _cart.Total(1)); } catch { } } // -> cannot-fail
        [Fact] public void Sums() { Assert.True(_cart.Total(1) == 2); } // -> vague-assertion
        [Fact] public void Builds() { var cart = new Cart(); Assert.NotNull(cart); } // -> vague-assertion
        [Fact] public void Refuses() { Assert.ThrowsAny<Exception>(() => _cart.Total(-1)); } // -> vague-assertion
        [Fact] public void RefusesExactly() { Assert.Throws<ArgumentException>(() => _cart.Total(-1)); }
        [Fact] public void Rejects() { Assert.ThrowsAsync<IOException>(Store.LoadAsync); } // -> unawaited-assertion
        [Fact] public async Task RejectsLater() { await Store.Load.Should().ThrowAsync<IOException>(); }
        [Fact] public void Configures() { Rules.For("a").MustAsync(null); Assert.Empty(_own); }

        [Fact] public async Task Waits() { await Task.Delay(50); Assert.Empty(_own); } // -> sleep
        [Fact] public void Polls() { while (_own.Count < 1) Thread.Sleep(5); Assert.Single(_own); }
        [Fact] public async Task Races() { await Task.WhenAny(Store.LoadAsync(), Task.Delay(50)); Assert.Empty(_own); }
        // whichtests: ignore[sleep]
        [Fact]
        public void Naps()
        {
            Thread.Sleep(5);
            Assert.Empty(_own);
        }
        [Fact] public void Dates() { Assert.Equal(DateTime.Now.Year, Store.Year); } // -> real-clock
        [Fact] public void Stamps() { var now = DateTime.UtcNow; Store.Put(now); Assert.Equal(now, Store.At); }
        [Fact] public void Hurries()
        {
            var watch = Stopwatch.StartNew();
            _cart.Total(1);
            watch.ElapsedMilliseconds.Should().BeLessThan(5); // -> real-clock
        }
        [Fact] public void Draws() { Assert.InRange(_cart.Total(new Random().Next()), 0, 9); } // -> unseeded-random
        [Fact] public void DrawsAlike() { Assert.InRange(_cart.Total(new Random(7).Next()), 0, 9); }
        [Fact] public async Task Fetches()
        {
            using var client = new HttpClient();
            Assert.Equal("2", await client.GetStringAsync(Rates)); // -> real-network
        }
        [Fact] public async Task FetchesFromAStub()
        {
            using var client = new HttpClient(new Stub());
            Assert.Equal("2", await client.GetStringAsync(Rates));
        }

        [Fact] public void Adds() { Seen.Add(1); _own.Add(1); Assert.Single(Seen); } // -> shared-state
        [Fact] public void Starts() { Assert.Empty(Seen); Assert.Empty(_own); }
        [Fact] public void Limits() { Cart.Limit = 3; Assert.Empty(_own); } // -> leaked-state
        [Fact] public void Set() { Environment.SetEnvironmentVariable("A", "1"); Assert.Fail(); } // -> leaked-state
        [Fact] public void Restores()
        {
            Environment.SetEnvironmentVariable("A", "1");
            try { Assert.Empty(_own); } finally { Environment.SetEnvironmentVariable("A", null); }
        }
        [Fact] public void Swaps()
        {
            var old = Store.Tax;
            Store.Tax = new Tax();
            Store.Tax.Rate = 2;
            Assert.Empty(_own);
            Store.Tax = old;
        }
        [Fact] public void Pries()
        {
            var round = typeof(Cart).GetMethod("Round", BindingFlags.NonPublic); // -> private-member
            Assert.Equal(1, round.Invoke(_cart, [1]));
        }
        [Fact] public void Mocks() // -> mostly-mocks
        {
            var store = new Mock<IStore>();
            store.Setup(one => one.Get(It.IsAny<int>())).Returns(1);
            Assert.Equal(1, store.Object.Get(2));
        }
        [Fact] public void Tells() { var log = Substitute.For<ILog>(); Store.Put(log); log.Received().Write("a"); }
        [Fact] public void TellsNothing() { Store.Log.Received(); } // -> cannot-fail
        [Fact(Skip = "The tax service is down")] public void Taxes() { }
    }
    public class SmallCartTests : LimitedTests
    {
        [Fact] public void Limits() { Cart.Limit = 3; Assert.Equal(3, Cart.Limit); }
    }
    public class StoredCartTests(DatabaseFixture fixture) : IClassFixture<DatabaseFixture>
    {
        [Fact] public void Stores() { Assert.Equal(1, Store.Count(fixture.Db)); }
    }
"""
NUNIT = """
    using NUnit.Framework;
    namespace Shop.Checks;
    [TestFixture, Category("Integration")]
    public class CartChecks
    {
        private readonly List<int> _kept = new();
        private List<int> _fresh;
        private Cart _spare;

        [SetUp] public void Start()
        {
            _fresh = new();
            _spare = new Cart(); // -> unused-fixture
        }
        [Test] public void Adds() { _fresh.Add(1); _kept.Add(1); Assert.That(_kept, Has.One.Items); } // -> shared-state
        [Test] public void Starts() { Assert.That(_kept, Is.Empty); Assert.That(_fresh, Is.Empty); }
        [Test] public void Counts() { Assert.That(_fresh.Count, Is.GreaterThanOrEqualTo(0)); } // -> cannot-fail
        [Test] public void Passes() { new Cart().Total(1); Assert.Pass(); } // -> no-assertion
        [Test] public void Rejects() { Assert.ThrowsAsync<IOException>(Store.LoadAsync); }
        [Test] public void Remembers() { try { Assert.That(_fresh, Is.Empty); } catch { } }
        [Test] public void Fails() { Assert.That(() => new Cart().Total(-1), Throws.Exception); } // -> vague-assertion
        [TestCase(1, ExpectedResult = 2)] public int Doubles(int n) => new Cart().Total(n);
        [Test, Ignore("The tax service is down")] public void Taxes() { }
    }
"""
MSTEST = """
    namespace Shop.Specs;
    [TestClass]
    public class CartSpecs
    {
        [TestMethod, ExpectedException(typeof(ArgumentException))] public void Refuses() { new Cart().Total(-1); }
        [TestMethod] public void Holds() { Assert.AreEqual(1, 1); } // -> cannot-fail

        [TestMethod, Ignore] public void Taxes() { } // -> unexplained-skip
    }
"""
FSHARP = """
    module Shop.Rules

    [<Fact>]
    let ``totals a cart`` () = ignore 1

    // testCase "a comment"
    [<Tests>]
    let all = testList "cart" [ testCase "works" ignore; test "works" { () } ]
"""
TRX = """
    <TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010"><Results>
    <UnitTestResult testId="1" testName="Shop.Tests.CartTests.Splits" outcome="Passed" duration="00:00:00.1" />
    <UnitTestResult testId="2" testName="Shop.Tests.CartTests.Doubles(n: 1)" outcome="Passed" duration="00:00:03" />
    </Results></TestRun>
"""


def test_each_rule_finds_what_is_marked_and_nothing_else(repo, plant, review):
    expected = plant(
        {
            "Shop/Shop.csproj": project(),
            "Shop/Cart.cs": SHOP,
            "Tools/Tools.csproj": project(),
            "Tools/Seeder.cs": "public class Seeder { public int Seed(int n) { if (n > 1) return 2; return n; } }",
            "Shop.Tests/Shop.Tests.csproj": project("xunit"),
            "Shop.Tests/Support.cs": SUPPORT,
            "Shop.Tests/CartTests.cs": XUNIT.replace("HasTotal(2);", "HasTotal(2); // -> slow-test"),
            "Shop.Checks/Shop.Checks.csproj": project("NUnit"),
            "Shop.Checks/CartChecks.cs": NUNIT,
            "Shop.AcceptanceTests/Shop.Specs.csproj": project("MSTest"),
            "Shop.AcceptanceTests/CartSpecs.cs": MSTEST,
            "Shop.Rules/Shop.Rules.fsproj": project("Expecto", '<Compile Include="Rules.fs" />'),
            "Shop.Rules/Rules.fs": FSHARP,
        }
    )
    repo.write({"run.trx": TRX})
    assert whichtests(repo, "record", "run.trx").status == 0
    found = review(repo)
    assert {(one["rule"], one["file"], one["line"]) for one in found["findings"]} == expected
    assert found["warnings"] == []
    csharp, fsharp = found["projects"]
    # A category, a fixture's database and a request; a folder's name.
    assert [one["tests"] for one in csharp["pyramid"][1:]] == [11, 3]
    assert (fsharp["tests"], fsharp["scores"]["assertions"]["score"]) == (3, None)
