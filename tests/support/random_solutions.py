"""C# and F# files that name each other at random. Few names, so that they often meet and hide each other."""

from support.solutions import compiles, project, suite

SETTINGS = ("A/A.csproj", "B/B.csproj", "F/F.fsproj", "T/T.csproj")
DATA = ("A/data.json",)
PATHS = (
    *SETTINGS,
    *DATA,
    *(f"{folder}/{name}.cs" for folder in "ABT" for name in ("One", "Two", "Cart")),
    "A/Cart.razor",
    "F/One.fs",
    "F/Two.fs",
)
_TYPES = ("Cart", "Tax", "IShop", "Inner")
_MEMBERS = ("Total", "Rate")
_NAMESPACES = ("N", "N.M", "M")


def _expression(random):
    kind, member, other = random.choice(_TYPES), random.choice(_MEMBERS), random.choice(_MEMBERS)
    return random.choice(
        [
            f"new {kind}().{member}().{other}()",
            f"{kind}.{member}()",
            f"{member}().{other}",
            f"given.{member}()",
            f"{random.choice(_NAMESPACES)}.{kind}.Inner.{member}",
            f"Add<{kind}>().AddScoped<{kind}>()",
            f"new WebApplicationFactory<{kind}>()",
            random.choice(['"data.json"', '"B.dll"', "1", "1 +* 1"]),
        ]
    )


def _member(random, path):
    manner = random.choice(["public", "public static", "public virtual", "public override"])
    first = random.choice(["", "", "this "]) + random.choice(_TYPES)
    attribute = "[Fact]" if path[0] == "T" and random.random() < 0.7 else ""
    heading = f"{attribute} {manner} {random.choice(_TYPES)} {random.choice(_MEMBERS)}"
    return f"{heading}({first} given) => {_expression(random)};"


def random_line(random, path):
    name, namespace = random.choice(_TYPES), random.choice(_NAMESPACES)
    if path.endswith(".fs"):
        heading = random.choice([f"module {name} =", f"[<AutoOpen>]\nmodule {name} =", f"type {name} = | Rate"])
        return (
            f"namespace {namespace}\nopen {random.choice(_NAMESPACES)}\n{heading}\n    let x = {_expression(random)}\n"
        )
    if random.random() < 0.25:
        target = random.choice([namespace, f"static {namespace}.{name}", f"Tax = {namespace}.{name}"])
        return f"{random.choice(['', 'global '])}using {target};\n"
    kind = random.choice(["class", "partial class", "abstract class", "interface"])
    base = random.choice(["", f": {random.choice(_TYPES)}", f"({random.choice(_TYPES)} Rate)" * (kind != "interface")])
    inner = random.choice(["", "", f"class Inner {{ {_member(random, path)} }}"])
    members = " ".join(_member(random, path) for _ in range(random.randrange(3)))
    return f"namespace {namespace} {{ public {kind} {name} {base} {{ {members} {inner} }} }}\n"


def random_file(random, path):
    if path in DATA:
        return str(random.random())
    if path not in SETTINGS:
        lines = sorted((random_line(random, path) for _ in range(3)), key=lambda line: "using" not in line)
        test = f"namespace N.M {{ class Checks {{ [Fact] void Runs() => {_expression(random)}; }} }}\n"
        return "".join(lines) + test * (path[0] == "T")
    references = [one for one in SETTINGS[: SETTINGS.index(path)] if random.random() < 0.8]
    items = random.choice(["", '<Using Include="N" />', '<Compile Remove="Two.cs" />', compiles("../A/One.cs")])
    if path.endswith(".fsproj"):
        items = compiles(*random.sample(["One.fs", "Two.fs"], 2))
    return (suite if path[0] == "T" else project)(*references, items=items)
