"""The plugin's own hooks, which register the rest."""

import os

import pytest
from whichtests_job import Events, hide, job

from .choosing import Chooser, chosen_files, is_under
from .collecting import Census
from .distributing import Controller, Worker
from .excusing import Excuser
from .hurrying import Hurrier, may_hurry
from .reporting import Reporter
from .retrying import Retrier

_events = Events()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config):
    # By now xdist has noted `sys.path` for its workers, and none of the project's conftests has run.
    hide()
    if os.environ.get("PYTEST_XDIST_TESTRUNUID") != job.outer_run:
        yield
        return
    _events.ready(pytest=pytest.__version__)
    _events.working()
    outcome = yield
    error = outcome.excinfo and outcome.excinfo[1]
    if not error or isinstance(error, pytest.UsageError):
        # For what starts no session, such as `--help`.
        early_config.add_cleanup(_events.done)
    elif type(error).__name__ == "ConftestImportFailure":
        reporter = Reporter(_events, str(early_config.rootpath))
        for path in chosen_files(early_config):
            if is_under(path, os.path.dirname(error.path)):
                reporter.expect(path, {"message": str(error)})


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    if job.fail_fast:
        config.option.maxfail = 1
        config.option.continue_on_collection_errors = False
    elif not job.plain:
        config.option.continue_on_collection_errors = True


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    config = session.config
    register, files = config.pluginmanager.register, chosen_files(config)
    if hasattr(config, "workerinput"):
        listener = Worker(session)
    else:
        _events.ready(pytest=pytest.__version__, **_seed(config))
        listener = Reporter(_events, str(config.rootpath))
    register(listener)
    if job.quarantine:
        register(Excuser(session))
    if job.retries:
        register(Retrier(config))
    if config.pluginmanager.has_plugin("dsession"):
        register(Controller(listener))
        return
    if not job.plain:
        chooser = Chooser(config, files)
        register(chooser)
        if may_hurry(config):
            register(Hurrier(session, chooser.rank))
    register(Census(config, files, listener))


def _seed(config):
    option = config.option
    if getattr(option, "randomly_seed", None) is not None:
        return {"seed": str(option.randomly_seed)}
    if getattr(option, "random_order_enabled", False):
        return {"seed": str(option.random_order_seed).replace("default:", "")}
    return {}
