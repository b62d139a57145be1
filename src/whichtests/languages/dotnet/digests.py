"""For each file that a project reads, a digest of the part that matters to that project."""

import re
from collections.abc import Collection
from hashlib import sha256

from whichtests.languages.dotnet.documents import canonical
from whichtests.languages.dotnet.evaluation import DEFAULT_ITEMS, Evaluation, Step

_PROPERTY = re.compile(r"\$\(\s*([\w-]+)")
_PLAIN_SOURCE = {"Include", "Exclude", "Remove", "Update", "Link", "LinkBase", "DependentUpon", "SubType", "Visible"}


def digests(evaluation: Evaluation, packages: Collection[str]) -> dict[str, str]:
    """`packages` are those that the project references, in lower case."""
    pins_all = evaluation.properties["centralpackagetransitivepinningenabled"].may_be("true")
    kept, idle = list(evaluation.others), []
    for step in evaluation.items:
        if _is_for_another_package(step, packages, pins_all=pins_all):
            idle.append(step)
        elif not _only_lists_files(step):
            kept.append(step)
    # A property that holds the version of a package matters to those who get the package.
    unused = _properties_in(idle) - _properties_in([*kept, *evaluation.assignments])
    assignments = [step for step in evaluation.assignments if step.element.tag.lower() not in unused]
    texts: dict[str, list[str]] = {path: [] for path in evaluation.read}
    texts[evaluation.project].append(evaluation.declared_sdk)
    for step in (*assignments, *kept):
        texts[step.file].append(f"{step.context}{canonical(step.element)}")
    files = evaluation.files.tree.files
    return {
        path: _digest(listed) if evaluation.read[path] else files[path]
        for path, listed in texts.items()
        if listed or not evaluation.read[path]
    }


def _is_for_another_package(step: Step, packages: Collection[str], *, pins_all: bool) -> bool:
    element = step.element
    if element.tag == "PackageVersion" and not pins_all:
        name = element.get("Include") or element.get("Update", "")
    else:
        name = element.get("Update", "") if element.tag == "PackageReference" else ""
    return bool(re.fullmatch(r"[\w.-]+", name)) and name.lower() not in packages


def _only_lists_files(step: Step) -> bool:
    """Which files are compiled is compared by itself, so that a new one does not count as a new setting."""
    element = step.element
    if element is DEFAULT_ITEMS or element.tag == "Folder":
        return True
    fields = {*element.attrib, *(child.tag for child in element)}
    return element.tag == "Compile" and not step.truth.may_fail and fields <= _PLAIN_SOURCE


def _properties_in(steps: list[Step]) -> set[str]:
    texts = (text for step in steps for text in (*step.context, canonical(step.element)))
    return {name.lower() for text in texts for name in _PROPERTY.findall(text)}


def _digest(texts: list[str]) -> str:
    return sha256("\n".join(texts).encode()).hexdigest()[:16]
