"""What an F# edit selects, and how F# and C# reach each other."""

import pytest
from support.product import after_change
from support.scenarios import check, versions
from support.solutions import compiles, fact, project, suite

CORE = "Core/Core.fsproj"
COMMON = {
    "Shop/Shop.csproj": project(),
    CORE: project("Shop", items=compiles("First.fs", "Second.fs", "Third.fs")),
    "Specs/Specs.fsproj": suite(CORE, items=compiles("hit.fs", "spared.fs")),
    "Tests/Tests.csproj": suite(CORE),
}


def core(name, text):
    return f"\n        == Core/{name}.fs\n        " + text.replace("\n", "\n        ")


def spec(name, body, opens=""):
    lines = [f"== Specs/{name}.fs", f"module Specs.{name}", opens, "[<Fact>]", f"let ``it runs`` () = {body}"]
    return "".join(f"\n        {line}" for line in lines)


TAX = core("First", "module Core.Tax\nlet rate = «1¦2»")
SPARED = spec("spared", "()", "open Core")

SCENARIOS = {
    "a module by its name": TAX + spec("hit", "Tax.rate", "open Core") + SPARED,
    "a module that is opened": TAX + spec("hit", "rate", "open Core\n        open Tax") + SPARED,
    "through another file": TAX
    + core("Second", "namespace Core\nmodule Cart =\n    let total () = Tax.rate")
    + spec("hit", "Core.Cart.total ()")
    + SPARED,
    "not through a file that is compiled before it": core(
        "First", "namespace Core\nmodule Cart =\n    let total Tax = Tax"
    )
    + core("Second", "module Core.Tax\nlet rate = «1¦2»")
    + spec("spared", "Core.Cart.total ()"),
    "comments and blank lines": core(
        "First", 'module Core.Tax\n«¦(* a (* nested *) "*)" one *)\n\n»let rate = 1«¦ // why»'
    )
    + spec("spared", "Core.Tax.rate"),
    "indentation": core("First", "module Core.Tax\nlet rate () =\n    if true then\n        a ()\n    «    ¦»b ()")
    + spec("hit", "Core.Tax.rate ()"),
    "a string that looks like a comment": core("First", 'module Core.Tax\nlet q = \'"\'\nlet url = "http://«a¦b»"')
    + spec("hit", "Core.Tax.url"),
    "a module that opens itself": core(
        "First", "namespace Core\n[<AutoOpen>]\nmodule Operators =\n    let (+.) a b = «a¦b»"
    )
    + spec("hit", "1 +. 2", "open Core")
    + spec("spared", "()"),
    "a union by its case": core("First", "namespace Core\ntype Size =\n| Small\n| Large«¦ of int»")
    + spec("hit", "Small", "open Core")
    + SPARED,
    "a record by its label": core("First", "namespace Core\ntype A = int\nand Line = { Price: «int¦float» }")
    + spec("hit", "{ Price = 1 }", "open Core")
    + SPARED,
    "code inside an interpolation": TAX + spec("hit", '$"{Core.Tax.rate (seq { 1 })}"') + SPARED,
    "a file without a heading": core("First", "let rate = «1¦2»") + spec("hit", "First.rate") + SPARED,
    "headings over several lines": core(
        "First", "namespace Core\n[<\n  AutoOpen\n>]\nmodule Rates =\n    let rate = «1¦2»"
    )
    + spec("hit", "rate", "open System; open Core")
    + spec("spared", "()"),
    "a name on the line after its keyword": core(
        "First",
        "namespace Core\ntype A = { X: int }\nwith\n  member _.Y = 1\nand [<Sealed>]\n  Tax() = class «¦do f() »end",
    )
    + spec("hit", "Tax()", "open Core")
    + SPARED,
    "names in quotes and with primes": core("First", "module Core.``Tax rules``\nlet rate = «1¦2»")
    + core("Second", "module Core.Cart'\nlet total = ``Tax rules``.rate")
    + spec("hit", "global.Core.Cart'.total")
    + SPARED,
    "a case after its namespace": core("First", "namespace Core\ntype Size = internal | [<A>] Small«¦ of int»")
    + spec("hit", "Core.Small")
    + spec("spared", "Other.Small"),
    "an attribute of the project's own that makes a test": TAX
    + core("Second", "namespace Core\ntype SlowAttribute() =\n    inherit FactAttribute()")
    + spec("hit", "Tax.rate", "open Core").replace("[<Fact>]", '[<Trait("a", "b")\n          Slow>]'),
    "the code of an attribute": core("First", "namespace Core\ntype GateAttribute() =\n    do check «1¦2»")
    + spec("hit", "()", "open Core\n        [<Gate>]")
    + SPARED,
    "a list of tests that an entry point runs": TAX
    + core("Second", 'module Core.Lists\nlet all = testList "all" [ Tax.rate ]')
    + "\n        == Specs/hit.fs\n        [<EntryPoint>]\n        let main a = runTestsWithCLIArgs [] a Core.Lists.all"
    + SPARED,
    "from C#": TAX + fact("hit", "var rate = Tax.rate;", "using Core;") + fact("spared", "", "using Core;"),
    "from C#, a module that shares a type's name": core("First", "namespace Core\nmodule Cart =\n    let total = «1¦2»")
    + fact("hit", "var total = Core.CartModule.total;"),
    "C# from F#, by member": """
        == Shop/Cart.cs
        namespace Shop; public class Cart { public int Total() => «1¦2»; public int Count() => 0; }"""
    + spec("hit", "Cart().Total()", "open Shop")
    + spec("spared", "Cart().Count()", "open Shop"),
    "an F# implementation of a C# interface": """
        == Shop/IMail.cs
        namespace Shop; public interface IMail { int Send(); }"""
    + core(
        "First", "namespace Core\nopen Shop\ntype Smtp() =\n    interface IMail with\n        member _.Send() = «1¦2»"
    )
    + fact("hit", "IMail mail = Container.Get(); mail.Send();")
    + fact("spared", ""),
}


@pytest.mark.parametrize("scenario", SCENARIOS.values(), ids=SCENARIOS)
def test_what_an_edit_selects(repo, scenario):
    check(repo, scenario + "\n", COMMON)


@pytest.mark.parametrize(("broken", "notice"), [('"1', "never ends"), ("(( 1", "line 2"), ("[ ')' }", "line 2")])
def test_a_half_done_edit_selects_the_users_of_its_file_with_a_notice(repo, broken, notice):
    before, after = versions(
        core("First", f"module Core.Tax\nlet rate = «1¦{broken}»") + spec("hit", "Core.Tax.rate") + "\n"
    )
    answer = after_change(repo, COMMON | before, after)
    assert [test["path"] for test in answer["tests"]] == ["Specs/hit.fs"]
    assert notice in answer["unknowns"][0]["reason"]
