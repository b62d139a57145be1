"""What a language reads from one file's bytes. Facts know nothing of the file's path, so they are cached by content."""

from enum import IntEnum

from msgspec import Struct

from whichtests.model.chains import Chain
from whichtests.model.namespaces import Unit

ON_LOAD = "<load>"
ON_RUN = "<main>"
EXAMPLES = "<examples>"
DEFAULT_EXPORT = "default"
TITLE = '"'
"""Prefix of a test's title, which keeps it apart from the names in its file."""


class Kind(IntEnum):
    BLOCK = 0
    """Code without a name: what runs on load, as a program, or as the file's examples."""
    FUNCTION = 1
    CLASS = 2
    MEMBER = 3
    PART = 4
    """A function inside a top-level value, or attached to one."""
    VALUE = 5
    TYPE = 6
    TEST = 7


class Trait:
    """Bits of `Symbol.traits`. Plain integers, because the linker tests them in its inner loop."""

    SPECIAL = 1 << 0
    """A member that the language or its library calls without naming it."""
    DECORATED = 1 << 1
    """Wrapped by something that may replace it, or call it without naming it."""
    ANNOTATED = 1 << 2
    """Has annotations, which whoever holds the function can read."""
    BINDS_CLASS = 1 << 3
    """A member that receives its class, and so may instantiate it."""
    PROPERTY = 1 << 4
    FIXTURE = 1 << 5
    AUTOMATIC = 1 << 6
    """A hook or fixture that the runner uses for every test in its scope."""
    TEST = 1 << 7
    CONTAINER = 1 << 8
    """A value in which other code may put things."""
    REBINDABLE = 1 << 9
    """A value that another module can replace."""
    OPAQUE_INSTANCES = 1 << 10
    """A class whose call may return something else."""
    DEFINITION_HOOK = 1 << 11
    """A member that runs whenever a subclass is defined."""
    CONSTRUCTOR = 1 << 12
    CALL_HOOK = 1 << 13
    """The member that runs when an instance is called."""
    ABSTRACT = 1 << 14
    """A member without which a subclass cannot be instantiated."""
    ROUTE = 1 << 15
    """The view of a route, which a request with one of its `labels` runs. `bases` holds the tables that list it."""
    # Where types are declared.
    STATIC = 1 << 16
    PUBLIC = 1 << 17
    VIRTUAL = 1 << 18
    OVERRIDE = 1 << 19
    ON_FIRST_USE = 1 << 20
    """A member that may run wherever its type is used at all."""
    ENTRY = 1 << 21
    """Where its program starts."""


class Handover(Struct, array_like=True, frozen=True, gc=False):
    """A call, made while the module loads, that is given the symbol or something that the symbol refers to."""

    callee: Chain
    decorates: bool = False
    is_statement: bool = False
    """Its result is dropped, so it is made for its effect."""


class Symbol(Struct, array_like=True, gc=False):
    name: str
    """Dotted within its file, or a test's title."""
    kind: Kind
    line: int
    end_line: int
    owner: str = ""
    traits: int = 0
    uses: list[Chain] = []
    members: list[str] = []
    """Names used on receivers that the file does not reveal. `do_*` and `*_test` stand for all that match."""
    strings: list[str] = []
    """Literals that might spell a module, a dotted path or a file. A part that is computed is `*`."""
    paths: list[str] = []
    """Literals that are used as paths, so that even a bare word may name a folder."""
    annotations: list[Chain] = []
    result: Chain = ()
    """What a value holds or a function returns, if that is always the same."""
    bases: list[Chain] = []
    metaclass: Chain = ()
    fields: dict[str, Chain] = {}
    """A class's instance attributes, each with what it holds if that is always the same."""
    handovers: list[Handover] = []
    passes: list[Chain] = []
    """What a function calls with its arguments, or stores them in, before it returns."""
    inner_passes: list[Chain] = []
    """The same for the decorator that it returns. Empty only if it defines none."""
    labels: list[str] = []
    """Other names by which a framework knows it."""
    digest: int = 0
    """Of the syntax tree without its types. Only set when the facts were read with digests."""
    types_digest: int = 0


class Facts(Struct, array_like=True, gc=False):
    symbols: list[Symbol]
    """The first is what runs on load."""
    aliases: dict[str, list[Chain]] = {}
    """Top-level names that stand for something imported."""
    exports: dict[str, Chain] | None = None
    """None where every top-level name is exported."""
    stars: list[str] = []
    """Specifiers whose names are all taken over."""
    starred: list[str] | None = None
    """The names that a star import of this file takes, where the file lists them."""
    lazy: list[str] = []
    """Specifiers in which a name is looked for when the file lacks it."""
    fallback: str = ""
    """The function that answers for names that the file lacks."""
    plugins: list[str] = []
    """Specifiers whose fixtures and hooks this file passes on."""
    is_its_default: bool = False
    """Whether the module's value is its default export, as in CommonJS."""
    has_effects: bool = False
    """Whether loading it does more than define names."""
    is_data: bool = False
    script_of: str = ""
    """For a script that has no extension, that of the language which its first line names."""
    asserts_types: bool = False
    drives_browser: bool = False
    calls_url: bool = False
    problem: str = ""
    """Why the file could not be parsed. Its load code then stands for all of it."""
    unit: Unit | None = None
    """Only where names belong to namespaces."""


class Outline(Struct, array_like=True, gc=False):
    """What a star import takes from a file. Stored apart, so that a barrel is searched without decoding its members."""

    names: list[str]
    stars: list[str]
    is_open: bool = False
    """Whether it may have any other name too."""
    unit: Unit | None = None


def outline_of(facts: Facts) -> Outline:
    if facts.unit is not None:
        return Outline([], [], unit=facts.unit)
    if facts.starred is not None:
        return Outline(facts.starred, [])
    if facts.exports is None:
        names = [symbol.name for symbol in facts.symbols if not symbol.owner and symbol.name[0] != "<"]
        return Outline([name for name in (*names, *facts.aliases) if name[0] != "_"], facts.stars, bool(facts.problem))
    return Outline([name for name in facts.exports if name != DEFAULT_EXPORT], facts.stars, facts.is_data)
