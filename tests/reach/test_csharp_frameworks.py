"""What a C# edit selects when a runner, a library or reflection stands between the test and the code."""

import pytest
from support.scenarios import check
from support.solutions import cart, fact, project, shop, suite

COMMON = {"Shop/Shop.csproj": project(), "Tests/Tests.csproj": suite("Shop")}


def search(condition):
    found = f"all.GetTypes().Where(type => {condition}).Select(Activator.CreateInstance)"
    return f"_ = {found};"


SCENARIOS = {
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
    + fact("sparedByASignature", search("type.IsDefined(typeof(Other)) && run.ReturnType.IsAssignableTo(typeof(Task))"))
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
}


@pytest.mark.parametrize("scenario", SCENARIOS.values(), ids=SCENARIOS)
def test_what_an_edit_selects(repo, scenario):
    check(repo, scenario + "\n", COMMON)
