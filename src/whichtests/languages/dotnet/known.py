"""What .NET and its common libraries do with code that is not called by name."""

import re
from functools import lru_cache

from whichtests.languages.vocabulary import names
from whichtests.model.chains import ANY_MEMBER, REQUEST
from whichtests.model.namespaces import (
    COLLECTIONS,
    HOSTS,
    INSTANTIATES,
    LISTS_MEMBERS,
    LISTS_TYPES,
    READS_PROPERTIES,
    READS_STATICS,
    SCANS,
    SERVES,
)

CALLED_BY_THE_LANGUAGE = names("""
    ToString Equals GetHashCode Dispose DisposeAsync GetEnumerator GetAsyncEnumerator MoveNext MoveNextAsync Current
    Deconstruct GetAwaiter GetResult IsCompleted OnCompleted GetPinnableReference PrintMembers Slice AppendLiteral
    AppendFormatted
""")
CALLED_BY_A_HOST = names("Invoke InvokeAsync BindAsync TryParse")
"""On middleware, and on the parameters of routes."""
CONFIGURES_A_HOST = names("Configure ConfigureServices ConfigureContainer")
STARTS_THE_TESTS = "Startup"
"""In a test project, Xunit.DependencyInjection finds this class by its name."""

_SEQUENCE = "Count Add Remove RemoveAt Insert Clear Contains CopyTo IndexOf IsReadOnly"
CALLS_OF_INTERFACE = {
    **dict.fromkeys(
        names("""
            IDisposable IAsyncDisposable IEquatable IEnumerable IAsyncEnumerable IEqualityComparer IClassFixture
            ICollectionFixture IAssemblyFixture IEqualityOperators IComparisonOperators IAdditionOperators
            ISubtractionOperators IMultiplyOperators IDivisionOperators
        """),
        frozenset[str](),
    ),
    "INotifyPropertyChanged": names("PropertyChanged"),
    "IComparable": names("CompareTo"),
    "IComparer": names("Compare"),
    "ICloneable": names("Clone"),
    "IFormattable": frozenset[str](),
    "ISpanFormattable": names("TryFormat"),
    "IParsable": names("Parse TryParse"),
    "ISpanParsable": names("Parse TryParse"),
    "IReadOnlyCollection": names("Count"),
    "IReadOnlyList": names("Count"),
    "IReadOnlySet": names(
        "Count Contains IsSubsetOf IsSupersetOf IsProperSubsetOf IsProperSupersetOf Overlaps SetEquals"
    ),
    "IReadOnlyDictionary": names("Count ContainsKey TryGetValue Keys Values"),
    "IEnumerator": names("Reset"),
    "IObserver": names("OnNext OnError"),
    "IObservable": names("Subscribe"),
    "ICollection": names(f"{_SEQUENCE} IsSynchronized SyncRoot"),
    "IList": names(f"{_SEQUENCE} IsSynchronized SyncRoot IsFixedSize"),
    "IAsyncLifetime": names("InitializeAsync"),
    "IHostedService": names("StartAsync StopAsync"),
}
"""Besides `CALLED_BY_THE_LANGUAGE`. Any other outside interface may call any public member."""

PLAIN_BASES = names("Exception Attribute EventArgs List Dictionary HashSet Collection byte int long")
SERVED_BASE = re.compile(r".*(Controller|PageModel|ViewComponent|TagHelper|Hub)(Base)?|.*ComponentBase|EndpointBase.*")
SERVED_ENDINGS = ("Controller", "ViewComponent")
SERVED_ATTRIBUTES = names("ApiController Controller ViewComponent")

PLAIN_STATICS = names("""
    Assert CollectionAssert StringAssert ClassicAssert Is Does Has Throws It Arg Times Math MathF Console Debug Trace
    String Convert Enum Enumerable Array Activator Task Thread Guid DateTime DateTimeOffset TimeSpan File Directory Path
    Environment Regex Encoding StringComparison StringComparer CultureInfo ArgumentNullException ArgumentException
    ArgumentOutOfRangeException JsonSerializer HttpStatusCode StatusCodes Results TypedResults CancellationToken
    ImmutableArray ImmutableList Interlocked HashCode Stopwatch TestContext
""")
"""Outside types whose static members are never the project's."""

INERT_ATTRIBUTES = names("""
    Obsolete MethodImpl Pure PublicAPI UsedImplicitly NotNull CanBeNull NotNullWhen MaybeNullWhen NotNullIfNotNull
    MemberNotNull MemberNotNullWhen DoesNotReturn DebuggerStepThrough DebuggerHidden DebuggerNonUserCode
    DebuggerDisplay DebuggerBrowsable ExcludeFromCodeCoverage SuppressMessage UnconditionalSuppressMessage Conditional
    EditorBrowsable GeneratedCode CompilerGenerated StackTraceHidden SkipLocalsInit RequiresUnreferencedCode
    RequiresDynamicCode SupportedOSPlatform Experimental Flags Serializable DllImport LibraryImport GeneratedRegex
    LoggerMessage Description StructLayout AttributeUsage OverloadResolutionPriority ContractAnnotation
""")
ROUTE_ATTRIBUTE = re.compile(
    r"Http[A-Z][a-z]+|Route|AcceptVerbs|Authorize|AllowAnonymous|Produces\w*|Consumes|Swagger\w+|ResponseCache"
    r"|OutputCache|(Enable|Disable)RateLimiting|ValidateAntiForgeryToken|ActionName|NonAction|Request\w+Limits?"
)
"""They matter only to a server, so a test that calls one action does not run the others."""
RUNS_FOR_THE_ASSEMBLY = names("""
    SetUpFixture AssemblyInitialize AssemblyCleanup GlobalTestInitialize GlobalTestCleanup BeforeEvery AfterEvery
    ModuleInitializer Binding
""")
HOOKS_THE_ASSEMBLY = re.compile(rb"\b(Before|After)\((\w+\.)?(Assembly|TestSession|TestDiscovery)\b")
TEST_ATTRIBUTE = re.compile(r"\w*(Fact|Theory|TestMethod)|(\w*[a-z])?Test|TestCase(Source)?|Property|Scenario")

HOSTS_ITS_ARGUMENT = names("WebApplicationFactory AppFixture")
REGISTERS = re.compile(
    r"(Try)?Add(Keyed)?(Scoped|Singleton|Transient|HttpClient|HostedService|DbContext\w*|Options)|Register(Type|Generic)?"
    r"|Decorate|Scoped|Singleton|Transient|To|Use"
)
TAKES_A_TYPE = re.compile(
    r"(Try)?Add(Keyed)?(Scoped|Singleton|Transient)|RegisterTypes?|Get(Required)?Services?|Deserialize\w*"
)
"""Without a type argument, these construct a type that they are given as a value."""
CALLS_ANY_MEMBER = re.compile(
    r"(Add|Use|Map|With|Register|Import|Run|Activate|Enqueue|Schedule)([A-Z]\w*)?|\w+FromType|Property|Properties"
)
"""A framework that is given a type in this way finds its members by convention."""

_MARKERS = {
    HOSTS: "DistributedApplicationTestingBuilder AlbaHost EntryPoint HostFactoryResolver",
    SERVES: """
        AddControllers AddControllersWithViews MapControllers AddMvc AddMvcCore AddRazorPages MapRazorPages
        MapRazorComponents MapBlazorHub MapControllerRoute UseMvc TestServer UseTestServer
    """,
    SCANS: """
        AddMediatR AddAutoMapper AddMaps AddCarter AddFastEndpoints AddMediator AddConsumers AddMassTransit UseWolverine
        Migrate MigrateAsync GetMigrations GetPendingMigrations GetPendingMigrationsAsync HasPendingModelChanges Scan
        ScanIn AddEndpoints
    """,
    LISTS_TYPES: """
        GetTypes GetExportedTypes ExportedTypes DefinedTypes InAssembly InAssemblies InCurrentDomain LoadAssemblies
        GetNestedTypes DeclaredNestedTypes GeneratePublicApi AddClasses RegisterAssemblyTypes UseWolverine
    """,
    LISTS_MEMBERS: """
        GetMethods GetMembers GetProperties GetFields GetConstructors DeclaredMethods DeclaredMembers DeclaredProperties
        DeclaredFields InAssembly InAssemblies InCurrentDomain LoadAssemblies GeneratePublicApi
    """,
    ANY_MEMBER: "GetMethods GetMembers GetRuntimeMethods DeclaredMethods DeclaredMembers InvokeMember UseWolverine",
    INSTANTIATES: """
        CreateInstance CreateInstanceAndUnwrap GetConstructor GetConstructors DeclaredConstructors ActivatorUtilities
        GetUninitializedObject ServiceDescriptor AddClasses RegisterAssemblyTypes UseWolverine
    """,
    READS_STATICS: "Static",
    COLLECTIONS: "Collection CollectionAttribute",
}
_NAMES_BY_MARKER = {marker: names(listed) for marker, listed in _MARKERS.items()}
_FROM_ASSEMBLY = re.compile(r"\w*From\w*Assembl\w+|(Register|Scan|Add)Assembl\w+")
_READS_PROPERTIES = re.compile(
    r"(Des|S)erialize\w*|\w*(As|To|From)(Json|Bson|Yaml|Xml)\w*|Json(Content|Result)?|(From|To)Object|WriteObject"
    r"|\w*BeEquivalentTo|Equivalent|UsingPropertiesComparer|Verifier|VerifyBase|\w*MatchSnapshot"
    r"|Get(Runtime)?(Properties|Fields)|Declared(Properties|Fields)|TypeDescriptor|Adapt|I?Mapper|ProjectTo"
    r"|SaveChanges(Async)?|(Try)?ValidateObject|WriteRecords\w*|Insert(One|Many)\w*|ReplaceOne\w*|AutoData|Faker"
    r"|Create(Map|Mapper)|DbContext|DbSet|\w*(Db|[Ss]ql|Sqlite)Connection|Get(Required)?Section|BindConfiguration"
    r"|I?Fixture|VerifyJson|PropertyOrField"
)
CALLS_THAT_READ_PROPERTIES = (("Verify",), ("Expression", "Property"))
"""With another receiver, these names mean something else."""
FILTERS_BY_BASE = names("IsAssignableFrom IsAssignableTo IsSubclassOf GetInterface GetInterfaces")
FILTERS_BY_ATTRIBUTE = names("GetCustomAttribute GetCustomAttributes GetCustomAttributesData IsDefined")
LOOKS_UP_BY_NAME = {
    "GetType": LISTS_TYPES,
    "GetMethod": ANY_MEMBER,
    "GetMember": ANY_MEMBER,
    "GetField": READS_PROPERTIES,
    "GetProperty": READS_PROPERTIES,
}
"""Each with what the code may reach if the name is computed."""
NAMES_A_MEMBER = names(
    "GetMethod GetMember GetField GetProperty GetEvent InvokeMember Setup Verify Include Call Property"
)
"""Their string may be a member's name."""
WRITES_A_SYNCHRONOUS_TWIN = "CreateSyncVersion"


@lru_cache(maxsize=20_000)
def markers_of(name: str) -> frozenset[str]:
    """What code that uses this name may have a library do."""
    markers = {marker for marker, listed in _NAMES_BY_MARKER.items() if name in listed}
    # A server turns results into JSON.
    if markers & {HOSTS, SERVES} or name in HOSTS_ITS_ARGUMENT or name == "WebApplication":
        markers |= {REQUEST, READS_PROPERTIES}
    if _FROM_ASSEMBLY.fullmatch(name):
        markers.add(SCANS)
    elif _READS_PROPERTIES.fullmatch(name):
        markers.add(READS_PROPERTIES)
    return frozenset(markers)
