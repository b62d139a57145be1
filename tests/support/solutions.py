"""Project files for scenarios in C# and F#."""


def project(*references: str, items: str = "", sdk: str = "Microsoft.NET.Sdk") -> str:
    """A reference is the name of a C# project, or the path of any project from the repository's root."""
    paths = (one if "/" in one else f"{one}/{one}.csproj" for one in references)
    listed = "".join(f'<ProjectReference Include="../{path}" />' for path in paths)
    return f'<Project Sdk="{sdk}"><ItemGroup>{listed}{items}</ItemGroup></Project>\n'


def suite(*references: str, items: str = "", framework: str = "xunit") -> str:
    packages = "".join(f'<PackageReference Include="{name}" />' for name in (framework, "Microsoft.NET.Test.Sdk"))
    return project(*references, items=packages + items)


def compiles(*files: str) -> str:
    return "".join(f'<Compile Include="{file}" />' for file in files)


def fact(name: str, body: str, header: str = "using Shop;") -> str:
    """A scenario's test file."""
    code = f"{header} public class {name} {{ [Fact] public void Runs() {{ {body} }} }}"
    return f"\n        == Tests/{name}.cs\n        {code}"


def cart(members: str) -> str:
    return f"\n        == Shop/Cart.cs\n        namespace Shop; public class Cart {{ {members} }}"


def shop(code: str, name: str = "Code") -> str:
    return f"\n        == Shop/{name}.cs\n        namespace Shop; {code}"
