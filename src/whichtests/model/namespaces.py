"""Languages whose names belong to namespaces and not to files: what a file declares, and which files it can see."""

from msgspec import Struct

TYPED = "<typed>"
"""A chain's head. The next step is the dotted name of a declared type, or empty for one of the language's own.

With no further step the type may be constructed. With the ending `RUN`, the program that holds it is started.
"""
PAGE = "<page>"
"""The symbol of a type that takes its file's name."""

# Member names that no code spells.
HOSTS = "!host"
"""The code starts an application that it does not name."""
SERVES = "!serve"
"""The code has a framework find controllers and pages."""
SCANS = "!scan"
"""The code has a library look through assemblies for the types that extend it."""
FINDS = "?!"
"""Prefix: the last word of a base or an attribute by which the code picks types from assemblies."""
DERIVES = "?:"
"""Prefix: such a word that is a base. Alone, it is a base that any outside type may derive from."""
SEARCHES = "!search"
"""The same, by a base or an attribute that it is given."""
SOUGHT = "?"
"""Prefix: the last word of a type that the code holds as a value, and so may search by."""
LISTS_TYPES = "!types"
"""The code looks through assemblies, and may make anything of any type."""
INSPECTS_TYPES = "!declarations"
"""A test looks through assemblies, so any type's declaration may fail it."""
LISTS_MEMBERS = "!members"
INSPECTS_MEMBERS = "!signatures"
"""A test lists members, so anything in the types that it finds may fail it."""
INSTANTIATES = "!instantiate"
"""The code constructs a type that it holds as a value."""
READS_PROPERTIES = "!properties"
READS_STATICS = "!statics"
COLLECTIONS = "!collection"
"""The test shares fixtures that are defined under a name elsewhere."""


class Using(Struct, array_like=True, frozen=True, gc=False):
    """Brings a namespace's types into scope, or a type's members, or gives either another name."""

    target: str
    alias: str = ""
    is_global: bool = False
    """It holds for every file that is compiled with this one."""


class Build(Struct, frozen=True, kw_only=True):
    """Files that are compiled together."""

    path: str
    """The project file. Empty for the files that lie outside every project."""
    name: str = ""
    """That of what it builds."""
    sources: tuple[str, ...] = ()
    is_ordered: bool = False
    """Whether a source sees only those before it."""
    sees: tuple[str, ...] = ()
    """The other projects whose names it can use, directly or not, sorted."""
    usings: tuple[Using, ...] = ()
    is_test: bool = False
    tools: tuple[str, ...] = ()
    """Projects that it runs without naming anything in them: generators of code, and programs that it starts."""
    settings: dict[str, str] = {}
    """The files that configure it, each with a digest of what that says to it."""
    contents: tuple[str, ...] = ()
    """The other files that it embeds, copies or generates code from."""


class Mark:
    """Bits of `Declared.marks`."""

    PUBLIC = 1 << 0
    GENERIC = 1 << 1
    ABSTRACT = 1 << 2
    """It has no instances of its own."""
    INTERFACE = 1 << 3
    HAS_TESTS = 1 << 4
    OPENED = 1 << 5
    """Whoever sees its namespace may use it without naming it."""
    ANYWHERE = 1 << 6
    """Its namespace is not known."""
    BY_FILE = 1 << 7
    """Its members are not known, so its file stands for them."""
    VALUE = 1 << 8
    STATIC = 1 << 9


class Declared(Struct, array_like=True, frozen=True, gc=False):
    """A type, or one part of it."""

    name: str
    """Its symbol's."""
    namespace: str
    marks: int = 0
    bases: list[str] = []
    """The last word of each."""
    extensions: list[str] = []
    """The members that it adds to other types."""
    offers: list[str] = []
    """Other names that lead to it, such as the cases of a union."""
    attributes: list[str] = []
    """Those of its methods, unless it is known to have tests."""


class Unit(Struct, array_like=True, frozen=True, gc=False):
    """What other files need to know of a file."""

    declared: list[Declared] = []
    usings: list[Using] = []
    makes: list[str] = []
    """The last word of each type that it constructs."""
    registers: list[str] = []
    """The same for those that it leaves to a container to construct."""
    test_titles: list[str] = []
    """Of tests that belong to no type. An empty one is computed."""
    sees_all: bool = False
    """Its `using`s are not known."""
