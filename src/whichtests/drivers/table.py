"""Each runner's driver, loaded when that runner has tests to run."""

from importlib import import_module

from whichtests.drivers.job import Job, Launch

DRIVERS = {
    "django": "django",
    "dotnet": "dotnet",
    "jest": "jest",
    "playwright": "playwright",
    "pytest": "pytest",
    "unknown": "script",
    "vitest": "vitest",
}


def prepare(job: Job) -> Launch:
    launch: Launch = import_module(f"whichtests.drivers.{DRIVERS[job.runner]}").prepare(job)
    return launch
