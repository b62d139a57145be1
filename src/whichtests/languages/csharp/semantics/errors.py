"""The library's exceptions."""

from collections.abc import Mapping, Sequence

from whichtests.model.behaviours.values import UNKNOWN, Instance, Outside, UnknowableError, Value

_DERIVED = {
    "Exception": "SystemException ApplicationException AggregateException HttpRequestException JsonException",
    "SystemException": """
        ArgumentException ArithmeticException FormatException IndexOutOfRangeException InvalidCastException
        InvalidOperationException IOException KeyNotFoundException NotImplementedException NotSupportedException
        NullReferenceException OperationCanceledException TimeoutException UnauthorizedAccessException
        InvalidDataException OutOfMemoryException
    """,
    "ArgumentException": "ArgumentNullException ArgumentOutOfRangeException",
    "ArithmeticException": "DivideByZeroException OverflowException",
    "FormatException": "UriFormatException",
    "InvalidOperationException": "ObjectDisposedException",
    "IOException": "FileNotFoundException DirectoryNotFoundException EndOfStreamException",
    "NotSupportedException": "PlatformNotSupportedException",
    "OperationCanceledException": "TaskCanceledException",
}
_BASES = {name: base for base, derived in _DERIVED.items() for name in derived.split()} | {"Exception": ""}
_NAMESPACES = {
    "System.IO": f"IOException InvalidDataException {_DERIVED['IOException']}",
    "System.Collections.Generic": "KeyNotFoundException",
    "System.Net.Http": "HttpRequestException",
    "System.Text.Json": "JsonException",
    "System.Threading.Tasks": "TaskCanceledException",
}
_PARAMETERS = {
    "ArgumentException": ("message", "paramName", "innerException"),
    "ArgumentNullException": ("paramName", "message"),
    "ArgumentOutOfRangeException": ("paramName", "message"),
    "ObjectDisposedException": ("objectName", "detail"),
    "AggregateException": ("detail", "innerException"),
}
PARAMETER_NOTE = " (Parameter '{}')"


def is_error(name: str, base: str = "Exception") -> bool:
    while name in _BASES and name != base:
        name = _BASES[name]
    return name in _BASES


def namespace_of(name: str) -> str:
    """Empty if it is not one of the library's."""
    usual = "System" if name in _BASES else ""
    return next((space for space, listed in _NAMESPACES.items() if name in listed.split()), usual)


def make_error(name: str, arguments: Sequence[Value], named: Mapping[str, Value]) -> Instance:
    """A message that the library words is unknown, since it is translated."""
    order = _PARAMETERS.get(name, ("message", "innerException"))
    if len(arguments) == 2 and isinstance(arguments[1], Instance):
        order = ("detail" if name == "AggregateException" else "message", "innerException")
    elif name == "ArgumentOutOfRangeException" and (len(arguments) == 3 or "actualValue" in named):
        order = ("paramName", "actualValue", "detail")
    if len(arguments) > len(order):
        raise UnknowableError
    given = dict(zip(order, arguments, strict=False)) | dict(named)
    message, parameter = given.get("message"), given.get("paramName")
    if not isinstance(message, str) or not isinstance(parameter, str | None) or "actualValue" in given:
        message = UNKNOWN
    elif parameter:
        message += PARAMETER_NOTE.format(parameter)
    return Instance(Outside(name), {"message": message})
