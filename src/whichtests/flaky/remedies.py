"""The fix for each mechanism, by framework. `{other}` is the related test, and `{mock}` the framework's object."""

from whichtests.flaky.causes.suspect import Theory

_FAMILIES = {"vitest": "node", "jest": "node"}
_MOCKS = {"vitest": "vi", "jest": "jest"}
_ANY = ""
_FIXES: dict[str, dict[str, str]] = {
    "sleep": {
        _ANY: "Wait for the result, not for a time: join the thread, await the task, or poll with a deadline.",
        "vitest": "Await the work itself, poll with vi.waitFor, or drive the timers with vi.useFakeTimers.",
        "jest": "Await the work itself, or drive the timers with jest.useFakeTimers and jest.runAllTimersAsync.",
        "playwright": "Replace the wait with an assertion that retries, such as await expect(locator).toHaveText(...).",
        "dotnet": "Await the task or a TaskCompletionSource, or give the code a FakeTimeProvider and advance it.",
    },
    "timeout": {
        _ANY: "Replace the slow step with a fake, or set the limit well above the slowest passing run.",
        "node": "Mock the slow step or use {mock}.useFakeTimers; else raise the test's timeout, its third argument.",
        "playwright": "Wait for the response or element that the step needs, and stub slow requests with page.route.",
    },
    "stopwatch": {
        _ANY: "Give the code a clock that the test advances, and assert nothing about real durations.",
        "node": "Advance the clock with {mock}.useFakeTimers and {mock}.advanceTimersByTime; time nothing for real.",
        "dotnet": "Give the code a TimeProvider, advance a FakeTimeProvider, and assert nothing about real durations.",
    },
    "race": {
        _ANY: "Wait for the concurrent work, lock what it shares, and do not rely on which part ends first.",
        "node": "Await every promise before asserting, and do not rely on which settles first.",
        "dotnet": "Await every task before asserting, and lock what they share or use a concurrent collection.",
    },
    "ordering": {
        _ANY: "Make it set up for itself what {other} leaves for it.",
        "pytest": "Move what {other} sets up into a fixture, and have both tests ask for it.",
        "django": "Move what {other} sets up into setUp or setUpTestData.",
        "node": "Move what {other} sets up into beforeEach.",
        "playwright": "Move what {other} sets up into test.beforeEach or a fixture.",
        "dotnet": "Move what {other} sets up into the constructor, or the [SetUp] or [TestInitialize] method.",
    },
    "state": {
        _ANY: "Make {other} undo its change, or give each test its own copy of the state.",
        "pytest": "Make {other} undo its change, with monkeypatch or a fixture that resets the state after its yield.",
        "django": "Make {other} undo its change, with addCleanup, mock.patch or override_settings.",
        "node": "Make the state anew in beforeEach, or undo in afterEach what {other} changes.",
        "dotnet": "Make {other} undo its change in Dispose, [TearDown] or [TestCleanup], or keep no static state.",
    },
    "parallel": {
        _ANY: "Give each test its own copy of the state, or keep it from running beside {other}: put both classes in"
        " one [Collection], or mark them [NonParallelizable] or [DoNotParallelize].",
    },
    "leftover": {
        _ANY: "Start from an empty store of its own, in a new temporary folder or a transaction that is rolled back.",
        "pytest": "Start from an empty store of its own: under tmp_path, or in a transaction that is rolled back.",
    },
    "port": {
        _ANY: "Listen on port 0, read back the port that the system chose, and close the server in the clean-up.",
        "django": "Use LiveServerTestCase, which picks a free port, or listen on port 0.",
        "dotnet": "Host it in memory with WebApplicationFactory, or listen on port 0 and read back the port.",
    },
    "database": {
        _ANY: "Give each test or worker a database of its own, and close its connections in the clean-up.",
        "pytest": "Give it a database of its own, under tmp_path or named after the worker, and close it in a fixture.",
    },
    "service": {
        _ANY: "Replace the service with a fake, or start it for the tests and wait until it answers.",
        "playwright": "Stub the request with page.route, or start the service through webServer in the configuration.",
    },
    "file": {
        _ANY: "Use a new temporary folder for each test instead of a fixed path.",
        "pytest": "Put its files under tmp_path instead of a fixed path.",
        "node": "Put its files in a folder from fs.mkdtempSync, made in beforeEach, instead of a fixed path.",
        "playwright": "Put its files under testInfo.outputPath() instead of a fixed path.",
        "dotnet": "Put its files in a folder from Directory.CreateTempSubdirectory instead of a fixed path.",
    },
    "zone": {
        _ANY: "Name the time zone in the code, as with tz=UTC, or set TZ for the tests.",
        "node": "Use the UTC methods of Date or pass a timeZone, or set TZ before the runner starts.",
        "dotnet": "Work in UTC, or convert with a named TimeZoneInfo instead of the local one.",
        "playwright": "Set timezoneId in the configuration's `use`.",
    },
    "locale": {
        _ANY: "Name the locale in the code, or set LC_ALL for the tests.",
        "node": "Pass a locale, as in toLocaleString('en-US'), or set LC_ALL before the runner starts.",
        "dotnet": "Pass CultureInfo.InvariantCulture, or set CultureInfo.CurrentCulture in the test.",
        "playwright": "Set locale in the configuration's `use`.",
    },
    "encoding": {_ANY: "Name the encoding wherever text is read or written."},
    "hash": {
        _ANY: "Sort the set before its order matters, or compare without regard to order.",
        "dotnet": "Rely on no hash code, since a string's differs in each process, and sort before the order matters.",
    },
    "listing": {_ANY: "Sort the listing before its order matters."},
    "date": {
        _ANY: "Pass the time in, or freeze it with time-machine or freezegun.",
        "node": "Fix the date with {mock}.useFakeTimers and {mock}.setSystemTime.",
        "playwright": "Fix the date with page.clock.setFixedTime.",
        "dotnet": "Read the time from a TimeProvider, and give the test a FakeTimeProvider.",
    },
    "random": {
        _ANY: "Pass in a generator with a fixed seed, or assert only what holds for every draw.",
        "node": "Fix the draws with {mock}.spyOn(Math, 'random'), or assert only what holds for every draw.",
    },
    "variable": {
        _ANY: "Set or remove the variable in the test's set-up.",
        "pytest": "Set or remove the variable with monkeypatch.setenv or monkeypatch.delenv.",
        "vitest": "Set the variable with vi.stubEnv, and undo it with vi.unstubAllEnvs.",
    },
    "platform": {_ANY: "Pass in what differs between machines, or expect each platform's own result."},
    "unknown": {_ANY: "Gather more evidence first: repeat it in shuffled order, then ask again."},
}


def fix_for(theory: Theory, runner: str) -> str:
    fixes = _FIXES[theory.mechanism]
    fix = fixes.get(runner) or fixes.get(_FAMILIES.get(runner, _ANY)) or fixes[_ANY]
    return fix.format(other=theory.related and theory.related.title, mock=_MOCKS.get(runner))
