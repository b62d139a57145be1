"""The names by which .NET's tests are declared, wait, stub and cross boundaries."""

import re
from collections.abc import Mapping

from whichtests.languages.vocabulary import names
from whichtests.model.audits import Control

SET_UPS = names("SetUp TestInitialize")
TEARDOWNS = names("TearDown TestCleanup OneTimeTearDown ClassCleanup AssemblyCleanup")
ONCE = names("OneTimeSetUp OneTimeTearDown ClassInitialize ClassCleanup AssemblyInitialize AssemblyCleanup")
DISPOSERS = names("Dispose DisposeAsync")
LABELS = names("Category TestCategory Trait")
TIME_LIMITS = names("Timeout MaxTime CancelAfter")

WAITS = re.compile(r"(^|\.)(Thread\.Sleep|Task\.Delay|WaitForTimeoutAsync)$")
NO_WAIT = re.compile(r"0|-1|TimeSpan\.Zero|Timeout\.\w+")
NOW = re.compile(r"(System\.)?(DateTime(Offset)?\.(Now|UtcNow|Today)|Environment\.TickCount(64)?)")
SENDS = re.compile(r"(Get|Post|Put|Patch|Delete|Send)\w*Async")
SERVICES = re.compile(
    r"(^|\.)(\w*WebApplicationFactory|TestServer|CreateClient|GetTestClient|DistributedApplicationTestingBuilder\.\w+"
    r"|(Sql|Sqlite|Npgsql|MySql|Oracle)Connection|MongoClient|QdrantClient|ConnectionMultiplexer\.\w+|TcpListener"
    r"|Use(Sqlite|SqlServer|Npgsql|InMemoryDatabase)|Process\.Start|(MsSql|PostgreSql|MongoDb|Redis)Builder)$"
)
BROWSERS = re.compile(r"(^|\.)(Playwright\.CreateAsync|GotoAsync|(Chrome|Firefox|Edge)Driver|PageTest)$")
STUBS = re.compile(r"Setup(Get|Set|Sequence|Property)?|Returns(ForAnyArgs)?|CallTo")
MAKES_A_MOCK = re.compile(r"Mock$|Mock\.Of$|Substitute\.For\w*$|A\.Fake$")
CONTROLS: Mapping[Control, re.Pattern[str]] = {
    "network": re.compile(r"WireMock|MockHttp|HttpClientInterceptor"),
    "state": re.compile(r"(Culture|Environment\w*)Scope|^(Set|Use)\w*Culture"),
}
"""A fake `TimeProvider` is not among them: it changes neither `DateTime.Now` nor a plain delay."""
PROCESS_CHANGES = re.compile(
    r"Environment\.SetEnvironmentVariable|Directory\.SetCurrentDirectory|Console\.Set(Out|Error|In)"
    r"|AppContext\.Set(Switch|Data)"
)
OF_THE_PROCESS = names("Environment CultureInfo Console ServicePointManager")
OF_THE_TEST = re.compile(r"\.Current(UI)?Culture$|^Activity\.Current$")
"""These flow with the execution context, which each test gets afresh."""
REFLECTS = names("GetMethod GetField GetProperty InvokeMember")
