"""The report of `plan`: a few sentences for a small change, and otherwise the full layout."""

from collections import Counter
from collections.abc import Iterator, Sequence

from whichtests.planning.findings import Blocked, Plan, Proposal, SetAside
from whichtests.views.document import Item, Section, count, first

_LEVELS = {"unit": "unit", "integration": "integration", "e2e": "end-to-end", "chatbot": "chatbot"}
_THEMES = {
    "boundary": "Limits",
    "branch": "Branches",
    "negative": "Errors",
    "failure": "Outside calls that fail",
    "time-out": "Outside calls that fail",
    "behaviour": "Results",
    "removal": "Behaviour that is gone",
    "contract": "New public API",
}
_SENTENCES = 5
_LISTED = 8


def plan_sections(plan: Plan, *, verbose: bool) -> list[Section]:
    if plan.skipped:
        return [Section(text=f"No test plan: {plan.skipped}.")]
    heading = Section(f"Test plan: {plan.size}, {plan.mode} mode ({plan.size_reason})", text=plan.escalation)
    body = _focused(plan) if plan.mode == "focused" and not verbose else _full(plan, None if verbose else _LISTED)
    notes = [Section(text=note) for note in (*about_the_model(plan), *plan.notes)]
    return [one for one in (heading, *_answer(plan), *body, *notes) if any(one)]


def summary_of(plan: Plan) -> str:
    return " ".join(filter(None, _summary(plan)))


def analyst_of(item: Proposal | Blocked) -> str:
    return item.analyst + (", model" if item.by_model else "")


def about_the_model(plan: Plan) -> list[str]:
    """A note on what it added, unless a warning says that it added nothing."""
    if not plan.model or not plan.model.analysts:
        return []
    items: list[Proposal | Blocked | SetAside] = [*plan.proposals, *plan.blocked, *plan.deferred, *plan.dropped]
    added = sum(one.by_model for one in items)
    text = f"The model {plan.model.name} added {count(added, 'item') if added else 'no item'}"
    text += "; only the symbol and line of each were checked." if added else "."
    discarded = plan.model.discarded
    return [text + (f" Discarded as uncited, malformed or too many: {discarded:,}." if discarded else "")]


def _answer(plan: Plan) -> Iterator[Section]:
    if plan.model and plan.model.answer:
        yield Section(text=f"Question: {plan.model.question}")
        yield Section(text=f"The model's answer: {plan.model.answer}")


def _focused(plan: Plan) -> Iterator[Section]:
    yield Section(text=f"{_needs(plan)} {_health(plan)}".strip())
    for one in plan.proposals[:_SENTENCES]:
        where = f"Add it to {one.destination}{_framework(one)}" + (f", following {one.follow}." if one.follow else ".")
        place = f"{one.symbol} ({one.file}:{one.line})" if one.symbol else f"{one.file}:{one.line}"
        test = f"{place}, given {one.input}: {one.expected}."
        label = f"{one.id} {one.priority}, {_LEVELS[one.level]}{_origin(one)}"
        yield Section(text=f"{label}: {test} {_sentence(one.rationale)} {where}")
    for blocked in plan.blocked[:_SENTENCES]:
        users = f", also used by {_listed(blocked.other_users)}" if blocked.other_users else ""
        text = f"{blocked.input}: {blocked.rationale}. First {blocked.change}, in {blocked.file}{users}."
        yield Section(text=f"Blocked by a production change{_origin(blocked)}: {text}")
    hidden = max(len(plan.proposals) - _SENTENCES, 0) + max(len(plan.blocked) - _SENTENCES, 0)
    rest = [(hidden, "more"), (len(plan.deferred), "deferred"), (len(plan.dropped), "dropped")]
    if told := ", ".join(f"{number} {what}" for number, what in rest if number):
        yield Section(text=f"Also {told}: --verbose lists them.")


def _full(plan: Plan, limit: int | None) -> Iterator[Section]:
    if plan.model and plan.model.reworded:
        yield Section("Summary", text=f"In the model's words: {plan.model.summary}")
    else:
        yield Section("Summary", text=summary_of(plan))
    lists = (
        ("Themes", tuple(_themes(plan.proposals))),
        ("Tests to add", (*map(_proposal, plan.proposals), *_rest(plan))),
        ("Deferred tests", first(list(map(_set_aside, plan.deferred)), limit, "test")),
        ("Dropped edge cases", first(list(map(_set_aside, plan.dropped)), limit, "case")),
        ("Blocked by a production change", _blocked(plan.blocked, limit)),
    )
    yield from (Section(title, items) for title, items in lists if items)
    yield Section("Counts", text=_counts(plan))
    files = [
        Item(one.path, ", ".join(filter(None, (one.layer, one.status if plan.scope == "change" else ""))))
        for one in plan.files
    ]
    scope = f"Base: {plan.base.description}. Risk class: {plan.risk_class} ({plan.risk_reason})."
    yield Section("Scope", first(files, limit, "file"), f"{scope} Analysts: {', '.join(plan.analysts)}.")


def _summary(plan: Plan) -> Iterator[str]:
    yield _needs(plan)
    yield _health(plan)
    if critical := next((one for one in plan.blocked if one.priority == "CRIT"), None):
        opening = "The model says that a" if critical.by_model else "A"
        yield f"{opening} CRIT test is blocked until {critical.file}:{critical.line} changes: {critical.change}."
    if not plan.proposals:
        return
    symbol, items = Counter(one.symbol or one.file for one in plan.proposals).most_common(1)[0]
    unreached = next((one for one in plan.gaps if any(one.symbol == other.symbol for other in plan.proposals)), None)
    if unreached:
        yield f"The biggest gap is {unreached.symbol} ({unreached.file}:{unreached.line}), which no test reaches."
    else:
        yield f"The biggest gap is in {symbol}, with {count(items, 'item')}."
    start = plan.proposals[0]
    yield f"Start with {start.id}, in {start.destination}."


def _needs(plan: Plan) -> str:
    what = {"change": "The change", "files": "The named code", "project": "The project"}[plan.scope]
    size = count(len(plan.files), "file") + (f", {count(plan.functions, 'function')}" if plan.functions else "")
    focus = "what the question names" if plan.model and plan.model.question else plan.focus
    size += f", narrowed to {focus}" if plan.focus else ""
    wanted = len(plan.proposals) + plan.more
    nothing = "no more tests that can be written now" if plan.blocked else "no more tests"
    return f"{what} ({size}) needs {count(wanted, 'more test') if wanted else nothing}."


def _health(plan: Plan) -> str:
    unreached = {(one.file, one.symbol) for one in plan.gaps}
    if unreached and all((file.path, name) in unreached for file in plan.files for name in file.symbols):
        # The tests to run are then only those that may see it unseen, such as a browser's.
        return f"No test reaches {_listed([one.symbol for one in plan.gaps])}."
    parts = [f"{count(len(plan.tests), 'test file')} {'reaches' if len(plan.tests) == 1 else 'reach'} it"]
    parts += [f"{count(plan.already_tested, 'case')} already tested"] if plan.already_tested else []
    parts += [f"none reaches {_listed([one.symbol for one in plan.gaps])}"] if plan.gaps else []
    return _sentence("; ".join(parts)) if plan.tests else "No test reaches it."


def _themes(proposals: Sequence[Proposal]) -> Iterator[Item]:
    themes: dict[str, list[Proposal]] = {}
    for one in proposals:
        theme = _THEMES.get(one.kind, one.kind) if one.analyst == "coverage" else one.analyst
        themes.setdefault(theme[:1].upper() + theme[1:], []).append(one)
    for theme, members in themes.items():
        symbols = _listed([one.symbol or one.file for one in members])
        yield Item(theme, f"in {symbols}: {', '.join(one.id for one in members)}")


def _framework(one: Proposal) -> str:
    return f" ({one.framework})" if one.framework else ""


def _proposal(one: Proposal) -> Item:
    lines = (
        f"{_LEVELS[one.level]} test, {one.kind}, for {one.file}:{one.line}",
        f"input: {one.input}",
        f"expected: {one.expected}",
        f"why: {one.rationale}",
        f"add to: {one.destination}{_framework(one)}" + (f", following {one.follow}" if one.follow else ""),
    )
    return Item(f"{one.id} {one.priority} [{analyst_of(one)}] {one.symbol or one.file}", one.title, lines)


def _rest(plan: Plan) -> tuple[Item, ...]:
    return (
        (Item("", f"and {plan.more:,} more of lower priority; narrow it with --focus to see them"),)
        if plan.more
        else ()
    )


def _set_aside(one: SetAside) -> Item:
    lines = (f"{one.reason} ({one.file}:{one.line})", f"revive it if {one.trigger}")
    return Item(("[model] " if one.by_model else "") + (one.symbol or one.file), one.title, lines)


def _blocked(listed: Sequence[Blocked], limit: int | None) -> tuple[Item, ...]:
    def item(one: Blocked) -> Item:
        lines = (
            f"input: {one.input}",
            f"why: {one.rationale}",
            f"change: {one.change} ({one.file}:{one.line})",
            f"other users of that file: {_listed(one.other_users) or 'none'}",
        )
        return Item(f"{one.priority} [{analyst_of(one)}] {one.symbol or one.file}", one.title, lines)

    others = first([item(one) for one in listed if not one.security], limit, "test")
    return (*(item(one) for one in listed if one.security), *others)


def _counts(plan: Plan) -> str:
    priorities, levels = Counter(one.priority for one in plan.proposals), Counter(one.level for one in plan.proposals)
    split = [
        ", ".join(f"{number} {_LEVELS.get(name, name)}" for name, number in one.items()) for one in (priorities, levels)
    ]
    proposed = f"{len(plan.proposals)} proposed" + (f" ({'; '.join(split)})" if plan.proposals else "")
    others = (
        (plan.more, "past the limit"),
        (plan.already_tested, "already tested"),
        (len(plan.deferred), "deferred"),
        (len(plan.dropped), "dropped"),
        (len(plan.blocked), "blocked"),
    )
    return ", ".join([proposed, *(f"{number:,} {what}" for number, what in others if number)]) + "."


def _origin(item: Proposal | Blocked) -> str:
    return ", by the model" if item.by_model else ""


def _listed(names: Sequence[str], most: int = 4) -> str:
    distinct = list(dict.fromkeys(names))
    return ", ".join(distinct[:most]) + (f" and {len(distinct) - most} more" if len(distinct) > most else "")


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
