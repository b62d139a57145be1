"""Mistakes in the settings, each with its remedy."""

import re
import warnings
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

import msgspec

from whichtests.config import plan, review
from whichtests.config.settings import EXPECTED, Settings
from whichtests.errors import SettingsError
from whichtests.model import paths

_Table = dict[str, Any]
_FROM_THE_OUTSIDE_IN = (("", Settings), ("plan", plan.PlanSettings), ("review", review.ReviewSettings))


def checked(file: Path, table: _Table) -> _Table:
    """The table with `_` for `-` in its keys."""
    try:
        return _settings(table)
    except SettingsError as error:
        raise SettingsError(f"{file}: {error}") from error


def _settings(table: _Table) -> _Table:
    table = _with_known_keys(table, Settings, "")
    for key in ("ties", "end_to_end", "commands"):
        # TOML puts a line into the table above it, where ours would pass for a glob.
        if isinstance(table.get(key), dict) and (strays := sorted(table[key].keys() & EXPECTED.keys())):
            raise SettingsError(f'move `{strays[0]}` above [{key}], or write "./{strays[0]}" if it is a path')
    if "plan" in table:
        table["plan"] = _plan(table["plan"])
    if "review" in table:
        table["review"] = _review(table["review"])
    _check_values(table, Settings, EXPECTED, "")
    return table


def _plan(value: object) -> _Table:
    if not isinstance(value, dict):
        raise SettingsError("`plan` must be a table, headed [plan]")
    table = _with_known_keys(value, plan.PlanSettings, "plan")
    for name, layer in _entries(table, "layers").items():
        _check_entry(layer, plan.LayerSetting, plan.EXPECTED_OF_LAYER, f"plan.layers.{name}")
    for name, pattern in _entries(table, "patterns").items():
        _check_entry(pattern, plan.PatternSetting, plan.EXPECTED_OF_PATTERN, f"plan.patterns.{name}")
        _check_expression(pattern["match"], f"plan.patterns.{name}.match")
    for name, analyst in _entries(table, "analysts").items():
        if name in plan.OWN_ANALYSTS:
            raise SettingsError(f"[plan.analysts.{name}] has the name of a built-in analyst: choose another")
        _check_entry(analyst, plan.AnalystSetting, plan.EXPECTED_OF_ANALYST, f"plan.analysts.{name}")
        if "match" in analyst:
            _check_expression(analyst["match"], f"plan.analysts.{name}.match")
    if isinstance(table.get("replace"), list):
        table["replace"] = [one.replace("-", "_") if isinstance(one, str) else one for one in table["replace"]]
    _check_values(table, plan.PlanSettings, plan.EXPECTED_OF_PLAN, "plan")
    if written := table.get("conversations"):
        table["conversations"] = folder = paths.join("", written.replace("\\", "/"))
        if PureWindowsPath(written).anchor or folder.partition("/")[0] in ("", ".."):
            raise SettingsError(f"`plan.conversations` must be {plan.EXPECTED_OF_PLAN['conversations']}")
    return table


def _review(value: object) -> _Table:
    if not isinstance(value, dict):
        raise SettingsError("`review` must be a table, headed [review]")
    table = _with_known_keys(value, review.ReviewSettings, "review")
    _check_values(table, review.ReviewSettings, review.EXPECTED_OF_REVIEW, "review")
    return table


def _entries(table: _Table, key: str) -> dict[str, _Table]:
    entries = table.get(key, {})
    if not isinstance(entries, dict) or not all(isinstance(one, dict) for one in entries.values()):
        raise SettingsError(f"`plan.{key}` must be {plan.EXPECTED_OF_PLAN[key]}")
    return entries


def _check_entry(entry: _Table, shape: type[msgspec.Struct], expected: Mapping[str, str], place: str) -> None:
    _with_known_keys(entry, shape, place)
    if (required := shape.__struct_fields__[0]) not in entry:
        raise SettingsError(f"[{place}] needs `{required}`: {expected[required]}")
    _check_values(entry, shape, expected, place)


def _check_expression(expression: str, place: str) -> None:
    if "\b" in expression:
        raise SettingsError(rf"write `{place}` in single quotes: between double quotes, \b is a backspace")
    try:
        with warnings.catch_warnings(action="error"):
            compiled = re.compile(expression)
    except (re.error, FutureWarning, OverflowError, RecursionError) as error:
        raise SettingsError(f"`{place}` is not a regular expression as Python reads them: {error}") from error
    if compiled.search(""):
        raise SettingsError(f"`{place}` matches even an empty line; write '.' if it is meant for every line")


def _with_known_keys(table: _Table, shape: type[msgspec.Struct], place: str) -> _Table:
    table, known = {key.replace("-", "_"): value for key, value in table.items()}, shape.__struct_fields__
    for key in (key for key in table if key not in known):
        from difflib import get_close_matches

        home = next((name for name, other in _FROM_THE_OUTSIDE_IN if key in other.__struct_fields__), None)
        if home is not None:
            raise SettingsError(f"move `{key}` " + (f"directly under [{home}]" if home else f"above [{place}]"))
        close = get_close_matches(key.lower(), known, 1)
        hint = f"did you mean `{close[0]}`?" if close else f"the settings are {', '.join(known)}"
        raise SettingsError(f"unknown setting {key!r}{f' in [{place}]' if place else ''}; {hint}")
    return table


def _check_values(table: _Table, shape: type[msgspec.Struct], expected: Mapping[str, str], place: str) -> None:
    for field in (field for field in msgspec.structs.fields(shape) if field.name in table):
        try:
            msgspec.convert(table[field.name], field.type)
        except msgspec.ValidationError as error:
            name = f"{place}.{field.name}" if place else field.name
            raise SettingsError(f"`{name}` must be {expected[field.name]}") from error
