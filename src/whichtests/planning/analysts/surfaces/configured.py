"""The tests that the settings' content patterns call for, chatbot prompts among them."""

from collections.abc import Iterator

from whichtests.cases.following.state import quoted
from whichtests.cases.traits.words import words_of
from whichtests.model import paths
from whichtests.planning.conversations import FILLERS, Conversation, closest_to, place_prompt, saved_conversations
from whichtests.planning.patterns import Hit, hits
from whichtests.planning.subject import Finding, Subject, Touched


def findings(subject: Subject) -> Iterator[Finding]:
    found = hits(subject)
    saved = saved_conversations(subject) if any(hit.pattern.level == "chatbot" for hit in found) else []
    for hit in found:
        own = (one for one in subject.functions if one.file is hit.file and hit.line in one.changed)
        touched, pattern = next(own, None), hit.pattern
        source, name = quoted(hit.file.lines[hit.line - 1].strip()), touched.function.name if touched else ""
        finding = Finding(
            priority=pattern.priority,
            level=pattern.level,
            kind=hit.name,
            title=f"passes the check for {hit.name}",
            path=hit.file.path,
            line=hit.line,
            input=pattern.input or f"a call{f' of {name}' if name else ''} that runs {source}",
            expected=pattern.expected or f"{source} has the effect that the project asks of {hit.name}",
            rationale=f"{source} matches the pattern {quoted(hit.name)} of the settings",
            function=touched.function if touched and pattern.level != "chatbot" else None,
            symbol=name or paths.stem(hit.file.path),
            marks=(pattern.input,) if pattern.input else (),
        )
        yield (
            _as_prompt(finding, hit, _closest(saved, hit, touched), subject) if pattern.level == "chatbot" else finding
        )


def _as_prompt(finding: Finding, hit: Hit, closest: Conversation | None, subject: Subject) -> Finding:
    topic = " ".join(word for word in words_of(finding.symbol) if word not in FILLERS) or hit.name
    finding.title = f"still answers a prompt about {hit.name}"
    finding.input = hit.pattern.input or (closest.prompt if closest else f"Tell me about {topic}")
    finding.expected = hit.pattern.expected or (
        "an answer as good as the saved one" if closest else f"an answer that draws on {finding.symbol}, and no refusal"
    )
    place_prompt(finding, closest, hit.name, subject)
    return finding


def _closest(saved: list[Conversation], hit: Hit, touched: Touched | None) -> Conversation | None:
    lines = sorted(touched.changed & hit.file.added) if touched else [hit.line]
    titles = hit.pattern.input or "", hit.name, paths.stem(hit.file.path), touched.function.name if touched else ""
    return closest_to(saved, titles, [hit.file.lines[line - 1] for line in lines])
