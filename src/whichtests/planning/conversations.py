"""The saved good conversations of the project's own chatbot."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from whichtests.cases.traits.words import words_of
from whichtests.languages.vocabulary import names
from whichtests.model import paths
from whichtests.planning.subject import Finding, Subject

FILLERS = names("""
    a an the of to in on for and or is are be it this that with what which how why do does can you me my i show tell
    give about please
    src lib app index py ts tsx js cs def return const function class export import from new self if public
""")


class Conversation(NamedTuple):
    folder: str
    prompt: str


def saved_conversations(subject: Subject) -> list[Conversation]:
    folder, found = subject.settings.plan.conversations, []
    for path in subject.tree.under(folder) if folder else ():
        own, slash, _ = paths.relative(path, folder or "").partition("/")
        if slash and paths.extension(path) == ".json" and (prompt := _prompt(subject.tree.text(path) or "")):
            found.append(Conversation(f"{folder}/{own}", prompt))
    return list(dict.fromkeys(found))


def _prompt(text: str) -> str:
    """Empty for the other files that lie with a conversation, whatever they hold."""
    try:
        content = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        return ""
    prompt = content.get("prompt") if isinstance(content, dict) else None
    return " ".join(prompt.split()) if isinstance(prompt, str) else ""


def closest_to(saved: Sequence[Conversation], titles: Sequence[str], code: Sequence[str]) -> Conversation | None:
    """By the words in common, of which those that few conversations have count for more. None if none has any."""
    named, written = _words(*titles), _words(*code)
    spoken = {one: _words(one.prompt, paths.basename(one.folder)) for one in saved}

    def closeness(one: Conversation) -> float:
        common = sorted(spoken[one] & (named | written))
        return sum((2 if word in named else 1) / sum(word in words for words in spoken.values()) for word in common)

    best = max(saved, key=closeness, default=None)
    return best if best and closeness(best) else None


def _words(*texts: str) -> set[str]:
    return {word.removesuffix("s") for text in texts for word in words_of(text) if word not in FILLERS and word[1:]}


def place_prompt(finding: Finding, closest: Conversation | None, topic: str, subject: Subject) -> None:
    """Its `input` is the user's message. One that is not saved yet gets a new folder, named after `topic`."""
    finding.kind, finding.marks = "chatbot prompt", (finding.input,)
    finding.rationale += f"; closest saved conversation: {closest.folder if closest else 'none yet'}"
    finding.follow = closest.folder if closest else ""
    new = paths.join(subject.settings.plan.conversations or "conversations", "-".join(words_of(topic)) or "new")
    finding.destination = closest.folder if closest and closest.prompt == finding.input else new
