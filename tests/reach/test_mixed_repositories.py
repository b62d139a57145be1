"""A .NET back end beside a TypeScript front end."""

from support.product import after_change, reasons, tiers
from support.scenarios import versions
from support.solutions import fact, project, suite

COMMON = {"Shop/Shop.csproj": project(), "Tests/Tests.csproj": suite("Shop")}
BACK = """
        == Shop/Cart.cs
        namespace Shop; public class Cart { public int Total() => «1¦2»; }
        public static class Carts { public static object Make() => new Cart(); }"""
FRONT = """
        == web/package.json
        {"devDependencies": {"vitest": "3.2.4"}}
        == web/broken.ts
        export const Total = (;
        == web/broken.test.ts
        import { Total } from "./broken"; test("totals", () => Total());
"""


def test_a_back_end_edit_says_nothing_of_the_front_end_and_only_direct_users_are_in_tier_1(repo):
    tests = fact("Direct", "new Cart().Total();") + fact("Distant", "dynamic cart = Make(); cart.Total();", "")
    scenario = (
        BACK
        + tests
        + "\n        == Tests/Make.cs\n        partial class Distant { object Make() => Shop.Carts.Make(); }"
    )
    before, after = versions(scenario.replace("public class Distant", "partial class Distant") + FRONT)
    answer = after_change(repo, COMMON | before, after)
    assert tiers(answer) == {"Tests/Direct.cs": 1, "Tests/Distant.cs": 2}
    assert "any .Total" in reasons(answer)["Tests/Distant.cs"]
    assert answer["unknowns"] == []
