"""Which test framework a project uses."""

import re
from collections.abc import Iterable

from whichtests.languages.dotnet.projects import Project

_FRAMEWORKS = {
    "expecto": ("expecto", "yolodev.expecto"),
    "tunit": ("tunit",),
    "xunit": ("xunit",),
    "nunit": ("nunit",),
    "mstest": ("mstest", "microsoft.visualstudio.qualitytools", "microsoft.visualstudio.testplatform.testframework"),
}
_NAMED_AS_TESTS = re.compile(r"(Tests|\.Test|\.Specs)$")
_ONLY_FOR_HELPERS = ("xunit.abstractions", "xunit.assert", "xunit.extensibility", "xunit.v3.assert", "xunit.v3.ext")


def frameworks_in(packages: Iterable[str]) -> list[str]:
    names = [name for name in packages if not name.startswith(_ONLY_FOR_HELPERS)]
    return [framework for framework, starts in _FRAMEWORKS.items() if any(name.startswith(starts) for name in names)]


def is_test_project(project: Project, seen: Iterable[Project]) -> bool:
    """`seen` are the projects that it references, whose packages it gets too."""
    declared = project.properties["istestproject"]
    if all(option.lower() == "false" for option in declared.options):
        return False
    if declared.may_be("true") or "microsoft.net.test.sdk" in project.packages:
        return True
    if not project.is_readable and "test" in project.path.lower():
        return True
    is_a_program = project.properties["outputtype"].may_be("exe")
    # The framework may come with a package that we cannot look into.
    if _NAMED_AS_TESTS.search(project.name) and not is_a_program:
        return True
    inherited = [name for other in seen for name in other.packages] if "test" in project.path.lower() else []
    return bool(frameworks_in([*project.packages, *project.sdks, *inherited]))
