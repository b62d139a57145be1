"""What is said for certain of C# is what the real runtime does."""

from support.dotnet import compile_csharp, dotnet, needs_dotnet
from support.product import whichtests

TYPES = """
using System; using System.Collections.Generic; using System.Linq;
public enum Bits { X = 1, Y = X << 1, Z = X | Y }
public partial class Part { int a = 1; public int Sum => a + b; }
public class Animal(string n)
{
    public virtual string Say() => "a" + n;
    public string Hide() => "base";
    public string Both() => Say() + Hide();
}
public class Dog(string m) : Animal(m + "!")
{
    public override string Say() => base.Say() + m;
    public new string Hide() => "derived";
}
public record Point(int X, int Y) { public int Z { get; init; } = X * 2; }
public record Moved(int X, int Y) : Point(X + 1, Y);
public class Chained { public int V = 1; public Chained() : this(5) { V *= 2; } public Chained(int v) { V += v; } }
public class Money { public int A; public static implicit operator Money(int i) => new() { A = i * 2 }; }
public class Late { public static readonly int N = 1; static Late() { N = 2; } }
public static class Helpers
{
    public static int Twice(this int i) => i * 2;
    public static int Pick(int i) => 1;
    public static int Pick(string s) => 2;
    public static int Pick(long l, int k) => 3;
    public static int Pick(double d, int k) => 4;
    public static double Half(double d) => d / 2;
    public static int Count(params int[] all) => all.Length;
    public static void Swap(ref int a, ref int b) { (a, b) = (b, a); }
    public static bool Next(int i, out int next) { next = i + 1; return i > 0; }
}
"""
KNOWN = [
    "double d = 1; return (int)(d / 2 * 10 + Helpers.Half(1) * 100);",
    "var d = Math.Abs(1.5); d = 3; return (int)(d / 2 * 10);",
    "Func<double, double> f = x => x / 2; return (int)(f(1) * 10);",
    "byte b = 255; b++; int i = 1; return b + i++ + ++i;",
    'return Helpers.Pick(1) * 10 + Helpers.Pick("s") + 3.Twice();',
    "return Helpers.Count(1, 2) * 10 + Helpers.Count(new[] { 1, 2, 3 });",
    "int a = 1, b = 2; Helpers.Swap(ref a, ref b); return Helpers.Next(a, out var n) ? n * 10 + b : 0;",
    'return new Dog("d").Say().Length + new Moved(1, 2).Z + new Chained().V + new Part().Sum;',
    "return (int)Bits.Z;",
    "var k = 2; var n = (k + 1) switch { 1 => 5, > 2 and var m => m, _ => throw new Exception() }; return n;",
    'string s = "ab", t = s ?? throw new Exception(); return t.Length > 5 ? throw new Exception() : t.Length;',
    "int x = 7; return x is not 1 and < 5 ? 1 : 2;",
    'return (1, "a") switch { (2, _) => 1, (1, "a") => 2, _ => 3 };',
    "var n = 0; for (int i = 0; i < 4; i++) { switch (i) { case 0: continue; case 1: case 2: n += 10; break; } n++; }"
    " return n;",
    "var all = new List<Func<int>>(); foreach (var i in new[] { 1, 2 }) all.Add(() => i); return all[0]();",
    "string s = null; return s?.Trim().Length ?? 3;",
    "int F(int n) => n < 2 ? 1 : n * F(n - 1); return (from x in new[] { 1, 4 } where x > 1 select F(x)).Sum();",
]
UNSURE = [
    'return new Dog("d").Both().Length;',
    "return Helpers.Pick(1, 1);",
    "Money m = 2; return m.A;",
    "return Late.N;",
    "var b = true; return (int)((b ? 1 : Math.Sqrt(2)) / 2 * 10);",
    "object o = 5L; return o is 5 ? 1 : 2;",
    "var i = 0; again: i++; if (i < 3) goto again; return i;",
]


@needs_dotnet
def test_certain_results_are_those_of_the_runtime(repo, tmp_path):
    bodies = KNOWN + UNSURE
    methods = "\n".join(f"public static int M{number}() {{ {body} }}" for number, body in enumerate(bodies))
    calls = "".join(f"System.Console.WriteLine(Cases.M{number}());" for number in range(len(bodies)))
    sources = {
        "Cases.cs": f"{TYPES}public static class Cases {{\n{methods}\n}}",
        "Part.cs": "public partial class Part { int b = 2; }",
    }
    repo.commit("Cases", sources)
    cases = whichtests(repo, "design", "Cases.cs", "--json").json["cases"]
    said = {one["symbol"]: one["expected"].removeprefix("returns ") for one in cases if one["kind"] == "happy path"}
    repo.write({"Main.cs": calls})
    results = dotnet(compile_csharp(repo.path.glob("*.cs"), tmp_path / "cases.dll", is_program=True)).stdout.split()
    for number, (body, result) in enumerate(zip(bodies, results, strict=True)):
        told = said.get(f"Cases.M{number}", "")
        assert told == result or (body in UNSURE and not told.isdigit()), body
