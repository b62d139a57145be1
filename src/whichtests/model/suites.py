"""What a runner's configuration says, in terms that no longer depend on the runner."""

from msgspec import Struct


class Notice(Struct, frozen=True, order=True):
    """Something that the analysis could not see, and what it did about it."""

    file: str
    reason: str


class Alias(Struct, frozen=True):
    """Rewrites an import specifier before it is resolved. A suite's first matching alias wins."""

    pattern: str
    """A Python regular expression, applied with `re.search`."""
    targets: tuple[str, ...]
    """`Match.expand` templates for the whole new specifier. One that starts with `/` is a repository path."""


class Suite(Struct, frozen=True, kw_only=True):
    """One project of one runner. Paths are repository paths of files that exist."""

    runner: str
    root: str
    """The folder that the suite's own configuration governs."""
    name: str = ""
    """The runner's own name for the project, if it has one."""
    tests: tuple[str, ...] = ()
    type_tests: tuple[str, ...] = ()
    """Those of `tests` that a change to types alone can fail, since the runner type-checks them."""
    doctests: tuple[str, ...] = ()
    """Files that are tests too, provided that they hold examples."""
    sources: tuple[str, ...] = ()
    """Files whose facts say whether they are tests. The index adds those that are to `tests` and to `classes`."""
    classes: dict[str, tuple[str, ...]] = {}
    """By test file, the classes that hold its tests, as `Shop.Tests.Outer+Inner`.

    For tests that belong to no class, the outermost title after a `"`. A bare `"` is a title that is computed.
    """
    features: dict[str, str] = {}
    """Those of `tests` whose steps are bound at run time, so that they may run all that they are built on.

    Each has the end of its generated class's name, of which only letters and digits count.
    """
    end_to_end: bool = False
    build: str = ""
    """The `Build` that compiles its tests."""
    framework: str = ""
    """Where the runner serves several. Empty if it is not known, or if there is more than one."""
    plugins: tuple[str, ...] = ()
    """What the project adds to the runner, as far as that decides which options it takes."""

    settings: dict[str, str] = {}
    """Configuration that is data: each file with a digest of the part that matters to this suite."""
    setup_files: tuple[str, ...] = ()
    """Code that runs for every test: configuration modules, setup files, transforms, environments."""
    setup_modules: tuple[str, ...] = ()
    """The same, by import specifier: plugins, presets and settings modules, in the repository or outside it."""
    fixtures: tuple[str, ...] = ()
    """Those that every test may use without naming them."""

    aliases: tuple[Alias, ...] = ()
    conditions: tuple[str, ...] = ()
    """Conditions for `exports` and `imports` maps, beyond the usual ones."""
    module_roots: tuple[str, ...] = ()
    """Folders in which bare specifiers are looked up."""
    mock_roots: tuple[str, ...] = ()
    """Folders whose `__mocks__` replace outside packages."""
    jsx_modules: tuple[str, ...] = ()
    """Specifiers that the compiler imports for JSX. One that starts with `/` is a repository path."""
    jsx_factories: tuple[str, ...] = ()
    """Dotted names that the compiler calls for JSX, which each file declares itself."""

    folder: str = ""
    """Where the command runs."""
    command: tuple[str, ...] = ()
    """The command without its files. Suites that share `folder` and `command` run in one invocation."""
    notices: tuple[Notice, ...] = ()

    @property
    def project(self) -> str:
        return self.name or self.root or "."

    @property
    def id(self) -> str:
        return f"{self.runner}:{self.root}:{self.name}"
