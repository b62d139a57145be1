"""What a C# edit selects. tests/reach/test_csharp_against_the_compiler.py covers the calls that can be watched."""

import pytest
from support.product import after_change, must_or_should, reasons, whichtests
from support.scenarios import check, versions
from support.solutions import fact, project, suite

COMMON = {"Shop/Shop.csproj": project(), "Tests/Tests.csproj": suite("Shop")}


def cart(members):
    return f"\n        == Shop/Cart.cs\n        namespace Shop; public class Cart {{ {members} }}"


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
        namespace Shop; public class Cart { public object Total() => new JsonException(); }"""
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
