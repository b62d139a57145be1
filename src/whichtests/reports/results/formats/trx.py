"""Visual Studio's TRX. Results name their class only through a definition, which may come before or after them."""

import sys

from msgspec.structs import replace

from whichtests.model.results import CaseResult, Verdict
from whichtests.reports import times
from whichtests.reports.results.report import Place, ResultReport, Section, failure_text
from whichtests.reports.source import Source
from whichtests.reports.xml_files import Element, elements

_RESULTS = ("UnitTestResult", "WebTestResult", "GenericTestResult", "ManualTestResult", "TestResultAggregation")
_STATUSES: dict[str, Verdict] = {
    **dict.fromkeys(("Passed", "PassedButRunAborted", "Completed", "Warning"), "passed"),
    # A result without an outcome has the schema's default, which is Error.
    **dict.fromkeys(("Failed", "Error", "Timeout", "Aborted", ""), "failed"),
}


def is_root(root: Element) -> bool:
    return root.tag == "TestRun"


def read(source: Source, report: ResultReport) -> None:
    places: dict[str, Place] = {}
    results: list[tuple[float, str, CaseResult]] = []
    for element in elements(source, whole=(*_RESULTS, "UnitTest")):
        if element.tag in _RESULTS:
            report.tell(host=element.get("computerName"))
            for result in _rows(element):
                started = times.moment(result.get("startTime")) or 0.0
                results.append((started, element.get("testId"), _case(report, result)))
        elif element.tag == "UnitTest" and (method := element.find("TestMethod")):
            owner, assembly = method.get("className").partition(",")[0], method.get("codeBase")
            places[element.get("id")] = Place(owner=sys.intern(owner), assembly=sys.intern(assembly))
        elif element.tag == "Times":
            report.saw_time(element.get("start"))
    sections: dict[Place, Section] = {}
    results.sort(key=lambda result: result[0])
    for position, (_, test, case) in enumerate(results):
        place = places.get(test, Place())
        if not place.owner:
            place = replace(place, owner=case.name.partition("(")[0].rpartition(".")[0])
        if place not in sections:
            sections[place] = report.section(place)
        name = case.name.removeprefix(place.owner + ".")
        report.add(sections[place], replace(case, name=name, group=place.owner, position=position))


def _rows(result: Element) -> list[Element]:
    """A data-driven or ordered test only sums up its inner results."""
    inner = result.find("InnerResults")
    return [row for child in inner.children for row in _rows(child)] if inner and inner.children else [result]


def _case(report: ResultReport, result: Element) -> CaseResult:
    status = _STATUSES.get(result.get("outcome"), "skipped")
    parts = (result.text_of("Output", "ErrorInfo", part) for part in ("Message", "StackTrace"))
    message = failure_text(*parts) if status == "failed" else ""
    return report.case(result.get("testName"), status, times.seconds(result.get("duration")), message=message)
