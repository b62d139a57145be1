"""Telling .NET's files by their names. Every repository is asked about, so this imports no reader."""

import re

from whichtests.model.tree import Tree

PROJECTS = (".csproj", ".fsproj", ".vbproj")
IMPORTED = (".props", ".targets", ".projitems")
PAGES = (".razor", ".cshtml")
SOURCES = (".cs", ".fs", ".fsi", *PAGES)

_CONFIGURING = re.compile(
    r"\.([cfv][sb]proj|shproj|proj|props|targets|projitems|sln[xf]?|runsettings|ruleset|dotsettings|nuspec)$"
    r"|(^|/)(global\.json|nuget\.config|packages\.lock\.json|dotnet-tools\.json|launchsettings\.json)$",
    re.IGNORECASE,
)
_LOADED = re.compile(r"(^|/)appsettings[^/]*\.json$|\.(resx|config|proto|xaml|axaml|tt)$", re.IGNORECASE)


def configures_builds(path: str) -> bool:
    """Whether it is of a kind that matters only to the projects and tools that read it."""
    return bool(_CONFIGURING.search(path))


def is_loaded_unnamed(path: str) -> bool:
    """Whether a framework or the build reads it, so that the code which names it is not all that depends on it."""
    return bool(_LOADED.search(path))


def has_dotnet(tree: Tree) -> bool:
    endings = (*PROJECTS, *SOURCES)
    return any(path.endswith(endings) for path in tree.files)
