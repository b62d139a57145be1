"""xdist, whose workers collect and whose controller hears of the results."""

import json
import os
from collections import OrderedDict

import pytest
from whichtests_job import FOLDER, job

from .excusing import is_excused

_STOP = os.path.join(FOLDER, "stop")
_ENOUGH_TO_RUN = 2
"""A worker starts a test only once it knows the next."""


def _census_file(worker):
    return os.path.join(FOLDER, f"{worker['testrunuid']}-{worker['workerid']}.json")


class Worker:
    def __init__(self, session):
        self._session = session

    def collected(self, entries):
        with open(_census_file(self._session.config.workerinput), "w", encoding="utf-8") as stream:
            json.dump(entries, stream)

    def pytest_runtest_logfinish(self):
        # Left alone, a worker gets through all that it was sent.
        if job.fail_fast and os.path.exists(_STOP):
            self._session.shouldfail = self._session.shouldfail or "stopping after 1 failures"


class Controller:
    def __init__(self, reporter):
        self._reporter, self._has_census = reporter, False

    @pytest.hookimpl(optionalhook=True, tryfirst=True)
    def pytest_xdist_node_collection_finished(self, node):
        path = _census_file(node.workerinput)
        if not self._has_census and os.path.exists(path):
            self._has_census = True
            with open(path, encoding="utf-8") as stream:
                self._reporter.collected(json.load(stream))

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node):
        # A run that stops at a file which does not load never hears that the collection has finished.
        self.pytest_xdist_node_collection_finished(node)

    def pytest_runtest_logreport(self, report):
        if job.fail_fast and report.failed and not is_excused(report):
            open(_STOP, "wb").close()

    @pytest.hookimpl(optionalhook=True, hookwrapper=True)
    def pytest_xdist_make_scheduler(self):
        scheduler = (yield).get_result()
        if job.plain or not type(scheduler).__module__.startswith("xdist."):
            return
        if hasattr(scheduler, "_send_tests"):
            _deal_by_file(scheduler, self._reporter.paths)
        elif hasattr(scheduler, "_assign_work_unit"):
            _keep_order_of_scopes(scheduler)


def _deal_by_file(scheduler, paths):
    """`load` and `worksteal` give each worker a long stretch, so the second file would wait while the fiftieth runs."""
    send, pending = scheduler._send_tests, scheduler.node2pending

    def share():
        most = len(scheduler.pending) // len(pending) // 2
        most = max(1, min(most, getattr(scheduler, "maxschedchunk", None) or most))
        files = (paths.get(scheduler.collection[index]) for index in scheduler.pending[:most])
        first = next(files)
        return next((size for size, path in enumerate(files, 1) if path != first), most)

    def deal(node, size):
        ready = [one for one in pending if one in scheduler.node2collection and not one.shutting_down]
        while scheduler.pending and ready:
            idlest = min(ready, key=lambda one: len(pending[one]))
            if len(pending[idlest]) >= _ENOUGH_TO_RUN:
                return
            send(idlest, share())

    scheduler._send_tests = deal


def _keep_order_of_scopes(scheduler):
    """`loadfile`, `loadscope` and `loadgroup` start with the scope that has the most tests."""
    assign = scheduler._assign_work_unit

    def assign_first(node):
        del scheduler._assign_work_unit
        positions = {nodeid: position for position, nodeid in enumerate(scheduler.collection)}
        scopes = sorted(scheduler.workqueue.items(), key=lambda scope: positions[next(iter(scope[1]))])
        scheduler.workqueue = OrderedDict(scopes)
        assign(node)

    scheduler._assign_work_unit = assign_first
