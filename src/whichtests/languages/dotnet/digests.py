"""For each file that a project reads, a digest of the part that matters to that project."""

import json
import re
from collections.abc import Collection
from hashlib import sha256

from whichtests.languages.dotnet.documents import canonical, read_document, read_json
from whichtests.languages.dotnet.evaluation import DEFAULT_ITEMS, Evaluation, Step
from whichtests.languages.dotnet.files import Files
from whichtests.model import paths
from whichtests.model.tree import Tree

_PROPERTY = re.compile(r"\$\(\s*([\w-]+)")
_NEAREST_COUNTS = ("global.json", "Directory.Build.rsp", "paket.dependencies", "paket.lock")
_BESIDE_THE_PROJECT = ("packages.lock.json", "packages.config", "paket.references")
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
    return {path: _digest(listed) if evaluation.read[path] else files[path] for path, listed in texts.items()}


def digests_of_tools(files: Files, folder: str) -> dict[str, str]:
    """Of what the SDK and the package managers read for a project in `folder`."""
    found = [files.above(folder, name) for name in _NEAREST_COUNTS]
    found += [path for name in _BESIDE_THE_PROJECT for path in files.matching(paths.join(folder, name))]
    places = (paths.join(place, "nuget.config") for place in (folder, *paths.ancestors(folder)))
    found += [path for place in places for path in files.matching(place)]
    return {path: digest_of_data(files.tree, path) for path in found if path}


def digest_of_data(tree: Tree, path: str) -> str:
    """Of JSON or XML without its comments and layout, and of any other text by its words."""
    data = read_json(tree, path) if path.endswith(".json") else None
    if data is not None:
        return _digest([json.dumps(data, sort_keys=True)])
    root = read_document(tree, path)
    return _digest((tree.text(path) or "").split() if root is None else [canonical(root)])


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
