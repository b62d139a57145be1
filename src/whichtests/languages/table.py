"""Which language reads which file. A reader is imported only when a file needs it."""

import re
from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from types import ModuleType

from msgspec import Struct

from whichtests.languages.javascript.resolution.settings import Settings as JavaScriptSettings
from whichtests.languages.limits import MAX_DATA_BYTES, MAX_SOURCE_BYTES, Unreadable
from whichtests.languages.python.settings import Settings as PythonSettings
from whichtests.languages.vocabulary import names
from whichtests.model import paths
from whichtests.model.facts import ON_LOAD, Facts, Kind, Symbol
from whichtests.model.namespaces import Build
from whichtests.model.resolving import Resolver
from whichtests.model.suites import Notice, Suite
from whichtests.model.tree import Tree

_PYTHON, _JAVASCRIPT, _CSHARP, _FSHARP = "python", "javascript", "csharp", "fsharp"
_LANGUAGES = {
    **dict.fromkeys(names(".py .pyi"), _PYTHON),
    **dict.fromkeys(names(".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte"), _JAVASCRIPT),
    **dict.fromkeys(names(".cs .razor .cshtml"), _CSHARP),
    **dict.fromkeys(names(".fs .fsi"), _FSHARP),
}
_READ_BY_FILE = names(".razor .cshtml .fs .fsi")
_NO_EXTENSION = "."
_STYLES = names(".css .scss .sass .less .styl .pcss")
_ASSETS = _STYLES | names("""
    .html .htm .jinja .jinja2 .j2 .njk .hbs .mustache .liquid .tpl .tmpl .xml .json .yaml .yml .toml .ini .cfg .md .rst
    .txt .sh .pyx
""")
# What these name is the business of the runners and of the manifests' readers.
_PROJECT_FILES = ("package", "tsconfig", "jsconfig", "pyproject", "setup.cfg", "tox.ini", "pnpm-", "jsr.", "deno.", ".")

PLAIN_DATA = Facts([Symbol(ON_LOAD, Kind.BLOCK, 1, 1)], exports={}, is_data=True)


def is_code(path: str) -> bool:
    return paths.extension(path) in _LANGUAGES


def has_behaviours(path: str) -> bool:
    """Whether its functions can be described. Other code is only selected for."""
    return is_code(path) and paths.extension(path) not in _READ_BY_FILE


def language_of(path: str) -> str:
    return _LANGUAGES.get(paths.extension(path), "")


def platform_of(path: str) -> str:
    """The same for languages that run, and are measured, together."""
    return _CSHARP if language_of(path) == _FSHARP else language_of(path)


def has_threads(path: str) -> bool:
    """Whether its code can be interrupted anywhere, and not only where it awaits."""
    return language_of(path) != _JAVASCRIPT


def usual_test_path(path: str, project: str = "") -> str:
    """For code that has no test to go by. `project` is the name of the one that compiles it."""
    if language_of(path) in (_CSHARP, _FSHARP):
        folder = f"tests/{project}.Tests" if project else "tests"
        return f"{folder}/{paths.stem(path)}Tests{'.cs' if language_of(path) == _CSHARP else '.fs'}"
    if language_of(path) == _PYTHON:
        name = paths.basename(paths.parent(path)) if paths.stem(path) == "__init__" else paths.stem(path)
        return f"tests/test_{name}.py"
    extension = paths.extension(path)
    return f"{path.removesuffix(extension)}.test{'.ts' if extension in ('.vue', '.svelte') else extension}"


def file_for_parameters(text: str) -> str:
    """A file's name in the language whose types these are."""
    if re.match(r"\s*[\w(][^:=]*[\w>\])?]\s+@?\w+\s*(?:[,=]|$)", text):
        return "typed.cs"
    return (
        "typed.ts"
        if re.search(r"\b(string|number|boolean|bigint|undefined|null|Date)\b|\w\[\]|\w<|\?:", text)
        else "typed.py"
    )


def dialect_of(path: str) -> str:
    """All that the facts of a file depend on besides its bytes. Empty if it need not be read."""
    extension = paths.extension(path)
    if extension in _LANGUAGES:
        return extension
    is_asset = (not extension or extension in _ASSETS) and not paths.basename(path).startswith(_PROJECT_FILES)
    return (extension or _NO_EXTENSION) if is_asset else ""


def plain_source(content: bytes) -> bytes:
    return content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def read_facts(content: bytes, dialect: str, *, digests: bool) -> Facts:
    source = plain_source(content)
    if dialect == _NO_EXTENSION:
        return _script(source)
    if dialect not in _LANGUAGES:
        from whichtests.languages.assets.reader import read

        return read(source, dialect) if len(source) <= MAX_DATA_BYTES else PLAIN_DATA
    reader = import_module(f"whichtests.languages.{_LANGUAGES[dialect]}.reader")
    try:
        if len(source) > MAX_SOURCE_BYTES:
            raise Unreadable(f"larger than {MAX_SOURCE_BYTES // 1_000_000} MB")
        if "\0" in source.decode():
            raise Unreadable("binary, or not in UTF-8")
        facts: Facts = reader.read(source, dialect, digests=digests)
        return facts
    except UnicodeError:
        problem = "binary, or not in UTF-8"
    except RecursionError:
        problem = "nested too deeply"
    except Unreadable as error:
        problem = str(error)
    except (IndexError, AttributeError) as error:
        problem = f"has syntax that whichtests does not know ({error})"
    broken: Facts = reader.read_broken(source, problem)
    return broken


def _script(source: bytes) -> Facts:
    """Nothing imports it, so it is data that uses all that it imports."""
    first_line = source[:200].partition(b"\n")[0]
    if not first_line.startswith(b"#!"):
        return PLAIN_DATA
    dialect = ".py" if b"python" in first_line else ".js" if b"node" in first_line or b"tsx" in first_line else ".sh"
    if dialect not in _LANGUAGES:
        return read_facts(source, dialect, digests=False)
    whole = import_module(f"whichtests.languages.{_LANGUAGES[dialect]}.reader").read_broken(source, "")
    return Facts(whole.symbols, exports={}, is_data=True, script_of=dialect)


class Resolution(Struct, frozen=True):
    """Each language's settings."""

    python: PythonSettings
    javascript: JavaScriptSettings


def read_resolution(tree: Tree, suites: Sequence[Suite]) -> tuple[Resolution, list[Notice]]:
    from whichtests.languages.javascript.resolution import reading
    from whichtests.languages.python import packaging

    javascript, notices = reading.read_settings(tree, suites)
    return Resolution(packaging.read_settings(tree, suites), javascript), notices


def configures_builds(path: str) -> bool:
    from whichtests.languages.dotnet import kinds

    return kinds.configures_builds(path)


def is_loaded_unnamed(path: str) -> bool:
    from whichtests.languages.dotnet import kinds

    return kinds.is_loaded_unnamed(path)


def read_builds(tree: Tree) -> tuple[list[Build], list[Notice]]:
    from whichtests.languages.dotnet import builds

    return builds.read_builds(tree)


class Resolvers:
    def __init__(self, tree: Tree, resolution: Resolution) -> None:
        self._tree = tree
        self._resolution = resolution

    def of(self, path: str) -> Resolver:
        """Other data gets Python's, which knows the dotted names that such files hold."""
        extension = paths.extension(path)
        if _LANGUAGES.get(extension) in (_CSHARP, _FSHARP):
            return self._dotnet
        return self._javascript if _LANGUAGES.get(extension) == _JAVASCRIPT or extension in _STYLES else self._python

    @cached_property
    def _dotnet(self) -> Resolver:
        from whichtests.languages.dotnet.resolver import DotnetResolver

        return DotnetResolver()

    @cached_property
    def _python(self) -> Resolver:
        from whichtests.languages.python.resolver import PythonResolver

        return PythonResolver(self._tree, self._resolution.python)

    @cached_property
    def _javascript(self) -> Resolver:
        from whichtests.languages.javascript.resolver import JavaScriptResolver

        return JavaScriptResolver(self._tree, self._resolution.javascript)


def advice_module(path: str, name: str) -> ModuleType:
    """A language's part in advice, by a file of that language.

    `describing.module` has `describe(path, source) -> Module` and `read_parameters(text) -> Function`;
    `semantics.table` has `SEMANTICS`; `writing.tests` has `write_tests`, `takes_fixtures` and
    `obstacles`, which says by index why a scenario with a known result can only be written as a todo;
    `contacts` has `CONTACTS`; `auditing.reader` has `read_suite_file` and `read_source`.
    """
    return import_module(f"whichtests.languages.{_LANGUAGES[paths.extension(path)]}.{name}")
