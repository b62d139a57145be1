"""The tests that a changed constant, table or pattern needs, through the functions that read it."""

from collections.abc import Iterator, Sequence

from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Node
from whichtests.model.behaviours.definitions import Class, Function, Module, Variable
from whichtests.planning.analysts.coverage import phrases
from whichtests.planning.analysts.coverage.comparing import Versions
from whichtests.planning.analysts.coverage.limits import both, past, sides_of
from whichtests.planning.analysts.coverage.phrases import quote
from whichtests.planning.counterparts import counterparts
from whichtests.planning.shapes import shape_of
from whichtests.planning.subject import Finding, Subject, TouchedFile

_READERS_FOLLOWED = 3
_MEMBERS_NAMED = 4


def changed_values(subject: Subject, file: TouchedFile) -> Iterator[Finding]:
    if not (file.module and file.old_module and file.symbols):
        return
    before = _variables(file.old_module)
    taken = {line for one in subject.functions if one.file is file for line in one.changed}
    lines = sorted((file.added | file.removed.keys()) - taken)
    for name, variable in _variables(file.module).items():
        old, is_listed = before.get(name), any(one in file.symbols for one in (name, name.partition(".")[0]))
        if (
            variable.path != file.path
            or not (old and is_listed)
            or name.endswith("__")
            or not all(map(_is_data, (old, variable)))
        ):
            continue
        if shape_of(old.value) != shape_of(variable.value):
            gained, lost, _ = phrases.difference(variable.value, old.value, frozenset())
            start = next((one.line for one in gained if one.line), variable.line)
            if line := next((one for one in lines if one >= start), 0):
                yield _finding(subject, file.path, line, name, (gained, lost))


def new_members(file: TouchedFile) -> Iterator[Finding]:
    """What an old class is newly given by a call, such as a descriptor or a model's field. One test has them all."""
    if not (file.module and file.old_module and file.symbols) or file.module.has_namespaces:
        return
    for name in dict.fromkeys(symbol.partition(".")[0] for symbol in file.symbols):
        owner, old = file.module.definitions.get(name), file.old_module.definitions.get(name)
        if not (isinstance(owner, Class) and isinstance(old, Class)):
            continue
        made = {key: one for key, one in owner.statics.items() if isinstance(one.value, code.Call)}
        keys = [key for key in made if key not in old.statics and key[0] != "_" and made[key].line in file.added]
        if keys:
            yield Finding(
                priority="MED",
                level="unit",
                kind="contract",
                title=f"offers {', '.join(keys[:_MEMBERS_NAMED])}",
                path=file.path,
                line=made[keys[0]].line,
                symbol=f"{name}.{keys[0]}",
                input=f"an instance with and without a value for {', '.join(map(quote, keys[:_MEMBERS_NAMED]))}",
                expected=f"{quote(keys[0])} behaves as {quote(made[keys[0]].value.text)} declares",
                rationale="a wrong name or type in a declaration fails only when it is used",
                marks=tuple(keys),
            )


def _finding(subject: Subject, path: str, line: int, name: str, parts: tuple[list[Node], list[Node]]) -> Finding:
    (new, old), readers = phrases.contrasted(*parts), subject.readers(path, name)
    use = "a call" if readers else f"a use of {name}"
    given = (
        f"on which {new} and the former {old} differ" if new and old else f"that involves {new or old or 'the edit'}"
    )
    finding = Finding(
        priority="HIGH" if readers else "MED",
        level="unit",
        kind="behaviour",
        title=f"follows the new {quote(name)}",
        path=path,
        line=line,
        function=next(iter(readers), None),
        symbol=name,
        input=f"{use} {given}",
        expected=f"goes by {new}" if new and old else f"treats it as {'one' if new else 'none'} of {quote(name)}",
        rationale=f"{quote(name)} has changed, and any other input passes with the old value too",
        signs=() if old else tuple(phrases.literals(parts[0])),
        is_news=True,
    )
    _add_input(subject, finding, readers[:_READERS_FOLLOWED], phrases.texts_in([*parts[0], *parts[1]]))
    return finding


def _add_input(subject: Subject, finding: Finding, readers: Sequence[Function], words: Sequence[str]) -> None:
    for reader in readers:
        module = subject.old_shared.program.module(reader.path)
        former = counterparts(module.functions, [reader]).get(reader) if module else None
        cases = (
            sorted(subject.find(reader).cases, key=lambda one: not one.lead or one.lead.gap is None) if former else []
        )
        if former and (moved := Versions(subject, reader, former).difference(cases, words)):
            sides = next((pair for pair in sides_of(cases).values() if any(one is moved.case for one in pair)), [])
            finding.function, finding.cases = reader, tuple(sides)
            finding.kind = "boundary" if sides else finding.kind
            finding.signs = tuple(one.input for one in sides) or finding.signs
            finding.input, finding.expected = both([(one.call, one.outcome) for one in sides] or [moved[:2]])
            finding.rationale = f"before {quote(finding.symbol)} changed, {moved.call} {past(moved.before)}"
            return


def _is_data(variable: Variable) -> bool:
    """Not another name for something imported, or for a type."""
    is_a_type = isinstance(variable.value, code.Index) and variable.name[0].isupper() and not variable.name.isupper()
    return not is_a_type and not isinstance(variable.value, code.Imported)


def _variables(module: Module) -> dict[str, Variable]:
    found = {name: one for name, one in module.definitions.items() if isinstance(one, Variable)}
    for owner in (one for one in module.definitions.values() if isinstance(one, Class)):
        found |= {f"{owner.name}.{name}": one for name, one in (owner.statics | owner.defaults).items()}
    return found
