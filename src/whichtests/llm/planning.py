"""Answers `plan --model`: the rules' plan, then the model's analysts, then the sweeps over both."""

from collections.abc import Callable
from functools import cache, partial

from msgspec.structs import replace

from whichtests.advice.planning import Planning, PlanOptions, with_planning
from whichtests.advice.scoping import is_a_question
from whichtests.llm.briefs import ANSWERS_QUESTIONS, Brief, briefs_for, prompt_for
from whichtests.llm.client import ask_all
from whichtests.llm.endpoint import Endpoint
from whichtests.llm.material import Material, gather
from whichtests.llm.protocols import ModelError
from whichtests.llm.replies import LONGEST_PASSAGE, Cited, Report, as_findings, cited_in, one_line
from whichtests.llm.summary import checked_summary
from whichtests.model.changes import Comparison
from whichtests.model.tree import Tree
from whichtests.planning.findings import ModelPart, Plan
from whichtests.planning.planner import Analyst
from whichtests.project import Project

_LONGEST_DETAIL = 300


def make_plan_with_model(
    project: Project, comparison: Comparison, options: PlanOptions, endpoint: Endpoint, summarise: Callable[[Plan], str]
) -> Plan:
    return _Consultation(project, comparison, options, endpoint).plan(summarise)


class _Consultation:
    """The change is planned twice, so that the index is not locked while the model thinks."""

    def __init__(self, project: Project, comparison: Comparison, options: PlanOptions, endpoint: Endpoint) -> None:
        self._project, self._endpoint = project, endpoint
        self._options = options._replace(is_question=is_a_question(options.focus))
        # The user may go on editing in the meantime.
        self._comparison = comparison._replace(new=Tree(comparison.new.files, cache(partial(_read, comparison.new))))
        self._part = ModelPart(name=endpoint.name, question=options.focus if self._options.is_question else "")
        self._notes: list[str] = []

    def plan(self, summarise: Callable[[Plan], str]) -> Plan:
        plan, material, briefs = with_planning(self._project, self._comparison, self._options, self._draft)
        if material is None:
            return plan
        cited = self._consult(material, briefs)
        analysts: list[Analyst] = [
            (name, partial(as_findings, found, is_security=name == "security")) for name, found in cited.items()
        ]
        if cited:
            plan = with_planning(self._project, self._comparison, self._options, lambda one: one.plan(analysts))
        if cited and plan.mode == "full":
            self._check_summary(plan, summarise(replace(plan, model=self._part)))
        return replace(plan, model=self._part, notes=[*plan.notes, *self._notes])

    def _draft(self, planning: Planning) -> tuple[Plan, Material | None, list[Brief]]:
        plan = planning.plan()
        if plan.skipped:
            return plan, None, []
        return plan, gather(planning, plan, self._part.question), list(briefs_for(planning.subject, plan))

    def _consult(self, material: Material, briefs: list[Brief]) -> dict[str, list[Cited]]:
        """By analyst, for those whose reply is of use."""
        if material.cut:
            others = f", nor of {len(material.cut) - 1} more" if material.cut[1:] else ""
            self._notes.append(f"The model was not shown all of {material.cut[0]}{others}: there is too much.")
        if not material.places and not self._part.question:
            self._notes.append("The model was not asked: no code in scope can be shown to it.")
            return {}
        self._announce(material.text, briefs)
        prompts = [prompt_for(brief, material.text, self._part.question) for brief in briefs]
        cited, failures = dict[str, list[Cited]](), dict[str, ModelError]()
        for (name, _), reply in zip(briefs, ask_all(self._endpoint, prompts, Report), strict=True):
            found = reply if isinstance(reply, ModelError) else self._take(name, reply, material)
            if isinstance(found, ModelError):
                failures[name] = found
            else:
                cited[name] = found
        for reason in dict.fromkeys(one.reason for one in failures.values()):
            names = [name for name, one in failures.items() if one.reason == reason]
            self._warn(f"The model added nothing for {', '.join(names)}", failures[names[0]])
        if self._part.question and not self._part.answer:
            self._notes.append("The model gave no answer to the question.")
        self._part = replace(self._part, analysts=list(cited))
        return cited

    def _announce(self, text: str, briefs: list[Brief]) -> None:
        endpoint, size = self._endpoint, len(text.encode(errors="replace")) / 1000
        server, analysts = endpoint.url.netloc.decode(), ", ".join(one.analyst for one in briefs)
        is_exposed = endpoint.url.scheme == "http" and not endpoint.is_local
        how = ", unencrypted" if is_exposed else ""
        self._project.notify(f"Sending {size:,.1f} KB to {endpoint.name} at {server}{how}, for each of: {analysts}.")

    def _take(self, analyst: str, report: Report, material: Material) -> list[Cited] | ModelError:
        cited, part = cited_in(report, material.places), self._part
        is_asked = part.question and analyst == ANSWERS_QUESTIONS
        answer = one_line(report.answer or "", LONGEST_PASSAGE) if is_asked else ""
        discarded = len(report.findings) - len(cited)
        self._part = replace(part, discarded=part.discarded + discarded, answer=part.answer or answer)
        if discarded and not cited and not answer:
            return ModelError("none of its findings is whole and cites a symbol and a line in scope")
        return cited

    def _check_summary(self, plan: Plan, summary: str) -> None:
        checked = checked_summary(self._endpoint, plan, summary)
        if isinstance(checked, ModelError):
            self._warn("The summary is as the rules wrote it, without the model's check", checked)
        else:
            self._part = replace(self._part, summary=checked, reworded=checked != summary)

    def _warn(self, consequence: str, error: ModelError) -> None:
        detail = f" ({one_line(error.detail, _LONGEST_DETAIL)})" if error.detail.strip() else ""
        self._project.notify(f"Warning: {consequence}: {error.reason}{detail}.")
        self._notes.append(f"{consequence}: {error.reason}.")


def _read(tree: Tree, path: str) -> bytes:
    return tree.read(path) or b""
