"""The library's `ThrowIf` methods, as the checks that they make."""

from whichtests.languages.csharp.describing.patterns import is_null
from whichtests.model.behaviours import code

_AGAINST_ZERO = {"Negative": "<", "NegativeOrZero": "<=", "Zero": "=="}
_AGAINST_ANOTHER = {"LessThan": "<", "LessThanOrEqual": "<=", "GreaterThan": ">", "GreaterThanOrEqual": ">="}
_AGAINST_ANOTHER |= {"Equal": "==", "NotEqual": "!="}


def checks_of(call: code.Node) -> code.Block:
    """Nothing for any other call."""
    if not isinstance(call, code.Call) or not call.arguments:
        return ()
    owner, _, what = code.dotted(call.callee).partition(".ThrowIf")
    if not owner.endswith("Exception") or any(isinstance(one, code.Entry) for one in call.arguments):
        return ()
    value, line = call.arguments[0], call.line

    def check(test: code.Node, error: str, name: str = "") -> code.Node:
        made = code.Call(
            code.Name(error, line=line, text=error),
            (code.Constant(name) if name else code.Unset(),),
            True,
            line=line,
            text=f"{error}({name})" if name else error,
        )
        return code.If(test, (code.Raise(made, line=line),), line=line)

    if owner == "ObjectDisposedException":
        return (check(value, owner),)
    if owner in ("ArgumentException", "ArgumentNullException") and what.startswith("Null"):
        first = check(is_null(value, line), "ArgumentNullException", value.text if len(call.arguments) == 1 else "")
        if what != "Null" and not code.dotted(value):
            return ()
        asked = code.Member(
            code.Name("string", line=line, text="string"), f"Is{what}", line=line, text=f"string.Is{what}"
        )
        blank = code.Call(asked, (value,), line=line, text=f"{asked.text}({value.text})")
        return (first,) if what == "Null" else (first, check(blank, "ArgumentException"))
    operator = _AGAINST_ZERO.get(what) or _AGAINST_ANOTHER.get(what)
    if owner != "ArgumentOutOfRangeException" or not operator:
        return ()
    limit = code.Constant(0, line=line, text="0") if what in _AGAINST_ZERO else call.arguments[:2][-1]
    return (
        check(code.Compare(operator, value, limit, line=line, text=f"{value.text} {operator} {limit.text}"), owner),
    )
