"""The real compiler and runtime say which tests execute each method. Editing that method must select them."""

import re

from support.dotnet import compile_csharp, dotnet, needs_dotnet
from support.product import must_or_should, select
from support.solutions import project, suite

# `@name` becomes a statement that reports that it ran, and is the place of one edit.
SHOP = """
using System.Runtime.CompilerServices;
namespace Shop;
public partial class Cart { public int Total() { @total return Tax(); } public int Unused() { @unused return 0; } }
public class Other { public int Total() { @otherTotal return 0; } }
public static class Extensions {
    public static int Twice(this Cart cart) { @extension return 2; }
    extension(string text) { public int Half { get { @extensionProperty return 1; } } }
}
public abstract class Shape { public int Describe() => Area(); protected abstract int Area(); }
public class Square : Shape { protected override int Area() { @square return 1; } }
public class Circle : Shape { protected override int Area() { @circle return 1; } }
public static class Shapes { public static Shape Square() => new Square();
    public static Shape Circle() => new Circle(); }
public interface IMail { void Send(); }
public class Sender { public void Send() { @inherited } }
public class Smtp : Sender, IMail { }
public class Checkout(IMail mail) { public void Pay() => mail.Send(); }
public static class Setup {
    public static IServiceCollection AddShop(this IServiceCollection all) =>
        all.AddScoped<IMail, Smtp>().AddScoped<Checkout>();
}
public readonly record struct Money(int Value) {
    public static Money operator +(Money a, Money b) { @plus return a; }
    public Money Rounded() { @nullable return this; }
}
public class Bag : IEnumerable<int>, IDisposable, IComparable<Bag> {
    public void Add(int item) { @initialiser }
    public IEnumerator<int> GetEnumerator() { @loop yield break; }
    System.Collections.IEnumerator System.Collections.IEnumerable.GetEnumerator() => GetEnumerator();
    public void Dispose() { @dispose }
    public int CompareTo(Bag other) { @compare return 0; }
}
public class Receipt { public Line First { get; set; } public int Sum { get { @serialised return 0; } } }
public class Line { public Line() { @deserialised } }
public static class Rates { static Rates() { @typeInitialiser } public static int Vat => 0; }
public interface IPlugin { }
class Plugin : IPlugin { public Plugin() { @plugin } }
public static class Plugins {
    public static void Load() {
        foreach (var type in typeof(Plugins).Assembly.GetTypes())
            if (type.IsClass && typeof(IPlugin).IsAssignableFrom(type)) Activator.CreateInstance(type);
    }
}
public class Outer { protected class Inner { public int Go() { @nested return 0; } } }
public class Derived : Outer { public int Run() => new Inner().Go(); }
public class Hidden { void Secret() { @reflected } }
"""
PARTIAL = "namespace Shop; public partial class Cart { int Tax() { @partial return 0; } }"
PROGRAM = """
var builder = WebApplication.CreateBuilder(args);
builder.Logging.ClearProviders();
builder.Services.AddControllers();
var app = builder.Build();
@startUp
app.UseMiddleware<Stamp>();
app.MapControllers();
app.MapGet("/ping", () => { @handler return "pong"; });
await app.StartAsync();
Host0.Address = app.Urls.First();
public partial class Program { }
public class Stamp(RequestDelegate next) {
    public Task InvokeAsync(HttpContext context) { @middleware return next(context); }
}
[Microsoft.AspNetCore.Mvc.Route("orders")]
public class OrdersController : Microsoft.AspNetCore.Mvc.ControllerBase {
    [Microsoft.AspNetCore.Mvc.HttpGet] public int List() { @action return 0; }
}
"""
TESTS = {
    "Carts": "new Cart().Total();",
    "Others": "var others = new List<Other> { new() }; others.ForEach(other => other.Total());",
    "Extended": 'Cart cart = new(); cart?.Twice(); _ = "a".Half;',
    "Squares": "Shapes.Square().Describe();",
    "Circles": "Shapes.Circle().Describe();",
    "Injected": "new ServiceCollection().AddShop().BuildServiceProvider().GetRequiredService<Checkout>().Pay();",
    "Sums": "Money? sum = new Money(1) + new Money(2); sum.Value.Rounded();",
    "Bags": "using var bag = new Bag { 1 }; foreach (var item in bag) { } Array.Sort(new[] { bag, new Bag() });",
    "Json": 'JsonSerializer.Serialize(JsonSerializer.Deserialize<Receipt>("{\\"First\\": {}}"));',
    "Statics": "_ = Rates.Vat;",
    "Loaded": "Plugins.Load();",
    "Nested": "new Derived().Run();",
    "Reflected": 'typeof(Hidden).GetMethod("Secret", (System.Reflection.BindingFlags)60).Invoke(new Hidden(), null);',
    "Hosted": "var client = new WebApplicationFactory<Program>().CreateClient();"
    ' client.GetStringAsync("/orders").Wait(); client.GetStringAsync("/ping").Wait();',
}
USINGS = "System System.Linq System.Collections.Generic System.Threading.Tasks System.Text.Json Shop"
USINGS += " Microsoft.AspNetCore.Builder Microsoft.AspNetCore.Http"
USINGS += " Microsoft.Extensions.DependencyInjection Microsoft.Extensions.Logging"
# What packages would supply. The analysis never sees it.
PACKAGES = "".join(f"global using {name};" for name in USINGS.split())
HOST = "public static class Host0 { public static string Address; }"
RUNNER = """
public class FactAttribute : Attribute { }
public class WebApplicationFactory<T> {
    public System.Net.Http.HttpClient CreateClient() {
        string[] words = ["--urls=http://127.0.0.1:0", "--applicationName=Shop"];
        typeof(T).Assembly.EntryPoint.Invoke(null, [words]);
        return new(new System.Net.Http.SocketsHttpHandler { UseProxy = false }) { BaseAddress = new(Host0.Address) };
    }
}
static class Runner {
    static void Main(string[] names) {
        foreach (var name in names) {
            Console.WriteLine("test " + name);
            Type.GetType(name).GetMethod("Runs").Invoke(Activator.CreateInstance(Type.GetType(name)), null);
        }
    }
}
"""


def sources(edited=""):
    def probe(found):
        return f'Console.WriteLine("ran {found[1]}");' + ("Console.Beep();" if found[1] == edited else "")

    shop = {"Shop/Shop.cs": SHOP, "Shop/Partial.cs": PARTIAL, "Shop/Program.cs": PROGRAM}
    return {path: re.sub(r"@(\w+)", probe, text) for path, text in shop.items()}


def executions(repo, folder):
    """By probe, the test files that run it."""
    folder.mkdir()
    for name, text in {"Usings.cs": PACKAGES, "Host.cs": HOST, "Runner.cs": RUNNER}.items():
        (folder / name).write_text(text)
    shop = [*repo.path.glob("Shop/*.cs"), folder / "Usings.cs", folder / "Host.cs"]
    library = compile_csharp(shop, folder / "Shop.dll", is_program=True, is_web=True)
    tests = [*repo.path.glob("Tests/*.cs"), folder / "Usings.cs", folder / "Runner.cs"]
    done = dotnet(
        compile_csharp(tests, folder / "Tests.dll", references=[library], is_program=True, is_web=True), *TESTS
    )
    assert done.returncode == 0, done.stderr
    ran = {probe: set() for probe in re.findall(r"@(\w+)", SHOP + PARTIAL + PROGRAM)}
    for part in done.stdout.split("test ")[1:]:
        for probe in re.findall(r"ran (\w+)", part):
            ran[probe].add(f"Tests/{part.split()[0]}.cs")
    return ran


@needs_dotnet
def test_an_edit_selects_the_tests_that_execute_it_and_no_others(repo, tmp_path):
    tests = {
        f"Tests/{name}.cs": f"using Shop; public class {name} {{ [Fact] public void Runs() {{ {body} }} }}"
        for name, body in TESTS.items()
    }
    projects = {"Shop/Shop.csproj": project(sdk="Microsoft.NET.Sdk.Web"), "Tests/Tests.csproj": suite("Shop")}
    repo.commit("Start", projects | tests | sources())
    ran = executions(repo, tmp_path / "built")
    assert [probe for probe, files in ran.items() if not files] == ["unused"]
    selected = {}
    for probe in ran:
        repo.write(sources(probe))
        selected[probe] = must_or_should(select(repo, "--base", "HEAD"))
    assert selected == ran
