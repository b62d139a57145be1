"""How hard a change is to take back, and how many cases that allows."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from whichtests.cases.following.state import quoted
from whichtests.config import matches
from whichtests.languages.table import is_code
from whichtests.model.changes import Status
from whichtests.planning import layers, members
from whichtests.planning.findings import RiskClass
from whichtests.planning.interfaces import Side, differences, public_names
from whichtests.planning.patterns import hits
from whichtests.planning.routes import removed_routes, routes_of
from whichtests.planning.subject import Subject, TouchedFile

_ALLOWANCE: dict[RiskClass, float] = {"one-way-door": 3, "api-change": 2, "refactor": 1.5, "pure-additive": 1}
_DOORS = {layers.MIGRATIONS.kind: "a migration", layers.CONTRACTS.kind: "a published contract"}


class Risk(NamedTuple):
    name: RiskClass
    reason: str
    escalation: str = ""


def risk_of(subject: Subject) -> Risk:
    if doors := [reason for file in subject.files if (reason := _door(file, subject))]:
        return Risk("one-way-door", _first_of(doors), subject.settings.plan.escalation)
    if subject.is_whole:
        return Risk("refactor", "existing code was named, with nothing to compare it with")
    files = [file for file in subject.files if layers.is_written_and_shipped(file)]
    if changes := list(dict.fromkeys(_api_changes(subject, files))):
        return Risk("api-change", _first_of(changes))
    if edited := [file for file in files if file.status is not Status.ADDED]:
        return Risk("refactor", _first_of([f"{file.path} is {file.status}" for file in edited]))
    if all(file.status is Status.ADDED for file in subject.files):
        return Risk("pure-additive", "new files only")
    return Risk("pure-additive", "no existing code is edited")


def _first_of(reasons: list[str]) -> str:
    return reasons[0] + (f", and {len(reasons) - 1} more" if len(reasons) > 1 else "")


def _door(file: TouchedFile, subject: Subject) -> str:
    plan = subject.settings.plan
    has_new_code = subject.is_whole or file.symbols or file.retyped or file.added or file.removed
    if file.status is Status.MODIFIED and is_code(file.path) and not has_new_code:
        return ""
    for path in filter(None, (file.path, file.old_path)):
        if matches(path, plan.one_way_doors):
            return f"{path} is a one-way door by the settings"
        is_excluded = matches(path, [glob[1:] for glob in plan.one_way_doors if glob.startswith("!")])
        if "one_way_doors" in plan.replace or is_excluded or file.is_test:
            continue
        usual = layers.usual_layer(path)
        is_installer = usual == layers.SCRIPTS and layers.has_form(path, layers.INSTALLER)
        if what := "an installer" if is_installer else _DOORS.get(usual.kind) or _DOORS.get(file.layer.kind):
            return f"{path} is {what}"
    return ""


def _api_changes(subject: Subject, files: list[TouchedFile]) -> Iterator[str]:
    files = [file for file in files if file.added or file.removed or file.status is not Status.MODIFIED]
    yield from (f"the route {quoted(one.request)} is removed" for _, one in removed_routes(files))
    before, after = Side(subject.old_tree, subject.old_shared), Side(subject.tree, subject.shared)
    # What a script defines is for nobody to import, and a file that cannot be read has lost nothing.
    files = [file for file in files if not file.layer.kind and (file.module or file.status is Status.DELETED)]
    old = [file.old_module for file in files if file.old_module and file.old_module.has_namespaces]
    yield from members.differences(old, [file.module for file in files if file.module and file.module.has_namespaces])
    for file in files:
        if not file.old_module or file.old_module.has_namespaces:
            continue
        if file.status is Status.RENAMED and public_names(file.old_module, before):
            yield f"the exports of {file.old_path} move to {file.path}"
        yield from differences(file.old_module, file.module, before, after)


def ceiling(subject: Subject, name: RiskClass, boundaries: int) -> int:
    """Private code counts as the public function that exposes it, and a script or a contract as one function."""
    entries = {way[0] for one in subject.functions if (way := subject.way_in(one.function))}
    files = [file for file in subject.sources if not layers.is_made_by_a_tool(file)]
    routes = [one for file in files for one in routes_of(file.module) if file.first_change(one.line, one.end_line)]
    entries -= {one.function for one in routes if one.function and not one.function.is_reachable}
    without_functions = {file for file in files if file.layer.kind or (file.module and not file.module.functions)}
    baseline = len(entries) + boundaries + len(routes) + len(without_functions) + len(hits(subject))
    baseline += len(removed_routes(files))
    return ceil(_ALLOWANCE[name] * max(baseline, 1))
