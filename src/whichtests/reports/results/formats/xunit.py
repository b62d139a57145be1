"""xUnit.net's XML, version 2 and later."""

from whichtests.model.results import Verdict
from whichtests.reports import times
from whichtests.reports.results.report import Place, ResultReport, Section, failure_text
from whichtests.reports.source import Source
from whichtests.reports.xml_files import Element, elements

_STATUSES: dict[str, Verdict] = {"Pass": "passed", "Fail": "failed"}


def is_root(root: Element) -> bool:
    # Maven's descriptors have the root `assembly` too.
    return root.tag == "assemblies" or (root.tag == "assembly" and "total" in root.attributes)


def read(source: Source, report: ResultReport) -> None:
    sections: dict[Place, Section] = {}
    for element in elements(source, whole=("test", "error")):
        if element.tag == "test":
            assembly = next((above.get("name") for above in element.ancestors() if above.tag == "assembly"), "")
            path = element.get("source-file") or element.text_of("source-file")
            place = Place(path, element.get("type"), assembly=assembly)
            if place not in sections:
                sections[place] = report.section(place)
            owner = sections[place].place.owner
            name = element.get("name").removeprefix(owner + ".")
            status = _STATUSES.get(element.get("result"), "skipped")
            seconds = times.seconds(element.get("time"))
            report.add(sections[place], report.case(name, status, seconds, group=owner, message=_failure(element)))
        elif element.tag == "error":
            place = Place(owner=element.get("name"), title=element.get("type"))
            report.section(place).fail(_failure(element) or "A cleanup failed.")
        elif element.tag == "assembly":
            report.saw_time(element.get("start-rtf") or f"{element.get('run-date')}T{element.get('run-time')}")
            report.tell(runner=element.get("test-framework"), platform=element.get("environment"))
        elif element.tag == "assemblies":
            report.tell(host=element.get("computer"))


def _failure(element: Element) -> str:
    return failure_text(element.text_of("failure", "message"), element.text_of("failure", "stack-trace"))
