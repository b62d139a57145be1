"""What a C# edit selects. tests/reach/test_csharp_against_the_compiler.py covers the calls that can be watched."""

import pytest
from support.product import after_change, must_or_should, reasons, whichtests
from support.scenarios import check, versions
from support.solutions import fact, project, suite

COMMON = {"Shop/Shop.csproj": project(), "Tests/Tests.csproj": suite("Shop")}


def cart(members):
    return f"\n        == Shop/Cart.cs\n        namespace Shop; public class Cart {{ {members} }}"


def shop(code, name="Code"):
    return f"\n        == Shop/{name}.cs\n        namespace Shop; {code}"


def search(condition):
    found = f"all.GetTypes().Where(type => {condition}).Select(Activator.CreateInstance)"
    return f"_ = {found};"


TOTALS = fact("hit", "new Cart().Total();") + fact("spared", "new Cart().Count();")
TWO_CARTS = """
        == Shop/A.cs
        namespace Shop.A { public class Cart { public int Total() => «1¦2»; public static int Zero() => «0¦1»; } }
        == Shop/B.cs
        namespace Shop.B { public class Cart { public int Total() => 1; public static int Zero() => 0; } }"""

SCENARIOS = {
    "comments, layout, regions and parentheses": cart(
        "«¦/// <summary>Sum</summary>\n        #region Sums\n        »public int[] Total() => «[1 + 2]¦[(1+2),]»;"
        "«¦\n        #endregion\n        »"
    )
    + fact("spared", "new Cart().Total();"),
    "the format of an interpolation": cart('public string Total() => $"{1:«x¦n»}"; public int Count() => 0;') + TOTALS,
    "a new method that nothing calls": cart("public int Total() => 1; «¦public int Tax() => 2;»")
    + fact("spared", "new Cart().Total();"),
    "a method that is gone": cart("«public int Total() => 1;¦» public int Count() => 0;") + TOTALS,
    "a new overload": cart("public int Total(long a = 0) => 1; «¦public int Total() => 2;» public int Count() => 0;")
    + TOTALS,
    "a constant": cart("const int Rate = «1¦2»; public int Total() => Rate; public int Count() => 0;") + TOTALS,
    "a local that hides a field": cart(
        "int rate = «1¦2»; public int Total() => rate; public int Count() { var rate = 0; return rate; }"
    )
    + TOTALS,
    "the order of static fields": cart(
        "«static int a = 1; static int b = a;¦static int b = a; static int a = 1;» public int Total() => b;"
        " public int Count() => 0;"
    )
    + TOTALS,
    "a member of an enumeration, which moves the others": """
        == Shop/Size.cs
        namespace Shop; public enum Size { «¦Tiny, »Small }"""
    + fact("hit", "var n = (int)Size.Small;")
    + fact("spared", ""),
    "a branch that only some targets compile": cart(
        "public int Count() => 0;\n        public int Total() {\n        #if NET8_0\n        if (true) {\n"
        "        #else\n        if (Old()) {\n        #endif\n        return 1; } return 0; }"
        " bool Old() => «true¦false»;"
    )
    + TOTALS,
    "the condition of a branch": cart(
        "public int Count() => 0; public int Total() {\n        #if «DEBUG¦RELEASE»\n        return 1;\n"
        "        #endif\n        return 0; }"
    )
    + TOTALS,
    "usings of every form": TWO_CARTS
    + fact("hitPlain", "new Cart().Total();", "using Shop.A;")
    + fact("hitQualified", "new global::Shop.A.Cart().Total();", "")
    + fact("hitAlias", "new Basket().Total();", "using Basket = Shop.A.Cart;")
    + fact("hitNamespaceAlias", "new S.Cart().Total();", "using S = Shop.A;")
    + fact("hitStatic", "Zero();", "using static Shop.A.Cart;")
    + fact("hitRelative", "new Cart().Total();", "namespace Shop.Tests; using A;")
    + fact("hitEnclosing", "new Cart().Total();", "namespace Shop.A.Tests;")
    + fact("spared", "new Cart().Total();", "using Shop.B;")
    + fact("sparedStatic", "Zero();", "using static Shop.B.Cart;")
    + fact("sparedByItsOwnNamespace", "new Cart().Total();", "using Shop.A; namespace Shop.B;"),
    "a global using": TWO_CARTS
    + "\n        == Tests/Usings.cs\n        global using Shop.A;"
    + fact("hit", "Cart.Zero();", ""),
    "a using of the project file": TWO_CARTS
    + "\n        == Tests/Tests.csproj\n        "
    + suite("Shop", items='<Using Include="Shop.A" />').strip()
    + fact("hit", "Cart.Zero();", ""),
    "a global using that now names another namespace": TWO_CARTS.replace("¦2", "¦1").replace("¦1»; } }", "¦0»; } }")
    + "\n        == Tests/Usings.cs\n        global using Shop.«A¦B»;"
    + fact("hit", "Cart.Zero();", "")
    + fact("spared", "Shop.A.Cart.Zero();", ""),
    "one outside namespace for another": """
        == Shop/Cart.cs
        using «Newtonsoft.Json¦System.Text.Json»;
        namespace Shop; public class Cart { public object Total() => new JsonException(); }
        == Shop/Json.cs
        namespace Shop.Json; class Options { }"""
    + fact("hit", "new Cart().Total();")
    + fact("spared", ""),
    "one more outside namespace": """
        == Shop/Cart.cs
        «¦using System.Text;»
        namespace Shop; public class Cart { public object Total() => «1¦new StringBuilder()»;
        public int Count() => 0; }"""
    + TOTALS,
    "a namesake in a project that is not referenced": """
        == Other/Other.csproj
        <Project Sdk="Microsoft.NET.Sdk" />
        == Other/Cart.cs
        namespace Shop; public class Cart { public int Total() => «1¦2»; }"""
    + cart("public int Total() => 1;")
    + fact("spared", "new Cart().Total();"),
    "a file that its project leaves out": """
        == Shop/Shop.csproj
        <Project Sdk="Microsoft.NET.Sdk"><ItemGroup><Compile Remove="Old/**" /></ItemGroup></Project>
        == Shop/Old/Cart.cs
        namespace Shop; public class Cart { public int Total() => «1¦2»; }"""
    + cart("public int Total() => 1;")
    + fact("spared", "new Cart().Total();"),
    "a new extension that takes over a call": """
        == +Shop/Extensions.cs
        namespace Shop; public static class Extensions { public static int Count(this int[] all) => 0; }"""
    + fact("hit", "new int[0].Count();")
    + fact("spared", "new int[0].Count();", "using System.Linq;"),
    "tests that are inherited": cart("public int Total() => «1¦2»;")
    + """
        == Tests/Contract.cs
        public abstract class Contract { [Fact] public void Totals() => new Shop.Cart().Total(); }
        == Tests/hit.cs
        public class InMemory : Contract { }""",
    "an attribute that derives from a test's": cart("public int Total() => «1¦2»;")
    + """
        == Tests/Slow.cs
        public class SlowAttribute : FactAttribute { }
        == Tests/hit.cs
        public class Checks { [Slow] public void Totals() => new Shop.Cart().Total(); }""",
    "the fixture of a collection": """
        == Tests/Database.cs
        public class Database { public Database() { var port = «1¦2»; } }
        [CollectionDefinition("db")] public class Shared : ICollectionFixture<Database> { }"""
    + fact("hit", "", '[Collection("db")]')
    + fact("spared", ""),
    "set-up for the whole assembly": """
        == Tests/Start.cs
        [SetUpFixture] public class Start { [OneTimeSetUp] public void Up() { var port = «1¦2»; } }"""
    + fact("hit", ""),
    "a data file that a test names": """
        == Tests/data/prices.json
        [«1¦2»]"""
    + fact("hit", 'File.ReadAllText(Path.Combine("data", "prices.json"));')
    + fact("spared", ""),
    "a handler that a library finds": """
        == Shop/Handler.cs
        namespace Shop; class Handler : IRequestHandler<Order> { public int Handle(Order order) => «1¦2»; }
        public static class Setup { public static void Add(object services) => services.AddMediatR(); }"""
    + fact("hit", "Setup.Add(null);")
    + fact("spared", ""),
    "an implementation that is registered out of the test's sight": """
        == Shop/Mail.cs
        namespace Shop; public interface IMail { void Send(); void Close(); }
        public class Smtp : IMail { public void Send() { var port = «1¦2»; } public void Close() { } }
        static class Setup { static void Add(object services) => services.AddScoped<IMail>(_ => new Smtp()); }"""
    + fact("hit", "IMail mail = Container.Get(); mail.Send();")
    + fact("spared", "IMail mail = Container.Get(); mail.Close();"),
    "an implementation that only unreached code constructs": """
        == Shop/Mail.cs
        namespace Shop; public interface IMail { void Send(); }
        public class Smtp : IMail { public void Send() { var port = «1¦2»; } }
        public static class Mails { public static IMail Real() => new Smtp(); }"""
    + fact("hit", "Mails.Real().Send();")
    + fact("spared", "Mock.Of<IMail>().Send();"),
    "a call on a class, which no other implementation of its interface answers": """
        == Shop/Mail.cs
        namespace Shop; public interface IMail { void Send(); } public class Log : IMail { public void Send() { } }
        public class Smtp : IMail { public void Send() { var port = «1¦2»; } }"""
    + fact("hit", "IMail mail = Container.Get(); mail.Send();")
    + fact("spared", "new Log().Send();"),
    "a type that a search finds, and only some code constructs": """
        == Shop/Skills.cs
        namespace Shop; [Skill] class Chords { Chords() { var count = «1¦2»; } }
        public static class Skills {
            public static object All(Assembly all) => [.. all.GetTypes().Where(t => t.IsDefined(typeof(Skill)))]; }"""
    + fact("hit", "Activator.CreateInstance(Skills.All(null)[0]);")
    + fact("spared", "Skills.All(null);"),
    "a member that is looked up by the end of its name": cart(
        "public int TotalSchema() => «1¦2»; public int Count() => 0;"
    )
    + fact("hit", 'new Cart().GetType().GetMethod($"{name}Schema");')
    + fact("spared", 'new Cart().GetType().GetMethod($"{name}Rule");'),
    "a route that looks like a folder": """
        == Shop/Api.cs
        namespace Shop; public class Api { [HttpGet("state/{id}")] public void Get() { } }
        == state/today.json
        [«1¦2»]"""
    + fact("hit", 'File.ReadAllText("state/today.json");')
    + fact("spared", "new Api().Get();"),
    "source text that a test reads from a folder": cart("«¦// A remark\n        »")
    + fact("hit", 'Directory.GetFiles(Path.Combine(root, "Shop"));')
    + fact("spared", "new Cart();"),
    "an override on a subclass that only another test constructs": """
        == Shop/Shapes.cs
        namespace Shop; public abstract class Shape { public abstract int Area(); }
        public class Square : Shape { public override int Area() => «1¦2»; }
        public class Circle : Shape { public override int Area() => 3; }"""
    + fact("hit", "Shape shape = new Square(); shape.Area();")
    + fact("spared", "Shape shape = new Circle(); shape.Area();"),
    "only the application that is hosted": f"""
        == Tests/Tests.csproj
        {suite("Shop", "Admin").strip()}
        == Admin/Admin.csproj
        <Project Sdk="Microsoft.NET.Sdk.Web" />
        == Admin/Marker.cs
        namespace Admin; public interface IMarker {{ }}
        == Shop/Program.cs
        var app = WebApplication.Create(); app.MapGet("/", () => «1¦2»);
        == Tests/Factory.cs
        public class Factory<T> : WebApplicationFactory<T> where T : class {{ }}"""
    + fact("hit", "new WebApplicationFactory<Program>().CreateClient();")
    + fact("hitThroughItsOwnFactory", "new Factory<Program>().CreateClient();")
    + fact("spared", "new WebApplicationFactory<Admin.IMarker>().CreateClient();"),
    "a program that is started by its file": """
        == Shop/Program.cs
        class Tool { static int Main() => «1¦2»; }"""
    + fact("hit", 'Process.Start("dotnet", "Shop.dll");')
    + fact("spared", ""),
    "code that only a Razor page calls": cart("public int Total() => «1¦2»;")
    + """
        == Shop/Pages/Basket.razor
        <p>@(new Cart().Total())</p>
        == Shop/Program.cs
        var app = WebApplication.Create();"""
    + fact("hitRendered", "Render<Basket>();")
    + fact("hitHosted", "new WebApplicationFactory<Program>();")
    + fact("spared", "new Cart();"),
    "a method whose synchronous twin is generated": cart(
        "[CreateSyncVersion] public Task<int> TotalAsync() => new Tax().RateAsync(); }"
        " public class Tax { public int Rate() => «1¦2»;"
    )
    + fact("hit", "new Cart().Total();"),
    "a constant that the grammar takes for a type": cart("public const int Most = «1¦2»;")
    + fact("hitInAPattern", "_ = size is Size(Cart.Most) found;")
    + fact("hitInParentheses", "_ = (Cart.Most) - 1;")
    + fact("spared", "new Cart();"),
    "a value of an enumeration that is opened": shop("public enum Size { «¦Tiny, »Small }")
    + fact("hit", "var n = (int)Small;", "using static Shop.Size;")
    + fact("spared", ""),
    "members that only the syntax calls": shop(
        "public static class More { public static void Deconstruct(this Uri u, out int a, out int b) => a = b = «1¦2»;"
        " public static Each GetEnumerator(this Range all) => new(«1¦2»); }"
        " public class Row { public int Length => «1¦2»; public Row OrderByDescending(Key key) => By(«1¦2»); }"
    )
    + fact("hitTakenApart", "var (a, b) = address;")
    + fact("hitLoop", "foreach (var n in range) { }")
    + fact("hitFromTheEnd", "_ = new Row()[^1];")
    + fact("hitQuery", "_ = from a in new Row() orderby a descending select a;")
    + fact("spared", "_ = new Row()[-1];"),
    "an operator that is an extension": shop(
        "public static class Sums { extension(Uri) { public static int operator +(Uri a, Uri b) => «1¦2»; } }"
    )
    + fact("hit", "_ = a + b;")
    + fact("spared", "_ = a + b;", ""),
    "names that a local does not hide": shop(
        "public static class Status { public const int New = «1¦2»; } public record Order(int Status = Status.New);"
        " public class Cart { int[] item => [«1¦2»]; public void Loop() { foreach (var item in item) { } }"
        " public object Pick(object o) { switch (o) { case int item: return 0; default: return item; } } }"
    )
    + fact("hitDefault", "new Order();")
    + fact("hitLoop", "new Cart().Loop();")
    + fact("hitSwitch", "new Cart().Pick(1);"),
    "a type and its generic namesake": shop(
        "public class Result { public int Code() => «1¦2»; }"
        " public class Result<T> : Result { public int Go() => base.Code(); }"
    )
    + fact("hit", "new Result<int>().Go();", "using Shop; using Result = System.Object;"),
    "bases that lie in two parts": shop(
        "public interface IMail { void Send(); } public class Sender { public void Send() => To(«1¦2»); }"
        " public partial class Smtp : Sender { }"
    )
    + shop("public partial class Smtp : IMail { }", "Part")
    + fact("hit", "IMail mail = new Smtp(); mail.Send();"),
    "interfaces without a named member of their own": shop(
        "public interface IRow { int this[int at] { get; } } class Row : IRow { public int this[int at] => «1¦2»; }"
        " public interface IProbe : IHealthCheck { } class Probe : IProbe { public int Check() => «1¦2»; }"
    )
    + fact("hitIndexer", "IRow row = Container.Get(); _ = row[0];")
    + fact("hitInherited", "IProbe probe = Container.Get(); probe.Check();")
    + fact("spared", ""),
    "what an instance stores": shop(
        "public class Line { «public int A; public int B;¦public int B; public int A;» public const int C = 0; }"
        " public record Key { «¦int version;» }"
    )
    + fact("hitOrder", "Print(new Line());")
    + fact("hitEquality", "_ = new Key() == new Key();")
    + fact("spared", "_ = Line.C;"),
    "whether members may be null": "\n        == Shop/Cart.cs\n        «¦#nullable disable»\n        class Cart { }"
    + fact("hit", "new Cart();"),
    "libraries that read properties": cart("public int Total => «1¦2»;")
    + shop("public class Store : DbContext { public DbSet<Cart> Carts => Set<Cart>(); }")
    + fact("hitDatabase", "new Store().Database.EnsureCreated();")
    + fact("hitSettings", 'settings.GetSection("cart").Get<Cart>();')
    + fact("hitMapper", "mappings.CreateMapper().Map<Row>(new Cart());")
    + fact("hitSnapshot", "Verify(new Cart());")
    + fact("spared", "mock.Verify(new Cart());"),
    "members that reflection lists": cart("public const int Most = «1¦2»; int secret = «1¦2»;")
    + fact("hitConstant", "typeof(Cart).GetFields();")
    + fact("hitPrivate", "new Cart().GetType().GetField(name, BindingFlags.NonPublic);")
    + fact("spared", "typeof(Cart).GetFields(BindingFlags.Instance | BindingFlags.Public);"),
    "searches that do not spell what they find": shop(
        "class JobAttribute { } class DailyAttribute : JobAttribute { } interface IOther { }"
        " [Daily] class Rules : AbstractValidator<int> { Rules() => Most(«1¦2»); }"
    )
    + fact("hitByExclusion", search("!type.IsDefined(typeof(SkipAttribute))"))
    + fact("hitByBaseOfAttribute", search("type.IsDefined(typeof(JobAttribute))"))
    + fact("hitByOutsideBase", search("type.IsAssignableTo(typeof(IValidator))"))
    + fact("hitByAnyInterface", search("type.GetInterfaces().Any()"))
    + fact("hitBesideAnother", search("true") + " } bool Is(Type t) { return t.IsAssignableTo(typeof(IOther));")
    + fact("hitByComputedName", 'Activator.CreateInstance(Type.GetType($"Shop.{name}"));')
    + fact("hitByLibrary", "scan.AddClasses();")
    + fact("spared", search("type.IsAssignableTo(typeof(IOther))")),
    "a rule for the members of all types": cart("public int Total { get; «¦set; »}")
    + fact("hit", "_ = all.GetTypes().SelectMany(type => type.GetProperties());")
    + fact("spared", "all.GetTypes();"),
    "what a server finds by a library's base": shop(
        "public class List : EndpointBaseAsync.WithResult<int> { public override int HandleAsync() => «1¦2»; }"
    )
    + fact("hit", "services.AddControllers();")
    + fact("spared", ""),
    "a start-up class that is handed on": shop("public class Startup { public void Configure() => Use(«1¦2»); }")
    + fact("hit", "new Server<Startup>();")
    + fact("spared", ""),
    "the start-up class of the tests": """
        == Tests/Startup.cs
        public class Startup { public void ConfigureHost() => Use(«1¦2»); }"""
    + fact("hit", ""),
    "a hook for the session": """
        == Tests/Hooks.cs
        public class Hooks { [Before(TestSession)] public static void Up() => Use(«1¦2»); }"""
    + fact("hit", ""),
    "tests in a Razor file": cart("public int Total() => «1¦2»;")
    + """
        == Tests/hit.razor
        @code { [Fact] public void Totals() => new Cart().Total(); }""",
    "code that a file calls which cannot be parsed": cart("public int Total() => «1¦2»;")
    + """
        == Shop/Till.cs
        namespace Shop; public class Till { public int Sum() => new Cart().Total() +* ; }"""
    + fact("hit", "new Till().Sum();")
    + fact("spared", "new Cart();"),
}


@pytest.mark.parametrize("scenario", SCENARIOS.values(), ids=SCENARIOS)
def test_what_an_edit_selects(repo, scenario):
    check(repo, scenario + "\n", COMMON)


def test_a_file_that_cannot_be_parsed_selects_all_its_users_with_a_notice(repo):
    before, after = versions(
        cart("public int Total() => 1«¦ +*»; public int Count() => 0;") + TOTALS + fact("other", "") + "\n"
    )
    answer = after_change(repo, COMMON | before, after)
    assert must_or_should(answer) == {"Tests/hit.cs", "Tests/spared.cs"}
    assert [(one["file"], "syntax error" in one["reason"]) for one in answer["unknowns"]] == [("Shop/Cart.cs", True)]


def test_the_answer_names_symbols_and_chains(repo):
    before, after = versions(
        cart("public int Total() => Tax(); int Tax() => «1¦2»; int Idle() => «1¦2»;") + TOTALS + "\n"
    )
    answer = after_change(repo, COMMON | before, after)
    assert answer["changed"][0]["symbols"] == ["Cart.Tax", "Cart.Idle"]
    assert [gap["symbol"] for gap in answer["gaps"]] == ["Cart.Idle"]
    assert reasons(answer)["Tests/hit.cs"] == "hit.Runs → Cart.Total (Shop/Cart.cs) → Cart.Tax (Shop/Cart.cs)"
    suspects = whichtests(repo, "why", "Tests/hit.cs::Runs", "--base", "HEAD", "--json").json["suspects"]
    assert [one["symbol"] for one in suspects] == ["Cart.Tax"]
