"""The commands that make a coverage report, for the project's own runners."""

from collections.abc import Iterator, Sequence

from whichtests.model import paths
from whichtests.model.suites import Suite
from whichtests.model.tree import Tree
from whichtests.runners import shell
from whichtests.runners.dotnet.commands import measuring

_OPTIONS = {
    "jest": ("--coverage", "--coverageReporters=json"),
    "vitest": ("--coverage.enabled", "--coverage.reporter=json", "--coverage.reportOnFailure"),
}
_COVERAGE_RUN = ("coverage", "run", "--branch")
_BY_MANIFEST = {
    "go.mod": ("go", "test", "-coverprofile=coverage.out", "./..."),
    "pom.xml": ("mvn", "org.jacoco:jacoco-maven-plugin:prepare-agent", "test", "org.jacoco:jacoco-maven-plugin:report"),
    "build.gradle": ("gradle", "test", "jacocoTestReport"),
    "build.gradle.kts": ("gradle", "test", "jacocoTestReport"),
    "phpunit.xml": ("vendor/bin/phpunit", "--coverage-clover", "clover.xml"),
    "phpunit.xml.dist": ("vendor/bin/phpunit", "--coverage-clover", "clover.xml"),
    "Cargo.toml": ("cargo", "llvm-cov", "--lcov", "--output-path", "lcov.info"),
}


def coverage_commands(suites: Sequence[Suite], cwd: str) -> list[str]:
    """Lines to paste in `cwd`."""
    lines = (shell.line(words, suite.folder, cwd) for suite in suites if suite.command and (words := _measured(suite)))
    return list(dict.fromkeys(lines))


def foreign_coverage_commands(tree: Tree, cwd: str) -> Iterator[str]:
    for name, words in _BY_MANIFEST.items():
        folders = set(map(paths.parent, tree.named(name)))
        outermost = sorted(folder for folder in folders if folders.isdisjoint(paths.ancestors(folder)))
        yield from (shell.line(words, folder, cwd) for folder in outermost)


def _measured(suite: Suite) -> tuple[str, ...]:
    command = suite.command
    if suite.runner in _OPTIONS:
        return (*command, *_OPTIONS[suite.runner])
    if suite.runner == "dotnet":
        return measuring(suite) if suite.tests and not suite.end_to_end else ()
    if suite.runner == "django":
        at = command.index("python") + 1
        return (*command[:at], "-m", *_COVERAGE_RUN, *command[at:])
    if suite.runner == "pytest":
        at = command.index("pytest")
        return (*command[:at], *_COVERAGE_RUN, "-m", *command[at:])
    # c8 measures whatever Node runs, and other scripts may well start something else.
    if suite.runner == "unknown" and not suite.end_to_end and command[0] != "bun" and command[2:3] == ("test",):
        return ("npx", "c8", "--reporter=json", *(word for word in command if word != "--"))
    return ()
