"""What C# tests are written with."""

import json
from collections.abc import Collection, Sequence

from whichtests.languages.dotnet.evaluation import Documents
from whichtests.languages.dotnet.files import Files
from whichtests.languages.dotnet.projects import Project, read_project
from whichtests.languages.vocabulary import names, prefixes
from whichtests.model import paths
from whichtests.model.behaviours.tooling import Failure, Library, SetUp, Tooling
from whichtests.model.tree import Tree

_BY_HAND = "a fake of the interface, written by hand"


def project_at(path: str, tree: Tree) -> Project:
    return read_project(Documents(Files(tree)), path)


def _stryker(runner: str, sources: Sequence[str], tests: Sequence[str], files: Collection[str]) -> SetUp | None:
    settings = {"stryker-config": {"mutate": [f"**/{paths.basename(path)}" for path in sources]}}
    commands = ["dotnet tool install --global dotnet-stryker", "dotnet stryker"]
    return SetUp("Stryker.NET", commands, "stryker-config.json", (json.dumps(settings, ensure_ascii=False),))


TOOLING = Tooling(
    ecosystem="nuget",
    usual_runner="xunit",
    stubs=dict.fromkeys(("xunit", "nunit", "mstest"), _BY_HAND),
    libraries=(
        Library("RichardSzalay.MockHttp", "network", "answers HTTP calls"),
        Library("WireMock.Net", "network", "answers HTTP calls"),
        Library("Testcontainers", "database", "starts a real database"),
        Library("Testcontainers.PostgreSql", "database", "starts a real database"),
        Library("Testcontainers.MsSql", "database", "starts a real database"),
        Library("Testcontainers.MongoDb", "database", "starts a real database"),
        Library("Microsoft.EntityFrameworkCore.InMemory", "database", "gives a test database"),
        Library("Microsoft.EntityFrameworkCore.Sqlite", "database", "gives a test database"),
        Library("System.IO.Abstractions.TestingHelpers", "file", "stands in for the file system"),
        Library("Microsoft.Extensions.TimeProvider.Testing", "clock", "fixes the time"),
        Library("Microsoft.AspNetCore.Mvc.Testing", "request", "its WebApplicationFactory sends the requests"),
        Library("Microsoft.AspNetCore.TestHost", "request", "its TestServer sends the requests"),
        Library("Aspire.Hosting.Testing", "request", "starts the application for the requests"),
        Library("Microsoft.Playwright", "browser", "drives a browser"),
        Library("Selenium.WebDriver", "browser", "drives a browser"),
        *(
            Library(name, "property", "makes the inputs of a property")
            for name in ("FsCheck", "FsCheck.Xunit", "FsCheck.NUnit", "CsCheck")
        ),
    ),
    suggested={"request": "Microsoft.AspNetCore.Mvc.Testing", "browser": "Microsoft.Playwright", "property": "FsCheck"},
    failures=(Failure(prefixes("Socket TcpClient"), "SocketException"),),
    usual_failures={
        "network": Failure((), "HttpRequestException", "TaskCanceledException"),
        "file": Failure((), "IOException"),
        "process": Failure((), "Win32Exception"),
    },
    broad_errors={
        "Exception": None,
        "SystemException": names("IOException SocketException TaskCanceledException Win32Exception"),
        "OperationCanceledException": names("TaskCanceledException"),
    },
    inner_errors=names("""
        ArgumentException ArgumentNullException ArgumentOutOfRangeException FormatException OverflowException
        InvalidOperationException InvalidCastException KeyNotFoundException NotSupportedException JsonException
        NullReferenceException IndexOutOfRangeException DivideByZeroException NotImplementedException
    """),
    never_fail=prefixes("File.Exists Directory.Exists Path IHttpClientFactory.CreateClient"),
    rejects_later=True,
    mutation=_stryker,
    stubbers=("Moq", "NSubstitute", "FakeItEasy"),
    packages=lambda project, tree: project_at(project, tree).packages,
)
