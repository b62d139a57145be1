"""The statements of one test: arrange, act, assert."""

import re
from collections.abc import Iterator

from whichtests.languages.csharp.semantics.conversions import is_parameter
from whichtests.languages.csharp.semantics.errors import PARAMETER_NOTE
from whichtests.languages.csharp.semantics.notation import identifier, quoted
from whichtests.languages.csharp.semantics.spelling import TASKS, spelled
from whichtests.languages.csharp.writing.assertions import Assertions
from whichtests.languages.csharp.writing.manner import Manner
from whichtests.languages.csharp.writing.names import LINQ, Names, UnwritableError
from whichtests.languages.csharp.writing.values import Values
from whichtests.model.behaviours.definitions import Class, Function
from whichtests.model.behaviours.recipes import Arguments, Construction, Reference
from whichtests.model.behaviours.scenarios import Check, Raises, Returns, Scenario

_NAMES_A_PARAMETER = re.compile("(.*)" + re.escape(PARAMETER_NOTE).replace(r"\{\}", "(.+)"), re.DOTALL)


def _is_awaited(function: Function) -> bool:
    return spelled(function.result.name).head in TASKS or (function.is_async and function.result.name != "void")


def _result(function: Function) -> str:
    """What awaiting it gives, if it is awaited. Empty for nothing."""
    stated = spelled(function.result.name)
    return stated.item if stated.head in TASKS else "" if stated.head == "void" else function.result.name


class Body:
    """Its methods raise `UnwritableError`."""

    def __init__(self, scenario: Scenario, names: Names, manner: Manner) -> None:
        self._scenario, self._function = scenario, scenario.function
        self._names, self._dialect = names, manner.dialect
        self._values = Values(names, manner, scenario.function.path)
        self._assertions = Assertions(self._values, manner.dialect, checks_nulls=manner.checks_nulls)
        word = scenario.receiver.of.name.rpartition(".")[2] if scenario.receiver else ""
        self._receiver = word[0].lower() + word[1:] if word[1:2].islower() else "subject"
        if self._receiver in ("result", "error", "x") or identifier(self._receiver) != self._receiver:
            self._receiver = "subject"

    def sketch(self) -> list[str]:
        arranged, call = self._arranged()
        gives = self._function.binding == "constructor" or _result(self._function)
        return [*arranged, f"{'var result = ' if gives else ''}{call};"]

    def lines(self, expected: Returns | Raises) -> list[str]:
        function = self._function
        if function.is_async and (function.is_generator or function.result.name == "void"):
            raise UnwritableError("it gives no task to await")
        arranged, call = self._arranged()
        if isinstance(expected, Raises):
            return paragraphs(arranged, [f"{line};" for line in self._raising(call, expected)])
        gives = function.binding == "constructor" or _result(function)
        checks = [one for one in expected.checks if gives or one.subject == "receiver"]
        if not checks and self._dialect.throws_nothing and not _is_awaited(function):
            return paragraphs(arranged, [self._dialect.throws_nothing.format(action=f"() => {call}") + ";"])
        asserted = [f"{line};" for check in checks for line in self._checked(check)]
        if checks and not asserted:
            raise UnwritableError("its type shows nothing that could be compared")
        is_kept = any(one.subject == "result" for one in checks)
        return paragraphs(arranged, [f"{'var result = ' if is_kept else ''}{call};"], asserted)

    def _arranged(self) -> tuple[list[str], str]:
        """The statements before the call, and the call."""
        scenario, function, receiver = self._scenario, self._function, self._scenario.receiver
        if not function.is_reachable or function.owner is None:
            raise UnwritableError("a test cannot call it")
        lines = [f"var {self._receiver} = {self._values.construction(receiver, '')};"] if receiver else []
        for step in receiver.steps if receiver else ():
            lines.append(f"{self._call(self._receiver, step.method, step.arguments)};")
        if function.binding == "constructor":
            call = self._values.construction(Construction(function.owner, function, scenario.arguments), "")
        else:
            call = self._call(
                self._receiver if receiver else self._names.of_class(function.owner), function, scenario.arguments
            )
        return [*self._values.variables, *lines], call

    def _call(self, owner: str, function: Function, arguments: Arguments) -> str:
        if not function.is_reachable:
            raise UnwritableError(f"a test cannot call {function.name}")
        if ".operator " in function.name:
            call = self._values.operation(function, arguments)
        elif function.name.endswith("[]"):
            call = f"{owner}[{self._values.passed(function, arguments)}]"
        else:
            call = f"{owner}.{identifier(self._names.of_method(function))}"
            call += "" if function.binding == "getter" else f"({self._values.passed(function, arguments)})"
        return f"await {call}" if _is_awaited(function) else call

    def _raising(self, call: str, expected: Raises) -> Iterator[str]:
        dialect, function, error = self._dialect, self._function, expected.error
        if error is None:
            raise UnwritableError("the class of its error is not public")
        name = (
            self._names.declared(error.path, error.name)
            if isinstance(error, Reference)
            else self._names.library(error.name)
        )
        if _is_awaited(function):
            thrown = dialect.throws_later.format(error=name, action=f"async () => {call}")
        else:
            if function.is_generator or spelled(function.result.name).head == "IEnumerable":
                self._names.usings.add(LINQ)
                call += ".ToList()"
            is_a_value = function.binding == "getter" or ".operator " in function.name
            action = f"() => {{ _ = {call}; }}" if is_a_value else f"() => {call}"
            thrown = dialect.throws.format(error=name, action=action)
        if not expected.message:
            yield thrown
            return
        yield f"var error = {thrown}"
        caught = dialect.error.format("error")
        # .NET Framework words the name of the parameter in another way.
        if found := _NAMES_A_PARAMETER.fullmatch(expected.message):
            yield dialect.starts.format(actual=f"{caught}.Message", expected=quoted(found[1]))
            yield from self._assertions.of(f"{caught}.ParamName", found[2], "string") if "Argument" in name else ()
        else:
            yield from self._assertions.of(f"{caught}.Message", expected.message, "string")

    def _checked(self, check: Check) -> list[str]:
        """Nothing for a member that the stated type does not show."""
        function, receiver = self._function, self._scenario.receiver
        if not check.member:
            return list(self._assertions.of("result", check.value, _result(function)))
        of, owner = function.owner, "result"
        given = spelled(_result(function)).arguments if check.subject == "result" else ()
        if check.subject == "receiver" and receiver:
            of, owner = receiver.of, self._receiver
        elif function.binding != "constructor":
            of = self._names.find(function.path, _result(function))
            owner = self._assertions.present(owner, spelled(_result(function)), is_value=bool(of and of.is_value))
        if check.member == "message" and function.binding == "constructor":
            return list(self._assertions.of(f"{owner}.Message", check.value, "string"))
        for one in self._names.lineage(of):
            if type_ := _type_of_member(one, check.member):
                if given and set(given) != {"int"} and any(map(is_parameter, re.findall(r"\w+", type_))):
                    type_ = given[0] if len(given) == 1 and is_parameter(type_) else "object"
                with self._values.within(one.path):
                    try:
                        return list(self._assertions.of(f"{owner}.{identifier(check.member)}", check.value, type_))
                    except UnwritableError:
                        break
        return []


def _type_of_member(of: Class, name: str) -> str:
    if getter := of.methods.get(name):
        return getter.result.name if getter.is_reachable else ""
    return of.field_types[name].name if name in of.field_types and name not in of.private_fields else ""


def paragraphs(*parts: list[str]) -> list[str]:
    return [line for part in parts if part for line in ("", *part)][1:]
