"""`run` with the real Playwright, on tests that need no browser."""

from support.node_runs import PASSES, entry, install, noted, run

IMPORT = 'const { test, expect } = require("@playwright/test");\n'


def project(bodies, config="{ workers: 1 }"):
    manifest = '{"scripts": {"test": "playwright test"}}'
    tests = {path: IMPORT + text for path, text in noted(bodies).items()}
    return {"package.json": manifest, "playwright.config.js": f"module.exports = {config};", **tests}


def test_runs_exactly_the_chosen_files_after_their_setup_project(repo):
    config = """{
      workers: 1,
      reporter: "dot",
      projects: [{ name: "setup", testMatch: "login.setup.js" }, { name: "main", dependencies: ["setup"] }],
    }"""
    chosen = ["a.spec.js", "z (1) [id]+$.spec.js"]
    others = ["lib/a.spec.js", "A.spec.js", "a.spec.jsx"]
    install(repo, project(dict.fromkeys([*chosen, *others, "login.setup.js"], PASSES), config))

    ran = run(repo, *entry("playwright", *chosen), "--", "--project", "main", PW_DISABLE_TS_ESM="")

    assert (ran.status, ran.report["ran"]) == (0, ["login.setup.js", *chosen])
    assert set(ran.loaded) == {"login.setup.js", *chosen}
    assert ran.cases("a.spec.js", "name", "group") == [("passes", "main")]
    assert "···" in ran.output
    assert repo.git("status", "--porcelain") == ""


def test_reports_retries_expected_failures_and_filters_and_nothing_after_a_fast_failure(repo):
    body = """
        test.describe("Cart", () => {
          test("settles", () => { if (!test.info().retry) throw new Error("first try"); });
          test.fail("is known to fail", () => { expect(1).toBe(2); });
          test.skip("waits", () => {});
          test("is filtered", () => {});
          test("fails", () => { expect(1).toBe(2); });
          test("comes too late", () => {});
        });
    """
    install(repo, project({"a.spec.js": body, "b.spec.js": PASSES}))

    ran = run(repo, "--all", "--fail-fast", "--", "--retries=1", "--grep-invert", "filtered")

    assert ran.cases("a.spec.js", "name", "status", "attempts") == [
        ("Cart > settles", "passed", 2),
        ("Cart > is known to fail", "passed", 1),
        ("Cart > waits", "skipped", 1),
        ("Cart > fails", "failed", 2),
    ]
    messages = [message for (message,) in ran.cases("a.spec.js", "message")]
    assert messages[0].startswith("Error: first try")
    assert "Expected: 2\nReceived: 1" in messages[3]
    assert (ran.status, ran.results["a.spec.js"]["partial"]) == (1, True)
    assert ([*ran.results], ran.report["failed"], ran.report["not_run"]) == (
        ["a.spec.js"],
        ["a.spec.js"],
        ["b.spec.js"],
    )


def test_a_file_that_fails_to_load_is_the_one_that_failed(repo):
    files = project({"a.spec.js": PASSES, "b.spec.js": 'require("./helper.js");'})
    install(repo, files | {"helper.js": 'throw new Error("no load");'})

    ran = run(repo, "--all")

    assert (ran.status, ran.report["failed"], ran.report["not_run"]) == (1, ["b.spec.js"], ["a.spec.js"])
    assert "no load" in ran.results["b.spec.js"]["message"]
