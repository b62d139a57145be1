"""Goes through a project and its imports in MSBuild's order: all properties first, then the items."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from xml.etree.ElementTree import Element

from whichtests.languages.dotnet import conditions
from whichtests.languages.dotnet.conditions import ALWAYS, SOMETIMES, Truth
from whichtests.languages.dotnet.documents import read_document
from whichtests.languages.dotnet.files import UNKNOWN, Files, is_open, pattern_of
from whichtests.languages.dotnet.kinds import IMPORTED, PROJECTS
from whichtests.languages.dotnet.properties import Properties, Value
from whichtests.model import paths
from whichtests.model.suites import Notice

DEFAULT_ITEMS = Element("DefaultItems")
"""Stands where the SDK adds the files of the project's folder."""


class Step(NamedTuple):
    """An element that some build heeds."""

    element: Element
    file: str
    truth: Truth
    context: tuple[str, ...] = ()
    """The conditions around it that hold only sometimes."""


class Documents:
    def __init__(self, files: Files) -> None:
        self.files = files
        self._roots: dict[str, Element | None] = {}

    def root(self, path: str) -> Element | None:
        if path not in self._roots:
            root = read_document(self.files.tree, path)
            self._roots[path] = root if root is not None and root.tag == "Project" else None
        return self._roots[path]

    @cached_property
    def properties_ever_set(self) -> set[str]:
        listed = (path for path in self.files.tree.sorted_paths if path.lower().endswith((*PROJECTS, *IMPORTED)))
        groups = (group for root in map(self.root, listed) if root is not None for group in root.iter("PropertyGroup"))
        return {element.tag.lower() for group in groups for element in group}


class Evaluation:
    def __init__(self, documents: Documents, project: str) -> None:
        self._documents = documents
        self.files = documents.files
        self.project = project
        self.folder = paths.parent(project)
        self.properties = Properties(self.files, project, lambda name: name in documents.properties_ever_set)
        self.read: dict[str, bool] = {}
        """Each file, and whether it parses."""
        self.declared_sdk = ""
        self.sdks: set[str] = set()
        self.assignments: list[Step] = []
        self.others: list[Step] = []
        """Targets, tasks and imports."""
        self._item_groups: list[Step] = []
        self._run()
        self.items = [item for group in self._item_groups for item in self._items_of(group)]

    def _run(self) -> None:
        root = self._documents.root(self.project)
        if root is not None:
            self.declared_sdk = root.get("Sdk", "")
            named = [self.declared_sdk, *(one.get("Sdk", "") for one in root.findall("Import"))]
            named += [one.get("Name", "") for one in root.findall("Sdk")]
            self.sdks = {sdk.partition("/")[0].strip().lower() for sdk in ";".join(named).split(";")} - {""}
        # Such a project sets properties first, which decide what the SDK then imports.
        if root is None or not any(map(_starts_the_sdk, root)):
            self._start_sdk()
        self._file(self.project, Step(DEFAULT_ITEMS, self.project, ALWAYS))
        self._implicit("Directory.Build.targets", "directorybuildtargets")

    def _start_sdk(self) -> None:
        self._implicit("Directory.Build.props", "directorybuildprops")
        self._implicit("Directory.Packages.props", "directorypackagesprops")
        if self.sdks:
            self.properties.assign("usingmicrosoftnetsdk", Value(("true",)), is_certain=True)
            self._item_groups.append(Step(DEFAULT_ITEMS, self.project, ALWAYS))

    def _implicit(self, name: str, stem: str) -> None:
        if self.properties[f"import{stem}"].may_be("", "true"):
            for written in self.properties[f"{stem}path"].options:
                found = self.files.matching(pattern_of(self.folder, written)) if written else []
                for path in found or filter(None, [self.files.above(self.folder, name)]):
                    self._file(path, Step(DEFAULT_ITEMS, self.project, ALWAYS))

    def _file(self, path: str, outer: Step) -> None:
        if path not in self.read:
            root = self._documents.root(path)
            self.read[path] = root is not None
            if root is not None:
                self._children(outer._replace(element=root, file=path))

    def _children(self, parent: Step) -> None:
        for element in parent.element:
            if element.tag == "ItemGroup":
                self._item_groups.append(parent._replace(element=element))
            elif element.tag == "Choose":
                self._choose(parent._replace(element=element))
            elif element.tag == "PropertyGroup":
                self._assign(self._enter(parent, element))
            elif element.tag in ("Import", "ImportGroup"):
                self._import(self._enter(parent, element))
            elif element.tag != "ProjectExtensions":
                self._other(parent._replace(element=element))

    def _enter(self, outer: Step, element: Element) -> Step:
        if not outer.truth.may_hold:
            return outer._replace(element=element)
        condition = element.get("Condition", "")
        folder = paths.parent(outer.file) if element.tag in ("Import", "ImportGroup") else self.folder
        truth = conditions.evaluate(condition, self.properties, outer.file, folder)
        context = (*outer.context, "".join(condition.split())) if truth.may_fail else outer.context
        return Step(element, outer.file, outer.truth.both(truth), context)

    def _assign(self, group: Step) -> None:
        for element in group.element:
            step = self._enter(group, element)
            if step.truth.may_hold:
                options, doubts = self.properties.expand((element.text or "").strip(), step.file)
                value = Value(options, doubts | step.truth.doubts)
                self.properties.assign(element.tag.lower(), value, is_certain=not step.truth.may_fail)
                self.assignments.append(step)

    def _choose(self, rest: Step) -> None:
        for branch in rest.element:
            own = self._enter(rest._replace(truth=ALWAYS), branch)
            if (truth := rest.truth.both(own.truth)).may_hold:
                self._children(own._replace(truth=truth))
            context = own.context if own.truth.may_hold else rest.context
            rest = rest._replace(truth=rest.truth.both(own.truth.negated()), context=context)

    def _import(self, step: Step) -> None:
        if _starts_the_sdk(step.element):
            self._start_sdk()
        if not step.truth.may_hold:
            return
        for element in step.element:
            self._import(self._enter(step, element))
        if step.element.tag == "Import":
            self.others.append(step)
            if not step.element.get("Sdk"):
                self._import_files(step, step.element.get("Project", ""))

    def _import_files(self, step: Step, written: str) -> None:
        options, doubts = self.properties.expand(written, step.file)
        doubt = Notice(step.file, f"the import of `{written}` cannot be evaluated, so each file that fits counts")
        for part in (part.strip() for option in options for part in option.split(";")):
            is_sure = len(options) == 1 and not is_open(part)
            truth = ALWAYS if is_sure else Truth(True, True, doubts | {doubt} if UNKNOWN in part else doubts)
            for path in self.files.matching(pattern_of(paths.parent(step.file), part)):
                if not is_open(part) or path.lower().endswith(IMPORTED):
                    self._file(path, step._replace(truth=step.truth.both(truth)))

    def _other(self, step: Step) -> None:
        self.others.append(step)
        for group in step.element.findall("ItemGroup") if step.element.tag == "Target" else ():
            self._item_groups.append(Step(group, step.file, SOMETIMES, IN_A_TARGET))

    def _items_of(self, group: Step) -> Iterator[Step]:
        if group.element is DEFAULT_ITEMS:
            yield group
        entered = self._enter(group, group.element)
        yield from (step for element in group.element if (step := self._enter(entered, element)).truth.may_hold)


IN_A_TARGET = ("target",)
"""How the context of an item starts if the build adds it while it runs."""


def _starts_the_sdk(element: Element) -> bool:
    return element.tag == "Import" and element.get("Project", "").endswith(("Sdk.props", "Microsoft.Common.props"))
