"""What a file's path says about its part in a project."""

import re
from collections.abc import Collection
from contextlib import suppress
from io import BytesIO

from whichtests.errors import ReportError
from whichtests.languages.vocabulary import names
from whichtests.model import paths

TEST_FOLDERS = names("test tests __tests__ __test__ spec specs testing e2e unit integration")
_TEST_SIDE = TEST_FOLDERS | names("fixtures __fixtures__ __mocks__ __snapshots__ testdata test-data cypress")
_DOCUMENTS = names(".md .mdx .markdown .rst .adoc .asciidoc")
_DOCUMENT_FOLDERS = names("doc docs documentation changelog changelog.d changes news .changeset")
_ABOUT_THE_PROJECT = re.compile(
    r"(readme|license|licence|copying|notice|authors|changelog|changes|history|contributing|contributors|codeowners"
    r"|citation|funding|security|code_of_conduct|todo)([-_][\w.-]+?)?(\.(txt|md|rst|cff|yml))?$"
    r"|\.(gitignore|editorconfig|mailmap|git-blame-ignore-revs|npmignore|dockerignore|flake8|pylintrc)$"
    r"|\.?(prettier|eslint|markdownlint|stylelint|ruff|pre-commit-config|readthedocs|codecov|renovate|biome)(rc|ignore|\.)"
    r"|(mkdocs|dependabot|\.gitpod)\.ya?ml$|whichtests\.toml$"
)
_LITTER = re.compile(r"(\.ds_store|thumbs\.db|\.coverage(\..+)?)$")
"""What file browsers and coverage runs leave behind, in any folder."""
_BY_PRODUCT = re.compile(
    r"^(logs?/)?[^/]+\.log$|(^|/)((lcov|playwright)-report/|htmlcov/|lcov\.info$|test-results/\.last-run\.json$)"
)
"""What runs write that its content does not give away."""
_MAX_REPORT_BYTES = 10 << 20
"""A larger file would take seconds to recognise."""
_HOUSEKEEPING_FOLDERS = names(".vscode .idea .devcontainer .husky ISSUE_TEMPLATE PULL_REQUEST_TEMPLATE")
NATIVE_SOURCES = names(".c .cc .cpp .cxx .h .hpp .pyx .pxd .rs .f90 .zig")
"""Languages that Python and JavaScript load as extensions."""
_FOREIGN_SOURCES = NATIVE_SOURCES | names("""
    .go .java .kt .kts .scala .groovy .vb .rb .php .swift .m .dart .ex .exs .erl .hs .ml .clj .lua .pl .r .jl
    .sh .bash .bats .ps1
""")
_REPORT = re.compile(
    rb'\{"schema":1,"(base|test|suites|files|event|export|runs|format|recorded)":|\{"include":\[(\]|\{"name":)'
    rb'|<\?xml [^>]*>\n<testsuites name="whichtests"'
    rb"|Base: .*\n\n(### )?(Changed \(|Nothing to run: |Ran without the graph|Tier \d, |Could not see\n)"
    rb"|Base: .*\n(Nothing to run: |Running \d)"
)
_OUTPUT = re.compile(
    r"(^|/)(coverage|htmlcov|test-?(results|reports)|playwright-report|surefire-reports)/"
    r"|(^|/)[^/]*(junit|report|result|coverage|events|history)[^/]*\.(xml|jsonl?|txt)$|\.(log|trx|tap|lcov|tmp)$|lcov\.info$",
    re.IGNORECASE,
)
_FRONT_END = re.compile(
    r"\.(css|scss|sass|less)$|(^|/)([tj]sconfig[^/]*\.json|\.(npm|nvm|babel|browserslist|yarn)rc[^/]*)$"
)
_CONFIGURATION = re.compile(r"(^|[.-])(config|conf|workspace|projects)\.|rc\.[cm]?js$")


def is_document(path: str) -> bool:
    """Prose and housekeeping, which matter to a test only if it reads them."""
    folders, name = path.split("/")[:-1], paths.basename(path).lower()
    is_test_data = not _TEST_SIDE.isdisjoint(folders)
    if _LITTER.match(name):
        return True
    if _ABOUT_THE_PROJECT.match(name) and (not is_test_data or name.startswith("readme")):
        return not is_foreign_source(path)
    if is_test_data:
        return False
    if _BY_PRODUCT.search(path):
        return True
    is_in_manual = bool(folders) and folders[0].lower() in _DOCUMENT_FOLDERS
    return paths.extension(path) in _DOCUMENTS or is_in_manual or not _HOUSEKEEPING_FOLDERS.isdisjoint(folders)


def is_prose(path: str) -> bool:
    return paths.extension(path) in _DOCUMENTS or (path.endswith(".txt") and is_document(path))


def is_own_report(content: bytes, tests: Collection[str]) -> bool:
    """Ours or a runner's. By content, since the shell may have saved it under any name."""
    if _REPORT.match(content):
        return True
    lines = (line[1].decode(errors="replace") for line in re.finditer(b"([^\n\0]*)[\n\0]", content))
    if content.endswith((b"\n", b"\0")) and all(line in tests for line in lines):
        return True
    return len(content) <= _MAX_REPORT_BYTES and _holds_coverage_or_results(BytesIO(content))


def _holds_coverage_or_results(stream: BytesIO) -> bool:
    from whichtests.reports.coverage.reading import read_coverage
    from whichtests.reports.results.reading import read_results

    with suppress(ReportError):
        return bool(read_coverage(stream, "").files)
    with suppress(ReportError):
        return bool(read_results(stream, "").format)
    return False


def is_foreign_source(path: str) -> bool:
    return paths.extension(path) in _FOREIGN_SOURCES


def is_front_end(path: str) -> bool:
    """Styles, and what configures the tools of a web front end."""
    return bool(_FRONT_END.search(path))


def is_test_side(path: str) -> bool:
    return not _TEST_SIDE.isdisjoint(path.split("/")[:-1]) or paths.basename(path) == "conftest.py"


def is_configuration(path: str) -> bool:
    """Of a suite's setup files, those that configure the runner from outside the tests' own process."""
    return not path.endswith(".py") and bool(_CONFIGURATION.search(paths.basename(path)))


def is_output(path: str) -> bool:
    """Whether a file that git does not track looks like something that a test run wrote."""
    return bool(_LITTER.match(paths.basename(path).lower()) or _OUTPUT.search(path))
