"""What a language tells the audit about one file. It depends on the file alone, so it is cached by content."""

from typing import Literal

from msgspec import Struct

UnitKind = Literal["group", "test", "fixture", "hook", "helper"]
AssertionKind = Literal["value", "error", "type", "mock", "presence", "vague", "idle"]
"""`presence` asks only whether there is a value, `vague` could plainly say more, and `idle` cannot fail."""
TouchKind = Literal["sleep", "clock", "random", "network", "service", "browser"]
"""`clock` is a reading that an assertion depends on, `network` a remote host, and `service` any other boundary."""
Control = Literal["clock", "random", "network", "state"]
Holder = Literal["variable", "parameter", "process"]


class Assertion(Struct, array_like=True, frozen=True, gc=False):
    kind: AssertionKind
    line: int
    text: str
    detail: str = ""
    """An expected error's name, the function that asserts a type, or what is wrong with an idle or vague one."""


class Touch(Struct, array_like=True, frozen=True, gc=False):
    kind: TouchKind
    line: int
    text: str


class Use(Struct, array_like=True, frozen=True, gc=False):
    name: str
    line: int
    text: str


class Write(Struct, array_like=True, frozen=True, gc=False):
    holder: Holder
    """`process` stands for the environment, the language's globals and what other modules hold."""
    name: str
    line: int
    text: str
    removes: bool = False


class Import(Struct, array_like=True, frozen=True, gc=False):
    specifier: str
    name: str
    """Empty for the module itself."""
    line: int
    is_optional: bool = False
    """The file runs without it."""


class Unit(Struct, array_like=True, gc=False):
    """A test, or code that serves tests. What the functions inside a test do counts as the test's."""

    kind: UnitKind
    name: str
    line: int
    end_line: int
    group: int = 0
    """The index of the group that holds it."""
    labels: list[str] = []
    """Its markers or tags."""
    has_fixed_name: bool = True
    """Its name is not computed, and no condition decides whether it is defined."""
    is_skipped: bool = False
    bare_skip: int = 0
    """The line of a skip that has no reason."""
    is_focused: bool = False
    is_automatic: bool = False
    """A fixture that is used without being asked for."""
    is_shared: bool = False
    """A fixture or hook that runs once for many tests."""
    is_async: bool = False
    teardown: int = 0
    """The line from which it runs after the test."""
    expects_no_error: bool = False
    """It says that running without an error is the point."""
    requests: list[str] = []
    size: int = 0
    """A fixture's or hook's lines, without its documentation and the gaps between its statements."""
    digest: str = ""
    """Of a fixture's or hook's code, if there is enough to be worth sharing."""
    assertions: list[Assertion] = []
    unawaited: list[Use] = []
    """Assertions that end after the test does."""
    unawaited_calls: list[Use] = []
    """Calls that are mistakes if the callee is asynchronous: asserted on, or dropped."""
    calls: dict[str, int] = {}
    """Dotted, each with its first line. The functions that it passes on are among them."""
    touches: list[Touch] = []
    controls: list[Control] = []
    variables: list[str] = []
    """Those that a group declares, and that can change."""
    reads: list[str] = []
    """The names from outside that it uses without setting them first."""
    writes: list[Write] = []
    privates: list[Use] = []
    """Members that it calls or asserts on, and that may be private."""
    stubs: int = 0
    calls_only_mocks: bool = False


class SuiteFile(Struct, array_like=True, gc=False):
    units: list[Unit]
    """The first is the group of the whole file."""
    imports: dict[str, Import] = {}
    """By the name that each binds."""
    asked: list[str] = []
    """Every name by which it may ask for a fixture. `*` stands for any."""
    own_privates: list[str] = []
    names_replace: bool = False
    """Whether a test takes the place of an earlier one of its name."""
    separator: str = ""
    """What joins a group's name to a test's in a symbol. Empty if the title stands alone."""
    is_outline: bool = False
    """Only the names of its tests are known."""


class SourceFile(Struct, array_like=True, frozen=True, gc=False):
    privates: list[str]
    """The private members and functions that it declares."""
    coroutines: list[str]
