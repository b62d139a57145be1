"""The sidecar of a pull request's plan, and the few lines that are printed in place of the plan."""

from importlib.metadata import version

import msgspec

from whichtests.github.findings import Delivery, Report
from whichtests.planning.findings import Plan, Proposal
from whichtests.views.document import count, visible
from whichtests.views.pull_request import LEVELS

_FIRST_CASES = 3


def as_sidecar(report: Report) -> str:
    """As schemas/test-plan-v1.schema.json describes it."""
    plan = report.plan
    sidecar = {
        "schema": "test-plan-v1",
        "pr_number": report.number,
        "head_sha": report.head,
        "risk_class": plan.risk_class,
        "proposal_counts": {**_counts(plan), "coverage_gaps": len(plan.gaps)},
        "layers_touched": sorted({file.layer for file in plan.files}),
        "generated_at": report.generated_at,
        "generator": f"whichtests {version('whichtests')}",
        **({"draft": True} if report.draft else {}),
    }
    return msgspec.json.format(msgspec.json.encode(sidecar)).decode() + "\n"


def as_summary(report: Report, delivery: Delivery) -> str:
    """Every line opens with words of ours, since a CI runner obeys one that opens with `::`."""
    plan = report.plan
    cases = ", ".join(f"{_counts(plan)[level]} {name.lower()}" for level, name in LEVELS.items())
    lines = [
        f"Test plan for #{report.number} at {report.head[:7]}{' (draft)' if report.draft else ''}: {report.title}",
        f"Scope: {count(len(plan.files), 'file')}, {plan.size}, {plan.mode} mode. Risk class: {plan.risk_class}.",
        plan.escalation and f"One-way door. {plan.escalation}",
        report.agent and f"Second opinion: the description has a test plan, and {report.agent} is a co-author.",
        f"Cases: {cases}. Blocked: {len(plan.blocked)}. Coverage gaps: {len(plan.gaps)}.",
        *map(_case, plan.proposals[:_FIRST_CASES]),
        f"Plan: {delivery.plan_file}",
        f"Sidecar: {delivery.sidecar_file}",
        delivery.comment_url and f"Comment: {delivery.comment_url}",
    ]
    return "".join(f"{visible(line)}\n" for line in lines if line)


def _case(one: Proposal) -> str:
    return f"  {one.id} {one.priority}{' [model]' if one.by_model else ''} {one.title} ({one.file}:{one.line})"


def as_skip(number: int, reason: str) -> str:
    return visible(f"No test plan{f' for #{number}' if number else ''}: {reason.rstrip('.')}.") + "\n"


def _counts(plan: Plan) -> dict[str, int]:
    return {level: sum(proposal.level == level for proposal in plan.proposals) for level in LEVELS}
