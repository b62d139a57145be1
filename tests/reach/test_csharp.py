"""What a C# edit selects. tests/reach/test_csharp_against_the_compiler.py covers the calls that can be watched."""

import pytest
from support.product import after_change, must_or_should, reasons, whichtests
from support.scenarios import check, versions
from support.solutions import cart, fact, project, shop, suite

COMMON = {"Shop/Shop.csproj": project(), "Tests/Tests.csproj": suite("Shop")}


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
