"""A .NET back end beside a TypeScript front end."""

import pytest
from support.product import after_change, reasons, tiers
from support.scenarios import check, versions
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


READS_SAMPLES = """
        == pyproject.toml
        [tool.pytest.ini_options]
        == tests/samples/hello.cs
        class Hello { int Count => «1¦2»; }
        == tests/test_hit.py
        from pathlib import Path
        def test_all(): assert list(Path(__file__).parent.glob({pattern}))
"""
KEEPS_SAMPLES = f"""
        == Tests/Tests.csproj
        {suite("Shop", items='<Compile Remove="Samples/**" />').strip()}
        == Tests/Samples/Hello.cs
        class Hello {{ «¦/* A remark */» }}"""
SAMPLES = {
    "of a Python test, by their folder": READS_SAMPLES.replace("{pattern}", '"samples/*"'),
    "of a Python test, by a name that is computed": READS_SAMPLES.replace("{pattern}", "pattern()"),
    "of a C# test, by their folder": KEEPS_SAMPLES + fact("hit", 'Directory.GetFiles(Path.Combine(root, "Samples"));'),
    "of a C# test, by a name that is computed": KEEPS_SAMPLES + fact("hit", "File.ReadAllText(Name());"),
}


@pytest.mark.parametrize("scenario", SAMPLES.values(), ids=SAMPLES)
def test_sources_that_no_project_compiles_may_be_samples(repo, scenario):
    check(repo, scenario + "\n", COMMON if "csproj" in scenario else {})
