"""How C# code comes to differ from one run to the next."""

from whichtests.languages.vocabulary import names, prefixes
from whichtests.model.behaviours.unsteady import Unsteady

_FORMATS = r'\.ToString\("(?![DXxoOsu]\d*")[^"]*"\)$|^\$@?".*\{[^{}]+:[NFPC]\d*\}'
_CURRENT_CULTURE = ("CultureInfo.CurrentCulture", "Thread.CurrentThread.CurrentCulture")

UNSTEADY = Unsteady(
    names={
        "sleep": prefixes("Thread.Sleep Task.Delay"),
        "stopwatch": prefixes("Stopwatch"),
        "zone": prefixes("TimeZoneInfo.Local"),
        "date": prefixes("DateTime.Now DateTime.UtcNow DateTime.Today DateTimeOffset.Now DateTimeOffset.UtcNow"),
        "locale": prefixes("""
            DateTime.Parse DateTime.TryParse DateTimeOffset.Parse DateOnly.Parse double.Parse double.TryParse
            float.Parse float.TryParse decimal.Parse decimal.TryParse CultureInfo.CurrentCulture
            CultureInfo.CurrentUICulture StringComparer.CurrentCulture
        """),
        "hash": prefixes("HashCode"),
        "listing": prefixes("""
            Directory.GetFiles Directory.GetDirectories Directory.EnumerateFiles Directory.EnumerateDirectories
            DirectoryInfo.GetFiles DirectoryInfo.EnumerateFiles
        """),
        "platform": prefixes("""
            OperatingSystem RuntimeInformation Environment.NewLine Environment.OSVersion Environment.ProcessorCount
            Environment.MachineName Environment.UserName Environment.CurrentDirectory Environment.GetFolderPath
            Directory.GetCurrentDirectory Path.DirectorySeparatorChar
        """),
    },
    methods={
        "zone": names("ToLocalTime ToUniversalTime GetLocalNow"),
        "locale": names("ToUpper ToLower ToShortDateString ToLongDateString ToShortTimeString ToLongTimeString"),
        "hash": names("GetHashCode"),
        "sleep": names("WaitForTimeoutAsync"),
        "thread": names("AsParallel ContinueWith"),
    },
    spellings={"locale": _FORMATS},
    # Whether a generator has a seed is decided where it is made, so its draws say nothing.
    pinned_by={
        "locale": r"Invariant|CultureInfo\(|GetCultureInfo|\b(culture|provider)\)",
        "random": r"^(?!new( Random)? ?\(\)$|Random\.Shared\b)",
    },
    switches={
        **dict.fromkeys((*_CURRENT_CULTURE, "CultureInfo.DefaultThreadCurrentCulture"), ("locale",)),
        "Directory.SetCurrentDirectory": ("Directory.GetCurrentDirectory", "Environment.CurrentDirectory", "file"),
        "Console.SetOut": ("Console",),
    },
    # These two end with the test's execution context, and whoever sets one names `CultureInfo`.
    undone_by=dict.fromkeys(_CURRENT_CULTURE, names("CultureInfo")),
    patchers=prefixes("Environment.SetEnvironmentVariable"),
    passing_patchers=(),
    variables="Environment.Variables",
    variable_readers=prefixes("Environment.GetEnvironmentVariable"),
    global_objects=(),
    mocks=(),
    registries=(),
    writers=names("Set Register Subscribe Write WriteLine TryWrite Append Dispose SaveChanges SaveChangesAsync"),
    advancers=prefixes("Interlocked.Increment Interlocked.Decrement Interlocked.Add Interlocked.Exchange"),
    file_writers=names("""
        WriteAllText WriteAllTextAsync WriteAllLines WriteAllLinesAsync WriteAllBytes WriteAllBytesAsync AppendAllText
        AppendAllTextAsync AppendAllLines Create CreateText OpenWrite CreateDirectory Delete Move
    """),
    fresh_paths=prefixes("Path.GetTempFileName Path.GetRandomFileName Directory.CreateTempSubdirectory"),
    caches=(),
    once_only=frozenset(),
    finalizers=frozenset(),
    set_views=frozenset(),
    order_blind=(),
    unordered_sets=(),
    keeps_defaults=False,
    isolates_files=False,
    runs_on_threads=True,
)
