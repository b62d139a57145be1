"""Telling .NET's files by their names. Every repository is asked about, so this imports no reader."""

from whichtests.model.tree import Tree

PROJECTS = (".csproj", ".fsproj", ".vbproj")
IMPORTED = (".props", ".targets", ".projitems")
SOLUTIONS = (".sln", ".slnx", ".slnf")
PAGES = (".razor", ".cshtml")
SOURCES = (".cs", ".fs", ".fsi", *PAGES)


def has_dotnet(tree: Tree) -> bool:
    endings = (*PROJECTS, *SOURCES)
    return any(path.endswith(endings) for path in tree.files)
