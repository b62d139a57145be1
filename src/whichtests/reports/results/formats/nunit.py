"""NUnit 3's XML."""

from whichtests.model.results import Verdict
from whichtests.reports import times
from whichtests.reports.results.report import Place, ResultReport, Section, failure_text
from whichtests.reports.source import Source
from whichtests.reports.xml_files import Element, elements

_STATUSES: dict[str, Verdict] = {"Passed": "passed", "Warning": "passed", "Failed": "failed"}


def is_root(root: Element) -> bool:
    return root.tag == "test-run" or (root.tag == "test-suite" and "result" in root.attributes)


def read(source: Source, report: ResultReport) -> None:
    sections: dict[Place, Section] = {}

    def section(owner: str) -> Section:
        assembly = next((above.get("fullname") for above in element.ancestors() if above.get("type") == "Assembly"), "")
        place = Place(owner=owner, assembly=assembly)
        if place not in sections:
            sections[place] = report.section(place)
        return sections[place]

    for element in elements(source, whole=("test-case", "failure")):
        suite = element.parent
        if element.tag == "test-case":
            fixture = next((above for above in element.ancestors() if above.get("type") == "TestFixture"), None)
            # The case's own class is the base class, for an inherited test.
            owner = _class_of(fixture) if fixture else element.get("classname") or (_class_of(suite) if suite else "")
            status = _STATUSES.get(element.get("result"), "skipped")
            failure = element.find("failure")
            message = _text(failure) if failure and status == "failed" else ""
            seconds = times.seconds(element.get("duration"))
            group = (fixture and fixture.get("fullname")) or owner
            report.add(section(owner), report.case(element.get("name"), status, seconds, group=group, message=message))
        elif element.tag == "failure" and suite and _failed_itself(suite):
            section(_class_of(suite)).fail(_text(element))
        elif element.tag == "environment":
            version = element.get("framework-version")
            report.tell(host=element.get("machine-name"), platform=element.get("os-version"), version=version)
        elif not suite:
            report.saw_time(element.get("start-time"))
            report.tell(runner="nunit", seed=element.get("random-seed"))


def _class_of(suite: Element) -> str:
    return suite.get("classname") or suite.get("fullname") or suite.get("name")


def _failed_itself(suite: Element) -> bool:
    return suite.get("site") in ("SetUp", "TearDown") or suite.get("runstate") == "NotRunnable"


def _text(failure: Element) -> str:
    return failure_text(failure.text_of("message"), failure.text_of("stack-trace"))
